"""Gates as drawn and as counted, and density."""

from __future__ import annotations

import math

from qgis.core import (
    Qgis,
    QgsColorRampShader,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsProperty,
    QgsRasterLayer,
    QgsRasterShader,
    QgsRuleBasedRenderer,
    QgsSingleBandPseudoColorRenderer,
    QgsSingleSymbolRenderer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ...core.base.results import read_info
from ..base.words import later, tr
from .look import COLOURS, GREY, Look, Result, file_of, write_labels

_INK = "#111820"
_MAGMA = ("#fde2a3", "#fea772", "#f56b5c", "#cd4071", "#942c80", "#5a167e", "#1d1147")
_OBSERVED_BAND = 2
# As in the histograms of the dock and the report.
_DIRECTIONS = (
    (COLOURS[0], "direction IN ('northbound', 'eastbound', 'inbound')", later("Northbound, eastbound or inbound")),
    (COLOURS[1], "direction IN ('southbound', 'westbound', 'outbound')", later("Southbound, westbound or outbound")),
)


def _gate(layer: QgsVectorLayer, label: str, line_style: str) -> None:
    """A dot marks the start, from which offsets are measured."""
    symbol = QgsLineSymbol.createSimple({"color": "white", "width": "1.1"})
    line = QgsLineSymbol.createSimple({"color": _INK, "width": "0.6", "line_style": line_style})
    start = QgsMarkerLineSymbolLayer()
    start.setPlacements(Qgis.MarkerLinePlacement.FirstVertex)
    start.setPlaceOnEveryPart(False)
    start.setSubSymbol(QgsMarkerSymbol.createSimple({"color": _INK, "outline_color": "white", "size": "2.4"}))
    for part in (line.symbolLayer(0).clone(), start):
        symbol.appendSymbolLayer(part)
    symbol.setClipFeaturesToExtent(False)
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.isExpression = label, True
    labels.geometryGeneratorEnabled, labels.geometryGeneratorType = True, Qgis.GeometryType.Point
    labels.geometryGenerator = "start_point(@geometry)"
    labels.placement, labels.dist = Qgis.LabelPlacement.AroundPoint, 2.5
    write_labels(layer, labels, _INK)


def _crossings(layer: QgsVectorLayer) -> None:
    root = QgsRuleBasedRenderer.Rule(None)
    kinds = [(colour, f"observed AND {test}", words) for colour, test, words in _DIRECTIONS]
    for colour, test, words in (*kinds, (GREY, "NOT observed", later("On an unobserved leg"))):
        head = {"name": "triangle", "color": colour, "size": "2.2", "outline_color": "white", "outline_width": "0.1"}
        symbol = QgsMarkerSymbol.createSimple(head)
        symbol.setDataDefinedAngle(QgsProperty.fromField("cog"))
        root.appendChild(QgsRuleBasedRenderer.Rule(symbol, filterExp=test, label=tr(words)))
    layer.setRenderer(QgsRuleBasedRenderer(root))


def _histograms(layer: QgsVectorLayer) -> None:
    root = QgsRuleBasedRenderer.Rule(None)
    for colour, test, words in _DIRECTIONS:
        bar = QgsFillSymbol.createSimple({"color": colour, "outline_color": "255,255,255,170", "outline_width": "0"})
        root.appendChild(QgsRuleBasedRenderer.Rule(bar, filterExp=test, label=tr(words)))
    layer.setRenderer(QgsRuleBasedRenderer(root))
    layer.setOpacity(0.8)


def _density(layer: QgsRasterLayer) -> None:
    path = file_of(layer)
    limits = ((read_info(path) if path else None) or {}).get("classes") or [1]
    spans = [tr("under {high:g}"), *[tr("{low:g} to {high:g}")] * (len(limits) - 1), tr("over {low:g}")]
    items = [
        QgsColorRampShader.ColorRampItem(
            high, QColor(_MAGMA[round(index * (len(_MAGMA) - 1) / len(limits))]), words.format(low=low, high=high)
        )
        for index, (low, high, words) in enumerate(zip([0, *limits], [*limits, math.inf], spans, strict=True))
    ]
    ramp = QgsColorRampShader(0, limits[-1], None, Qgis.ShaderInterpolationMethod.Discrete)
    ramp.setColorRampItemList(items)
    shader = QgsRasterShader()
    shader.setRasterShaderFunction(ramp)
    renderer = QgsSingleBandPseudoColorRenderer(layer.dataProvider(), _OBSERVED_BAND, shader)
    renderer.setClassificationMin(0)
    renderer.setClassificationMax(limits[-1])
    layer.setRenderer(renderer)


_SHARED = {
    "gate_id": later("Gate number"),
    "gate": later("Gate"),
    "direction": later("Direction"),
    "n_crossings": later("Crossings"),
}
_GATE_FIELDS = {
    **_SHARED,
    "name": later("Gate"),
    "n_unseen": later("Crossings on unobserved legs"),
    "n_vessels": later("Vessels"),
    "per_day": later("Crossings per day"),
    "to_right": later("To the right is"),
    "n_right": later("Crossings to the right"),
    "to_left": later("To the left is"),
    "n_left": later("Crossings to the left"),
}
_CROSSING_FIELDS = {
    **_SHARED,
    "time": later("Time (UTC)"),
    "way": later("To the right (1) or left (-1)"),
    "name": later("Ship"),
    "sog": later("Speed (kn)"),
    "cog": later("Course (°)"),
    "offset_m": later("Offset (m)"),
    "leg_s": later("Time between the fixes (s)"),
    "observed": later("On an observed leg"),
}
_BAR_FIELDS = {**_SHARED, "from_m": later("From offset (m)"), "to_m": later("To offset (m)")}

GATE_LINES = Result(
    "gate_lines",
    later("Drawn gates"),
    "gate_lines.gpkg",
    (
        Look(
            "gate_lines",
            later("Drawn gates"),
            lambda layer: _gate(layer, '"name"', "dash"),
            {"name": later("Gate")},
            editable=True,
        ),
    ),
)
GATES = Result(
    "gates",
    later("Gates"),
    "gates.gpkg",
    (
        Look(
            "gates",
            later("Gates"),
            lambda layer: _gate(layer, """"name" || ': ' || format_number(n_crossings, 0)""", "solid"),
            _GATE_FIELDS,
            tip=("name", "n_crossings", "per_day", "n_unseen", "n_vessels", "length_m"),
        ),
        Look(
            "crossings",
            later("Crossings"),
            _crossings,
            _CROSSING_FIELDS,
            tip=("mmsi", "name", "ship_type", "time", "direction", "sog", "offset_m"),
            times=("time",),
            visible=False,
        ),
        Look(
            "histograms",
            later("Traffic across gates"),
            _histograms,
            _BAR_FIELDS,
            tip=("gate", "direction", "from_m", "to_m", "n_crossings"),
        ),
    ),
)
DENSITY = Result(
    "density",
    later("Density"),
    "density.tif",
    (Look("density", later("Ship-hours per km²"), _density, covers="voyages"),),
)
