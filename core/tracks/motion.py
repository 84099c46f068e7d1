"""How ships move between their fixes. Leg `i` runs from fix `i` to fix `i + 1`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geo.geodesy import KNOT_MS, RADIUS_M

# GPS noise and stamps rounded to the second swamp a speed taken over less than twice this.
HALF_WINDOW_S = 30.0


@dataclass(frozen=True)
class Motion:
    xyz: np.ndarray
    joined: np.ndarray  # per leg: within one track, and no gap
    seconds: np.ndarray  # per leg; 0 where not joined
    metres: np.ndarray  # likewise
    back: np.ndarray  # per fix: the earliest joined fix within half a window
    ahead: np.ndarray  # and the latest
    clock_ms: np.ndarray  # per fix: time that never runs back, and leaps where legs are not joined

    @classmethod
    def of(cls, same_track: np.ndarray, time_ms: np.ndarray, xyz: np.ndarray, gap_s: float) -> Motion:
        step_ms = np.diff(time_ms)
        joined = same_track & (step_ms <= gap_s * 1000)
        # Summed as integers, so that a vessel's result cannot depend on the vessels before it.
        clock_ms = np.cumsum(np.append(0, np.where(joined, step_ms, 3_600_000)))
        half_ms = int(HALF_WINDOW_S * 1000)
        back, ahead = np.arange(len(xyz)), np.arange(len(xyz))
        dense = np.flatnonzero(joined & (step_ms <= half_ms))
        back[dense + 1] = np.searchsorted(clock_ms, clock_ms[dense + 1] - half_ms)
        ahead[dense] = np.searchsorted(clock_ms, clock_ms[dense] + half_ms, side="right") - 1
        metres = np.where(joined, _length(np.diff(xyz, axis=0)), 0)
        return cls(xyz, joined, np.where(joined, step_ms / 1000, 0), metres, back, ahead, clock_ms)

    @cached_property
    def _joined_before(self) -> np.ndarray:
        """Per fix, and one more: whether the leg that ends there is joined."""
        return np.pad(self.joined, 1)

    def between(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return _length(self._step(a, b))

    def _step(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.asarray(self.xyz.take(b, axis=0) - self.xyz.take(a, axis=0))  # three times as quick as indexing

    def seconds_between(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.asarray((self.clock_ms[b] - self.clock_ms[a]) / 1000)

    def leg_knots(self) -> np.ndarray:
        """The speed made good on each leg; on a short one, over the window around it. NaN where not joined."""
        with np.errstate(invalid="ignore"):
            knots = self.metres / self.seconds / KNOT_MS
        short = np.flatnonzero(self.joined & (self.seconds < HALF_WINDOW_S))
        a, b = self.back[short], self.ahead[short + 1]
        knots[short] = self.between(a, b) / self.seconds_between(a, b) / KNOT_MS
        return np.asarray(knots)

    def derive(self, fixes: np.ndarray, lat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Speed and course at these fixes, from their neighbours at least half a window away where there are any."""
        joined = self._joined_before
        a, b = self.back[fixes], self.ahead[fixes]
        a -= joined[a] & (self.seconds_between(a, fixes) < HALF_WINDOW_S)
        b += joined[b + 1] & (self.seconds_between(fixes, b) < HALF_WINDOW_S)
        x, y = self.xyz[:, 0][fixes], self.xyz[:, 1][fixes]
        step = self._step(a, b)
        ring, phi = np.maximum(np.sqrt(x * x + y * y), 1e-9), np.radians(lat[fixes], dtype=np.float32)
        east = (x * step[:, 1] - y * step[:, 0]) / ring
        north = np.cos(phi) * step[:, 2] - np.sin(phi) * (x * step[:, 0] + y * step[:, 1]) / ring
        metres = _length(step)
        with np.errstate(invalid="ignore"):
            knots = metres / self.seconds_between(a, b) / KNOT_MS
        course = np.degrees(np.arctan2(east, north)).astype(np.float32)
        course = np.where(course < 0, course + 360, course)
        return knots, np.where(metres > 0, np.where(course < 360, course, 0), np.nan)


def _length(step: np.ndarray) -> np.ndarray:
    """The way over the surface for each chord."""
    chord = np.sqrt(np.einsum("ij,ij->i", step, step))
    far = np.flatnonzero(chord > 10_000)
    chord[far] = 2 * RADIUS_M * np.arcsin(np.minimum(chord[far] / (2 * RADIUS_M), 1))
    return np.asarray(chord)
