"""Zones, and reading them from any polygon layer."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..base.errors import UserError
from ..base.words import say
from ..files.limits import refuse_long_text
from ..files.shapes import read_shapes
from ..geo.area import covers, middle_lon
from ..geo.dateline import near
from .fields import field_key
from .rules import ZONE_AREAS, Rules, rules_from
from .upstream import WIDEST_DEG, Upstream, is_too_wide, upstream_of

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
        return np.asarray(near(lon, middle_lon(self.area)))

    def contains(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        return covers(self.area, lon, lat)

    def at_berth(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        return covers(self._berth_area, lon, lat)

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
            raise UserError("Zone '{zone}' has rules but no area: draw its polygon, or delete it.", zone=rules.name)
        if rules.up_bearing is not None and is_too_wide(area):
            raise UserError(
                "Zone '{zone}' has an upstream direction, but spans over {most}°: shrink it, or clear up_bearing.",
                zone=rules.name,
                most=WIDEST_DEG,
            )
        zones.append(Zone(area, rules, _centreline(record, rules.name, area)))
    berths = np.array([zone for zone in zones if zone.rules.berth], object)
    zones = [zone for zone in zones if not zone.rules.berth]
    if not zones:
        raise UserError("'{file}' holds no zone: draw one, or choose a polygon layer.", file=path.name)
    names = _distinct([zone.rules.name for zone in zones])
    index = shapely.STRtree([berth.area for berth in berths])
    return [
        replace(zone, rules=zone.rules.but(name=name), berths=tuple(berths[index.query(zone.area, "intersects")]))
        for zone, name in zip(zones, names, strict=True)
    ]


def _read_features(path: Path) -> tuple[list[shapely.Geometry | None], list[dict[str, Any]]]:
    layer = read_shapes(path, "zones", say("zones"), "polygon", MAX_ZONES, MAX_VERTICES)
    records: list[dict[str, Any]] = [{} for _ in layer.geometries]
    for name, column in layer.fields:
        if ZONE_AREAS.has(key := field_key(name)):
            for record, value in zip(records, column, strict=True):
                _enter(record, key, value, path)
    return list(layer.geometries), records


def _enter(record: dict[str, Any], key: str, value: Any, path: Path) -> None:
    """GeoJSON features may spell one field in several ways, which GDAL reads as several fields."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if value is None or value != value:
        return
    if key != "centreline":
        refuse_long_text(len(str(value)), path.name, key)
    if record.setdefault(key, value) != value:
        raise UserError("'{file}' has two fields for {key} that disagree: delete one of them.", file=path.name, key=key)


def _centreline(record: dict[str, Any], name: str, area: shapely.Geometry) -> shapely.LineString | None:
    if not (text := str(record.get("centreline", "")).strip()):
        return None
    # Only other kinds of shape can nest, and so overflow the parser's stack.
    line = shapely.from_wkt(text, on_invalid="ignore") if re.match("(?i)(MULTI)?LINESTRING", text) else None
    if line is not None and line.geom_type == "MultiLineString":
        line = shapely.line_merge(line)
    if line is not None and line.geom_type == "LineString" and line.length > 0:
        lon, lat = shapely.get_coordinates(line).T
        line = shapely.LineString(np.column_stack([near(lon, area.centroid.x), lat]))
        if line.intersects(area):
            return line
    raise UserError(
        "The centreline of zone '{name}' is no WKT line through it in degrees: draw it again or clear it.", name=name
    )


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
