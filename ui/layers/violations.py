"""Violations by kind and verdict, and the transits that they are counted against."""

from qgis.core import (
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsProperty,
    QgsRuleBasedRenderer,
    QgsSingleSymbolRenderer,
    QgsSymbolLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ...core.base.palette import BLUE, GREY, RED
from ...core.violations.layout import VIOLATIONS
from ...core.zones.kinds import KINDS
from ..base.words import tr
from .look import SHIP, SPAN, Look, by_rules, translucent
from .zones import centreline_symbol, generated

_Rule = QgsRuleBasedRenderer.Rule


def _marked_line(line: dict[str, str], marker: QgsMarkerSymbol) -> QgsLineSymbol:
    """The marker stands on the fix that breaks the rule: the middle of a long leg may lie on land."""
    symbol, place = QgsLineSymbol.createSimple(line), generated("make_point(lon, lat)", marker)
    symbol.symbolLayer(0).setColor(QColor(translucent(line["color"], 153)))
    place.setRenderingPass(1)
    symbol.appendSymbolLayer(place)
    return symbol


def _event_symbol(kind: str, is_candidate: bool) -> QgsLineSymbol:
    colour, shape, size = KINDS[kind].marker
    fill, edge, width = ("white", colour, "0.45") if is_candidate else (colour, "white", "0.3")
    marker = QgsMarkerSymbol.createSimple(
        {"name": shape, "size": str(size), "color": fill, "outline_color": edge, "outline_width": width}
    )
    if not is_candidate:
        for part, value in (
            (QgsSymbolLayer.Property.StrokeColor, "'black'"),
            (QgsSymbolLayer.Property.StrokeWidth, 0.6),
        ):
            when = QgsProperty.fromExpression(f"if(verdict = 'confirmed', {value}, NULL)")
            marker.symbolLayer(0).setDataDefinedProperty(part, when)
    line = {
        "color": colour,
        "width": "0.25" if is_candidate else "0.4",
        "line_style": "dash" if is_candidate else "solid",
    }
    return _marked_line(line, marker)


def _violations(layer: QgsVectorLayer) -> None:
    root = _Rule(None)
    counted = _Rule(None, filterExp="counts", label=tr("Violations (black edge: confirmed)"))
    candidates = _Rule(None, filterExp="NOT counts AND verdict IS NULL", label=tr("Candidates from the model"))
    for group in (counted, candidates):
        for kind in KINDS:
            symbol = _event_symbol(kind, group is candidates)
            group.appendChild(_Rule(symbol, filterExp=f"kind = '{kind}'", label=tr(KINDS[kind].words)))
        root.appendChild(group)
    cross = QgsMarkerSymbol.createSimple({"name": "cross2", "size": "2", "outline_color": GREY, "outline_width": "0.4"})
    dismissed = _marked_line({"color": GREY, "width": "0.2"}, cross)
    root.appendChild(_Rule(dismissed, filterExp="verdict = 'dismissed'", label=tr("Dismissed")))
    layer.setRenderer(QgsRuleBasedRenderer(root))


def _centrelines(layer: QgsVectorLayer) -> None:
    layer.setRenderer(QgsSingleSymbolRenderer(centreline_symbol()))


def _transits(layer: QgsVectorLayer) -> None:
    rules = [
        ("NOT compliant", tr("With a violation"), translucent(RED, 200)),
        ("compliant", tr("Lawful"), translucent(BLUE, 70)),
        ("compliant IS NULL", tr("Not judged"), translucent(GREY, 110)),
    ]
    layer.setRenderer(
        by_rules(
            (test, words, QgsLineSymbol.createSimple({"color": ink, "width": "0.2"})) for test, words, ink in rules
        )
    )


LOOKS = [
    Look(VIOLATIONS, "violations", _violations, ("kind", *SHIP, "zone", "start_time", "why", "verdict", "note")),
    Look(VIOLATIONS, "centrelines", _centrelines, visible=False),
    Look(VIOLATIONS, "transits", _transits, (*SHIP, "zone", *SPAN, "mean_sog", "status", "reason", "n_events"), False),
]
