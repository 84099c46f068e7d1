"""Clicking shapes on the map."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from qgis.core import QgsCoordinateTransform, QgsCsException, QgsPointXY, QgsProject
from qgis.gui import QgisInterface, QgsMapMouseEvent, QgsMapTool, QgsMapToolCapture
from qgis.PyQt.QtCore import Qt

from ...core.geo.dateline import near
from ..shell.context import WGS84

Points = list[QgsPointXY]


class Sketch(QgsMapToolCapture):
    """QGIS's own digitising, with its snapping, tracing and keys. It adds to no layer."""

    def __init__(self, iface: QgisInterface) -> None:
        super().__init__(iface.mapCanvas(), iface.cadDockWidget(), QgsMapToolCapture.CaptureMode.CaptureLine)
        self._before: QgsMapTool | None = None

    def begin(self, done: Callable[[Points], None], least: int, most: float = math.inf) -> None:
        """`done` gets the points in degrees, after a right click or once there are `most`."""
        self.end()
        self._done, self._least, self._most, self._before = done, least, most, self.canvas().mapTool()
        self.canvas().setMapTool(self)
        self.canvas().setFocus()

    def end(self) -> None:
        if self.isActive():
            self.stopCapturing()
            self.canvas().unsetMapTool(self)
            if self._before:
                self.canvas().setMapTool(self._before)

    def layer(self) -> None:
        """So the points stay in the map's CRS, whichever layer is active."""

    def cadCanvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            super().cadCanvasReleaseEvent(event)
        if event.button() == Qt.MouseButton.RightButton or self.size() >= self._most:
            self._finish()

    def keyPressEvent(self, event: Any) -> None:
        super().keyPressEvent(event)
        if event.key() == Qt.Key.Key_Escape:
            self.end()

    def _finish(self) -> None:
        """Too few points, or points off the Earth, give up the sketch."""
        transform = QgsCoordinateTransform(self.canvas().mapSettings().destinationCrs(), WGS84, QgsProject.instance())
        clicked = [QgsPointXY(point) for point in self.pointsZM()]
        self.end()
        with suppress(QgsCsException):
            if len(points := [transform.transform(point) for point in clicked]) >= self._least:
                self._done([beside(point, points[0]) for point in points])


def beside(point: QgsPointXY, other: QgsPointXY) -> QgsPointXY:
    """On the same side of the date line."""
    return QgsPointXY(near(point.x(), other.x()), point.y())
