"""Copies of tracks to learn from: heard less often and less well, or moved in time against each other."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..geo.geodesy import DEGREE_M, wrap_deg
from ..tracks.ranges import offsets_of
from ..tracks.table import Tracks

_SPELL_S = 150.0
_CROWDING = 5  # times as many ships at once
_LEAST_UNDER_WAY = 6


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
    tracks = thinned(tracks, rng.choice([10, 30, 60, 120, 180, 180, 180, 180]), rng)
    # At the edge of a receiver's range, whole minutes go missing together.
    spell = np.cumsum(np.diff(tracks.time_s // _SPELL_S, prepend=0) != 0)
    lost, shadowed = rng.random((2, len(spell) + 1)) < rng.uniform(0, 0.1, (2, 1))
    tracks = keep(tracks, ~lost[1:] & ~shadowed[spell])
    count = len(tracks.time_s)
    east, north = rng.normal(0, rng.uniform(0, 8) / DEGREE_M, (2, count))
    lon = wrap_deg(tracks.lon + east / np.cos(np.radians(tracks.lat)))
    headless, bare = (rng.random(len(tracks))[tracks.run] < 0.2 for _ in range(2))
    heading = np.where(headless | bare, np.float32(np.nan), tracks.heading)
    return _without_motion(replace(tracks, lon=lon, lat=tracks.lat + north, heading=heading), bare)


def crowded(tracks: Tracks, rng: Generator) -> Tracks:
    """Each voyage as a ship of its own, moved in time so that the waters are busier and many overtake."""
    voyages = tracks.voyages()
    if len(voyages) == 0:
        return voyages
    start_s, end_s = voyages.time_s[voyages.offsets[:-1]], voyages.time_s[voyages.offsets[1:] - 1]
    period_s = min((end_s - start_s).sum() / _LEAST_UNDER_WAY, (end_s.max() - start_s.min()) / _CROWDING)
    shift_s = (start_s.min() + rng.uniform(0, period_s, len(voyages)) - start_s).round()
    names = np.array([f"{mmsi} {index}" for index, mmsi in enumerate(voyages.mmsi)], object)
    return replace(voyages, mmsi=names, time_s=voyages.time_s + shift_s[voyages.run])


def _without_motion(tracks: Tracks, where: np.ndarray) -> Tracks:
    sog, cog = (np.where(where, np.float32(np.nan), values) for values in (tracks.sog, tracks.cog))
    return replace(tracks, sog=sog, cog=cog, derived=tracks.derived | where)


def retimed(tracks: Tracks, rng: Generator) -> Tracks:
    """Each ship on the same path, a little faster or slower, and less one fix in twenty."""
    run, pace = tracks.run, np.exp(rng.uniform(-0.35, 0.35, len(tracks))).astype(np.float32)[tracks.run]
    start_s = tracks.time_s[tracks.offsets[run]]
    paced = replace(tracks, time_s=start_s + (tracks.time_s - start_s) / pace, sog=tracks.sog * pace)
    return keep(paced, rng.random(len(run)) > 0.05)


def shadowed(tracks: Tracks, rng: Generator) -> Tracks:
    """With a silence of some minutes in each half hour, as behind a hill."""
    into_s = (tracks.time_s + rng.uniform(0, 1800, len(tracks))[tracks.run]) % 1800
    return keep(tracks, into_s > rng.uniform(60, 540, len(tracks))[tracks.run])
