"""Cut tracks into voyages and stops. docs/inputs.md gives the rules and their reasons."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geo.geodesy import KNOT_MS
from ..tracks.motion import HALF_WINDOW_S, Motion
from ..tracks.table import gather, run_index
from .steps import VoyageSettings

_CRAWL_KN = 2.0  # about the least speed at which a ship steers
_DIP_DEPTH = 3.0
_DIP_LEGS = 3
_FLIP_M = 100.0
_SWING_M = 1000.0  # wider than any ship's circle at anchor


@dataclass(frozen=True)
class Spans:
    """Runs of legs, each from its `first` fix to its `last`."""

    first: np.ndarray
    last: np.ndarray

    @classmethod
    def of(cls, legs: np.ndarray) -> Spans:
        edges = np.flatnonzero(np.diff(legs, prepend=False, append=False))
        return cls(edges[::2], edges[1::2])

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, which: np.ndarray) -> Spans:
        return Spans(self.first[which], self.last[which])

    def legs(self) -> np.ndarray:
        return gather(self.first, self.last)[0]

    def fixes(self) -> tuple[np.ndarray, np.ndarray]:
        return gather(self.first, self.last + 1)

    def over_legs(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        bounds = np.column_stack([self.first, self.last]).ravel()
        return np.asarray(operation.reduceat(np.append(values, 0), bounds)[::2]) if len(self) else np.empty(0)


def split(motion: Motion, reported_kn: np.ndarray, settings: VoyageSettings) -> tuple[Spans, Spans]:
    """Voyages and stops. A stop lasts from the last fix of one voyage to the first of the next."""
    knots = motion.leg_knots()
    halted = _halted(motion, knots, reported_kn, settings.stop_kn)
    moves = Spans.of(motion.joined & ~halted)
    sailing = np.zeros_like(halted)
    sailing[moves[_goes_somewhere(motion, moves, moves.over_legs(np.fmax, knots), settings.min_extent_m)].legs()] = True

    rests = Spans.of(motion.joined & ~sailing)
    seconds = motion.seconds_between(rests.first, rests.last)
    beside = np.pad(sailing, 1)
    pauses = (seconds < settings.stop_min * 60) & beside[rests.first] & beside[rests.last + 1]
    sailing[rests[pauses].legs()] = True
    # A ship heard only for a few fast fixes has made neither a voyage nor a stop.
    crawls = motion.between(rests.first, rests.last) < seconds * max(_CRAWL_KN, settings.stop_kn) * KNOT_MS
    stops = rests[~pauses & (crawls | (rests.over_legs(np.add, halted) > 0))]

    voyages = Spans.of(sailing)
    enough_fixes = voyages.last - voyages.first + 1 >= settings.min_fixes
    return voyages[enough_fixes & (voyages.over_legs(np.fmax, knots) >= settings.min_top_kn)], stops


def _halted(motion: Motion, knots: np.ndarray, reported_kn: np.ndarray, stop_kn: float) -> np.ndarray:
    """For each leg, whether the ship stopped on it."""
    crawl_kn = max(_CRAWL_KN, 2 * stop_kn) if stop_kn else 0.0
    halted = (knots < stop_kn) | _back_and_forth(motion, stop_kn)
    # Where both ends report headway, a short chord means a tight turn.
    halted &= ~(np.minimum(reported_kn[:-1], reported_kn[1:]) > crawl_kn) | _lasting(halted)

    # A reported stop counts unless the positions gainsay it. A single one is put on its slower leg.
    still = reported_kn < stop_kn
    halted |= still[:-1] & still[1:] & (knots < 2 * crawl_kn)
    padded = np.pad(np.where(motion.joined, knots, np.inf), 1, constant_values=np.inf)
    before, after = padded[:-1], padded[1:]
    lone = np.flatnonzero(still & ~np.append(halted, False) & ~np.append(False, halted))
    lone = lone[np.isfinite(before[lone] + after[lone]) & (np.minimum(before, after)[lone] < 2 * crawl_kn)]
    halted[lone - (before[lone] <= after[lone])] = True

    # Between sparse fixes with no speed, a call at a dock shows only as a dip.
    unreported = np.isnan(reported_kn[:-1]) | np.isnan(reported_kn[1:])
    dips = np.flatnonzero(unreported & ~halted & (knots < crawl_kn) & (motion.seconds >= HALF_WINDOW_S))
    (top_before, low_before), (top_after, low_after) = (_nearby(motion, knots, dips, side) for side in (-1, 1))
    deep = np.minimum(top_before, top_after) > _DIP_DEPTH * knots[dips]
    halted[dips[deep & (knots[dips] <= np.minimum(low_before, low_after))]] = True
    return np.asarray(halted)


def _back_and_forth(motion: Motion, stop_kn: float) -> np.ndarray:
    """Pairs of short legs that get nowhere: a berthed ship's fixes can flip between two antennas."""
    short = motion.joined & (motion.metres < _FLIP_M) & (motion.seconds >= HALF_WINDOW_S)
    first = np.flatnonzero(short[:-1] & short[1:])
    first = first[motion.between(first, first + 2) < stop_kn * KNOT_MS * motion.seconds_between(first, first + 2)]
    flips = np.zeros_like(short)
    flips[first] = flips[first + 1] = True
    return flips


def _lasting(halted: np.ndarray) -> np.ndarray:
    """The legs of halts that go on for three legs or more, whatever speed a stuck sensor reports."""
    halts, lasting = Spans.of(halted), np.zeros_like(halted)
    lasting[halts[halts.last - halts.first >= 3].legs()] = True
    return lasting


def _nearby(motion: Motion, knots: np.ndarray, legs: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The highest and the lowest speed on the next few joined legs to one side."""
    top, low, unbroken = np.zeros(len(legs)), np.full(len(legs), np.inf), np.ones(len(legs), bool)
    for step in range(1, _DIP_LEGS + 1):
        other = legs + side * step
        unbroken &= (other >= 0) & (other < len(knots)) & motion.joined.take(other, mode="clip")
        speed = np.where(unbroken, knots.take(other, mode="clip"), np.nan)
        top, low = np.fmax(top, speed), np.fmin(low, speed)
    return top, low


def _goes_somewhere(motion: Motion, moves: Spans, top_kn: np.ndarray, min_extent_m: float) -> np.ndarray:
    """Whether each move is more than a berthed ship's jitter or an anchored one's swing."""
    if len(moves) == 0:
        return np.zeros(0, bool)
    fixes, offsets = moves.fixes()
    from_start = motion.between(moves.first[run_index(offsets)], fixes)
    extent_m = np.maximum.reduceat(from_start, offsets[:-1])
    # Within an anchor's circle, a real trip is under way and fairly direct: at most there and back.
    direct = moves.over_legs(np.add, motion.metres) < 3 * extent_m
    return np.asarray((extent_m >= min_extent_m) & ((extent_m >= _SWING_M) | (direct & (top_kn >= _CRAWL_KN))))
