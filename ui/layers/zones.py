"""The study's own zones, with the upstream direction and a lane's flow as arrows."""

from qgis.core import (
    Qgis,
    QgsCentroidFillSymbolLayer,
    QgsFillSymbol,
    QgsGeometryGeneratorSymbolLayer,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsProperty,
    QgsSymbol,
    QgsVectorLayer,
)

from ...core.base.palette import MAGENTA
from ...core.zones.kinds import KINDS
from ...core.zones.rules import OWN_ZONES, RULE_FIELDS
from ..base.words import tr
from .look import Look, by_rules, translucent, write_labels

_ARROW = "if(up_bearing IS NULL OR centreline IS NOT NULL, NULL, pole_of_inaccessibility(@geometry, 0.00005))"
_CENTRELINE = """with_variable('line',
geom_from_wkt(if(regexp_match(coalesce(centreline, ''), '(?i)^ *(MULTI)?LINESTRING'), centreline, '')),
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
    symbol = QgsFillSymbol.createSimple({"color": translucent(MAGENTA, 22), **edge})
    arrow = QgsMarkerSymbol.createSimple({"name": "arrow", "color": MAGENTA, "outline_color": "white", "size": "6"})
    arrow.setDataDefinedAngle(QgsProperty.fromField("up_bearing"))
    symbol.appendSymbolLayer(generated(_ARROW, arrow))
    symbol.appendSymbolLayer(generated(_CENTRELINE, centreline_symbol()))
    return symbol


def flow_arrow(field: str, alpha: int) -> QgsCentroidFillSymbolLayer:
    """In the part of a lane that is in view, towards the bearing in `field`."""
    look = {"name": "arrow", "size": "7", "color": translucent(MAGENTA, alpha), "outline_color": MAGENTA}
    arrow, fill = QgsMarkerSymbol.createSimple(look), QgsCentroidFillSymbolLayer()
    arrow.setDataDefinedAngle(QgsProperty.fromField(field))
    arrow.setDataDefinedSize(QgsProperty.fromExpression(f"if({field} IS NULL, 0, 7)"))
    fill.setSubSymbol(arrow)
    fill.setPointOnSurface(True)
    return fill


def _lane_symbol() -> QgsFillSymbol:
    symbol = QgsFillSymbol.createSimple({"color": translucent(MAGENTA, 22), "outline_style": "no"})
    symbol.appendSymbolLayer(flow_arrow("lane_deg", 0))
    return symbol


def _hatched(kind: str, style: str) -> QgsFillSymbol:
    """In the colour of the kind's events."""
    colour = translucent(KINDS[kind].marker[0], 170)
    return QgsFillSymbol.createSimple({"color": colour, "style": style, "outline_style": "no"})


def _zones(layer: QgsVectorLayer) -> None:
    hatched = {"color": "90,110,125,150", "style": "b_diagonal", "outline_color": "90,110,125", "outline_width": "0.25"}
    is_zone = "NOT coalesce(berth, false)"
    rules = [
        (is_zone, tr("Zone; solid arrows point upstream"), _zone_symbol()),
        (f"{is_zone} AND lane_deg IS NOT NULL", tr("Lane; traffic follows the hollow arrow"), _lane_symbol()),
        (f"{is_zone} AND no_entry", tr("No entry"), _hatched("entry", "diagonal_x")),
        (f"{is_zone} AND no_anchor", tr("No anchoring"), _hatched("anchoring", "f_diagonal")),
        ("berth", tr("Berth area"), QgsFillSymbol.createSimple(hatched)),
    ]
    layer.setRenderer(by_rules(rules))
    chosen = layer.selectionProperties()
    chosen.setSelectionRenderingMode(Qgis.SelectionRenderingMode.CustomSymbol)
    bold = _zone_symbol()
    bold.symbolLayer(0).setStrokeWidth(0.9)
    bold.appendSymbolLayer(flow_arrow("lane_deg", 0))
    chosen.setSelectionSymbol(bold)
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.placement, labels.dist = "name", Qgis.LabelPlacement.OutsidePolygons, 1.5
    write_labels(layer, labels, MAGENTA, italic=True)


LOOKS = [Look(OWN_ZONES, "zones", _zones, ("name", *(one.name for one in RULE_FIELDS), "basis"))]
