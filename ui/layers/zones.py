"""The study's own zones, with the upstream direction as an arrow."""

from __future__ import annotations

from qgis.core import (
    Qgis,
    QgsFillSymbol,
    QgsGeometryGeneratorSymbolLayer,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsProperty,
    QgsRuleBasedRenderer,
    QgsSymbol,
    QgsVectorLayer,
)

from ..base.words import later, tr
from .look import Look, Result, write_labels

# Charts draw regulated areas in magenta.
MAGENTA = "#a0289b"
_ARROW = "if(up_bearing IS NULL OR centreline IS NOT NULL, NULL, pole_of_inaccessibility(@geometry, 0.00005))"
_CENTRELINE = """with_variable('line', geom_from_wkt(coalesce(centreline, '')),
if(cos(azimuth(start_point(@line), end_point(@line)) - radians(up_bearing)) < 0, reverse(@line), @line))"""


def centreline_symbol() -> QgsLineSymbol:
    symbol = QgsLineSymbol.createSimple({"color": MAGENTA, "width": "0.3", "line_style": "dash dot"})
    arrows = QgsMarkerLineSymbolLayer(True, 18)
    arrows.setOffsetAlongLine(5)
    head = {"name": "arrowhead", "outline_color": MAGENTA, "outline_width": "0.6", "size": "3.5"}
    arrows.setSubSymbol(QgsMarkerSymbol.createSimple(head))
    symbol.appendSymbolLayer(arrows)
    return symbol


def generated(expression: str, symbol: QgsSymbol) -> QgsGeometryGeneratorSymbolLayer:
    layer = QgsGeometryGeneratorSymbolLayer.create({"geometryModifier": expression})
    layer.setSymbolType(symbol.type())
    layer.setSubSymbol(symbol)
    return layer


def _zone_symbol() -> QgsFillSymbol:
    edge = {"outline_color": MAGENTA, "outline_width": "0.4", "outline_style": "dash"}
    symbol = QgsFillSymbol.createSimple({"color": "160,40,155,22", **edge})
    arrow = QgsMarkerSymbol.createSimple({"name": "arrow", "color": MAGENTA, "outline_color": "white", "size": "6"})
    arrow.setDataDefinedAngle(QgsProperty.fromField("up_bearing"))
    symbol.appendSymbolLayer(generated(_ARROW, arrow))
    symbol.appendSymbolLayer(generated(_CENTRELINE, centreline_symbol()))
    return symbol


def _zones(layer: QgsVectorLayer) -> None:
    hatched = {"color": "90,110,125,150", "style": "b_diagonal", "outline_color": "90,110,125", "outline_width": "0.25"}
    root, rule = QgsRuleBasedRenderer.Rule(None), QgsRuleBasedRenderer.Rule
    root.appendChild(
        rule(_zone_symbol(), filterExp="NOT coalesce(berth, false)", label=tr("Zone; arrows point upstream"))
    )
    root.appendChild(rule(QgsFillSymbol.createSimple(hatched), filterExp="berth", label=tr("Berth area")))
    layer.setRenderer(QgsRuleBasedRenderer(root))
    chosen = layer.selectionProperties()
    chosen.setSelectionRenderingMode(Qgis.SelectionRenderingMode.CustomSymbol)
    bold = _zone_symbol()
    bold.symbolLayer(0).setStrokeWidth(0.9)
    chosen.setSelectionSymbol(bold)
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.placement, labels.dist = "name", Qgis.LabelPlacement.OutsidePolygons, 1.5
    write_labels(layer, labels, MAGENTA, italic=True)


ALIASES = {
    "name": later("Name"),
    "max_kn": later("Speed limit (kn)"),
    "up_bearing": later("Upstream bearing (°)"),
    "max_up_kn": later("Upbound at most (kn)"),
    "min_up_kn": later("Upbound at least (kn)"),
    "max_dn_kn": later("Downbound at most (kn)"),
    "min_dn_kn": later("Downbound at least (kn)"),
    "no_passing": later("No overtaking"),
    "no_turning": later("No U-turns"),
    "start_day": later("Season from (MM-DD)"),
    "end_day": later("Season to (MM-DD)"),
    "timezone": later("Time zone of the season"),
    "min_len_m": later("Ships from (m)"),
    "exempt": later("Exempt ship types"),
    "tol_kn": later("Tolerance (kn)"),
    "min_dur_s": later("Minimum duration (s)"),
    "berth": later("Berth area"),
    "centreline": later("Centreline (WKT)"),
}
_TIP = ("name", "max_kn", "min_up_kn", "max_up_kn", "max_dn_kn", "no_passing", "no_turning")
RESULT = Result(
    "zones", later("Zones"), "zones.gpkg", (Look("zones", later("Zones"), _zones, ALIASES, _TIP, editable=True),)
)
