"""Runs of one to three fixes that some ship could have reached, but not this one. docs/inputs.md gives the rules."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geo.geodesy import KNOT_MS, axes, magnitude
from ..tracks.rests import STOPPED_KN, UNDER_WAY_KN
from .rows import Rows

_LEAST_M, _BERTH_M = 50.0, 60.0
_JITTER_S = 3.0
_LONGEST_RUN = 3
_LONGEST_LEG_S = 400.0  # two reports missed at anchor. In a longer time a ship may really go and come back.
_BEND = 0.3  # of a leg: how far a winding channel can take a ship aside between two fixes on one course
_HARD_MS2 = 0.3  # a fast ferry's acceleration, setting off and stopping
_TRIP_MS, _IDLING_KN = 25 * KNOT_MS, 5.0
_LONG_REST_S = 900

_Runs = tuple[np.ndarray, np.ndarray]  # the first fix of each run; and for each place in a run, whether that fix is off


def misplaced(rows: Rows, xyz: np.ndarray, joined: np.ndarray) -> np.ndarray:
    seconds = (np.diff(rows.time_ms) / 1000).astype(np.float32)
    linked = joined & (seconds <= _LONGEST_LEG_S)
    step = (xyz[1:] - xyz[:-1]).astype(np.float32)
    velocity = step / np.maximum(seconds, 1)[:, None]
    legs = _Legs(rows, xyz, seconds, np.append(linked, [False] * (_LONGEST_RUN + 1)), velocity, magnitude(velocity))
    # Such a run begins and ends at a kink in the track, which most fixes are not.
    kink_m = magnitude(velocity[1:] - velocity[:-1]) * np.maximum(seconds[1:], seconds[:-1])
    is_kink = np.pad(linked[1:] & linked[:-1] & (kink_m > _LEAST_M), (1, _LONGEST_RUN))
    found, kinks = np.zeros(len(rows), bool), np.flatnonzero(is_kink)
    reports_motion = (rows.sog < STOPPED_KN) | ~np.isnan(rows.sog + rows.cog)
    for size in range(1, _LONGEST_RUN + 1):
        first = kinks[is_kink[kinks + size - 1]]
        for starts, is_off in (
            _off_the_neighbours(legs, first, size),
            _off_the_reports(legs, first[reports_motion[first]], size),
        ):
            is_off &= is_off[0] & is_off[-1]
            starts, is_off = starts[is_off[0]], is_off[:, is_off[0]]
            if len(starts):
                found[(starts + np.arange(size)[:, None])[is_off & ~_may_be_a_trip(legs, starts, size)]] = True
    for inwards in (1, -1):
        outermost = np.flatnonzero(legs.linked & ~np.roll(legs.linked, inwards))
        inner = outermost + (inwards < 0) + inwards * np.arange(1, _LONGEST_RUN + 1)[:, None]
        found[_off_at_an_end(legs, outermost[is_kink[inner].any(axis=0) & reports_motion[outermost]], inwards)] = True
    return found


@dataclass(frozen=True)
class _Legs:
    """Leg `i` runs from fix `i` to the next."""

    rows: Rows
    xyz: np.ndarray
    seconds: np.ndarray
    linked: np.ndarray  # False past either end
    velocity: np.ndarray
    speed: np.ndarray

    @cached_property
    def clock_s(self) -> np.ndarray:
        """For each fix: time that never runs back, and leaps where legs are not linked."""
        steps_s = np.where(self.linked[: len(self.seconds)], np.ceil(self.seconds), 10 * _LONG_REST_S)
        return np.cumsum(np.append(0, steps_s), dtype=np.int64)

    @cached_property
    def linked_speed(self) -> np.ndarray:
        """NaN where a leg is not linked."""
        return np.where(self.linked, np.pad(self.speed, (0, len(self.linked) - len(self.speed))), np.nan)

    def reported(self, fixes: np.ndarray) -> np.ndarray:
        """The velocity; NaN where it is not reported. At rest the course does not matter."""
        rows = self.rows
        sog, course = rows.sog[fixes], np.radians(rows.cog[fixes])
        east, north = axes(rows.lon[fixes].astype(np.float32), rows.lat[fixes].astype(np.float32))
        velocity = (east * np.sin(course)[:, None] + north * np.cos(course)[:, None]) * (sog * KNOT_MS)[:, None]
        return np.where((sog < STOPPED_KN)[:, None], 0, velocity)

    def unexplained(self, legs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each leg less what the speeds and courses at its ends account for, and how long that rest may honestly be."""
        a, b, seconds = self.reported(legs), self.reported(legs + 1), self.seconds[legs]
        speed = np.maximum(magnitude(a), magnitude(b))
        slack_m = np.maximum(_LEAST_M + _JITTER_S * speed, _BEND * speed * seconds) + magnitude(a - b) * seconds / 2
        rest = self.velocity[legs] * np.maximum(seconds, 1)[:, None] - (a + b) * seconds[:, None] / 2
        return rest, slack_m + self.rounding_m(legs)

    def outruns(self, legs: np.ndarray, speed: np.ndarray) -> np.ndarray:
        """Whether these legs are clearly too long for that speed."""
        slack_m = np.maximum(0.6 * _LEAST_M + _JITTER_S * speed, _BEND * speed * self.seconds[legs])
        return np.asarray((self.speed[legs] - speed) * self.seconds[legs] > slack_m)

    def keeps_on(self, a: np.ndarray, b: np.ndarray, run: np.ndarray, side: int = 0) -> np.ndarray:
        """Whether for long, up to `a` and from `b` on, the ship lies still or holds one course and speed, and `run`
        reports no other. With a `side`, only the fixes before (-1) or after (1) count."""
        clock_s, reach_s = self.clock_s, np.linspace(0, _LONG_REST_S, 4, dtype=int)[:, None]
        before = clock_s.searchsorted(clock_s[a] - reach_s * (side <= 0))
        after = clock_s.searchsorted(clock_s[b] + reach_s * (side >= 0), "right") - 1
        around, start, end = np.vstack([before, after, run[0]]), before[-1], after[-1]
        share = (clock_s[around] - clock_s[start]) / np.maximum(clock_s[end] - clock_s[start], 1)
        off_m = magnitude(self.xyz[around] - self.xyz[start] - (self.xyz[end] - self.xyz[start]) * share[..., None])
        is_long = clock_s[a] - clock_s[start] + clock_s[end] - clock_s[b] > _LONG_REST_S - _LONGEST_LEG_S
        # Backing out to the next berth is a trip.
        most_m = np.where(np.isnan(self.rows.sog[a]), _BERTH_M / 2, _BERTH_M)
        is_steady = off_m[:-1].max(axis=0) < np.minimum(off_m[-1] / 4, most_m)
        return np.asarray(
            is_long & is_steady & ~(np.abs(self.rows.sog[run] - self.rows.sog[a]) >= UNDER_WAY_KN).any(axis=0)
        )

    def rounding_m(self, legs: np.ndarray) -> np.ndarray:
        return np.asarray(1.5 * np.maximum(self.rows.resolution_m[legs], self.rows.resolution_m[legs + 1]))

    def beside(self, first: np.ndarray, size: int) -> list[np.ndarray]:
        """The legs before the one into a run, and after the one out of it. Where one is lacking, the other twice."""
        before, after = first - 2, first + size
        return [np.where(self.linked[before], before, after), np.where(self.linked[after], after, before)]

    def has_context(self, first: np.ndarray, size: int) -> np.ndarray:
        return np.asarray(self.linked[first - 2] | self.linked[first + size])


def _off_the_neighbours(legs: _Legs, first: np.ndarray, size: int) -> _Runs:
    """Without the run the ship is steady. With it, it darts faster than it sails before and after, or says it does."""
    usual = np.fmax(legs.linked_speed[first - 2], legs.linked_speed[first + size])
    fast = np.flatnonzero(np.maximum(legs.speed[first - 1], legs.speed[first + size - 1]) > (1 + _BEND) * usual)
    first, usual = first[fast], usual[fast]
    darts = np.zeros(len(first), bool)
    for leg in (first - 1, first + size - 1):
        darts |= legs.outruns(leg, np.fmax(usual, np.fmax(legs.rows.sog[leg], legs.rows.sog[leg + 1]) * KNOT_MS))
    first, usual = first[darts], usual[darts]
    time_ms, a, b = legs.rows.time_ms, first - 1, first + size
    span_s = np.maximum(time_ms[b] - time_ms[a], 1000) / 1000
    chord = (legs.xyz.take(b, axis=0) - legs.xyz.take(a, axis=0)) / span_s[:, None]
    unsteady = np.maximum(*(magnitude(legs.velocity.take(outer, axis=0) - chord) for outer in legs.beside(first, size)))
    slack_m = _LEAST_M + _JITTER_S * usual + 1.5 * unsteady * span_s + legs.rounding_m(a)
    in_reach = np.flatnonzero((legs.speed[a] + magnitude(chord)) * legs.seconds[a] > slack_m)
    first, a, usual, chord, slack_m = (values[in_reach] for values in (first, a, usual, chord, slack_m))
    members, own = first + np.arange(size)[:, None], a + np.arange(size + 1)[:, None]
    off = legs.xyz[members] - legs.xyz[a] - chord * ((time_ms[members] - time_ms[a]) / 1000)[..., None]
    # A ship that is merely early or late on its line may have called at a pier, or have times without seconds; not
    # so one that is otherwise on time to the second.
    ahead = chord / np.maximum(magnitude(chord), 1e-9)[:, None]
    goes_on = (np.einsum("...j,...j->...", legs.velocity[own], ahead) * legs.seconds[own] > -_LEAST_M / 3).all(axis=0)
    goes_on &= legs.speed[own].max(axis=0) < 2.5 * usual
    goes_on[goes_on] = ~legs.keeps_on(a[goes_on], first[goes_on] + size, members[:, goes_on])
    off -= ahead * (np.einsum("...j,...j->...", off, ahead) * goes_on)[..., None]
    return first, magnitude(off) > slack_m


def _off_the_reports(legs: _Legs, first: np.ndarray, size: int) -> _Runs:
    """The ship's own speeds and courses explain the legs around the run, and the way past it, but not the run."""
    first = first[legs.has_context(first, size)]
    entry, slack_m = legs.unexplained(first - 1)
    suspect = magnitude(entry) > slack_m
    first, entry, slack_m = first[suspect], entry[suspect], slack_m[suspect]
    rests, slacks_m = zip(*(legs.unexplained(first + leg) for leg in range(size)), strict=True)
    noise_m = np.maximum(*(magnitude(legs.unexplained(outer)[0]) for outer in legs.beside(first, size)))
    *off_m, missed_m = magnitude(np.cumsum([entry, *rests], axis=0))
    in_m, out_m = off_m[0], magnitude(rests[-1])
    is_run = (in_m > slack_m + 3 * noise_m) & (out_m > slacks_m[-1] + 3 * noise_m)
    is_run &= missed_m < 0.4 * np.minimum(in_m, out_m)
    return first, is_run & (np.array(off_m) > slack_m)


def _may_be_a_trip(legs: _Legs, first: np.ndarray, size: int) -> np.ndarray:
    """A ferry may be heard only at its docks, and a launch only at the far end of a dash."""
    a, b = first - 1, first + size
    before, after = legs.beside(first, size)
    usual = np.minimum(legs.speed[before], legs.speed[after]) / KNOT_MS
    there, back = (legs.speed[leg] < np.minimum(_HARD_MS2 * legs.seconds[leg] / 4, _TRIP_MS) for leg in (a, b - 1))
    has_no_speed = np.isnan(legs.rows.sog[first])
    sets_off = np.where(usual < UNDER_WAY_KN, there | back, has_no_speed & (usual < _IDLING_KN) & there & back)
    keeps_on = legs.keeps_on(a, b, first + np.arange(size)[:, None])
    is_trip = sets_off & ~keeps_on
    if size == 1:
        return np.asarray(is_trip)
    # Several fixes with no speed are an excursion, unless they sail on alongside the track or leap to get there.
    is_alongside = magnitude(legs.velocity[first] - legs.velocity[before]) < _BEND * legs.speed[before]
    dash = np.maximum(legs.speed[a], legs.speed[b - 1])
    keeps_pace = (legs.speed[first] > dash / 3) & (dash < 2 * _TRIP_MS) & ~keeps_on
    return np.asarray(
        is_trip | (has_no_speed & (there | back | keeps_pace) & ~(is_alongside & (usual >= UNDER_WAY_KN)))
    )


def _off_at_an_end(legs: _Legs, outermost: np.ndarray, inwards: int) -> np.ndarray:
    """A run with a neighbour on one side alone, beyond which three legs agree with the reports."""
    chain = outermost + inwards * np.arange(_LONGEST_RUN + 3)[:, None]
    is_there = np.logical_and.accumulate(legs.linked.take(chain, mode="wrap"), axis=0)
    rest, slack_m = legs.unexplained(np.where(is_there, chain, outermost).ravel())
    rest_m, slack_m = np.where(is_there, magnitude(rest).reshape(chain.shape), np.nan), slack_m.reshape(chain.shape)
    found = []
    for size in range(1, _LONGEST_RUN + 1):
        is_run = rest_m[size - 1] > 1.5 * slack_m[size - 1] + 3 * rest_m[size : size + 3].max(axis=0)
        # Where good fixes lead into the run, it is no end's.
        is_run &= (rest_m[: size - 1] < slack_m[: size - 1]).all(axis=0)
        run, leg = chain[:size, is_run] + (inwards < 0), chain[size - 1, is_run]
        inner, sog = run[-1] + inwards, legs.rows.sog
        is_slow = sog[inner] < UNDER_WAY_KN
        turns_back = np.einsum("ij,ij->i", legs.velocity[leg], legs.velocity[leg + inwards]) < 0
        is_off = (np.abs(sog[run[-1]] - sog[inner]) < UNDER_WAY_KN) & (
            turns_back | legs.outruns(leg, sog[inner] * KNOT_MS)
        )
        # At rest, it may have come from a dock where it was also heard before the silence.
        beyond = (run[0] - inwards) % len(sog)
        was_there = magnitude(legs.xyz[beyond] - legs.xyz[run[0]]) < magnitude(legs.xyz[beyond] - legs.xyz[inner])
        was_there &= (legs.rows.vessel[beyond] == legs.rows.vessel[inner]) & (beyond == run[0] - inwards)
        found.append(
            run[:, is_off & (~is_slow | (legs.keeps_on(inner, inner, run, inwards) & ~was_there & (size == 1)))].ravel()
        )
    return np.concatenate(found)
