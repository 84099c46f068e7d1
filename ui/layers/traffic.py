"""Gates as drawn and as counted, and density."""

import math
from typing import cast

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
    QgsSingleBandPseudoColorRenderer,
    QgsSingleSymbolRenderer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ...core.base.palette import COLOURS, GREY, INK, density_colours
from ...core.base.results import read_record
from ...core.base.words import say
from ...core.density.steps import DENSITY, DensityOutcome
from ...core.gates.steps import FIRST_WAYS, GATES, OWN_GATES
from ..base.words import tr
from .look import SHIP, Look, by_rules, file_of, write_labels

_OBSERVED_BAND = 2
_DIRECTIONS = (
    (COLOURS[0], f"direction IN {FIRST_WAYS}", say("Northbound, eastbound or inbound")),
    (COLOURS[1], f"direction NOT IN {FIRST_WAYS}", say("Southbound, westbound or outbound")),
)


def _gate(layer: QgsVectorLayer, label: str, line_style: str) -> None:
    """A dot marks the start, from which offsets are measured."""
    symbol = QgsLineSymbol.createSimple({"color": "white", "width": "1.1"})
    line = QgsLineSymbol.createSimple({"color": INK, "width": "0.6", "line_style": line_style})
    start = QgsMarkerLineSymbolLayer()
    start.setPlacements(Qgis.MarkerLinePlacement.FirstVertex)
    start.setPlaceOnEveryPart(False)
    start.setSubSymbol(QgsMarkerSymbol.createSimple({"color": INK, "outline_color": "white", "size": "2.4"}))
    for part in (line.symbolLayer(0).clone(), start):
        symbol.appendSymbolLayer(part)
    symbol.setClipFeaturesToExtent(False)
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.isExpression = label, True
    labels.geometryGeneratorEnabled, labels.geometryGeneratorType = True, Qgis.GeometryType.Point
    labels.geometryGenerator = "start_point(@geometry)"
    labels.placement, labels.dist = Qgis.LabelPlacement.AroundPoint, 2.5
    write_labels(layer, labels, INK)


def _crossings(layer: QgsVectorLayer) -> None:
    def head(colour: str) -> QgsMarkerSymbol:
        look = {"name": "triangle", "color": colour, "size": "2.2", "outline_color": "white", "outline_width": "0.1"}
        symbol = QgsMarkerSymbol.createSimple(look)
        symbol.setDataDefinedAngle(QgsProperty.fromField("cog"))
        return symbol

    rules = [(f"observed AND {test}", words, head(colour)) for colour, test, words in _DIRECTIONS]
    layer.setRenderer(by_rules([*rules, ("NOT observed", tr("On an unobserved leg"), head(GREY))]))


def _histograms(layer: QgsVectorLayer) -> None:
    edge = {"outline_color": "255,255,255,170", "outline_width": "0"}
    layer.setRenderer(
        by_rules((test, words, QgsFillSymbol.createSimple({"color": ink, **edge})) for ink, test, words in _DIRECTIONS)
    )
    layer.setOpacity(0.8)


def _density(layer: QgsRasterLayer) -> None:
    path = file_of(layer)
    limits = cast(DensityOutcome, (path and read_record(path)) or {}).get("classes") or [1]
    spans = [tr("under {high:g}"), *[tr("{low:g} to {high:g}")] * (len(limits) - 1), tr("over {low:g}")]
    classes = zip([0, *limits], [*limits, math.inf], spans, density_colours(len(spans)), strict=True)
    items = [
        QgsColorRampShader.ColorRampItem(high, QColor(ink), words.format(low=low, high=high))
        for low, high, words, ink in classes
    ]
    ramp = QgsColorRampShader(0, limits[-1], None, Qgis.ShaderInterpolationMethod.Discrete)
    ramp.setColorRampItemList(items)
    shader = QgsRasterShader()
    shader.setRasterShaderFunction(ramp)
    renderer = QgsSingleBandPseudoColorRenderer(layer.dataProvider(), _OBSERVED_BAND, shader)
    renderer.setClassificationMin(0)
    renderer.setClassificationMax(limits[-1])
    layer.setRenderer(renderer)


_COUNTED = """"name" || ': ' || format_number(n_crossings, 0)"""
GATE_LOOKS = [
    Look(OWN_GATES, "gate_lines", lambda layer: _gate(layer, '"name"', "dash")),
    Look(
        GATES,
        "gates",
        lambda layer: _gate(layer, _COUNTED, "solid"),
        ("name", "n_crossings", "per_day", "n_unseen", "n_vessels", "length_m"),
    ),
    Look(GATES, "crossings", _crossings, (*SHIP, "time", "direction", "sog", "offset_m"), visible=False),
    Look(GATES, "histograms", _histograms, ("gate", "direction", "from_m", "to_m", "n_crossings")),
]
DENSITY_LOOK = Look(DENSITY, "density", _density, covers="voyages")
