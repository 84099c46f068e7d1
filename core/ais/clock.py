"""Wall-clock times as UTC, clock changes included."""

from datetime import datetime, timedelta, tzinfo

import numpy as np

from .times import DAY_MS

_QUARTER_MS = 900_000  # clocks change on the quarter hour


def to_utc(wall_ms: np.ndarray, zone: tzinfo) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each time's first and second meaning, and whether it lies within two hours of a clock change.

    The meanings differ only in the hour that repeats when clocks go back.
    """
    quarters, index = np.unique(wall_ms // _QUARTER_MS, return_inverse=True)
    epoch = datetime(1970, 1, 1, tzinfo=zone)

    def offset_ms(shift: int, fold: int) -> np.ndarray:
        walls = (epoch + timedelta(milliseconds=(quarter + shift) * _QUARTER_MS) for quarter in quarters.tolist())
        offsets = [wall.replace(fold=fold).utcoffset() or timedelta() for wall in walls]
        return np.array([offset.total_seconds() * 1000 for offset in offsets])[index]

    first = wall_ms - offset_ms(0, 0)
    return first, np.maximum(first, wall_ms - offset_ms(0, 1)), offset_ms(-8, 0) > offset_ms(8, 1)


def in_second_pass(vessel: np.ndarray, first_ms: np.ndarray, second_ms: np.ndarray) -> np.ndarray:
    """For the rows near a repeated hour, in file order: 1 after the clocks went back, 0 before, NaN if none can tell.

    The step back shows in the order of the rows: a log's as a whole, or else each vessel's own.
    """
    result = np.zeros(len(vessel))
    repeated = second_ms > first_ms
    hours = np.unique(first_ms[repeated])
    for night in hours[np.diff(hours, prepend=-np.inf) > DAY_MS]:
        near = np.flatnonzero(np.abs(first_ms - night) < DAY_MS)
        rows = near[repeated[near]]
        whole = _passes(first_ms[rows], slack_ms=_QUARTER_MS)
        if whole is not None and len(np.intersect1d(vessel[rows][whole], vessel[rows][~whole])):
            result[rows] = whole
            continue
        by_vessel = near[np.argsort(vessel[near], kind="stable")]
        for own in np.split(by_vessel, np.flatnonzero(vessel[by_vessel][1:] != vessel[by_vessel][:-1]) + 1):
            result[own[repeated[own]]] = _own_passes(first_ms[own], repeated[own])
    return result


def _own_passes(time_ms: np.ndarray, repeated: np.ndarray) -> np.ndarray | float:
    if not repeated.any():
        return 0.0
    inside = time_ms[repeated]
    if (passes := _passes(inside, slack_ms=0)) is not None:
        return passes
    before, after = (time_ms < inside.min()).any(), (time_ms > inside.max()).any()
    in_order = (np.diff(inside) >= 0).all() or (np.diff(inside) <= 0).all()
    return float(after) if in_order and not (before and after) else np.nan


def _passes(time_ms: np.ndarray, slack_ms: int) -> np.ndarray | None:
    """Which times come after the one step back, oldest row first or last; None without exactly one such step."""
    steps = np.diff(time_ms)
    direction = 1 if (steps > 0).sum() >= (steps < 0).sum() or len(steps) == 1 else -1
    back = np.flatnonzero(direction * steps < -slack_ms)
    if len(back) != 1:
        return None
    return np.asarray((np.arange(len(time_ms)) > back[0]) == (direction == 1))
