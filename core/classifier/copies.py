"""Copies of tracks to learn from: heard less often and less well, or moved in time against each other."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..geodesy import wrap_deg
from ..tracks import Tracks, offsets_of
from .motion import DEGREE_M

_CROWD_S = 7200.0


def keep(tracks: Tracks, wanted: np.ndarray) -> Tracks:
    """Only the wanted fixes, each in its own run still."""
    counts = np.bincount(tracks.run[wanted], minlength=len(tracks))
    columns = {name: values[wanted] for name, values in vars(tracks).items() if name not in ("mmsi", "offsets")}
    return Tracks(tracks.mmsi[counts > 0], offsets_of(counts[counts > 0]), **columns)


def thinned(tracks: Tracks, interval_s: float, rng: Generator) -> Tracks:
    """Each ship's first fix in every interval, on a clock of its own."""
    run = tracks.run
    tick = np.floor(tracks.time_s / interval_s + rng.random(len(tracks))[run])
    sparse = keep(tracks, (np.diff(tick, prepend=np.nan) != 0) | (np.diff(run, prepend=-1) != 0))
    # What was derived from the fixes now gone must not outlive them.
    return _without_motion(sparse, sparse.derived)


def worsened(tracks: Tracks, rng: Generator) -> Tracks:
    """As some archive might hold them: thinned, with fixes lost and displaced, perhaps with positions only."""
    tracks = thinned(tracks, rng.choice([30, 60, 120, 180, 180, 180]), rng)
    tracks = keep(tracks, rng.random(len(tracks.time_s)) > rng.uniform(0, 0.12))
    count = len(tracks.time_s)
    east, north = rng.normal(0, rng.uniform(0, 8) / DEGREE_M, (2, count))
    lon = wrap_deg(tracks.lon + east / np.cos(np.radians(tracks.lat)))
    headless, bare = (rng.random(len(tracks))[tracks.run] < 0.2 for _ in range(2))
    heading = np.where(headless | bare, np.float32(np.nan), tracks.heading)
    return _without_motion(replace(tracks, lon=lon, lat=tracks.lat + north, heading=heading), bare)


def crowded(tracks: Tracks, rng: Generator) -> Tracks:
    """Each vessel moved in time, so that all are under way within the same two hours and many overtake."""
    vessel = np.unique(tracks.mmsi, return_inverse=True)[1][tracks.run]
    sailing = rng.permutation(np.flatnonzero(tracks.voyage_id >= 0))
    shift_s = np.zeros(len(tracks))
    vessels, first = np.unique(vessel[sailing], return_index=True)
    when_s = tracks.time_s[sailing[first]]
    shift_s[vessels] = when_s[:1] + rng.uniform(0, _CROWD_S, len(vessels)) - when_s
    return replace(tracks, time_s=tracks.time_s + shift_s[vessel].round())


def _without_motion(tracks: Tracks, where: np.ndarray) -> Tracks:
    sog, cog = (np.where(where, np.float32(np.nan), values) for values in (tracks.sog, tracks.cog))
    return replace(tracks, sog=sog, cog=cog, derived=tracks.derived | where)
