"""Backgrounds: map tiles from the internet, or an S-57 cell drawn plainly."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import quote

from qgis.core import (
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMapLayer,
    QgsMarkerSymbol,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsRuleBasedRenderer,
    QgsSymbol,
    QgsVectorLayer,
)

from ...core.base.errors import UserError
from ..base.words import later, tr
from .look import file_of

_CHART = "sealane/chart"
TILES = (  # the top one first: name, address, deepest zoom and credit
    ("OpenSeaMap", "https://tiles.openseamap.org/seamark/{z}/{x}/{y}.png", 18, "© OpenSeaMap contributors, CC BY-SA"),
    ("OpenStreetMap", "https://tile.openstreetmap.org/{z}/{x}/{y}.png", 19, "© OpenStreetMap contributors, ODbL"),
)

_Rules = list[tuple[str, str, dict[str, str]]]  # an expression, its legend and its symbol


def _area(colour: str, edge: str = "") -> dict[str, str]:
    return {"color": colour, "outline_color": edge or colour, "outline_width": "0"}


def _marks(shape: str) -> _Rules:
    """By the first colour of each mark. S-57 numbers them: 3 red, 4 green, 6 yellow."""
    kinds = {"3": ("#d7301f", later("Red")), "4": ("#1a9850", later("Green")), "6": ("#f2cc0c", later("Yellow"))}
    symbol = {"name": shape, "size": "2.4", "outline_color": "#22303c", "outline_width": "0.15"}
    rules = [(f"COLOUR[0] = '{code}'", words, symbol | {"color": ink}) for code, (ink, words) in kinds.items()]
    return [*rules, ("ELSE", later("Other"), symbol | {"color": "white"})]


_DEPTHS: _Rules = [
    ("DRVAL1 < 0", later("Dries"), _area("#cfdcb4")),
    ("DRVAL1 >= 0 AND DRVAL1 < 5", later("From 0 to 5 m"), _area("#bcdcf0")),
    ("DRVAL1 >= 5 AND DRVAL1 < 10", later("From 5 to 10 m"), _area("#dcedf8")),
    ("DRVAL1 >= 10", later("From 10 m"), _area("#fbfdff")),
    ("ELSE", later("Depth unknown"), _area("#e4e6e8")),
]
_FAIRWAY = {"style": "no", "outline_color": "#7a6f8f", "outline_width": "0.3", "outline_style": "dash"}
_PARTS: list[tuple[str, str, str, _Rules]] = [  # the top one first: S-57 class, geometry, title and style
    ("BOYLAT", "Point", later("Lateral buoys"), _marks("diamond")),
    ("BOYCAR", "Point", later("Cardinal buoys"), _marks("diamond")),
    ("BOYISD", "Point", later("Isolated danger buoys"), _marks("diamond")),
    ("BOYSAW", "Point", later("Safe water buoys"), _marks("circle")),
    ("BOYSPP", "Point", later("Special buoys"), _marks("diamond")),
    ("BOYINB", "Point", later("Installation buoys"), _marks("circle")),
    ("BCNLAT", "Point", later("Lateral beacons"), _marks("square")),
    ("BRIDGE", "LineString", later("Bridges"), [("", later("Bridge"), {"color": "#555555", "width": "0.8"})]),
    ("BRIDGE", "Polygon", later("Bridges"), [("", later("Bridge"), _area("#777777", "#333333"))]),
    ("FAIRWY", "Polygon", later("Fairways"), [("", later("Fairway"), _FAIRWAY)]),
    ("TSSLPT", "Polygon", later("Traffic lanes"), [("", later("Traffic lane"), _FAIRWAY)]),
    ("LNDARE", "Polygon", later("Land"), [("", later("Land"), _area("#f1e9d2", "#8f866c"))]),
    ("DRGARE", "Polygon", later("Dredged areas"), _DEPTHS),
    ("DEPARE", "Polygon", later("Depth areas"), _DEPTHS),
]
_SYMBOLS: dict[str, type[QgsSymbol]] = {"Point": QgsMarkerSymbol, "LineString": QgsLineSymbol, "Polygon": QgsFillSymbol}


def add_tiles() -> list[QgsMapLayer]:
    """QGIS fetches the tiles whenever it draws these layers."""
    layers = []
    for name, address, zoom, credit in TILES:
        layer = QgsRasterLayer(f"type=xyz&zmin=0&zmax={zoom}&url={quote(address, ':/')}", name, "wms")
        about = layer.metadata()
        about.setRights([credit])
        layer.setMetadata(about)
        layers.append(layer)
    _add_group("tiles", tr("Map (© OpenStreetMap and OpenSeaMap contributors)"), layers)
    return layers


def add_cell(path: Path) -> list[QgsMapLayer]:
    found = QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(str(path))
    classes, layers = {part.name() for part in found if part.driverName() == "S57"}, []
    options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
    options.forceReadOnly = True
    for name, geometry, title, rules in _PARTS:
        if name in classes:
            layer = QgsVectorLayer(f"{path}|layername={name}|geometrytype={geometry}", tr(title), "ogr", options)
            if layer.featureCount() > 0:
                layer.setRenderer(_renderer(geometry, rules))
                layers.append(layer)
    if not layers:
        raise UserError(
            tr("'{name}' is no readable S-57 cell: choose an unencrypted .000 file.").format(name=path.name)
        )
    _add_group(path.name, tr("Chart {name} (not for navigation)").format(name=path.stem), layers)
    return layers


def shown_cell() -> Path | None:
    """The file of the top S-57 cell that is switched on."""
    groups = QgsProject.instance().layerTreeRoot().findGroups(True)
    nodes = (node for group in groups if group.customProperty(_CHART) for node in group.findLayers())
    layers = (node.layer() for node in nodes if node.isVisible())
    return next((file_of(layer) for layer in layers if isinstance(layer, QgsVectorLayer) and layer.isValid()), None)


def _renderer(geometry: str, rules: _Rules) -> QgsRuleBasedRenderer:
    root = QgsRuleBasedRenderer.Rule(None)
    for test, words, look in rules:
        symbol = _SYMBOLS[geometry].createSimple(look)
        root.appendChild(QgsRuleBasedRenderer.Rule(symbol, filterExp=test, label=tr(words)))
    return QgsRuleBasedRenderer(root)


def _add_group(key: str, title: str, layers: list[QgsMapLayer]) -> None:
    """Under the analyst's layers, with cells above the tiles. The same chart added again takes its own place."""
    project = QgsProject.instance()
    root = project.layerTreeRoot()
    for group in root.findGroups(True):
        if group.customProperty(_CHART) == key:
            project.removeMapLayers(group.findLayerIds())
            group.parent().removeChildNode(group)
    keys = [node.customProperty(_CHART) for node in root.children()]
    group = root.insertGroup(keys.index("tiles") if "tiles" in keys else len(keys), title)
    group.setCustomProperty(_CHART, key)
    for layer in project.addMapLayers(layers, False):
        group.addLayer(layer).setExpanded(False)
    group.setExpanded(False)
