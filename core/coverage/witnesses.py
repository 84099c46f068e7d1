"""Ships that show a silence to be an outage, by the way in which they vanish into it and come out of it."""

import numpy as np

from ..base.study import Study
from ..geo.geodesy import distance_m
from ..tracks.ranges import run_index
from ..tracks.rests import SWING_M, is_under_way
from ..tracks.table import Tracks, read_tracks

_CELLS_PER_DEGREE = 100  # about a kilometre
_FEWEST_PASSES, _MOST_ENDING = 4, 0.2
_LONG_REST_S, _LEAST_REST_S = 6 * 3600.0, 1800.0
_END = [("mmsi", object), ("is_last", bool), ("time_s", float), ("due_s", float), ("lon", float), ("lat", float)]
_END += [("cell", np.int64), ("under_way", bool), ("rested_s", float)]


def chance_of_cuts(study: Study, starts_s: np.ndarray, ends_s: np.ndarray, shortest_s: float) -> np.ndarray:
    """For each silence, how likely it is that ships would begin or end their tracks like this by themselves."""
    found, cells, passes = zip(*(_ends_and_passes(tracks, shortest_s) for tracks in read_tracks(study)), strict=True)
    ends = np.concatenate(found)
    after = starts_s.searchsorted(ends["time_s"] - 0.001).clip(max=len(starts_s) - 1)
    before = (ends_s.searchsorted(ends["time_s"] + 0.001) - 1).clip(0)
    silence = np.where(ends["is_last"], after, before)
    is_at_it = np.abs(np.where(ends["is_last"], starts_s[silence], ends_s[silence]) - ends["time_s"]) <= ends["due_s"]

    is_odd = _in_mid_water(ends, np.concatenate(cells), np.concatenate(passes))
    witnesses = np.bincount(silence[is_at_it & is_odd], minlength=len(starts_s))
    # Where reception is patchy, tracks break off anywhere, and each witness is worth little.
    chance = ((is_odd.sum() - witnesses + 1) / (ends["under_way"].sum() + 2)) ** witnesses

    heard_s = np.pad(starts_s[1:] - ends_s[:-1], 1)
    heard_s[[0, -1]] = starts_s[0] - ends["time_s"].min(initial=np.inf), ends["time_s"].max(initial=0) - ends_s[-1]
    enough_s = np.minimum(heard_s[silence + ~ends["is_last"]] - 2 * ends["due_s"], _LONG_REST_S).clip(_LEAST_REST_S)
    lying = is_at_it & (ends["rested_s"] >= enough_s)
    chance[_lay_through(ends[lying], silence[lying])] = 0
    return np.asarray(chance)


def _ends_and_passes(tracks: Tracks, shortest_s: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first and last fix of each spell in which a ship is heard; and how often ships pass through each cell."""
    time_s, under_way = tracks.time_s, is_under_way(tracks)
    offsets = np.union1d(tracks.offsets, np.flatnonzero(np.diff(time_s) > shortest_s) + 1)
    row = np.floor(tracks.lat * _CELLS_PER_DEGREE)
    column = np.floor(tracks.lon * _CELLS_PER_DEGREE * np.cos(np.radians(row / _CELLS_PER_DEGREE)))
    cell = (row * 400 * _CELLS_PER_DEGREE + column).astype(np.int64)
    is_new = (np.diff(cell, prepend=0) != 0) | (np.diff(run_index(offsets), prepend=-1) != 0)

    first, last = (end[np.diff(offsets) > 1] for end in (offsets[:-1], offsets[1:] - 1))
    fixes, moving = np.append(first, last), np.concatenate([[-1], np.flatnonzero(under_way), [len(time_s)]])
    ends = np.zeros(len(fixes), _END)
    ends["mmsi"], ends["is_last"] = tracks.mmsi[tracks.run[fixes]], np.arange(len(fixes)) >= len(first)
    for name, values in {
        "time_s": time_s,
        "lon": tracks.lon,
        "lat": tracks.lat,
        "cell": cell,
        "under_way": under_way,
    }.items():
        ends[name] = values[fixes]
    ends["due_s"] = (3 * np.abs(time_s[np.append(first + 1, last - 1)] - time_s[fixes])).clip(60, shortest_s)
    sets_off = np.minimum(moving[moving.searchsorted(first)], last)
    came_in = np.maximum(moving[moving.searchsorted(last, "right") - 1], first)
    ends["rested_s"] = np.abs(time_s[np.append(sets_off, came_in)] - time_s[fixes])
    ends["rested_s"][np.tile(moving[moving.searchsorted(first)] <= last, 2) & (ends["rested_s"] < _LONG_REST_S)] = 0
    return ends, *np.unique(cell[is_new & under_way], return_counts=True)


def _in_mid_water(ends: np.ndarray, cells: np.ndarray, passes: np.ndarray) -> np.ndarray:
    """Under way where other tracks go on: not at a berth, nor at the edge of the area or of the receiver's range."""
    known, index = np.unique(np.append(ends["cell"], cells), return_inverse=True)
    own = index[: len(ends)]
    passing = np.bincount(index[len(ends) :], passes, len(known))[own] - 1
    ending = np.bincount(own, ends["under_way"], len(known))[own] - 1
    return np.asarray(ends["under_way"] & (passing >= _FEWEST_PASSES) & (ending <= _MOST_ENDING * passing))


def _lay_through(ends: np.ndarray, silence: np.ndarray) -> list[int]:
    """The silences that a ship lay still before and after, in one place. One that switches off has just arrived."""
    went = {(end["mmsi"], number): end for end, number in zip(ends, silence, strict=True) if end["is_last"]}
    return [
        number
        for end, number in zip(ends, silence, strict=True)
        if not end["is_last"]
        and (other := went.get((end["mmsi"], number))) is not None
        and distance_m(other["lon"], other["lat"], end["lon"], end["lat"]) < SWING_M
    ]
