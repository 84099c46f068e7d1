"""Backgrounds: map tiles from the internet, or an S-57 cell drawn plainly."""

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
    QgsSymbol,
    QgsVectorLayer,
)

from ...core.base.palette import BRIDGE, INK, LAND, MAGENTA, SHORE
from ...core.base.words import say
from ...core.files.s57 import unreadable_cell
from ..base.words import tr
from .loading import is_backdrop
from .look import by_rules, file_of, plain_area, translucent
from .zones import flow_arrow

_CHART = "sealane/chart"
TILES = (  # the top one first: name, address, deepest zoom and credit
    ("OpenSeaMap", "https://tiles.openseamap.org/seamark/{z}/{x}/{y}.png", 18, "© OpenSeaMap contributors, CC BY-SA"),
    ("OpenStreetMap", "https://tile.openstreetmap.org/{z}/{x}/{y}.png", 19, "© OpenStreetMap contributors, ODbL"),
)

_Rules = list[tuple[str, str, dict[str, str]]]  # an expression, its legend and its symbol


def _marks(shape: str) -> _Rules:
    """By the first colour of each mark. S-57 numbers them: 3 red, 4 green, 6 yellow."""
    kinds = {"3": ("#d7301f", say("Red")), "4": ("#1a9850", say("Green")), "6": ("#f2cc0c", say("Yellow"))}
    symbol = {"name": shape, "size": "2.4", "outline_color": INK, "outline_width": "0.15"}
    rules = [(f"COLOUR[0] = '{code}'", words, symbol | {"color": ink}) for code, (ink, words) in kinds.items()]
    return [*rules, ("ELSE", say("Other"), symbol | {"color": "white"})]


_DEPTHS: _Rules = [
    ("DRVAL1 < 0", say("Dries"), plain_area("#cfdcb4")),
    ("DRVAL1 >= 0 AND DRVAL1 < 5", say("From 0 to 5 m"), plain_area("#bcdcf0")),
    ("DRVAL1 >= 5 AND DRVAL1 < 10", say("From 5 to 10 m"), plain_area("#dcedf8")),
    ("DRVAL1 >= 10", say("From 10 m"), plain_area("#fbfdff")),
    ("ELSE", say("Depth unknown"), plain_area("#e4e6e8")),
]
_FAIRWAY = {"style": "no", "outline_color": "#7a6f8f", "outline_width": "0.3", "outline_style": "dash"}
_RESTRICTED = _FAIRWAY | {"outline_color": translucent(MAGENTA, 130), "outline_width": "0.2"}
_SEPARATION = {"color": translucent(MAGENTA, 40), "outline_style": "no"}
_PARTS: list[tuple[str, str, str, _Rules]] = [  # the top one first: S-57 class, geometry, title and style
    ("BOYLAT", "Point", say("Lateral buoys"), _marks("diamond")),
    ("BOYCAR", "Point", say("Cardinal buoys"), _marks("diamond")),
    ("BOYISD", "Point", say("Isolated danger buoys"), _marks("diamond")),
    ("BOYSAW", "Point", say("Safe water buoys"), _marks("circle")),
    ("BOYSPP", "Point", say("Special buoys"), _marks("diamond")),
    ("BOYINB", "Point", say("Installation buoys"), _marks("circle")),
    ("BOYWTW", "Point", say("Waterway buoys"), _marks("diamond")),
    ("BCNWTW", "Point", say("Waterway beacons"), _marks("square")),
    ("BCNLAT", "Point", say("Lateral beacons"), _marks("square")),
    ("BRIDGE", "LineString", say("Bridges"), [("", say("Bridge"), {"color": "#555555", "width": "0.8"})]),
    ("BRIDGE", "Polygon", say("Bridges"), [("", say("Bridge"), plain_area(BRIDGE, "#333333"))]),
    ("FAIRWY", "Polygon", say("Fairways"), [("", say("Fairway"), _FAIRWAY)]),
    ("TSSLPT", "Polygon", say("Traffic lanes"), [("", say("Traffic lane"), _FAIRWAY)]),
    ("RESARE", "Polygon", say("Restricted areas"), [("", say("Restricted area"), _RESTRICTED)]),
    ("TSEZNE", "Polygon", say("Separation zones"), [("", say("Separation zone"), _SEPARATION)]),
    (
        "WTWAXS",
        "LineString",
        say("Waterway axes"),
        [("", say("Waterway axis"), {"color": "#7a6f8f", "line_style": "dash"})],
    ),
    ("ACHARE", "Polygon", say("Anchorages"), [("", say("Anchorage"), _FAIRWAY | {"outline_style": "dot"})]),
    ("LOKBSN", "Polygon", say("Locks"), [("", say("Lock"), plain_area("#bcdcf0", INK))]),
    ("LNDARE", "Polygon", say("Land"), [("", say("Land"), plain_area(LAND, SHORE))]),
    ("DRGARE", "Polygon", say("Dredged areas"), _DEPTHS),
    ("DEPARE", "Polygon", say("Depth areas"), _DEPTHS),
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
    classes = {part.name(): part.layerNumber() for part in found if part.driverName() == "S57"}
    options, layers = QgsVectorLayer.LayerOptions(loadDefaultStyle=False), []
    options.forceReadOnly = True
    for wanted, geometry, title, rules in _PARTS:
        # Inland charts have classes of their own, named in lower case, some beside the sea's of the same name.
        for number in (number for name, number in classes.items() if name.upper() == wanted):
            layer = QgsVectorLayer(f"{path}|layerid={number}|geometrytype={geometry}", tr(title), "ogr", options)
            if layer.featureCount() > 0:
                symbols = [(test, words, _SYMBOLS[geometry].createSimple(look)) for test, words, look in rules]
                if wanted == "TSSLPT":
                    symbols[0][2].appendSymbolLayer(flow_arrow("ORIENT", 70))
                layer.setRenderer(by_rules(symbols))
                layers.append(layer)
    if not layers:
        raise unreadable_cell(path)
    _add_group(path.name, tr("Chart {name} (not for navigation)", name=path.stem), layers)
    return layers


def is_of_chart(layer: QgsMapLayer) -> bool:
    node = QgsProject.instance().layerTreeRoot().findLayer(layer.id())
    return node is not None and node.parent() is not None and bool(node.parent().customProperty(_CHART))


def shown_cell() -> Path | None:
    """The file of the top S-57 cell that is switched on."""
    return next(iter(shown_cells()), None)


def shown_cells() -> list[Path]:
    groups = QgsProject.instance().layerTreeRoot().findGroups(True)
    nodes = (node for group in groups if group.customProperty(_CHART) for node in group.findLayers())
    layers = (node.layer() for node in nodes if node.isVisible())
    files = (file_of(layer) for layer in layers if isinstance(layer, QgsVectorLayer) and layer.isValid())
    return list(dict.fromkeys(filter(None, files)))


def _add_group(key: str, title: str, layers: list[QgsMapLayer]) -> None:
    """Under the analyst's layers: cells, then tiles, then the land. The same chart added again takes its own place."""
    project = QgsProject.instance()
    root = project.layerTreeRoot()
    for group in root.findGroups(True):
        if group.customProperty(_CHART) == key:
            project.removeMapLayers(group.findLayerIds())
            group.parent().removeChildNode(group)
    below = [node.customProperty(_CHART) == "tiles" or is_backdrop(node) for node in root.children()]
    group = root.insertGroup([*below, True].index(True), title)
    group.setCustomProperty(_CHART, key)
    for layer in project.addMapLayers(layers, False):
        group.addLayer(layer).setExpanded(False)
    group.setExpanded(False)
