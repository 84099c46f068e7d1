"""The chosen event on the map: its ships' tracks, and the ships themselves at the time slider's moment."""

from bisect import bisect_right
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateTransform,
    QgsDateTimeRange,
    QgsGeometry,
    QgsInterval,
    QgsPointXY,
    QgsProject,
    QgsRectangle,
    QgsTemporalNavigationObject,
    QgsVector,
)
from qgis.gui import QgsRubberBand
from qgis.PyQt.QtCore import QDateTime, QObject, QTimeZone
from qgis.PyQt.QtGui import QColor

from ...core.base.palette import COLOURS
from ...core.violations.review.tally import EventRow
from ...core.violations.review.witness import Witness, position_at, stretch
from ..shell.context import WGS84, Context

_LEAD_S = 120
_FRAMES = 80
_HULL = ((0, 16), (7, 3), (7, -12), (-7, -12), (-7, 3))  # in pixels


class Replay(QObject):
    """It draws on the canvas and adds no layer, so that nothing is left in the analyst's project."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.canvas = context, context.iface.mapCanvas()
        self.tracks: list[QgsRubberBand] = []
        self.marks: list[tuple[QgsRubberBand, Witness]] = []
        self._before: tuple[Any, ...] | None = None
        self.canvas.temporalRangeChanged.connect(self._move_ships)
        self.canvas.extentsChanged.connect(self._move_ships)

    @property
    def slider(self) -> QgsTemporalNavigationObject | None:
        controller = self.canvas.temporalController()
        return controller if isinstance(controller, QgsTemporalNavigationObject) else None

    def show(self, row: EventRow, ships: list[Witness]) -> None:
        self._erase()
        box = QgsRectangle()
        for ship, colour in zip(ships, COLOURS, strict=False):
            whole, during = _track(ship, 0, float("inf")), _track(ship, row["start_s"], row["end_s"])
            self.tracks += [self._band(whole, colour, 2), self._band(during, "white", 8), self._band(during, colour, 4)]
            self.tracks.append(self._band(QgsGeometry.fromMultiPointXY(whole.asPolyline()), colour, 1))
            box.combineExtentWith(during.boundingBox())
        for ship, colour in zip(ships, COLOURS, strict=False):
            self.marks.append((self._band(QgsGeometry.fromWkt("POLYGON EMPTY"), colour, 1), ship))
            self.marks[-1][0].setStrokeColor(QColor("black"))
        self.context.zoom_to(box.buffered(max(0.3 * box.width(), 0.3 * box.height(), 0.003)))
        self._set_slider(row["start_s"] - _LEAD_S, row["end_s"] + _LEAD_S)
        self._move_ships()

    def play(self) -> None:
        if slider := self.slider:
            is_playing = slider.animationState() != Qgis.AnimationState.Idle
            slider.pause()
            if not is_playing:
                slider.rewindToStart()
                slider.playForward()

    def clear(self) -> None:
        """Take the event off the map, and put the time slider back as it was."""
        self._erase()
        if (slider := self.slider) and self._before:
            extents, step, rate, frame, mode = self._before
            slider.pause()
            slider.setTemporalExtents(extents)
            slider.setFrameDuration(step)
            slider.setFramesPerSecond(rate)
            slider.setCurrentFrameNumber(frame)
            slider.setNavigationMode(mode)
        self._before = None

    def shut_down(self) -> None:
        self.clear()
        self.canvas.temporalRangeChanged.disconnect(self._move_ships)
        self.canvas.extentsChanged.disconnect(self._move_ships)

    def _set_slider(self, start_s: float, end_s: float) -> None:
        if not (slider := self.slider):
            return
        self._before = self._before or (
            slider.temporalExtents(),
            slider.frameDuration(),
            slider.framesPerSecond(),
            slider.currentFrameNumber(),
            slider.navigationMode(),
        )
        start, end = (QDateTime.fromSecsSinceEpoch(round(time_s), QTimeZone.utc()) for time_s in (start_s, end_s))
        slider.pause()
        slider.setNavigationMode(Qgis.TemporalNavigationMode.Animated)
        slider.setTemporalExtents(QgsDateTimeRange(start, end))
        slider.setFrameDuration(QgsInterval(max(round((end_s - start_s) / _FRAMES), 1), Qgis.TemporalUnit.Seconds))
        slider.setFramesPerSecond(10)
        slider.setCurrentFrameNumber(slider.totalFrameCount() // 2)

    def _move_ships(self) -> None:
        now = self.canvas.temporalRange().begin()
        time_s, settings = now.toMSecsSinceEpoch() / 1000, self.canvas.mapSettings()
        for band, ship in self.marks:
            band.reset(Qgis.GeometryType.Polygon)
            if now.isValid() and ship["time_s"][0] <= time_s <= ship["time_s"][-1]:
                place = QgsGeometry.fromPointXY(QgsPointXY(*position_at(ship, time_s)))
                place.transform(QgsCoordinateTransform(WGS84, settings.destinationCrs(), QgsProject.instance()))
                middle, pixel = place.asPoint(), settings.mapUnitsPerPixel()
                hull = QgsGeometry.fromPolygonXY([[middle + QgsVector(x, y) * pixel for x, y in _HULL]])
                hull.rotate(ship["course"][bisect_right(ship["time_s"], time_s) - 1] or 0, middle)
                band.setToGeometry(hull, settings.destinationCrs())

    def _band(self, shape: QgsGeometry, colour: str, width: int) -> QgsRubberBand:
        band = QgsRubberBand(self.canvas, shape.type())
        band.setColor(QColor(colour))
        band.setWidth(width)
        band.setIconSize(5)
        band.setToGeometry(shape, WGS84)
        return band

    def _erase(self) -> None:
        for band in self.tracks + [band for band, _ in self.marks]:
            self.canvas.scene().removeItem(band)
        self.tracks, self.marks = [], []


def _track(ship: Witness, start_s: float, end_s: float) -> QgsGeometry:
    return QgsGeometry.fromPolylineXY([QgsPointXY(*place) for place in stretch(ship, start_s, end_s)])
