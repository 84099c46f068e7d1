"""The area and the period that an import keeps."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..base.errors import UserError
from ..geo.geodesy import KNOT_MS
from ..voyages.steps import VoyageSettings
from . import limits, reasons
from .positions import to_degrees
from .rows import Rows
from .times import DAY_MS, TimeReader

Box = tuple[float, float, float, float]  # west, south, east, north; west > east across the date line
_SHORTEST_DEGREE_M = 110_500


@dataclass(frozen=True)
class Selection:
    start_ms: float
    end_ms: float
    box: Box | None
    polygons: bytes | None  # WKB
    margin_m: float

    @classmethod
    def of(cls, settings: VoyageSettings, polygons: bytes | None) -> Selection:
        start = _instant(settings.start, "From", "--start") if settings.start else -math.inf
        end = _instant(settings.end, "Until", "--end") if settings.end else math.inf
        if settings.end and ":" not in settings.end and end % DAY_MS == 0:
            end += DAY_MS - 1
        if start > end:
            raise UserError("The period ends before it starts: check From (--start) and Until (--end).")
        # No ship gets further from the area than this and back without a gap that ends its voyage anyway.
        margin = settings.max_speed_kn * KNOT_MS * settings.gap_min * 60 / 2
        return cls(start, end, _box(settings.bbox) if settings.bbox.strip() else None, polygons, margin)

    @cached_property
    def _area(self) -> Any:
        """Prepared for many tests, which makes it unfit for two threads: each needs its own copy of the selection."""
        import shapely

        area = shapely.from_wkb(self.polygons)
        shapely.prepare(area)
        return area

    def in_period(self, rows: Rows, dropped: Counter[str]) -> Rows:
        keep = (rows.time_ms >= self.start_ms) & (rows.time_ms <= self.end_ms)
        dropped[reasons.OUTSIDE_PERIOD] += int((~keep).sum())
        return rows[keep]

    def near_area(self, rows: Rows, dropped: Counter[str]) -> Rows:
        """Rows just outside stay, marked, so that cleaning can tell a ship that left from one fix that is off."""
        count = len(rows)
        if self.box:
            rows = rows[_within(rows, self.box, self.margin_m)]
            rows = replace(rows, outside=rows.outside | ~_within(rows, self.box, 0))
        if self.polygons:
            import shapely

            area = self._area
            rows = rows[_within(rows, area.bounds, self.margin_m)]
            inside = shapely.intersects_xy(area, rows.lon, rows.lat)
            for lap in [360] * (area.bounds[2] > 180) + [-360] * (area.bounds[0] < -180):
                inside |= shapely.intersects_xy(area, rows.lon + lap, rows.lat)
            rows = replace(rows, outside=rows.outside | ~inside)
        dropped[reasons.OUTSIDE_AREA] += count - len(rows)
        return rows


def read_polygons(path: Path) -> bytes:
    """All the polygons of a layer as one shape in longitude and latitude."""
    import shapely

    from ..files.shapes import read_shapes

    layer = read_shapes(path, "area", "polygon", limits.AREA_VERTICES // 4, limits.AREA_VERTICES)
    shapes = layer.geometries[shapely.length(layer.geometries) > 0]
    if transformer := to_degrees(layer.crs, path.name):
        # Edges that are straight in the layer's CRS are curves in degrees.
        shapes = shapely.segmentize(shapes, shapely.length(shapes) / 200)
        shapes = shapely.transform(shapes, transformer.transform, interleaved=False)
        west, _, east, _ = shapely.total_bounds(shapes)
        if east - west > 180 and not (np.abs(shapely.get_coordinates(shapes)[:, 0]) < 90).any():
            shapes = shapely.transform(shapes, lambda x, y: (x % 360, y), interleaved=False)
    return bytes(shapely.union_all(shapely.make_valid(shapes)).wkb)


def _within(rows: Rows, box: Box, margin_m: float) -> np.ndarray:
    west, south, east, north = box
    up = margin_m / _SHORTEST_DEGREE_M
    across = up / math.cos(math.radians(min(max(abs(south), abs(north)) + up, 89.999)))
    width = east - west + 360 * (west > east)
    between = (rows.lon - west + across) % 360 <= width + 2 * across
    return np.asarray(between & (rows.lat >= south - up) & (rows.lat <= north + up))


def _box(text: str) -> Box:
    try:
        west, south, east, north = map(float, re.split(r"[,;\s]+", text.strip()))
        if -90 <= south < north <= 90 and max(abs(west), abs(east)) <= 360 and west != east:
            return west, south, east, north
    except ValueError:
        pass
    raise UserError(f"Area (--bbox) is '{text}': give west,south,east,north in degrees, as in -74.3,40.4,-73.7,40.9.")


def _instant(text: str, label: str, flag: str) -> float:
    if re.match(r"\s*\d{4}-", text):
        (time,), _ = TimeReader(label, "auto", None).read(pa.array([text]))
        if not np.isnan(time):
            return float(time)
    raise UserError(f"{label} ({flag}) is '{text}': write it as 2024-06-13 or 2024-06-13T08:30.")
