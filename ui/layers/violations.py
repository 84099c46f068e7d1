"""Violations by kind and verdict, and the transits that they are counted against."""

from typing import cast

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

from ...core.base.palette import BLUE, GREY, MAGENTA, RED
from ...core.base.results import read_record
from ...core.violations.layout import VIOLATIONS, ViolationsRecord
from ...core.violations.review.result import forbidden_kinds
from ...core.violations.review.tally import CHANGED
from ...core.zones.kinds import KINDS
from ..base.words import tr
from .look import SHIP, SPAN, Look, by_rules, file_of, translucent
from .zones import centreline_symbol, generated

_Rule = QgsRuleBasedRenderer.Rule
_EVENT_TIP = ("kind", *SHIP, "zone", "start_time", "why", "doubt", "verdict", "reviewer", "note", "old_charge")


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
    root, path = _Rule(None), file_of(layer)
    record = read_record(path, VIOLATIONS.name) if path else None
    kinds = forbidden_kinds(cast(ViolationsRecord, record)) if record else list(KINDS.values())
    counted = _Rule(None, filterExp="counts", label=tr("Violations (black edge: confirmed)"))
    candidates = _Rule(None, filterExp="NOT counts AND verdict IS NULL", label=tr("Candidates"))
    for group in (counted, candidates):
        for kind in kinds:
            symbol = _event_symbol(kind.key, group is candidates)
            group.appendChild(_Rule(symbol, filterExp=f"kind = '{kind.key}'", label=tr(kind.words)))
        root.appendChild(group)
    cross = QgsMarkerSymbol.createSimple({"name": "cross2", "size": "2", "outline_color": GREY, "outline_width": "0.4"})
    dismissed = _marked_line({"color": GREY, "width": "0.2"}, cross)
    root.appendChild(_Rule(dismissed, filterExp="verdict = 'dismissed'", label=tr("Dismissed")))
    if layer.fields().indexOf("changed") >= 0:  # a result of release 0.1.0 gains it with its first verdict
        ring = {
            "name": "circle",
            "size": "6.5",
            "color": "transparent",
            "outline_color": MAGENTA,
            "outline_width": "0.5",
        }
        changed = _marked_line({"color": MAGENTA, "line_style": "no"}, QgsMarkerSymbol.createSimple(ring))
        root.appendChild(_Rule(changed, filterExp="changed", label=tr(CHANGED)))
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
    Look(VIOLATIONS, "violations", _violations, _EVENT_TIP),
    Look(VIOLATIONS, "centrelines", _centrelines, visible=False),
    Look(VIOLATIONS, "transits", _transits, (*SHIP, "zone", *SPAN, "mean_sog", "status", "reason", "n_events"), False),
]
