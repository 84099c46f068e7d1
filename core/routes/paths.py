"""Voyages as lines in Earth-centred metres, so that one study may span a continent."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..base.outcome import Plot
from ..base.scope import LegSettings
from ..geo.polylines import POINTS
from ..tracks.legs import Legs
from ..tracks.table import Tracks
from ..tracks.water import Water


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
    observed: np.ndarray  # for each fix: whether the leg to the next belongs to the voyage and was observed

    @classmethod
    def of(cls, tracks: Tracks, settings: LegSettings) -> Paths:
        legs = Legs(tracks, settings)
        leg_m = np.maximum(np.linalg.norm(np.diff(legs.xyz, axis=0, append=legs.xyz[-1:]), axis=1), 1e-3)
        leg_m[tracks.offsets[1:] - 1] = 1.0
        return cls(tracks, legs.xyz, np.cumsum(leg_m) - leg_m, legs.observed)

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
        return self.total(stretches, np.diff(self.along) * ~self.observed[:-1])


@dataclass(frozen=True)
class Route:
    line: np.ndarray  # in the direction of travel
    members: Stretches
    decoded: np.ndarray | None = None


@dataclass(frozen=True)
class Search:
    """What a route method is given."""

    paths: Paths  # the voyages asked for
    every: Paths  # the whole study's
    water: Water
    models: Path | None  # a folder in which it may keep what it has learnt


@dataclass(frozen=True)
class Found:
    """What a route method returns."""

    routes: list[Route]
    noise: Stretches
    summary: list[str] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    chosen: dict[str, float | list[float]] = field(default_factory=dict)  # from the data, or measured
    uses_unobserved: bool = False
