"""Cut tracks into voyages and stops. docs/inputs.md gives the rules and their reasons."""

import numpy as np

from ..geo.geodesy import KNOT_MS
from ..tracks.motion import Headway
from ..tracks.ranges import Spans, run_index
from ..tracks.rests import SWING_M, UNDER_WAY_KN, halted_legs
from .steps import VoyageSettings


def split(headway: Headway, reported_kn: np.ndarray, settings: VoyageSettings) -> tuple[Spans, Spans]:
    """Voyages and stops. A stop lasts from the last fix of one voyage to the first of the next."""
    knots = headway.leg_knots()
    halted = halted_legs(headway, knots, reported_kn, settings.stop_kn)
    moves = Spans.of(headway.joined & ~halted)
    sailing = np.zeros_like(halted)
    sailing[moves[_goes_somewhere(headway, moves, moves.over_legs(np.fmax, knots), settings.min_extent_m)].legs()] = (
        True
    )

    rests = Spans.of(headway.joined & ~sailing)
    seconds = headway.seconds_between(rests.first, rests.last)
    beside = np.pad(sailing, 1)
    pauses = (seconds < settings.stop_min * 60) & beside[rests.first] & beside[rests.last + 1]
    sailing[rests[pauses].legs()] = True
    # A ship heard only for a few fast fixes has made neither a voyage nor a stop.
    crawls = headway.between(rests.first, rests.last) < seconds * max(UNDER_WAY_KN, settings.stop_kn) * KNOT_MS
    stops = rests[~pauses & (crawls | (rests.over_legs(np.add, halted) > 0))]

    voyages = Spans.of(sailing)
    enough_fixes = voyages.last - voyages.first + 1 >= settings.min_fixes
    return voyages[enough_fixes & (voyages.over_legs(np.fmax, knots) >= settings.min_top_kn)], stops


def _goes_somewhere(headway: Headway, moves: Spans, top_kn: np.ndarray, min_extent_m: float) -> np.ndarray:
    """Whether each move is more than a berthed ship's jitter or an anchored one's swing."""
    if len(moves) == 0:
        return np.zeros(0, bool)
    fixes, offsets = moves.fixes()
    from_start = headway.between(moves.first[run_index(offsets)], fixes)
    extent_m = np.maximum.reduceat(from_start, offsets[:-1])
    # Within an anchor's circle, a real trip is under way and fairly direct: at most there and back.
    direct = moves.over_legs(np.add, headway.metres) < 3 * extent_m
    return np.asarray((extent_m >= min_extent_m) & ((extent_m >= SWING_M) | (direct & (top_kn >= UNDER_WAY_KN))))
