"""Receivers whose clocks differ, found from a sample of the reports that both heard."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..geo.geodesy import DEGREE_M, KNOT_MS, distance_m
from ..tracks.ranges import groups
from ..tracks.rests import STOPPED_KN, UNDER_WAY_KN
from .echoes import SAME_DEG, Lag, same_place
from .resolution import FOUR_DECIMALS_M
from .rows import Rows, join

_MOST_LAG_MS = 600_000
_JITTER_MS = 2000  # two stamps, each rounded to the second
_MOST_RECEIVERS = 4
_FEWEST_PAIRS, _FEWEST_SHIPS = 5, 3
_MUCH, _NEARLY_HALF = 0.12, 0.35  # pairs for each of a ship's rows; every report twice makes 0.5
_LEAST_SHARE = 0.005  # of the sample. Real feeds repeat a stale position now and then.


@dataclass(frozen=True)
class Offsets:
    late_ms: list[int]  # for each input, by how much its whole clock is late
    lags: list[Lag]  # between receivers that share an input


def find_offsets(samples: Sequence[Rows], first_is_right: bool) -> Offsets:
    """The samples of all inputs share one list of vessels. Unless the first is right, the earliest clock is."""
    rows, source = join(list(samples)), np.repeat(np.arange(len(samples)), [len(rows) for rows in samples])
    a, b = _steady_pairs(rows)
    apart = source[a] != source[b]
    tied = _solved(source[a][apart], source[b][apart], (rows.time_ms[b] - rows.time_ms[a])[apart], len(samples))
    late_ms = _from_the_right_one(tied, first_is_right)
    if any(late_ms):
        rows = replace(rows, time_ms=rows.time_ms - np.array(late_ms)[source])
        a, b = _steady_pairs(rows)
    lag_ms = rows.time_ms[b] - rows.time_ms[a]
    order = np.flatnonzero(lag_ms > 0)[np.argsort(lag_ms[lag_ms > 0])]
    alike = sorted(np.split(order, np.flatnonzero(np.diff(lag_ms[order]) > _JITTER_MS) + 1), key=len, reverse=True)
    common = [
        lag_ms[pairs]
        for pairs in alike[:_MOST_RECEIVERS]
        if _shows_a_receiver(rows.vessel[a[pairs]], lag_ms[pairs], rows)
    ]
    return Offsets(late_ms, [Lag(*np.percentile(one, [1, 50, 99], method="nearest").tolist()) for one in common])


def _shows_a_receiver(vessel_of_pair: np.ndarray, lag_ms: np.ndarray, sample: Rows) -> bool:
    """A second receiver repeats several ships, or much of one. A slow GPS repeats a position for a second or two."""
    fixes = np.bincount(sample.vessel)
    pairs = np.bincount(vessel_of_pair, minlength=len(fixes))
    often = pairs >= _FEWEST_PAIRS
    share = _MUCH if (lag_ms > 2 * _JITTER_MS).any() else _NEARLY_HALF
    is_shared = often.sum() >= _FEWEST_SHIPS or (often & (pairs >= share * fixes)).any()
    return bool(is_shared and pairs.sum() >= _LEAST_SHARE * len(sample))


def _steady_pairs(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows at one position, of a ship that is getting on, where the pair before had the same lag.

    A ship that turns back along its own line also passes positions twice, but after ever shorter times.
    """
    order = np.lexsort((rows.time_ms, rows.vessel))
    rows = rows[order]
    # A supplier who rounds to four decimals can be matched only so far.
    step_deg = 10 * SAME_DEG if (rows.resolution_m == FOUR_DECIMALS_M).any() else SAME_DEG
    members, offsets = same_place(rows, np.arange(len(rows)), _MOST_LAG_MS, step_deg)
    found = [np.empty((2, 0), int)]
    sizes = np.diff(offsets)
    for copy in range(1, _MOST_RECEIVERS):
        starts = offsets[:-1][(sizes > copy) & (sizes <= _MOST_RECEIVERS)]
        starts = starts[np.argsort(members[starts])]
        a, b = members[starts], members[starts + copy]
        lag_ms, since_ms = rows.time_ms[b] - rows.time_ms[a], np.diff(rows.time_ms[a])
        sailed_m = distance_m(rows.lon[a[:-1]], rows.lat[a[:-1]], rows.lon[a[1:]], rows.lat[a[1:]])
        speed_ms = 1000 * sailed_m / np.maximum(since_ms, 1000)
        steady = (np.diff(rows.vessel[a]) == 0) & (since_ms <= _MOST_LAG_MS) & (np.abs(np.diff(lag_ms)) <= _JITTER_MS)
        when = rows.vessel.astype(np.int64) << 43 | rows.time_ms
        # Jitter moves a moored ship as fast as a crawling one, but takes it nowhere.
        earlier = a[when[a].searchsorted(when[a[1:]] - _MOST_LAG_MS)]
        crawled_m = distance_m(rows.lon[earlier], rows.lat[earlier], rows.lon[a[1:]], rows.lat[a[1:]])
        steady &= (speed_ms >= UNDER_WAY_KN * KNOT_MS) | (crawled_m > STOPPED_KN * KNOT_MS * _MOST_LAG_MS / 2000)
        # Rounding alone gives a slow ship the same position twice.
        rounding_m = 1.5 * np.maximum(rows.resolution_m[a[1:]], step_deg * DEGREE_M)
        steady &= (speed_ms * lag_ms[1:] / 1000 > rounding_m) | (lag_ms[1:] == 0)
        # A shuttle repeats a whole round of positions at one lag, and then reaches no new one.
        onward_ms = np.append(when[a], np.iinfo(np.int64).max)[when[a].searchsorted(when[b], "right")] - when[b]
        steady &= onward_ms[1:] <= _MOST_LAG_MS
        found.append(np.array([a[1:][steady], b[1:][steady]]))
    earlier, later = order[np.concatenate(found, axis=1)]
    return earlier, later


def _solved(early: np.ndarray, late: np.ndarray, lag_ms: np.ndarray, count: int) -> list[dict[int, int]]:
    """Sets of inputs whose clocks are tied to each other, with each one's lateness."""
    low, high, lag_ms = np.minimum(early, late), np.maximum(early, late), np.where(early < late, lag_ms, -lag_ms)
    ties: dict[int, dict[int, int]] = defaultdict(dict)
    for pairs in groups(low * count + high):
        usual_ms = int(np.percentile(lag_ms[pairs], 50, method="nearest"))
        agreeing = np.abs(lag_ms[pairs] - usual_ms) <= max(_JITTER_MS, abs(usual_ms) / 4)
        if agreeing.sum() >= max(_FEWEST_PAIRS, 0.8 * len(pairs)):
            one, other = int(low[pairs[0]]), int(high[pairs[0]])
            ties[one][other], ties[other][one] = usual_ms, -usual_ms
    sets, left = [], dict.fromkeys(range(count))
    while left:
        reached = [next(iter(left))]
        late_ms = {reached[0]: 0}
        for one in reached:
            del left[one]
            for other in ties[one].keys() - late_ms.keys():
                late_ms[other] = late_ms[one] + ties[one][other]
                reached.append(other)
        sets.append(late_ms)
    return sets


def _from_the_right_one(sets: list[dict[int, int]], first_is_right: bool) -> list[int]:
    late_ms: dict[int, int] = {}
    for tied in sets:
        right_ms = tied[0] if first_is_right and 0 in tied else min(tied.values())
        late_ms |= {source: own_ms - right_ms for source, own_ms in tied.items()}
    return [late_ms[source] for source in sorted(late_ms)]
