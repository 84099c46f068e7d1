"""The area that an analyst has chosen: a box, polygons, or the part of the polygons within the box."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from shapely.affinity import translate

from ..base.errors import UserError
from .dateline import Box, near, unwrapped
from .geodesy import DEGREE_M, degree_sides_m, distance_m


@dataclass(frozen=True)
class Area:
    """With neither, it is everywhere."""

    box: Box | None = None
    polygons: bytes | None = None  # WKB

    def __bool__(self) -> bool:
        return bool(self.box or self.polygons)

    @cached_property
    def _shape(self) -> shapely.Geometry:
        """Prepared for many tests, which makes it unfit for two threads: each needs its own copy of the area."""
        return shapely.from_wkb(self.polygons)

    @property
    def bounds(self) -> Box | None:
        return unwrapped(self.box) if self.box else self._shape.bounds if self.polygons else None

    def holds(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        inside = self.is_near(lon, lat, 0)
        if self.polygons:
            inside[inside] = covers(self._shape, lon[inside], lat[inside])
        return inside

    def is_near(self, lon: np.ndarray, lat: np.ndarray, margin_m: float) -> np.ndarray:
        """True at least within this margin."""
        close = np.ones(len(lon), bool)
        boxes = [self.box and unwrapped(self.box), self._shape.bounds if self.polygons else None]
        for west, south, east, north in filter(None, boxes):
            up = 1.01 * margin_m / DEGREE_M
            across = up / math.cos(math.radians(min(max(abs(south), abs(north)) + up, 89.999)))
            close &= (
                ((lon - west + across) % 360 <= east - west + 2 * across) & (lat >= south - up) & (lat <= north + up)
            )
        return close

    def part_of(self, shapes: Any) -> Any:
        """What lies within the area of these shapes, on whichever side of the date line."""
        for limit in filter(None, [self.box and shapely.box(*unwrapped(self.box)), self.polygons and self._shape]):
            shapes = shapely.intersection(shapes, shapely.union_all([translate(limit, lap) for lap in (-360, 0, 360)]))
        return shapes


def covers(shape: shapely.Geometry, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
    shapely.prepare(shape)
    west, _, east, _ = shape.bounds
    inside = shapely.intersects_xy(shape, lon, lat)
    for lap in [360] * (east >= 180) + [-360] * (west <= -180):
        inside |= shapely.intersects_xy(shape, lon + lap, lat)
    return np.asarray(inside)


class Edge:
    """The outline of an area, to measure from."""

    def __init__(self, sides: np.ndarray) -> None:
        """`sides` is indexed by side, by its start or end, and by longitude or latitude."""
        self._middle, lat = (sides.min(axis=(0, 1)) + sides.max(axis=(0, 1))) / 2
        self._scale = degree_sides_m(lat)
        self._index = shapely.STRtree(shapely.linestrings(sides * self._scale))

    def distance_m(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        points = shapely.points(np.column_stack([near(lon, self._middle), lat]) * self._scale)
        shortest = shapely.shortest_line(self._index.geometries[self._index.nearest(points)], points)
        return distance_m(lon, lat, *(shapely.get_coordinates(shortest)[::2] / self._scale).T)


def middle_lon(shape: shapely.Geometry) -> float:
    return float(shape.bounds[0] + shape.bounds[2]) / 2


def brought_near(shape: shapely.Geometry, middle: float) -> shapely.Geometry:
    """The shape moved by whole turns to the side of the date line on which `middle` lies."""
    return shapely.transform(shape, lambda points: np.add(points, (near(points[0, 0], middle) - points[0, 0], 0)))


def read_box(text: str) -> Box:
    try:
        west, south, east, north = map(float, re.split(r"[,;\s]+", text.strip()))
        if -90 <= south < north <= 90 and max(abs(west), abs(east)) <= 360 and west != east:
            return west, south, east, north
    except ValueError:
        pass
    raise UserError(
        "'Area' (--bbox) is '{text}': give west,south,east,north in degrees, as in -74.3,40.4,-73.7,40.9.", text=text
    )
