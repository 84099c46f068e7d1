"""Labelled windows. The labels come from the tracks at their densest, the windows from any copy of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from ..classifier.moments import SCORED, STRIDE_S, Moments, Sight, join_moments, of_events, screen
from ..classifier.windows import CHANNELS, SAMPLES, windows
from ..rules.detect import find_events, find_possible, unfound
from ..rules.events import Event
from ..rules.scene import Scene, scene_of
from ..tracks.table import Tracks
from ..zones.rules import Rules
from .copies import crowded, worsened

_INSIDE_S = STRIDE_S / 2  # so that the shortest event has a window
_VAGUE_S = np.array([_INSIDE_S, _INSIDE_S, 90, 90])  # a turn or a pass has no sharp start and end
_PER_RUN = 12


@dataclass(frozen=True)
class Examples:
    """Every array but the first two has the shape (windows, kinds)."""

    windows: np.ndarray
    mmsi: np.ndarray
    asked: np.ndarray  # the kinds that the window is tested for
    taught: np.ndarray  # those whose label is clear enough to learn from
    labels: np.ndarray
    reviewed: np.ndarray  # the label is the analyst's

    def __len__(self) -> int:
        return len(self.windows)

    def __getitem__(self, rows: np.ndarray) -> Examples:
        return Examples(*(column[rows] for column in vars(self).values()))

    def for_testing(self) -> Examples:
        """Without the windows at the edge of a turn or a pass, which have no label, and the model's own labels."""
        tested = self[np.flatnonzero(self.asked.any(axis=1) & (self.taught | ~self.asked).all(axis=1))]
        return replace(tested, labels=tested.labels & tested.asked)

    def at_most(self, count: int, rng: Generator) -> Examples:
        """A random choice, in which the analyst's examples come first."""
        return self[np.argsort(rng.random(len(self)) - self.reviewed.any(axis=1))[:count]]


@dataclass(frozen=True)
class Labels:
    events: list[Event]  # by the rules, less those dismissed
    confirmed: list[Event] = field(default_factory=list)
    dismissed: list[Event] = field(default_factory=list)
    undecided: list[Event] = field(default_factory=list)  # candidates: taught, but not tested
    unclear: list[Event] = field(default_factory=list)  # neither taught nor tested

    @classmethod
    def of(cls, scene: Scene) -> Labels:
        """By the rules. A turn by a berth is a turn; what they can neither prove nor rule out has no label."""
        found = find_events(scene)
        events = [event for event in found if event.doubt != "unproved"]
        return cls(events, unclear=[e for e in found if e.doubt == "unproved"] + unfound(found, find_possible(scene)))


def pool(parts: Sequence[Examples]) -> Examples:
    flags = np.empty((0, len(SCORED)), bool)
    none = Examples(np.empty((0, len(CHANNELS), SAMPLES), np.float16), np.empty(0, object), flags, flags, flags, flags)
    return Examples(*(np.concatenate([getattr(part, name) for part in [none, *parts]]) for name in vars(none)))


def lessons(scene: Scene, labels: Labels, copies: int, limit: int, rng: Generator) -> Examples:
    """Up to `limit` varied examples from the scene as it is, and as many from each worsened copy."""
    heard = [scene, *(with_tracks(scene, worsened(scene.tracks, rng)) for _ in range(copies))]
    return pool([examples(copy, labels, limit, rng) for copy in heard])


def passing_lessons(scene: Scene, limit: int, rng: Generator) -> Examples:
    """Overtakings are rare, so make more of real tracks by moving them in time."""
    zone = replace(scene.zone, rules=Rules(no_passing=True))
    crowd = scene_of(crowded(scene.tracks, rng), zone, settings=scene.settings, land=scene.land)
    made = lessons(crowd, Labels.of(crowd), 1, limit, rng)
    return replace(made, mmsi=np.array([name.rpartition(" ")[0] for name in made.mmsi], object))


def with_tracks(scene: Scene, tracks: Tracks) -> Scene:
    return scene_of(tracks, scene.zone, scene.ships, scene.settings, scene.land)


def examples(scene: Scene, labels: Labels, limit: int | None = None, rng: Generator | None = None) -> Examples:
    """Every window that the detector would judge or, given a limit and `rng`, a varied choice of them."""
    if len(scene.tracks) == 0:
        return pool([])
    sight = Sight(scene)
    moments = join_moments([screen(sight), of_events(sight, labels.confirmed + labels.dismissed)[0]])
    ruled_s, confirmed_s, dismissed_s, undecided_s, unclear_s = (
        _seconds_from(events, scene, moments)
        for events in (labels.events, labels.confirmed, labels.dismissed, labels.undecided, labels.unclear)
    )
    confirmed = (confirmed_s <= _INSIDE_S) & moments.asked
    dismissed = (dismissed_s <= _VAGUE_S) & moments.asked & ~confirmed
    known_s = np.minimum(ruled_s, undecided_s)
    positive = ((known_s <= _INSIDE_S) | confirmed) & moments.asked & ~dismissed
    asked = moments.asked & (confirmed | dismissed | (undecided_s > _VAGUE_S))
    taught = moments.asked & (positive | dismissed | (np.minimum.reduce([known_s, confirmed_s, unclear_s]) > _VAGUE_S))
    reviewed, rows = confirmed | dismissed, np.arange(len(moments))
    if rng is not None:
        rows = _varied(moments, positive, reviewed.any(axis=1), rng)[:limit]
    batches = np.array_split(rows, len(rows) // 4096 + 1)
    cut = np.concatenate([windows(sight, moments[batch]).astype(np.float16) for batch in batches])
    flags = (asked, taught, positive, reviewed)
    return Examples(cut, scene.tracks.mmsi[moments.run[rows]], *(column[rows] for column in flags))


def _varied(moments: Moments, positive: np.ndarray, reviewed: np.ndarray, rng: Generator) -> np.ndarray:
    """Rows in random order, reviewed ones first. An hour of one ship's steady speeding counts as a few minutes."""
    pattern = np.packbits(np.hstack([moments.asked, positive]), axis=1)[:, 0]
    spells = np.column_stack([moments.run, moments.time_s // 3600, pattern])
    _, spell, counts = np.unique(spells, axis=0, return_inverse=True, return_counts=True)
    draw = np.where(reviewed, -rng.random(len(moments)), rng.random(len(moments)))
    kept = np.flatnonzero(draw < _PER_RUN / counts[spell.ravel()])
    turn = rng.exponential(1 / rarity(moments.asked[kept], positive[kept]))
    return kept[np.lexsort([turn, ~reviewed[kept]])]


def rarity(asked: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A weight for each window. Without it, a harbour's many overspeeds would drown its turns and passes."""
    pattern = np.packbits(np.hstack([asked, labels]), axis=1)[:, 0]
    return np.asarray(np.bincount(pattern)[pattern] ** -0.5)


def _seconds_from(events: list[Event], scene: Scene, moments: Moments) -> np.ndarray:
    """For each moment and kind, the time to the nearest such event of its ships; infinite if none is near."""
    seconds = np.full(moments.asked.shape, np.inf)
    order = np.argsort(moments.time_s)
    time_s, mmsi = moments.time_s[order], np.append(scene.tracks.mmsi, "")
    runs_of = defaultdict(list)
    for run, name in enumerate(mmsi):
        runs_of[name].append(run)
    for event in (event for event in events if event.kind in SCORED):
        rows = order[
            slice(*time_s.searchsorted([event.start_s - _VAGUE_S.max() - 1, event.end_s + _VAGUE_S.max() + 1]))
        ]
        rows = rows[np.isin(moments.run[rows], runs_of[event.mmsi])]
        if event.other_mmsi:
            rows = rows[mmsi[moments.other[rows]] == event.other_mmsi]
        kind, apart_s = (
            SCORED.index(event.kind),
            np.maximum(event.start_s - moments.time_s[rows], moments.time_s[rows] - event.end_s),
        )
        seconds[rows, kind] = np.minimum(seconds[rows, kind], apart_s)
    return seconds
