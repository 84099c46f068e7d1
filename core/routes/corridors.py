"""The band that holds 90% of a route's voyages."""

import math

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d, median_filter

from ..geo import geodesy
from ..geo.dateline import near
from ..geo.polylines import arc_m, stations
from .paths import Paths, Route
from .sections import Sections, cross

HELD = 0.9
_MARGIN_M = 4.0


def sections_of(route: Route, paths: Paths) -> Sections:
    return cross(stations(route.line, 60.0, 150), paths, route.members, max(500.0, 0.25 * arc_m(route.line)[-1]))


def corridor(route: Route, sections: Sections) -> shapely.Polygon:
    crossed = np.flatnonzero((sections.leg >= 0).any(axis=1))
    bounds_m = np.zeros((len(sections.centre), 2))
    if len(crossed):
        found = np.array([_narrowest(sections.offset_m[section]) for section in crossed])
        bounds_m = np.stack([np.interp(np.arange(len(bounds_m)), crossed, side) for side in found.T], axis=1)
    bounds_m = gaussian_filter1d(median_filter(bounds_m, (3, 1), mode="nearest"), 0.7, axis=0, mode="nearest")
    port = sections.shifted(np.minimum(bounds_m[:, 0], 0) - _MARGIN_M)
    starboard = sections.shifted(np.maximum(bounds_m[:, 1], 0) + _MARGIN_M)

    lon0 = geodesy.to_lonlat(route.line[0])[0]
    lon, lat = geodesy.to_lonlat(np.stack([port[:-1], port[1:], starboard[1:], starboard[:-1]], axis=1))
    slabs = shapely.convex_hull(shapely.multipoints(np.stack([near(lon, lon0), lat], axis=-1)))
    band = shapely.union_all(shapely.buffer(slabs, 1e-7, join_style="bevel"))
    return max(shapely.get_parts(band), key=lambda part: part.area)


def _narrowest(offsets_m: np.ndarray) -> tuple[float, float]:
    """The narrowest interval that holds at least 90% of the crossings."""
    ordered = np.sort(offsets_m[~np.isnan(offsets_m)])
    held = math.ceil(HELD * len(ordered))
    first = int(np.argmin(ordered[held - 1 :] - ordered[: len(ordered) - held + 1]))
    # Its edges lie between the last voyage inside and the first outside, or smoothing would drop the last.
    out, low, high, beyond = np.pad(ordered, 1, mode="edge")[[first, first + 1, first + held, first + held + 1]]
    return low - min((low - out) / 2, 10.0), high + min((beyond - high) / 2, 10.0)
