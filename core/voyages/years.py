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


def new_year_ms(readings: Sequence[Reading], continued: Manifest | None) -> float:
    """With every date read as in one year: the time before which they belong to the next; 0 if none does.

    `continued` is the study from which that year is only inherited.
    """
    if not readings:
        return 0
    days_ms = (np.unique([day for reading in readings for day in reading.yearless_days]) + 0.5) * DAY_MS
    start_ms, end_ms = (1000 * seconds(f"{years_of(readings)[0] + more}-01-01T00:00Z") for more in (0, 1))
    gaps_ms, a_year_on_ms = np.diff(days_ms, prepend=days_ms[0]), days_ms[0] + end_ms - start_ms
    in_a_log_ms = max(reading.new_year_in_log_ms for reading in readings)
    if gaps_ms.max() > _MONTH_MS and (in_a_log_ms or a_year_on_ms - days_ms[-1] <= _JOIN_MS):
        return float(days_ms[gaps_ms.argmax()] - gaps_ms.max() / 2)
    if continued and -DAY_MS <= a_year_on_ms - 1000 * seconds(continued["period"][1]) <= _MONTH_MS:
        return end_ms
    return in_a_log_ms
