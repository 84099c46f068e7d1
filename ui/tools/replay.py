"""The chosen event on the map: its ships' tracks over the dimmed layers, and the ships at the time slider's moment."""

import math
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
from qgis.PyQt.QtCore import QDateTime, QObject, QPointF, QTimeZone
from qgis.PyQt.QtGui import QColor

from ...core.base.clock import time_of_day
from ...core.base.palette import COLOURS
from ...core.violations.review.tally import EventRow
from ...core.violations.review.witness import Witness, position_at, stretch
from ..shell.context import WGS84, Context
from .overlay import Tag, Veil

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
        self.veil: Veil | None = None
        self.tags: list[tuple[Tag, Tag, Tag]] = []  # of each ship: itself, and where the event starts and ends
        self._row: EventRow | None = None
        self._before: tuple[Any, ...] | None = None
        self.canvas.temporalRangeChanged.connect(self._move_ships)
        self.canvas.extentsChanged.connect(self._move_ships)

    @property
    def slider(self) -> QgsTemporalNavigationObject | None:
        controller = self.canvas.temporalController()
        return controller if isinstance(controller, QgsTemporalNavigationObject) else None

    def show(self, row: EventRow, ships: list[Witness]) -> None:
        self._erase()
        self._row, self.veil, box = row, Veil(self.canvas), QgsRectangle()
        for ship, colour in zip(ships, COLOURS, strict=False):
            whole, during = _track(ship, 0, float("inf")), _track(ship, row["start_s"], row["end_s"])
            self.tracks += [self._band(whole, colour, 2), self._band(during, "white", 8), self._band(during, colour, 4)]
            self.tracks.append(self._band(QgsGeometry.fromMultiPointXY(whole.asPolyline()), colour, 1))
            box.combineExtentWith(during.boundingBox())
        for ship, colour in zip(ships, COLOURS, strict=False):
            self.marks.append((self._band(QgsGeometry.fromWkt("POLYGON EMPTY"), colour, 1), ship))
            self.marks[-1][0].setStrokeColor(QColor("black"))
            self.tags.append((Tag(self.canvas, colour, True), Tag(self.canvas, colour), Tag(self.canvas, colour)))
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
        if (row := self._row) is None:
            return
        now, settings = self.canvas.temporalRange().begin(), self.canvas.mapSettings()
        time_s = now.toMSecsSinceEpoch() / 1000 if now.isValid() else (row["start_s"] + row["end_s"]) / 2
        names = row["name"] or row["mmsi"], row["other_name"] or row["other_mmsi"]
        for (band, ship), (own, *ends), name in zip(self.marks, self.tags, names, strict=False):
            band.reset(Qgis.GeometryType.Polygon)
            own.hide()
            if ship["time_s"][0] <= time_s <= ship["time_s"][-1]:
                middle, pixel = self._place(ship, time_s), settings.mapUnitsPerPixel()
                hull = QgsGeometry.fromPolygonXY([[middle + QgsVector(x, y) * pixel for x, y in _HULL]])
                hull.rotate(_course(ship, time_s), middle)
                band.setToGeometry(hull, settings.destinationCrs())
                self._tag(own, f"{name}\n{time_of_day(time_s)} UTC", row, ship, time_s, 14)
            for tag, end_s in zip(ends, (row["start_s"], row["end_s"]), strict=True):
                self._tag(tag, time_of_day(end_s), row, ship, end_s, 7)
        shown = [own for own, *_ in self.tags if own.isVisible()]
        for tag in (tag for _, *ends in self.tags for tag in ends):
            tag.setVisible(tag.isVisible() and not any(map(tag.collidesWithItem, shown)))
            shown += [tag] * tag.isVisible()

    def _tag(self, tag: Tag, text: str, row: EventRow, ship: Witness, time_s: float, gap: float) -> None:
        """Abeam of the ship, on the side where the other is not in the middle of the event."""
        middle_s = (row["start_s"] + row["end_s"]) / 2
        others = (other for _, other in self.marks if other is not ship)
        away = self._pixel(ship, middle_s) - self._pixel(next(others, ship), middle_s)
        to_port = QPointF.dotProduct(away, self._starboard(ship, middle_s)) < 0
        tag.put(text, self._pixel(ship, time_s), self._starboard(ship, time_s) * (-1 if to_port else 1), gap)

    def _starboard(self, ship: Witness, time_s: float) -> QPointF:
        angle = math.radians(_course(ship, time_s) + self.canvas.rotation())
        return QPointF(math.cos(angle), math.sin(angle))

    def _place(self, ship: Witness, time_s: float) -> QgsPointXY:
        place = QgsGeometry.fromPointXY(QgsPointXY(*position_at(ship, time_s)))
        place.transform(
            QgsCoordinateTransform(WGS84, self.canvas.mapSettings().destinationCrs(), QgsProject.instance())
        )
        return place.asPoint()

    def _pixel(self, ship: Witness, time_s: float) -> QPointF:
        return self.canvas.getCoordinateTransform().transform(self._place(ship, time_s)).toQPointF()

    def _band(self, shape: QgsGeometry, colour: str, width: int) -> QgsRubberBand:
        band = QgsRubberBand(self.canvas, shape.type())
        band.setColor(QColor(colour))
        band.setWidth(width)
        band.setIconSize(5)
        band.setToGeometry(shape, WGS84)
        return band

    def _erase(self) -> None:
        tags = [tag for own in self.tags for tag in own]
        for item in [*self.tracks, *(band for band, _ in self.marks), *tags, *([self.veil] if self.veil else [])]:
            self.canvas.scene().removeItem(item)
        self.tracks, self.marks, self.tags, self.veil, self._row = [], [], [], None, None


def _course(ship: Witness, time_s: float) -> float:
    return ship["course"][max(bisect_right(ship["time_s"], time_s) - 1, 0)] or 0


def _track(ship: Witness, start_s: float, end_s: float) -> QgsGeometry:
    return QgsGeometry.fromPolylineXY([QgsPointXY(*place) for place in stretch(ship, start_s, end_s)])
