"""Zones, and reading them from any polygon layer."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..base.errors import UserError
from ..base.words import Text, say
from ..files.chart import read_areas
from ..files.limits import refuse_long_text
from ..files.shapes import read_shapes
from ..geo.area import covers, middle_lon
from ..geo.dateline import near
from .attributes import understand
from .charted import ruled_areas
from .remarks import field_remarks
from .rules import Rules, distinct_names
from .spellings import spelling_of
from .upstream import WIDEST_DEG, Upstream, is_too_wide, upstream_of

MAX_ZONES = 10_000
MAX_VERTICES = 2_000_000
_Features = tuple[list[shapely.Geometry | None], list[dict[str, Any]], list[Text]]  # with remarks on them


@dataclass(frozen=True, eq=False)
class Zone:
    """Geometries are in longitude and latitude. One that spans the date line goes on past 180°."""

    area: shapely.Geometry
    rules: Rules
    centreline: shapely.LineString | None = None
    berths: tuple[Zone, ...] = ()
    remarks: tuple[Text, ...] = ()  # on how its file was read

    @property
    def unread(self) -> tuple[str, ...]:
        """The names of its fields that look like rules and were not understood. With any, it is not fully judged."""
        return tuple(dict.fromkeys(entry.partition("=")[0] for entry in self.rules.unread))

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
    areas, records, remarks = _read_cell(path) if path.suffix == ".000" else _read_layer(path)
    is_shapefile = path.suffix.lower() in (".shp", ".zip")
    features = [understand(_plain(one, path), f"Zone {n}", is_shapefile) for n, one in enumerate(records, 1)]
    remarks += field_remarks(features)
    zones = []
    for area, feature in zip(areas, features, strict=True):
        rules = feature.rules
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
        zones.append(Zone(area, rules, _centreline(feature.centreline, rules.name, area), remarks=tuple(remarks)))
    berths = np.array([zone for zone in zones if zone.rules.berth], object)
    zones = [zone for zone in zones if not zone.rules.berth]
    if not zones:
        raise UserError("'{file}' holds no zone: draw one, or choose a polygon layer.", file=path.name)
    names = distinct_names([zone.rules.name for zone in zones])
    index = shapely.STRtree([berth.area for berth in berths])
    return [
        replace(zone, rules=zone.rules.but(name=name), berths=tuple(berths[index.query(zone.area, "intersects")]))
        for zone, name in zip(zones, names, strict=True)
    ]


def _read_layer(path: Path) -> _Features:
    layer = read_shapes(path, "zones", say("zones"), "polygon", MAX_ZONES, MAX_VERTICES)
    records = [{name: column[row] for name, column in layer.fields} for row in range(len(layer.geometries))]
    return list(layer.geometries), records, []


def _read_cell(path: Path) -> _Features:
    areas, records = read_areas(path)
    taken, remarks = ruled_areas(records, path.name)
    return [areas[number] for number in taken], [records[number] for number in taken], remarks


def _plain(record: dict[str, Any], path: Path) -> dict[str, Any]:
    values = {name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in record.items()}
    for name, value in values.items():
        if (spelling := spelling_of(name)) and spelling.field not in ("centreline", "unread"):
            refuse_long_text(len(str(value)), path.name, spelling.field)
    return values


def _centreline(text: str, name: str, area: shapely.Geometry) -> shapely.LineString | None:
    if not text:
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
