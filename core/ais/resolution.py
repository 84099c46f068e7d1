"""How finely an input gives times and positions, and the coarse fixes that better ones make needless."""

from typing import Any

import numpy as np

from ..geo.geodesy import DEGREE_M, distance_m
from .rows import Rows

LONG_RANGE, _LONG_RANGE_DEG = 27, 1 / 600  # the message for satellites gives tenths of a minute
LONG_RANGE_M = round(_LONG_RANGE_DEG * DEGREE_M)
_GRID_SLACK_DEG = 5.1e-6  # sixtieths have no end in decimals, and files give as few as five
COARSE_M, FOUR_DECIMALS_M = 100, round(1e-4 * DEGREE_M)
_FEWEST_VALUES = 10  # fewer may be round by chance
_NEAR_S, _AROUND_S = 180, 1800


class Gauge:
    """Watches one input's rows for the largest steps that all its values are multiples of."""

    def __init__(self) -> None:
        self._steps_s, self._steps_deg = [60, 1], [1e-2, _LONG_RANGE_DEG, 1e-3, 1e-4, 1e-5]
        self._times: set[int] = set()
        self._degrees: set[float] = set()

    def add(self, rows: Rows) -> None:
        some = rows[:: len(rows) // 2000 + 1]
        degrees = np.concatenate([some.lon, some.lat])
        self._steps_s = [step for step in self._steps_s if not (some.time_ms % (1000 * step)).any()]
        self._steps_deg = [
            step
            for step in self._steps_deg
            if _is_multiple(degrees, step, _GRID_SLACK_DEG * (step == _LONG_RANGE_DEG)).all()
        ]
        if min(len(self._times), len(self._degrees)) < _FEWEST_VALUES:
            self._times.update(some.time_ms.tolist())
            self._degrees.update(degrees.tolist())

    @property
    def seconds(self) -> int:
        return max((step for step in self._steps_s if step == 1 or len(self._times) >= _FEWEST_VALUES), default=0)

    @property
    def metres(self) -> int:
        return round(max(self._steps_deg, default=0) * DEGREE_M) if len(self._degrees) >= _FEWEST_VALUES else 0


def _is_multiple(degrees: np.ndarray, step: float, slack: Any = 0) -> np.ndarray:
    return np.asarray(np.abs(degrees - step * np.rint(degrees / step)) < slack + 1e-9)


def with_long_range_marked(rows: Rows) -> np.ndarray:
    """`resolution_m`, also of message 27 in a table that names no message: its positions lie on a grid.

    So does an exact one now and then, any round number, and a whole meridian. The grid's other points must hold
    several of a ship's positions, and more than the water just around them does.
    """

    def within(fixes: np.ndarray, step: float, slack: Any) -> np.ndarray:
        return np.asarray(_is_multiple(rows.lon[fixes], step, slack) & _is_multiple(rows.lat[fixes], step, slack))

    def places_by_vessel(fixes: np.ndarray) -> np.ndarray:
        places = np.unique(np.column_stack([rows.vessel[fixes], rows.lon[fixes], rows.lat[fixes]]), axis=0)
        return np.bincount(places[:, 0].astype(int), minlength=rows.vessel[-1] + 1)

    slack = np.where(
        rows.resolution_m == FOUR_DECIMALS_M, np.float32(10 * _GRID_SLACK_DEG), np.float32(_GRID_SLACK_DEG)
    )
    near = np.flatnonzero(_is_multiple(rows.lon, _LONG_RANGE_DEG, 3 * slack))
    near = near[within(near, _LONG_RANGE_DEG, 3 * slack[near])]
    on_grid = near[within(near, _LONG_RANGE_DEG, slack[near])]
    if len(on_grid) == 0:
        return rows.resolution_m
    is_new = (rows.lon[on_grid] != rows.lon[on_grid - 1]) & (rows.lat[on_grid] != rows.lat[on_grid - 1])
    telling = on_grid[is_new & ~within(on_grid, 0.005, 0)]
    sends_them = places_by_vessel(telling) >= 3 + places_by_vessel(np.setdiff1d(near, on_grid))
    marked, resolution_m = on_grid[sends_them[rows.vessel[on_grid]]], rows.resolution_m.copy()
    resolution_m[marked] = np.maximum(resolution_m[marked], LONG_RANGE_M)
    return resolution_m


def needless(rows: Rows) -> np.ndarray:
    """Coarse fixes that add only their rounding: an exact one is minutes away, or in the same place not long apart."""
    is_coarse = rows.resolution_m >= COARSE_M
    coarse, exact = np.flatnonzero(is_coarse), np.flatnonzero(~is_coarse)
    found = np.zeros(len(rows), bool)
    for side in (-1, 0) if len(exact) else ():
        other = exact.take(exact.searchsorted(coarse) + side, mode="clip")
        apart_s = np.abs(rows.time_ms[other] - rows.time_ms[coarse]) / 1000
        apart_m = distance_m(rows.lon[other], rows.lat[other], rows.lon[coarse], rows.lat[coarse])
        close = apart_s <= np.where(apart_m < 2.0 * rows.resolution_m[coarse], _AROUND_S, _NEAR_S)
        found[coarse] |= close & (rows.vessel[other] == rows.vessel[coarse])
    return found
