"""Violations by kind and verdict, and the transits that they are counted against."""

from __future__ import annotations

from collections.abc import Mapping

from qgis.core import (
    QgsEditorWidgetSetup,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsProperty,
    QgsRuleBasedRenderer,
    QgsSingleSymbolRenderer,
    QgsSymbolLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ...core.rules.events import KINDS
from ...core.violations.review.tally import STATUSES
from ...core.violations.review.verdicts import VERDICTS
from ..base.words import later, tr
from .look import GREY, Look, Result
from .zones import centreline_symbol, generated

# Each kind has a shape as well as a colour, for colour-blind readers and grey print.
MARKS = {
    "overspeed": ("#d55e00", "equilateral_triangle", 4.2),
    "underspeed": ("#0072b2", "square", 2.7),
    "u_turn": ("#009e73", "diamond", 3.8),
    "overtaking": ("#e69f00", "circle", 3.0),
}
_TIMES = ("start_time", "end_time")
_Rule = QgsRuleBasedRenderer.Rule


def _marked_line(line: dict[str, str], marker: QgsMarkerSymbol) -> QgsLineSymbol:
    """The marker stands on the fix that breaks the rule: the middle of a long leg may lie on land."""
    symbol, place = QgsLineSymbol.createSimple(line), generated("make_point(lon, lat)", marker)
    symbol.symbolLayer(0).setColor(QColor(line["color"].replace("#", "#99")))
    place.setRenderingPass(1)
    symbol.appendSymbolLayer(place)
    return symbol


def _event_symbol(kind: str, is_candidate: bool) -> QgsLineSymbol:
    colour, shape, size = MARKS[kind]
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
        for kind, words in KINDS.items():
            symbol = _event_symbol(kind, group is candidates)
            group.appendChild(_Rule(symbol, filterExp=f"kind = '{kind}'", label=tr(words)))
        root.appendChild(group)
    cross = QgsMarkerSymbol.createSimple({"name": "cross2", "size": "2", "outline_color": GREY, "outline_width": "0.4"})
    dismissed = _marked_line({"color": GREY, "width": "0.2"}, cross)
    root.appendChild(_Rule(dismissed, filterExp="verdict = 'dismissed'", label=tr("Dismissed")))
    layer.setRenderer(QgsRuleBasedRenderer(root))
    _in_words(layer, "kind", KINDS)
    _in_words(layer, "verdict", VERDICTS)


def _transits(layer: QgsVectorLayer) -> None:
    root = _Rule(None)
    for test, label, colour in (
        ("NOT compliant", tr("With a violation"), "213,94,0,200"),
        ("compliant", tr("Lawful"), "0,114,178,70"),
        ("compliant IS NULL", tr("Not judged"), "140,140,140,110"),
    ):
        root.appendChild(
            _Rule(QgsLineSymbol.createSimple({"color": colour, "width": "0.2"}), filterExp=test, label=label)
        )
    layer.setRenderer(QgsRuleBasedRenderer(root))
    _in_words(layer, "status", STATUSES)


def _centrelines(layer: QgsVectorLayer) -> None:
    layer.setRenderer(QgsSingleSymbolRenderer(centreline_symbol()))


def _in_words(layer: QgsVectorLayer, field: str, words: Mapping[str, str]) -> None:
    setup = QgsEditorWidgetSetup("ValueMap", {"map": [{tr(text): key} for key, text in words.items()]})
    layer.setEditorWidgetSetup(layer.fields().indexOf(field), setup)


_SHARED = {"name": later("Ship"), "zone": later("Zone"), "transit_id": later("Transit")}
_EVENT_FIELDS = _SHARED | {
    "event_id": later("Event"),
    "kind": later("Kind"),
    "other_mmsi": later("Overtaken MMSI"),
    "other_name": later("Overtaken ship"),
    "value": later("Measured"),
    "limit": later("Limit"),
    "unit": later("Unit"),
    "speed_from": later("Speed is"),
    "closest_m": later("Closest distance (m)"),
    "berthing": later("Berthing"),
    "why": later("Why"),
    "detector": later("Found by"),
    "score": later("Model's score (0 to 1)"),
    "verdict": later("Verdict"),
    "note": later("Note"),
    "counts": later("Counts against compliance"),
    "lon": later("Longitude"),
    "lat": later("Latitude"),
    "from_m": later("From, along the transit (m)"),
    "to_m": later("To, along the transit (m)"),
}
_TRANSIT_FIELDS = _SHARED | {
    "direction": later("Direction"),
    "judged_m": later("Judged distance (m)"),
    "max_sog": later("Highest speed (kn)"),
    "status": later("Judged"),
    "reason": later("Why not complete"),
    "n_events": later("Violations"),
    "breach_m": later("Distance in violation (m)"),
    "compliant": later("Lawful"),
}
RESULT = Result(
    "violations",
    later("Violations"),
    "violations.gpkg",
    (
        Look(
            "violations",
            later("Violations"),
            _violations,
            _EVENT_FIELDS,
            tip=("kind", "name", "mmsi", "zone", "start_time", "why", "verdict", "note"),
            times=_TIMES,
        ),
        Look("centrelines", later("Centrelines as judged"), _centrelines, {"name": later("Zone")}, visible=False),
        Look(
            "transits",
            later("Transits"),
            _transits,
            _TRANSIT_FIELDS,
            tip=("mmsi", "name", "zone", *_TIMES, "mean_sog", "status", "reason", "n_events"),
            times=_TIMES,
            visible=False,
        ),
    ),
)
