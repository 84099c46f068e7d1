"""Ships near each other, and how close they came."""

import math

import numpy as np
from numba import njit
from scipy.spatial import KDTree

Vector = tuple[float, float, float]


def near_pairs(xyz: np.ndarray, tick: np.ndarray, reach_m: float) -> np.ndarray:
    """The pairs of rows that lie within reach of each other at the same whole tick of a clock."""
    # Ticks are set farther apart than the reach, so one tree serves them all.
    points = np.column_stack([xyz, (tick - tick[:1]) * 2 * reach_m])
    index = KDTree(points, balanced_tree=False)
    return np.asarray(index.query_pairs(reach_m, output_type="ndarray"))


@njit(cache=True)
def closest_approach(
    time_s: np.ndarray, xyz: np.ndarray, other_s: np.ndarray, other_xyz: np.ndarray
) -> tuple[float, float]:
    """In metres, and its time, of two ships that move steadily from fix to fix while both are seen."""
    now, end_s = max(time_s[0], other_s[0]), min(time_s[-1], other_s[-1])
    least, least_s, before, before_s, i, j = np.inf, now, (np.nan, np.nan, np.nan), now, 0, 0
    while True:
        while i + 2 < len(time_s) and time_s[i + 1] <= now:
            i += 1
        while j + 2 < len(other_s) and other_s[j + 1] <= now:
            j += 1
        gap = mix(on_leg(time_s, xyz, i, now), 1.0, on_leg(other_s, other_xyz, j, now), -1.0)
        if not np.isnan(before[0]):
            step = mix(gap, 1.0, before, -1.0)
            share = min(max(-dot(before, step) / (dot(step, step) + 1e-9), 0.0), 1.0)
            nearest = mix(before, 1.0, step, share)
            if dot(nearest, nearest) < least:
                least, least_s = dot(nearest, nearest), before_s + share * (now - before_s)
        if now >= end_s:
            return math.sqrt(min(least, dot(gap, gap))), least_s
        before, before_s, now = gap, now, min(time_s[i + 1], other_s[j + 1])


@njit(cache=True)
def on_leg(time_s: np.ndarray, xyz: np.ndarray, i: int, now: float) -> Vector:
    """`positions.between`, for compiled code."""
    j = min(i + 1, len(time_s) - 1)
    share = (now - time_s[i]) / max(time_s[j] - time_s[i], 1e-3)
    return mix((xyz[i, 0], xyz[i, 1], xyz[i, 2]), 1 - share, (xyz[j, 0], xyz[j, 1], xyz[j, 2]), share)


@njit(cache=True)
def mix(u: Vector, p: float, v: Vector, q: float) -> Vector:
    return u[0] * p + v[0] * q, u[1] * p + v[1] * q, u[2] * p + v[2] * q


@njit(cache=True)
def dot(u: Vector, v: Vector) -> float:
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]
