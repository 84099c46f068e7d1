"""One report, heard by two receivers and stamped at two times. The later copy is an echo. Rows come sorted."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..geo.geodesy import KNOT_MS, to_xyz, wrap_deg
from ..tracks.rests import UNDER_WAY_KN
from .rows import Rows, by_vessel_and_time

SAME_DEG = 1e-5  # suppliers round to five decimals or to six
_ANY_LAG_MS = 180_000  # no ship comes back to the same decimetre, at the same speed and course, so soon
_REACH_MS, _SILENCE_MS = 180_000, 600_000
_TELLING_M = 20


@dataclass(frozen=True)
class Lag:
    """By how much one receiver is known to stamp reports later than another."""

    least_ms: int
    usual_ms: int
    most_ms: int


def same_place(rows: Rows, among: np.ndarray, most_ms: int, step_deg: float) -> tuple[np.ndarray, np.ndarray]:
    """Groups of a ship's rows at one position, each within `most_ms` of the one before: the rows, and offsets."""
    x, y = (np.rint(degrees[among] / step_deg).astype(np.int64) for degrees in (rows.lon, rows.lat))
    vessel = rows.vessel[among]
    # Sorting values is many times as quick as sorting indices, so each row's number rides in the low bits of a hash.
    bits, hashed = (
        np.uint64(len(among).bit_length()),
        ((x << 28) + y + vessel.astype(np.int64) * 0x2545F4914F6CDD1D).view(np.uint64),
    )
    keys = np.sort((hashed * np.uint64(0x9E3779B97F4A7C15)) >> bits << bits | np.arange(len(among), dtype=np.uint64))
    near = np.flatnonzero(keys[1:] >> bits == keys[:-1] >> bits)
    a, b = ((keys[at] - (keys[at] >> bits << bits)).astype(np.int64) for at in (near, near + 1))
    same = (x[a] == x[b]) & (y[a] == y[b]) & (vessel[a] == vessel[b])
    same &= rows.time_ms[among[b]] - rows.time_ms[among[a]] <= most_ms
    begins = np.flatnonzero(np.diff(near[same], prepend=-2) != 1)
    members = among[np.insert(b[same], begins, a[same][begins])]
    return members, np.append(begins + np.arange(len(begins)), len(members))


def repeated_places(rows: Rows) -> np.ndarray:
    """Every row at a position where its ship was some minutes before."""
    members, offsets = same_place(rows, np.arange(len(rows)), _SILENCE_MS, SAME_DEG)
    return _marked(rows, np.delete(members, offsets[:-1]))


def without_echoes(rows: Rows, lags: Sequence[Lag]) -> Rows:
    """Where the lags are known, a report that only the late receiver heard is moved to the early one's clock."""
    if lags:
        echo, echoed = _lagging(rows, lags)
        late_ms = _lateness(rows[~echo], echoed[~echo], [lag.usual_ms for lag in lags])
        rows = rows[~echo]
        rows = by_vessel_and_time(replace(rows, time_ms=rows.time_ms - late_ms)) if late_ms.any() else rows
    rows = rows[~_without_seconds(rows)]
    return rows[~_under_way(rows)]


def _under_way(rows: Rows) -> np.ndarray:
    """A ship that reports headway cannot be where it was. One that stays there for long has a stuck speed instead."""
    members, offsets = same_place(rows, np.flatnonzero(rows.sog >= UNDER_WAY_KN), _ANY_LAG_MS, SAME_DEG / 10)
    first, last = (members[ends].repeat(np.diff(offsets)) for ends in (offsets[:-1], offsets[1:] - 1))
    sailed_m = rows.sog[first] * KNOT_MS * (rows.time_ms[members] - rows.time_ms[first]) / 1000
    is_echo = (sailed_m > 1.5 * rows.resolution_m[first]) & (rows.time_ms[last] - rows.time_ms[first] <= _ANY_LAG_MS)
    is_echo &= np.abs(rows.sog[members] - rows.sog[first]) < 0.15
    turn_deg = np.abs(wrap_deg(rows.cog[members] - rows.cog[first]))
    # With no course to go by, a ship that was elsewhere in between may have come back.
    is_echo &= np.where(np.isnan(turn_deg), np.diff(members, prepend=0) == 1, turn_deg <= 1)
    return _marked(rows, members[is_echo])


def _without_seconds(rows: Rows) -> np.ndarray:
    """Copies stamped with the minute alone, where another input has the second too."""
    rough = rows.resolution_s >= 60
    if rough.all() or not rough.any():
        return _marked(rows, np.empty(0, int))
    members, offsets = same_place(rows, np.arange(len(rows)), 59_999, SAME_DEG)
    pairs = np.setdiff1d(np.arange(len(members) - 1), offsets[1:] - 1)
    a, b = members[pairs], members[pairs + 1]
    return _marked(rows, np.where(rough[a], a, b)[(rough[a] != rough[b]) & (rows.time_ms[a] < rows.time_ms[b])])


def _lagging(rows: Rows, lags: Sequence[Lag]) -> tuple[np.ndarray, np.ndarray]:
    """The echoes, and the rows known to be on the earliest clock: those with an echo at their ship's longest lag.

    A moored ship repeats its position, so each row has one echo a lag.
    """
    members, offsets = same_place(rows, np.arange(len(rows)), max(lag.most_ms for lag in lags), SAME_DEG)
    is_pair = np.diff(offsets) == 2
    a, b = members[offsets[:-1][is_pair]], members[offsets[:-1][is_pair] + 1]
    apart_ms = rows.time_ms[b] - rows.time_ms[a]
    fits = np.any([(lag.least_ms <= apart_ms) & (apart_ms <= lag.most_ms) for lag in lags], axis=0)
    echo, echoed_ms = _marked(rows, b[fits]), np.zeros(len(rows), np.int64)
    echoed_ms[a[fits]] = apart_ms[fits]
    for start, stop in zip(offsets[:-1][~is_pair].tolist(), offsets[1:][~is_pair].tolist(), strict=True):
        waiting: list[deque[tuple[int, int]]] = [deque() for _ in lags]
        for row, time_ms in zip(members[start:stop].tolist(), rows.time_ms[members[start:stop]].tolist(), strict=True):
            for lag, queue in zip(lags, waiting, strict=True):
                while queue and queue[0][1] < time_ms - lag.most_ms:
                    queue.popleft()
                if queue and queue[0][1] <= time_ms - lag.least_ms:
                    first, first_ms = queue.popleft()
                    echo[row], echoed_ms[first] = True, time_ms - first_ms
                    break
            else:
                for queue in waiting:
                    queue.append((row, time_ms))
    longest_ms = np.zeros(rows.vessel.max(initial=0) + 1, np.int64)
    np.maximum.at(longest_ms, rows.vessel, echoed_ms)
    spread_ms = max(lag.most_ms - lag.least_ms for lag in lags)
    return echo, (echoed_ms > 0) & (echoed_ms >= longest_ms[rows.vessel] - spread_ms)


def _lateness(rows: Rows, echoed: np.ndarray, lags_ms: list[int]) -> np.ndarray:
    """The reports that both receivers heard show where the ship was when. Each other one takes the lag that fits it."""
    late_ms, known, lone = np.zeros(len(rows), np.int64), np.flatnonzero(echoed), np.flatnonzero(~echoed)
    if len(known) < 2 or len(lone) == 0:
        return late_ms
    steps_ms = np.diff(rows.time_ms, prepend=0)
    is_break = (np.diff(rows.vessel, prepend=-1) != 0) | (steps_ms > _SILENCE_MS)
    clock_ms, spell = np.cumsum(np.where(is_break, 10 * _SILENCE_MS, steps_ms)), np.cumsum(is_break)
    xyz, choices = to_xyz(rows.lon, rows.lat), np.array([0, *lags_ms])
    misfit_m = np.array([_off_the_line_m(xyz, clock_ms, known, lone, lag, max(lags_ms)) for lag in choices])
    is_told = np.ptp(misfit_m, axis=0) > _TELLING_M
    told, lone = lone[is_told], lone[~is_told]
    if len(told):
        # Beyond their reach, the receiver that heard the ship last, or hears it next, is the one.
        ends = told.take(told.searchsorted(lone) + np.array([[-1], [0]]), mode="clip")
        nearest = np.choose(np.abs(clock_ms[ends] - clock_ms[lone]).argmin(axis=0), ends)
        late_ms[told] = choices[misfit_m[:, is_told].argmin(axis=0)]
        late_ms[lone] = np.where(spell[nearest] == spell[lone], late_ms[nearest], 0)
    return late_ms


def _off_the_line_m(
    xyz: np.ndarray, clock_ms: np.ndarray, known: np.ndarray, lone: np.ndarray, late_ms: int, most_ms: int
) -> np.ndarray:
    """How far the lone fixes lie from the line through the known ones, if stamped so late. NaN beyond its reach."""
    time_ms, known_ms = clock_ms[lone] - late_ms, clock_ms[known]
    end = known_ms.searchsorted(time_ms).clip(1, len(known) - 1)
    aside = np.where(2 * time_ms < known_ms[end - 1] + known_ms[end], -1, 1)
    end = (end + aside * (known_ms[end] - known_ms[end - 1] > _SILENCE_MS)).clip(1, len(known) - 1)
    start, beyond_ms = end - 1, np.maximum(known_ms[end - 1] - time_ms, time_ms - known_ms[end])
    in_reach = known_ms[end] - known_ms[start] <= _SILENCE_MS
    in_reach &= beyond_ms <= most_ms + np.maximum(known_ms[end] - known_ms[start], _REACH_MS)
    # A line that is drawn on past its end needs a base as long, or the noise of two fixes decides.
    base_ms = np.minimum(beyond_ms, _SILENCE_MS).clip(0)
    start = np.where(time_ms > known_ms[end], known_ms.searchsorted(known_ms[start] - base_ms), start)
    end = np.where(time_ms < known_ms[start], known_ms.searchsorted(known_ms[end] + base_ms, "right") - 1, end)
    share = (time_ms - known_ms[start]) / np.maximum(known_ms[end] - known_ms[start], 1)
    a, b = xyz[known[start]], xyz[known[end]]
    off_m = np.linalg.norm(a + (b - a) * share[:, None] - xyz[lone], axis=1)
    return np.where(in_reach, off_m, np.nan)


def _marked(rows: Rows, which: np.ndarray) -> np.ndarray:
    mask = np.zeros(len(rows), bool)
    mask[which] = True
    return mask
