"""Speeds and courses that are sound enough to judge a ship by."""

from __future__ import annotations

import numpy as np
from numba import njit

from ..geo.geodesy import KNOT_MS, axes
from ..tracks.table import Tracks, is_observed

WINDOW_S = 60.0  # over less, errors of position and clock make ships look fast
STOPPED_KN = 0.5
_COURSE_M = 30  # positions closer than this give a worse course than the reported one


def measure(tracks: Tracks, xyz: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each fix: the metres to the next fix of its run, its speed in knots and its course."""
    legs_m, before, after = _legs_and_windows(tracks.offsets, tracks.time_s, xyz)
    chord, span_s = xyz[after] - xyz[before], tracks.time_s[after] - tracks.time_s[before]
    east, north = (np.einsum("ij,ij->i", chord, axis) for axis in axes(tracks.lon, tracks.lat))
    chord_m = np.hypot(east, north)
    made_good = chord_m / np.where(span_s >= WINDOW_S, span_s, np.nan) / KNOT_MS
    speed = np.where(tracks.derived | np.isnan(tracks.sog), made_good, tracks.sog)
    by_position = (chord_m >= _COURSE_M) | (np.isnan(tracks.cog) & (chord_m > 0))
    course = np.where(by_position, np.degrees(np.arctan2(east, north)) % 360, tracks.cog)
    return legs_m, speed.astype(np.float32), course.astype(np.float32)


def observed_legs(tracks: Tracks, legs_m: np.ndarray) -> np.ndarray:
    observed = is_observed(np.diff(tracks.time_s, append=0), legs_m)
    observed[tracks.offsets[1:] - 1] = False
    return np.asarray(observed)


def spans_of(member: np.ndarray, joined: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and stops of the ranges of members in which each is `joined` to the next."""
    goes_on = member & joined & np.append(member[1:], False)
    return np.flatnonzero(member & ~np.roll(goes_on, 1)), np.flatnonzero(member & ~goes_on) + 1


@njit(cache=True)
def apart(xyz: np.ndarray, i: int, j: int) -> float:
    return float(np.sqrt((xyz[i, 0] - xyz[j, 0]) ** 2 + (xyz[i, 1] - xyz[j, 1]) ** 2 + (xyz[i, 2] - xyz[j, 2]) ** 2))


@njit(cache=True)
def strides(offsets: np.ndarray, xyz: np.ndarray, stride_m: float) -> np.ndarray:
    """Marks each run's first fix, and every fix that is `stride_m` from the last mark: a track without its jitter."""
    marked = np.zeros(len(xyz), np.bool_)
    for run in range(len(offsets) - 1):
        last = offsets[run]
        for i in range(offsets[run], offsets[run + 1]):
            if i == last or apart(xyz, i, last) >= stride_m:
                marked[i], last = True, i
    return marked


@njit(cache=True)
def _legs_and_windows(
    offsets: np.ndarray, time_s: np.ndarray, xyz: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The window of a fix reaches half of `WINDOW_S` to either side, and is shifted at the ends of a run."""
    legs_m = np.zeros(len(xyz))
    before, after = np.empty(len(xyz), np.int32), np.empty(len(xyz), np.int32)
    for run in range(len(offsets) - 1):
        first, last = offsets[run], offsets[run + 1] - 1
        low = high = first
        for i in range(first, last + 1):
            if i < last:
                legs_m[i] = apart(xyz, i, i + 1)
            middle_s = min(max(time_s[i], time_s[first] + WINDOW_S / 2), time_s[last] - WINDOW_S / 2)
            while low < last and time_s[low + 1] <= middle_s - WINDOW_S / 2:
                low += 1
            while high < last and time_s[high] < middle_s + WINDOW_S / 2:
                high += 1
            before[i], after[i] = low, high
    return legs_m, before, after
