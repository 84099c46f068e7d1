"""The routes that the papers plant, and a measure of a result that uses none of the engine's geometry."""

import numpy as np
import shapely
from fleet import sealane

T = np.linspace(0, 1, 400)
PAPER_SHAPES = {
    "straight": np.stack([9000 * T - 4500, 3000 * T + 3000], axis=1),
    "curve": np.stack([9000 * T - 4500, 1200 * np.sin(2 * np.pi * T)], axis=1),
    "ellipse": np.stack([3000 * np.cos(2 * np.pi * T), 1300 * np.sin(2 * np.pi * T) - 4000], axis=1),
}


def routes(study, *flags, name="routes.gpkg"):
    sealane("routes", study, "-o", study / name, *flags)
    return study / name


def widest_gap_m(shape, line):
    """Between a result and a planted line, both followed from start to end."""
    pair = shape, shapely.LineString(line)
    even = (shapely.LineString(shapely.line_interpolate_point(one, T, normalized=True)) for one in pair)
    return shapely.frechet_distance(*even)
