"""Where each ship of a scene was at any instant, between its fixes too, and what bound it there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from ..geo.geodesy import KNOT_MS, RADIUS_M, wrap_deg
from ..rules.motion import STOPPED_KN, spans_of
from ..rules.scene import Scene

LONGEST_LEG_S = 600.0
"""Between fixes further apart than this a ship is unheard, and nothing is judged."""
_MOORED_S = 480.0  # longer than a swing on the spot takes
_DOCK_M = 600.0
DEGREE_M = RADIUS_M * np.pi / 180


@dataclass(frozen=True)
class State:
    """Arrays of one shape. Vectors are complex numbers, east + i north."""

    leg: np.ndarray  # the fix that the leg starts at
    fix: np.ndarray  # the nearer end of the leg
    place: np.ndarray  # degrees
    velocity: np.ndarray  # knots
    speed: np.ndarray  # knots, as the rules read it
    from_fix_s: np.ndarray
    heard: np.ndarray


class Motion:
    def __init__(self, scene: Scene) -> None:
        tracks = scene.tracks
        self.scene, self.time_s, self.run = scene, tracks.time_s, tracks.run
        self.first, self.last = tracks.offsets[:-1], tracks.offsets[1:] - 1
        self.place = wrap_deg(tracks.lon - scene.zone.area.bounds[0]) + 1j * tracks.lat
        self.next = np.minimum(np.arange(len(self.run)) + 1, self.last[self.run])
        self.leg_s = (self.time_s[self.next] - self.time_s).astype(np.float32)
        self.leg_m = metres(self.place[self.next], self.place)
        self.leg_velocity = self.leg_m / np.maximum(self.leg_s, 1) / np.float32(KNOT_MS)
        self.speed = np.where(np.isnan(scene.speed), np.abs(self.leg_velocity), scene.speed).astype(np.float32)
        velocity = self.speed * compass(self._course())
        self.velocity = np.where(np.isnan(velocity), self.leg_velocity, velocity)
        self.bow = np.nan_to_num(compass(tracks.heading))
        self.from_dock = self._from_dock()
        self._zero_s, self._span_s = self.time_s.min(), np.ptp(self.time_s) + 1
        self._keys = self.run * self._span_s + (self.time_s - self._zero_s)

    def _course(self) -> np.ndarray:
        """A reported course shows what happens between sparse fixes, but some ships report a constant."""
        tracks, by_position = self.scene.tracks, self.scene.course
        agrees = np.abs(wrap_deg(tracks.cog - by_position)) < 45
        trusted = np.bincount(self.run, (self.speed > 2) * (agrees - 0.5)) > 0
        return np.where(trusted[self.run] & ~tracks.derived & ~np.isnan(tracks.cog), tracks.cog, by_position)

    def _from_dock(self) -> np.ndarray:
        """From 0 at a fix where some ship has lain moored, to 1 far from any such place."""
        starts, stops = spans_of(self.speed < STOPPED_KN, self.leg_s > 0)
        moorings = ((starts + stops) // 2)[self.time_s[stops - 1] - self.time_s[starts] >= _MOORED_S]
        distance_m = KDTree(self.scene.xyz[moorings]).query(self.scene.xyz, eps=0.02, distance_upper_bound=_DOCK_M)[0]
        return np.asarray(np.minimum(distance_m / _DOCK_M, 1), np.float32)

    def at(self, run: np.ndarray, time_s: np.ndarray) -> State:
        """A cubic through the positions and velocities at both ends follows a bend that a chord would cut."""
        first, last = self.first[run], self.last[run]
        held_s = np.clip(time_s, self.time_s[first], self.time_s[last])
        leg = np.searchsorted(self._keys, run * self._span_s + (held_s - self._zero_s), side="right") - 1
        leg = np.maximum(np.minimum(leg, last - 1), first)
        end, leg_s = self.next[leg], self.leg_s[leg]
        done = (held_s - self.time_s[leg]).astype(np.float32) / np.maximum(leg_s, 1)
        left, heard = 1 - done, (held_s == time_s) & (leg_s <= LONGEST_LEG_S)
        mean, start_velocity, end_velocity = self.leg_velocity[leg], self.velocity[leg], self.velocity[end]
        bulge = heard * done * left * (left * (start_velocity - mean) - done * (end_velocity - mean))
        gone = (done * mean + bulge) * (leg_s * np.float32(KNOT_MS / DEGREE_M))
        start = self.place[leg]
        return State(
            leg=leg,
            fix=np.where(done > 0.5, end, leg),
            place=start + (gone.real / _narrowing(start) + 1j * gone.imag),
            velocity=left * start_velocity + done * end_velocity,
            speed=left * self.speed[leg] + done * self.speed[end],
            from_fix_s=np.minimum(done, left) * leg_s,
            heard=heard,
        )


def metres(place: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """From `origin` to a place a few kilometres off, true to 0.6%: near enough for a network's input."""
    degrees = (place - origin).astype(np.complex64)
    degrees.real *= _narrowing(origin)
    return np.asarray(degrees * np.float32(DEGREE_M))


def compass(degrees: np.ndarray) -> np.ndarray:
    """The unit vector of a bearing."""
    radians = np.radians(degrees).astype(np.float32)
    return np.asarray(np.sin(radians) + 1j * np.cos(radians))


def unit(vector: np.ndarray, least: float = 1e-6) -> np.ndarray:
    """The direction of a vector. One shorter than `least` is mostly noise, and fades to zero."""
    return np.asarray(vector / np.maximum(np.abs(vector), least))


def _narrowing(place: np.ndarray) -> np.ndarray:
    return np.asarray(np.cos(np.radians(place.imag.astype(np.float32))))
