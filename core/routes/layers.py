"""The layers of a routes result, each as its shapes and its columns."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import shapely

from ..base.vessels import SHIP_FIELDS, SHIP_MEASURES, SHIP_TYPES
from ..files.gis import track_lines
from ..geo import geodesy
from ..geo.geodesy import knots
from ..geo.polylines import arc_m, unit
from ..tracks.ranges import expand, offsets_of
from .ends import Ends
from .paths import Found, Paths, Route, Stretches
from .sections import Sections
from .selection import Selection

Features = tuple[Any, dict[str, Any]]


def routes_layer(
    found: Found, sections: list[Sections], ends: Ends, chosen: Selection, whole_voyages: bool
) -> Features:
    paths, routes = chosen.paths, found.routes
    voyages = [np.unique(route.members.voyage) for route in routes]
    n_voyages = np.array([len(rows) for rows in voyages], np.int64)
    sailed_m = np.array([route.members.length_m.sum() for route in routes])
    starts, stops = np.array(ends.names, object)[ends.of_route].T
    ships = {name: chosen.ships[name].to_numpy() for name in chosen.ships.column_names}
    sailed_s = np.array(
        [np.ptp(paths.at(route.members.spread(2), paths.tracks.time_s), axis=1).sum() for route in routes]
    )
    fields = {
        "route_id": np.arange(len(routes)),
        "name": starts + " → " + stops,
        "from_end": starts,
        "to_end": stops,
        "return_id": pa.array(ends.back, mask=ends.back < 0),
        "n_voyages": n_voyages,
        "n_vessels": np.array([len(set(paths.tracks.mmsi[rows])) for rows in voyages], np.int64),
        "share": n_voyages / len(paths) if whole_voyages else sailed_m / paths.whole().length_m.sum(),
        "mean_sog": knots(sailed_m, sailed_s),
        "mean_cog": np.array([_course_deg(route.line[0], route.line[-1] - route.line[0]) for route in routes]),
        "length_m": np.array([arc_m(route.line)[-1] for route in routes]),
        "spread_m": np.array([_spread_m(across) for across in sections]),
        **{one.name: np.array([_mean_known(ships[one.name][rows]) for rows in voyages]) for one in SHIP_MEASURES},
        "ship_types": np.array([_mix(ships["ship_type"][rows]) for rows in voyages], object),
    }
    return _lines([route.line for route in routes]), fields


def per_route(shapes: Any) -> Features:
    return shapes, {"route_id": np.arange(len(shapes))}


def decoded_layer(routes: list[Route]) -> Features:
    return per_route(_lines([route.decoded for route in routes if route.decoded is not None]))


def clusters_layer(found: Found, paths: Paths, furthest_m: np.ndarray) -> Features:
    parts = [found.noise, *(route.members for route in found.routes)]
    stretches = Stretches.join(parts)
    route_id = np.repeat(np.arange(-1, len(found.routes)), [len(part) for part in parts])
    return _stretches_layer(stretches, paths, furthest_m, route_id=route_id)


def off_route_layer(chosen: Selection, furthest_m: np.ndarray, limit_m: float) -> Features:
    worst_first = np.argsort(-furthest_m, kind="stable")[: (furthest_m > limit_m).sum()]
    ships = {one.name: chosen.ships[one.name].take(worst_first) for one in SHIP_FIELDS}
    rank = np.arange(1, len(worst_first) + 1)
    return _stretches_layer(chosen.paths.whole()[worst_first], chosen.paths, furthest_m, rank=rank, **ships)


def ends_layer(ends: Ends) -> Features:
    return shapely.points(*geodesy.to_lonlat(ends.xyz)), {"name": ends.names}


def points_layer(all_sections: list[Sections], paths: Paths) -> Features:
    """The typical track: mean course and speed of the voyages that cross each section."""
    route_id, xyz, along_m, count, sog, cog = [], [], [], [], [], []
    for index, sections in enumerate(all_sections):
        for centre, place_m, legs in zip(sections.centre, arc_m(sections.centre), sections.leg, strict=True):
            legs = legs[legs >= 0]
            if len(legs):
                route_id.append(index)
                xyz.append(centre)
                along_m.append(place_m)
                count.append(len(legs))
                sog.append(_mean_known(paths.tracks.sog[np.concatenate([legs, legs + 1])]))
                cog.append(unit(paths.xyz[legs + 1] - paths.xyz[legs]).mean(axis=0))
    points = np.reshape(xyz, (-1, 3))
    fields = {
        "route_id": np.array(route_id, np.int64),
        "along_m": np.array(along_m),
        "n_crossings": np.array(count, np.int64),
        "mean_sog": np.array(sog),
        "mean_cog": _course_deg(points, np.reshape(cog, (-1, 3))),
    }
    return shapely.points(*geodesy.to_lonlat(points)), fields


def _stretches_layer(stretches: Stretches, paths: Paths, furthest_m: np.ndarray, **more: Any) -> Features:
    # From the fix at or before the start to the one at or after the stop, both then moved onto the ends.
    last = np.minimum(np.searchsorted(paths.along, stretches.stop), paths.tracks.offsets[stretches.voyage + 1] - 1)
    fixes, offsets = expand(paths.leg_at(stretches.start), last + 1)
    xyz = paths.xyz[fixes]
    xyz[offsets[:-1]], xyz[offsets[1:] - 1] = paths.at(stretches.start), paths.at(stretches.stop)
    tracks = paths.tracks
    fields = {
        "voyage_id": tracks.voyage_id[tracks.offsets[stretches.voyage]],
        **more,
        "mmsi": tracks.mmsi[stretches.voyage],
        "start_time": paths.at(stretches.start, tracks.time_s),
        "end_time": paths.at(stretches.stop, tracks.time_s),
        "distance_m": furthest_m[stretches.voyage],
    }
    return track_lines(*geodesy.to_lonlat(xyz), offsets), fields


def _lines(lines: list[np.ndarray]) -> np.ndarray:
    xyz = np.concatenate([np.empty((0, 3)), *lines])
    return track_lines(*geodesy.to_lonlat(xyz), offsets_of(np.array([len(line) for line in lines])))


def _spread_m(sections: Sections) -> float:
    """How far from the route its voyages cross it, on average."""
    return _mean_known(np.abs(sections.offset_m).ravel())


def _course_deg(xyz: np.ndarray, direction: np.ndarray) -> np.ndarray:
    return geodesy.bearing_deg(*geodesy.to_lonlat(xyz), *geodesy.to_lonlat(xyz + unit(direction)))


def _mean_known(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def _mix(types: np.ndarray) -> str:
    return ", ".join(f"{SHIP_TYPES[name]} {count / len(types):.0%}" for name, count in Counter(types).most_common())
