"""The rows that an import keeps."""

from collections import Counter
from dataclasses import replace

from ..base.clock import Period
from ..geo.area import Area
from . import reasons
from .rows import Rows


def in_period(rows: Rows, period: Period, dropped: Counter[str]) -> Rows:
    keep = period.holds(rows.time_ms / 1000)
    dropped[reasons.OUTSIDE_PERIOD] += int((~keep).sum())
    return rows[keep]


def near_area(rows: Rows, area: Area, margin_m: float, dropped: Counter[str]) -> Rows:
    """Rows just outside stay, marked, so that cleaning can tell a ship that left from one fix that is off."""
    if not area:
        return rows
    close = rows[area.is_near(rows.lon, rows.lat, margin_m)]
    dropped[reasons.OUTSIDE_AREA] += len(rows) - len(close)
    return replace(close, outside=close.outside | ~area.holds(close.lon, close.lat))
