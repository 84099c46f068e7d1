"""Cut voyages into sub-trajectories at their feature points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....geo import geodesy
from ....tracks.table import gather
from ...paths import Paths, Stretches, true_runs
from ...steps import RouteSettings

_RATE_OVER_S = 60.0  # shorter spans measure GPS noise
_FEATURE_SHARE = 0.1  # of the fixes, for each of the two rates, where no threshold is set


@dataclass(frozen=True)
class Cutting:
    turn_deg_min: float
    speed_kn_min: float
    longest_m: float


def cut(paths: Paths, settings: RouteSettings, coarseness: int) -> tuple[Stretches, Cutting]:
    """The observed parts of all voyages, in order. Long straight parts are divided evenly, because two
    pieces of one lane only look alike when they are about equally long."""
    turn, change = _rates(paths)
    legs_m = np.diff(paths.along)[paths.seen[:-1]]
    cutting = Cutting(
        settings.turn_deg_min or max(float(np.quantile(turn, 1 - _FEATURE_SHARE)), 5.0),
        settings.speed_kn_min or max(float(np.quantile(change, 1 - _FEATURE_SHARE)), 0.5),
        coarseness * (float(np.clip(2 * np.median(legs_m), 600.0, 5000.0)) if len(legs_m) else 600.0),
    )
    strength = np.maximum(turn / cutting.turn_deg_min, change / cutting.speed_kn_min)
    bounds = true_runs(paths.seen)
    marks = np.union1d(_strongest(paths.along, strength, cutting.longest_m / 2), bounds)
    first, last = marks[:-1][paths.seen[marks[:-1]]], marks[1:][paths.seen[marks[:-1]]]

    length_m = paths.along[last] - paths.along[first]
    counts = np.ceil(length_m / cutting.longest_m).astype(int)
    nth, _ = gather(np.zeros_like(counts), counts)
    first, step_m = np.repeat(first, counts), np.repeat(length_m / counts, counts)
    start = paths.along[first] + nth * step_m
    voyage = np.searchsorted(paths.tracks.offsets, first, side="right") - 1
    return Stretches(voyage, start, start + step_m), cutting


def _rates(paths: Paths) -> tuple[np.ndarray, np.ndarray]:
    """The change of course in °/min and of speed in kn/min across each fix."""
    tracks = paths.tracks
    run, fix = tracks.run, np.arange(len(tracks.lon))
    elapsed_s = np.cumsum(np.abs(np.diff(tracks.time_s, prepend=tracks.time_s[0])))
    before = np.minimum(np.searchsorted(elapsed_s, elapsed_s - _RATE_OVER_S / 2), fix - 1)
    after = np.maximum(np.searchsorted(elapsed_s, elapsed_s + _RATE_OVER_S / 2, side="right") - 1, fix + 1)
    before, after = np.maximum(before, tracks.offsets[run]), np.minimum(after, tracks.offsets[run + 1] - 1)
    minutes = np.maximum(tracks.time_s[after] - tracks.time_s[before], 1.0) / 60
    turn = np.abs(geodesy.wrap_deg(tracks.cog[after] - tracks.cog[before])) / minutes
    return np.nan_to_num(turn), np.nan_to_num(np.abs(tracks.sog[after] - tracks.sog[before]) / minutes)


def _strongest(along: np.ndarray, strength: np.ndarray, apart_m: float) -> np.ndarray:
    """The fixes past a threshold that have no stronger one within `apart_m`: one turn is one cut."""
    marked = np.flatnonzero(strength >= 1)
    if not len(marked):
        return marked
    places, values = along[marked], np.append(strength[marked], 0.0)
    windows = np.stack([np.searchsorted(places, places - apart_m), np.searchsorted(places, places + apart_m)], axis=1)
    return np.asarray(marked[values[:-1] >= np.maximum.reduceat(values, windows.ravel())[::2]])
