"""Times that name no year. The year that the analyst gives is that of the first, and they may run on into the next."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..ais.spill import Reading
from ..ais.times import DAY_MS
from ..base.clock import seconds
from ..base.study import Manifest

_JOIN_MS, _MONTH_MS = 7 * DAY_MS, 31 * DAY_MS


def years_of(readings: Iterable[Reading]) -> list[int]:
    """Those that such times were given, in order."""
    days = np.array([day for reading in readings for day in reading.yearless_days], "datetime64[D]")
    return list((np.unique(days.astype("datetime64[Y]")).astype(int) + 1970).tolist())


def place_in_years(readings: Sequence[Reading], study: Manifest | None, is_given: bool) -> tuple[int, float]:
    """With every date read as in one year: the year in which they begin, and the time before which they lie in the
    next, or 0. A year that was only inherited from the `study` yields more readily than one that `is_given`."""
    year, days_ms = (
        years_of(readings)[0],
        (np.unique([day for one in readings for day in one.yearless_days]) + 0.5) * DAY_MS,
    )
    gaps_ms, parting_ms = np.diff(days_ms, prepend=days_ms[0]), max(one.new_year_in_log_ms for one in readings)
    before_ms, after_ms = (_start_ms(year + more) - _start_ms(year) for more in (-1, 1))
    if gaps_ms.max() > _MONTH_MS and (parting_ms or days_ms[0] + after_ms - days_ms[-1] <= _JOIN_MS):
        parting_ms = float(days_ms[gaps_ms.argmax()] - gaps_ms.max() / 2)
    if study:
        first_ms, (start_ms, end_ms) = (
            days_ms[days_ms > parting_ms][0],
            (1000 * seconds(end) for end in study["period"]),
        )
        if -DAY_MS <= first_ms + after_ms - end_ms <= (_JOIN_MS if is_given else _MONTH_MS):
            return year + 1, parting_ms and parting_ms + after_ms
        if not is_given and first_ms > end_ms + _MONTH_MS and days_ms[-1] + before_ms > start_ms - _MONTH_MS:
            return year - 1, parting_ms and parting_ms + before_ms
    return year, parting_ms


def _start_ms(year: int) -> float:
    return 1000 * seconds(f"{year}-01-01T00:00Z")
