"""The two papers' measures of a set of routes."""

import numpy as np
from scipy.spatial import KDTree

from ...geo import distances
from ...geo.matrices import matrix
from ...geo.polylines import POINTS, resample, stations
from ...tracks.ranges import sample
from ..methods.md.find import COARSE
from ..paths import Found, Paths

LCSS_WITHIN_M = 100.0


def d_avg_m(metric: str, shapes: np.ndarray, found: Found) -> float:
    """The mean, over all voyages, of the distance to the nearest route. DTW is given per point."""
    if not found.routes:
        return np.nan
    nearest = matrix(metric, np.array([resample(route.line) for route in found.routes]), shapes).min(axis=0)
    return float(nearest.mean()) / (POINTS if metric == "dtw" else 1)


def compactness(paths: Paths, found: Found, whole_voyages: bool) -> tuple[float, float, float]:
    """The mean over clusters of the members' mean distance to their route: MD, DTW in metres per point,
    and LCSS. A sub-trajectory is measured against the part of the lane beside it."""
    points = 8 if whole_voyages else COARSE
    means = []
    for route in found.routes:
        shapes = paths.shapes(route.members[sample(np.arange(len(route.members)), 500)], points)
        if whole_voyages:
            centres = np.broadcast_to(resample(route.line, points), shapes.shape)
        else:
            line = stations(route.line, 10.0, 20_000)
            first, last = KDTree(line).query(shapes[:, [0, -1]])[1].T
            centres = line[np.linspace(first, last, points, axis=1).round().astype(int)]
        rows = np.arange(len(shapes))
        kinds = (distances.MERGE, distances.DTW, distances.LCSS)
        means.append([np.nanmean(distances.pairs(kind, shapes, rows, centres, rows, LCSS_WITHIN_M)) for kind in kinds])
    merge, dtw, lcss = np.mean(means, axis=0) if means else np.full(3, np.nan)
    return merge, dtw / points, lcss


def noise_share(found: Found) -> float:
    """Of the voyages, or of the sub-trajectories."""
    return len(found.noise) / max(1, len(found.noise) + sum(len(route.members) for route in found.routes))
