"""Voyages and stops."""

from __future__ import annotations

from qgis.core import QgsLineSymbol, QgsMarkerSymbol, QgsSingleSymbolRenderer, QgsVectorLayer
from qgis.PyQt.QtGui import QColor

from ..base.words import later
from .look import Look, Result

TIMES = ("start_time", "end_time")


def track_symbol(colour: str, count: int) -> QgsLineSymbol:
    """A hairline, the fainter the more tracks there are."""
    ink = QColor(colour)
    ink.setAlphaF(min(0.9, max(0.02, 18 / max(count, 1) ** 0.5)))
    symbol = QgsLineSymbol.createSimple({"width": "0"})
    symbol.setColor(ink)
    return symbol


def _voyages(layer: QgsVectorLayer) -> None:
    layer.setRenderer(QgsSingleSymbolRenderer(track_symbol("#5b93bd", layer.featureCount())))


def _stops(layer: QgsVectorLayer) -> None:
    symbol = QgsMarkerSymbol.createSimple({"color": "213,94,0,110", "size": "1.4", "outline_style": "no"})
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))


_FIELDS = {"name": later("Ship")}
RESULT = Result(
    "voyages",
    later("Voyages and stops"),
    "voyages.gpkg",
    (
        Look("stops", later("Stops"), _stops, _FIELDS, tip=("mmsi", "name", *TIMES), times=TIMES, visible=False),
        Look(
            "voyages",
            later("Voyages"),
            _voyages,
            _FIELDS,
            tip=("mmsi", "name", "ship_type", *TIMES, "length_m", "mean_sog"),
            times=TIMES,
        ),
    ),
)
