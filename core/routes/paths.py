"""Voyages as lines in Earth-centred metres, so that one study may span a continent."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..geo import geodesy
from ..tracks.table import Tracks, is_observed

POINTS = 32
"""Whole voyages and routes are compared on this many points, evenly spaced along them."""


@dataclass(frozen=True)
class Stretches:
    """Parts of voyages: the index of each one's voyage, and its two ends on `Paths.along`."""

    voyage: np.ndarray
    start: np.ndarray
    stop: np.ndarray

    def __len__(self) -> int:
        return len(self.voyage)

    def __getitem__(self, rows: Any) -> Stretches:
        return Stretches(self.voyage[rows], self.start[rows], self.stop[rows])

    @property
    def length_m(self) -> np.ndarray:
        return np.asarray(self.stop - self.start)

    def spread(self, points: int) -> np.ndarray:
        """Evenly spaced places along each stretch, shape (stretches, points)."""
        return np.linspace(self.start, self.stop, points, axis=1)

    @classmethod
    def join(cls, parts: list[Stretches]) -> Stretches:
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("voyage", "start", "stop")))


@dataclass(frozen=True)
class Paths:
    """All voyages laid end to end on one scale of metres sailed, which finds any place by bisection."""

    tracks: Tracks  # one run per voyage
    xyz: np.ndarray
    along: np.ndarray  # for each fix; rises strictly
    seen: np.ndarray  # for each fix: whether the leg to the next belongs to the voyage and was observed

    @classmethod
    def of(cls, tracks: Tracks, unseen_s: float) -> Paths:
        xyz = geodesy.to_xyz(tracks.lon, tracks.lat)
        leg_m = np.append(np.linalg.norm(np.diff(xyz, axis=0), axis=1), 0.0)
        seen = is_observed(np.diff(tracks.time_s, append=0), leg_m, unseen_s)
        last = tracks.offsets[1:] - 1
        seen[last], leg_m[last] = False, 1.0
        leg_m = np.maximum(leg_m, 1e-3)
        return cls(tracks, xyz, np.cumsum(leg_m) - leg_m, seen)

    def __len__(self) -> int:
        return len(self.tracks)

    def whole(self) -> Stretches:
        offsets = self.tracks.offsets
        return Stretches(np.arange(len(self)), self.along[offsets[:-1]], self.along[offsets[1:] - 1])

    def leg_at(self, places: np.ndarray) -> np.ndarray:
        """The fix at or before each place."""
        return np.clip(np.searchsorted(self.along, places, side="right") - 1, 0, len(self.along) - 2)

    def at(self, places: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """The position at each place, or any other value that is given for each fix."""
        leg = self.leg_at(places)
        share = (places - self.along[leg]) / (self.along[leg + 1] - self.along[leg])
        if values is None:
            values, share = self.xyz, share[..., None]
        return np.asarray(values[leg] + share * (values[leg + 1] - values[leg]))

    def shapes(self, stretches: Stretches, points: int = POINTS) -> np.ndarray:
        return self.at(stretches.spread(points))

    def total(self, stretches: Stretches, per_leg: np.ndarray) -> np.ndarray:
        """For each stretch, the sum of an amount that is given for each leg."""
        running = np.concatenate([[0.0], np.cumsum(per_leg)])
        return np.asarray(self.at(stretches.stop, running) - self.at(stretches.start, running))

    def unseen_m(self, stretches: Stretches) -> np.ndarray:
        return self.total(stretches, np.diff(self.along) * ~self.seen[:-1])


@dataclass(frozen=True)
class Route:
    line: np.ndarray  # in the direction of travel
    members: Stretches
    decoded: np.ndarray | None = None


@dataclass(frozen=True)
class Found:
    """What a route method returns."""

    routes: list[Route]
    noise: Stretches
    summary: list[str] = field(default_factory=list)
    plots: list[dict[str, Any]] = field(default_factory=list)
    chosen: dict[str, Any] = field(default_factory=dict)  # what was chosen from the data, or measured


def arc_m(line: np.ndarray) -> np.ndarray:
    """The distance along a line to each of its points."""
    return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))])


def resample(line: np.ndarray, points: int = POINTS) -> np.ndarray:
    along = arc_m(line)
    places = np.linspace(0, along[-1], points)
    return np.stack([np.interp(places, along, axis) for axis in line.T], axis=1)


def stations(line: np.ndarray, step_m: float, most: int = 2000) -> np.ndarray:
    """The line with a point about every `step_m`; further apart where that would take over `most`."""
    return resample(line, int(np.clip(arc_m(line)[-1] / step_m + 1, 8, most)))


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def groups(labels: np.ndarray) -> list[np.ndarray]:
    """The indices that carry each label, in the order of the labels; -1 is left out."""
    order = np.argsort(labels, kind="stable")
    order = order[labels[order] >= 0]
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []


def true_runs(mask: np.ndarray) -> np.ndarray:
    """The (start, stop) of each run of True."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def sample(indices: np.ndarray, most: int, seed: int = 0) -> np.ndarray:
    """All of `indices`, or `most` of them at random, in their order."""
    if len(indices) <= most:
        return indices
    return indices[np.sort(np.random.default_rng(seed).choice(len(indices), most, replace=False))]
