"""Where ships lie made fast, which tells a call at a dock from a swing in the fairway."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.spatial import KDTree

from ..geo.geodesy import wrap_deg
from .motion import STOPPED_KN, spans_of
from .scene import CONTEXT_S, Scene

SPARSE_S = 45.0  # a longer leg can hide a touch at a dock
UNSEEN_S = 240.0  # a longer leg can hide a whole call, or a turn
CALL_S = 120.0  # ferries dock for about three minutes
_FAST_KN, _FAST_DERIVED_KN = 0.15, 0.3  # a ship that is made fast reports 0.0 or 0.1 kn; one that swings drifts
_FAST_SHARE = 0.6
_SWINGING_DEG_S = 0.2
DOCK_M = 150.0
_BERTHING_M = 1500.0


class Rests:
    """The spells in which a ship is stopped, and for most of the time neither drifts nor swings."""

    def __init__(self, scene: Scene) -> None:
        self._scene, tracks = scene, scene.tracks
        leg_s = np.where(scene.observed, np.diff(tracks.time_s, append=0), 0)
        stood = (leg_s > SPARSE_S) & (scene.leg_kn < STOPPED_KN)
        starts, stops = spans_of((scene.speed < STOPPED_KN) | stood | np.roll(stood, 1), scene.observed)
        sparse = np.maximum(leg_s, np.roll(leg_s, 1)) > SPARSE_S
        swinging = np.abs(wrap_deg(np.diff(tracks.heading, append=0))) > np.maximum(_SWINGING_DEG_S * leg_s, 2)
        drifting = ~(_drift_kn(scene) < np.where(tracks.derived, _FAST_DERIVED_KN, _FAST_KN))
        fast = ~np.where(sparse, swinging & np.roll(swinging, 1), swinging | drifting)
        count = np.append(0, np.cumsum(fast))
        share = (count[stops] - count[starts]) / (stops - starts)
        before, after = starts - scene.observed[starts - 1], stops - 1 + scene.observed[stops - 1]
        at_most_s = tracks.time_s[after] - tracks.time_s[before]
        kept = share >= _FAST_SHARE
        self._starts, self._stops, self._at_most_s = starts[kept], stops[kept], at_most_s[kept]
        seen_s = tracks.time_s[self._stops - 1] - tracks.time_s[self._starts]
        self._docks = KDTree(np.unique(np.round(scene.xyz[self._starts[seen_s >= CALL_S]], -1), axis=0))

    def longest_s(self, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        """The longest that a ship may have lain fast strictly between these fixes."""
        low, high = np.searchsorted(self._starts, firsts, "right"), np.searchsorted(self._stops, lasts, "right")
        longest = np.maximum.reduceat(np.append(self._at_most_s, 0), np.column_stack([low, high]).ravel())[::2]
        return np.where(high > low, longest, 0)

    def to_dock_m(self, fixes: np.ndarray) -> np.ndarray:
        """How far these fixes are from the nearest place where any ship, at any time, has lain."""
        return np.asarray(self._docks.query(self._scene.xyz[fixes])[0])


def _drift_kn(scene: Scene) -> np.ndarray:
    """Speed less the noise of a receiver at rest, whose courses point every way and so cancel out."""
    slow = np.flatnonzero((scene.speed < STOPPED_KN) & ~scene.tracks.derived)
    velocity = scene.speed[slow] * np.exp(1j * np.radians(np.nan_to_num(scene.tracks.cog[slow])))
    drift = scene.speed.copy()
    drift[slow] = np.minimum(drift[slow], np.abs(uniform_filter1d(velocity, 3)))
    return drift


def moors_near(scene: Scene, turn: slice, apex: int) -> bool:
    """Whether the ship lies stopped close to its turn, shortly before or after it."""
    time_s = scene.tracks.time_s
    around = scene.spanning(apex, time_s[apex] - CONTEXT_S, time_s[apex] + CONTEXT_S)
    fixes = np.r_[around.start : turn.start, turn.stop : around.stop]
    fixes = fixes[np.linalg.norm(scene.xyz[fixes] - scene.xyz[apex], axis=1) <= _BERTHING_M]
    stopped = fixes[(scene.speed[fixes] < STOPPED_KN) & scene.observed[fixes]]
    # Many ships switch off as they moor.
    fades = ~scene.observed[fixes] & (scene.speed[fixes] < scene.settings.under_way_kn)
    return bool((time_s[stopped + 1] - time_s[stopped]).sum() >= CALL_S or fades.any())
