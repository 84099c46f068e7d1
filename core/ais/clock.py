"""Wall-clock times as UTC, clock changes included."""

import math
from datetime import datetime, timedelta, tzinfo

import numpy as np

from ..geo.geodesy import to_xyz
from .rows import Rows
from .times import DAY_MS

QUARTER_MS = 900_000  # clocks change on the quarter hour
_UNBROKEN_MS = 1_800_000
_STILL_M = 300.0


def to_utc(wall_ms: np.ndarray, zone: tzinfo) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each time's first and second meaning, and whether it lies within two hours of a clock change.

    The meanings differ only in the hour that repeats when clocks go back.
    """
    quarters, index = np.unique(wall_ms // QUARTER_MS, return_inverse=True)
    epoch = datetime(1970, 1, 1, tzinfo=zone)

    def offset_ms(shift: int, fold: int) -> np.ndarray:
        walls = (epoch + timedelta(milliseconds=(quarter + shift) * QUARTER_MS) for quarter in quarters.tolist())
        offsets = [wall.replace(fold=fold).utcoffset() or timedelta() for wall in walls]
        return np.array([offset.total_seconds() * 1000 for offset in offsets])[index]

    first = wall_ms - offset_ms(0, 0)
    return first, np.maximum(first, wall_ms - offset_ms(0, 1)), offset_ms(-8, 0) > offset_ms(8, 1)


def in_second_pass(near_change: Rows, second_ms: np.ndarray) -> np.ndarray:
    """For the rows near a repeated hour, in file order: 1 after the clocks went back, 0 before, NaN if none can tell.

    The step back shows in the order of the rows: a log's as a whole, or else each vessel's own. Rows that
    were sorted by the clock, or not at all, are told apart by where the ship is.
    """
    vessel, first_ms, xyz = near_change.vessel, near_change.time_ms, to_xyz(near_change.lon, near_change.lat)
    result = np.zeros(len(vessel))
    repeated = second_ms > first_ms
    hours = np.unique(first_ms[repeated])
    for night in hours[np.diff(hours, prepend=-np.inf) > DAY_MS]:
        near = np.flatnonzero(np.abs(first_ms - night) < DAY_MS)
        rows = near[repeated[near]]
        whole = _passes(first_ms[rows], slack_ms=QUARTER_MS)
        if whole is not None and len(np.intersect1d(vessel[rows][whole], vessel[rows][~whole])):
            result[rows] = whole
            continue
        by_vessel = near[np.argsort(vessel[near], kind="stable")]
        for own in np.split(by_vessel, np.flatnonzero(vessel[by_vessel][1:] != vessel[by_vessel][:-1]) + 1):
            if len(inside := own[repeated[own]]):
                passes = _passes(first_ms[inside], slack_ms=0)
                result[inside] = _by_position(first_ms[own], second_ms[own], xyz[own]) if passes is None else passes
    return result


def _by_position(first_ms: np.ndarray, second_ms: np.ndarray, xyz: np.ndarray) -> np.ndarray | float:
    """Of the ways to deal one ship's rows into the two passes, the one that leaves it a smooth and unbroken track."""
    repeated = np.flatnonzero(second_ms > first_ms)
    order = repeated[np.argsort(first_ms[repeated], kind="stable")]
    legs_m = np.linalg.norm(np.diff(xyz[order], axis=0), axis=1)
    ways = [np.zeros(len(order), bool), np.ones(len(order), bool)]
    if np.ptp(xyz[order], axis=0).max() < _STILL_M:
        ways.append(np.arange(len(order)) % 2 == 1)
    elif (chains := _two_chains(xyz[order], int(legs_m.argmax()))) is not None:
        ways = [chains, ~chains]
    scores = []
    for later in ways:
        time_ms = first_ms.copy()
        time_ms[order[later]] = second_ms[order[later]]
        track = np.argsort(time_ms, kind="stable")
        steps_ms, steps_m = np.diff(time_ms[track]), np.linalg.norm(np.diff(xyz[track], axis=0), axis=1)
        speeds = steps_m / np.maximum(steps_ms, 1000)
        # Where a ferry meets its own track of an hour before, the chains can swap.
        leaps = len(speeds) and ((speeds > 3 * np.percentile(speeds, 90)) & (steps_m > _STILL_M)).any()
        scores.append((int((steps_ms > _UNBROKEN_MS).sum()), float(steps_m.sum()), bool(leaps)))
    best, second = sorted(range(len(ways)), key=scores.__getitem__)[:2]
    # Two chains differ in length; one chain is as long in either pass, and only a break can tell.
    is_clear = scores[best][0] < scores[second][0] or scores[best][1] < scores[second][1] - _STILL_M
    return ways[best][np.argsort(order)] if is_clear and not scores[best][2] else np.nan


def _two_chains(xyz: np.ndarray, jump: int) -> np.ndarray | None:
    """Outwards from a jump, each fix joins the nearer chain. None if the fixes make no more than one."""
    chain = np.arange(len(xyz)) > jump
    for fixes in (range(jump + 2, len(xyz)), range(jump - 1, -1, -1)):
        ends = [xyz[jump], xyz[jump + 1]]
        for fix in fixes:
            chain[fix] = math.dist(xyz[fix], ends[1]) < math.dist(xyz[fix], ends[0])
            ends[int(chain[fix])] = xyz[fix]
    whole_m, *own_m = (np.linalg.norm(np.diff(one, axis=0), axis=1).sum() for one in (xyz, xyz[chain], xyz[~chain]))
    return chain if np.diff(chain).sum() > 1 and sum(own_m) < 0.7 * whole_m else None


def _passes(time_ms: np.ndarray, slack_ms: int) -> np.ndarray | None:
    """Which times come after the one step back, oldest row first or last; None without exactly one such step."""
    steps = np.diff(time_ms)
    direction = 1 if (steps > 0).sum() >= (steps < 0).sum() or len(steps) == 1 else -1
    back = np.flatnonzero(direction * steps < -slack_ms)
    if len(back) != 1:
        return None
    return np.asarray((np.arange(len(time_ms)) > back[0]) == (direction == 1))
