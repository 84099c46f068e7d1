"""Clicking shapes on the map, and the geometry of a zone round a bridge."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from qgis.core import Qgis, QgsCoordinateTransform, QgsCsException, QgsDistanceArea, QgsGeometry, QgsPointXY, QgsProject
from qgis.gui import QgsMapCanvas, QgsMapMouseEvent, QgsMapTool, QgsRubberBand
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor

from ..layers.zones import MAGENTA
from ..shell.context import WGS84

Points = list[QgsPointXY]


class Sketch(QgsMapTool):
    """A left click adds a point, Backspace takes one back, a right click or Enter ends, and Escape gives up."""

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._band: QgsRubberBand | None = None
        self._before: QgsMapTool | None = None
        self._points: Points = []

    def begin(self, done: Callable[[Points], None], least: int, most: float = math.inf) -> None:
        """`done` gets the points in degrees. A shape of at least three points is shown as an area."""
        self.end()
        self._done, self._least, self._most, self._points = done, least, most, []
        self._before = self.canvas().mapTool()
        self._band = QgsRubberBand(self.canvas(), Qgis.GeometryType.Polygon if least > 2 else Qgis.GeometryType.Line)
        self._band.setStrokeColor(QColor(MAGENTA))
        self._band.setFillColor(QColor(MAGENTA.replace("#", "#28")))
        self._band.setWidth(2)
        self.canvas().setMapTool(self)
        self.canvas().setFocus()

    def end(self) -> None:
        if self.isActive():
            self.canvas().unsetMapTool(self)
            if self._before:
                self.canvas().setMapTool(self._before)

    def deactivate(self) -> None:
        if self._band is not None:
            self.canvas().scene().removeItem(self._band)
            self._band = None
        super().deactivate()

    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        self._draw([*self._points, event.snapPoint()])

    def canvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and event.snapPoint() not in self._points[-1:]:
            self._points.append(event.snapPoint())
            self._draw(self._points)
        if event.button() == Qt.MouseButton.RightButton or len(self._points) >= self._most:
            self._finish()

    def keyPressEvent(self, event: Any) -> None:
        if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            del self._points[-1:]
            self._draw(self._points)
            # The canvas passes on a key that is left accepted, and QGIS would delete the selected features.
            event.ignore()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        elif event.key() == Qt.Key.Key_Escape:
            self.end()

    def _draw(self, points: Points) -> None:
        if self._band is not None:
            self._band.reset(Qgis.GeometryType.Polygon if self._least > 2 else Qgis.GeometryType.Line)
            for point in points:
                self._band.addPoint(point)

    def _finish(self) -> None:
        """Too few points, or points off the Earth, give up the sketch."""
        transform = QgsCoordinateTransform(self.canvas().mapSettings().destinationCrs(), WGS84, QgsProject.instance())
        self.end()
        try:
            points = [transform.transform(point) for point in self._points]
        except QgsCsException:
            return
        if len(points) >= self._least:
            self._done([_beside(point, points[0]) for point in points])


def bearing_deg(start: QgsPointXY, end: QgsPointXY) -> int:
    return round(math.degrees(_earth().bearing(start, end))) % 360


def bridge_zone(bridge: Points, upstream: QgsPointXY, up_m: float, down_m: float) -> tuple[QgsGeometry, int]:
    """The area that the bridge sweeps towards a point upstream and away from it, and that bearing."""
    middle = QgsGeometry.fromPolylineXY(bridge).centroid().asPoint()
    earth = _earth()
    azimuth = earth.bearing(middle, upstream)
    above = [earth.computeSpheroidProject(point, up_m, azimuth) for point in bridge]
    below = [earth.computeSpheroidProject(point, down_m, azimuth + math.pi) for point in bridge]
    ring = [_beside(point, middle) for point in above + below[::-1]]
    return QgsGeometry.fromPolygonXY([ring]), bearing_deg(middle, upstream)


def _beside(point: QgsPointXY, other: QgsPointXY) -> QgsPointXY:
    """On the same side of the date line."""
    return QgsPointXY(point.x() - 360 * round((point.x() - other.x()) / 360), point.y())


def _earth() -> QgsDistanceArea:
    earth = QgsDistanceArea()
    earth.setSourceCrs(WGS84, QgsProject.instance().transformContext())
    earth.setEllipsoid("EPSG:7030")
    return earth
