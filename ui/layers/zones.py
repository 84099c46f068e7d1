"""The study's own zones, with the upstream direction as an arrow."""

from qgis.core import (
    Qgis,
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


def _zones(layer: QgsVectorLayer) -> None:
    hatched = {"color": "90,110,125,150", "style": "b_diagonal", "outline_color": "90,110,125", "outline_width": "0.25"}
    zone = "NOT coalesce(berth, false)", tr("Zone; arrows point upstream"), _zone_symbol()
    layer.setRenderer(by_rules([zone, ("berth", tr("Berth area"), QgsFillSymbol.createSimple(hatched))]))
    chosen = layer.selectionProperties()
    chosen.setSelectionRenderingMode(Qgis.SelectionRenderingMode.CustomSymbol)
    bold = _zone_symbol()
    bold.symbolLayer(0).setStrokeWidth(0.9)
    chosen.setSelectionSymbol(bold)
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.placement, labels.dist = "name", Qgis.LabelPlacement.OutsidePolygons, 1.5
    write_labels(layer, labels, MAGENTA, italic=True)


LOOKS = [Look(OWN_ZONES, "zones", _zones, ("name", *(one.name for one in RULE_FIELDS)))]
