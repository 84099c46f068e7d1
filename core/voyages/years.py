"""Times that name no year. The year that the analyst gives is that of the first, and they may run on into the next."""

from collections.abc import Sequence
from datetime import datetime, timezone

import numpy as np

from ..ais.times import DAY_MS

_JOIN_MS = 7 * DAY_MS
_FAR_MS = 31 * DAY_MS


def _start_ms(year: int) -> float:
    return 1000 * datetime(year, 1, 1, tzinfo=timezone.utc).timestamp()


def year_of(time_ms: float) -> int:
    return datetime.fromtimestamp(time_ms / 1000, timezone.utc).year


def new_year_ms(days_ms: np.ndarray, in_logs_ms: Sequence[float], year: int, study_end_ms: float | None) -> float:
    """With every date read as in `year`: the time before which they belong to the next; 0 if none does.

    `in_logs_ms` is what the order of each file's rows shows. `study_end_ms` is given if the year is only inherited.
    """
    days_ms, length_ms = np.unique(days_ms), _start_ms(year + 1) - _start_ms(year)
    gaps_ms = np.diff(days_ms, prepend=days_ms[0])
    parting_ms = float(days_ms[gaps_ms.argmax()] - gaps_ms.max() / 2)
    if gaps_ms.max() > _FAR_MS and (any(in_logs_ms) or days_ms[0] + length_ms - days_ms[-1] <= _JOIN_MS):
        return parting_ms
    if study_end_ms is not None and -DAY_MS <= days_ms[0] + length_ms - study_end_ms <= _FAR_MS:
        return _start_ms(year + 1)
    return max(in_logs_ms)
