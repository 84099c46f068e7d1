"""Zones, and reading them from any polygon layer."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import shapely

from ..base.errors import UserError
from ..files.shapes import read_shapes
from ..geo.geodesy import wrap_deg
from .rules import FIELD_TYPES, Rules, field_key, rules_from
from .upstream import Upstream, upstream_of

MAX_ZONES = 10_000
MAX_VERTICES = 2_000_000


@dataclass(frozen=True, eq=False)
class Zone:
    """Geometries are in longitude and latitude. One that spans the date line goes on past 180°."""

    area: shapely.Geometry
    rules: Rules
    centreline: shapely.LineString | None = None
    berths: tuple[Zone, ...] = ()

    @cached_property
    def upstream(self) -> Upstream:
        return upstream_of(self.area, self.rules.up_bearing, self.centreline)

    def unwrap(self, lon: np.ndarray) -> np.ndarray:
        """Longitudes on the zone's side of the date line."""
        west, _, east, _ = self.area.bounds
        middle = (west + east) / 2
        return lon if len(lon) == 0 or np.abs(lon - middle).max() <= 180 else middle + wrap_deg(lon - middle)

    def contains(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        shapely.prepare(self.area)
        return np.asarray(shapely.intersects_xy(self.area, self.unwrap(lon), lat))

    def at_berth(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        shapely.prepare(self._berth_area)
        return np.asarray(shapely.intersects_xy(self._berth_area, self.unwrap(lon), lat))

    @cached_property
    def _berth_area(self) -> shapely.Geometry:
        return shapely.union_all([berth.area for berth in self.berths])


def read_zones(path: Path) -> list[Zone]:
    """The zones of a file, each with a name of its own and the berth areas that touch it."""
    areas, records = _read_features(path)
    zones = []
    for number, (area, record) in enumerate(zip(areas, records, strict=True), 1):
        rules = rules_from(record, f"Zone {number}")
        if area is None or area.is_empty:
            if rules == Rules(rules.name):
                continue
            raise UserError(f"Zone '{rules.name}' has rules but no area: draw its polygon, or delete it.")
        zones.append(Zone(area, rules, _centreline(record, rules.name, area)))
    berths = np.array([zone for zone in zones if zone.rules.berth], object)
    zones = [zone for zone in zones if not zone.rules.berth]
    if not zones:
        raise UserError(f"'{path.name}' holds no zone: draw one, or choose a polygon layer.")
    names = _distinct([zone.rules.name for zone in zones])
    index = shapely.STRtree([berth.area for berth in berths])
    return [
        replace(zone, rules=replace(zone.rules, name=name), berths=tuple(berths[index.query(zone.area, "intersects")]))
        for zone, name in zip(zones, names, strict=True)
    ]


def _read_features(path: Path) -> tuple[list[shapely.Geometry | None], list[dict[str, Any]]]:
    layer = read_shapes(path, "zone", "polygon", MAX_ZONES, MAX_VERTICES)
    shapes = layer.geometries
    records: list[dict[str, Any]] = [{} for _ in shapes]
    for name, column in layer.fields:
        if (key := field_key(name)) in FIELD_TYPES:
            for record, value in zip(records, column, strict=True):
                _enter(record, key, value, path)
    return [None if shape is None else _area(shape) for shape in _in_degrees(shapes, layer.crs, path)], records


def _enter(record: dict[str, Any], key: str, value: Any, path: Path) -> None:
    """GeoJSON features may spell one field in several ways, which GDAL reads as several fields."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if value is None or value != value:
        return
    if record.setdefault(key, value) != value:
        raise UserError(f"'{path.name}' has two fields for {key} that disagree: delete one of them.")


def _in_degrees(shapes: np.ndarray, crs: str, path: Path) -> np.ndarray:
    try:
        transformer = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError:
        raise UserError(f"'{path.name}' has no usable coordinate system: assign one and save it again.") from None
    if not pyproj.CRS(crs).is_geographic:
        # An edge that is straight on the layer's map is curved in degrees.
        shapes = shapely.segmentize(shapes, np.fmax(shapely.length(shapes) / 500, 1.0))
    shapes = shapely.transform(shapes, transformer.transform, interleaved=False)
    if not (np.abs(shapely.get_coordinates(shapes)) <= (540, 90)).all():
        raise UserError(f"'{path.name}' lies off the Earth in its coordinate system: assign the right one.")
    return shapes


def _area(shape: shapely.Geometry) -> shapely.Geometry:
    """A valid area. One drawn over the date line is not taken to go round the world."""
    lon = shapely.get_coordinates(shape)[:, 0]
    if len(lon) and np.ptp(lon) > 180 and 0 < np.ptp(lon % 360) < 90 and np.abs(lon).min() > 90:
        shape = shapely.transform(shape, lambda x, y: (x % 360, y), interleaved=False)
    return shapely.make_valid(shape, method="structure", keep_collapsed=False)


def _centreline(record: dict[str, Any], name: str, area: shapely.Geometry) -> shapely.LineString | None:
    if not (text := str(record.get("centreline", "")).strip()):
        return None
    line = shapely.from_wkt(text, on_invalid="ignore")
    if line is not None and line.geom_type == "MultiLineString":
        line = shapely.line_merge(line)
    if line is not None and line.geom_type == "LineString" and line.length > 0:
        lon, lat = shapely.get_coordinates(line).T
        line = shapely.LineString(np.column_stack([area.centroid.x + wrap_deg(lon - area.centroid.x), lat]))
        if line.intersects(area):
            return line
    raise UserError(f"The centreline of zone '{name}' is no WKT line through it in degrees: draw it again or clear it.")


def _distinct(names: list[str]) -> list[str]:
    """Results and verdicts know a zone by its name."""
    taken, seen = set(names), Counter[str]()
    distinct = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
