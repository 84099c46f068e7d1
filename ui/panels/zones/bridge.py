"""Bearings from clicks, and the zone round a bridge."""

import math

from qgis.core import QgsDistanceArea, QgsGeometry, QgsPointXY, QgsProject

from ...shell.context import WGS84
from ...tools.sketch import Points, beside


def clicked_bearing(start: QgsPointXY, end: QgsPointXY) -> int:
    return round(math.degrees(_earth().bearing(start, end))) % 360


def bridge_zone(bridge: Points, upstream: QgsPointXY, up_m: float, down_m: float) -> tuple[QgsGeometry, int]:
    """The area that the bridge sweeps towards a point upstream and away from it, and that bearing."""
    middle = QgsGeometry.fromPolylineXY(bridge).centroid().asPoint()
    earth = _earth()
    azimuth = earth.bearing(middle, upstream)
    above = [earth.computeSpheroidProject(point, up_m, azimuth) for point in bridge]
    below = [earth.computeSpheroidProject(point, down_m, azimuth + math.pi) for point in bridge]
    ring = [beside(point, middle) for point in above + below[::-1]]
    return QgsGeometry.fromPolygonXY([ring]), clicked_bearing(middle, upstream)


def _earth() -> QgsDistanceArea:
    earth = QgsDistanceArea()
    earth.setSourceCrs(WGS84, QgsProject.instance().transformContext())
    earth.setEllipsoid("EPSG:7030")
    return earth
