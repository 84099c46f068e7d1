"""One file's cells as rows of AIS, with a reason for each row that is left out."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timezone, tzinfo
from typing import NamedTuple, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..base.clock import find_zone
from ..base.errors import UserError
from ..base.words import say
from ..files.limits import refuse_long_text
from . import clock, reasons, values
from .codes import is_device, is_no_ship, status_code, suits
from .columns.names import key, listed, meaning_of, zone_in
from .columns.roles import DESCRIBING, MOTION, Roles, no_column_for, no_rows_in
from .declarations import TIMELESS
from .errors import DateOrderUnknown, Question
from .heard import Heard, merged
from .particulars import Particulars
from .positions import PositionReader
from .resolution import LONG_RANGE, LONG_RANGE_M
from .rows import Rows, join
from .sheet import Batch, Sheet
from .steps import ReadSettings, corrections
from .times import DAY_MS, TIME_OF_DAY, TimeReader, with_date
from .units import Evidence, bears_out


class Sightings(NamedTuple):
    rows: Rows
    second_ms: np.ndarray  # a time's other meaning, in the hour that repeats when clocks go back
    cells: dict[str, pa.Array]  # by role
    lines: pa.Array | None
    share: float


class Reader:
    """Speeds and courses stay as the file gives them: their units show only once it is read (`units`)."""

    def __init__(self, sheet: Sheet, found: Roles, settings: ReadSettings, file: str, new_year_ms: float = 0) -> None:
        if found.tie or (found.missing and not found.list_ships):
            raise found.tie or no_column_for(found, sheet, file)
        self.sheet, self.file, self.found, self.roles = sheet, file, found, found.columns
        self.names = {role: sheet.names[index] for role, index in self.roles.items()}
        self._corrected = corrections(settings.columns).keys()
        self.times = TimeReader(file, settings.date_order, settings.year, new_year_ms)
        self.positions = PositionReader(file, sheet, settings, from_points="position" in self.roles)
        self.named_zone, self._zone = _zone_of(self.names.get("time", ""), settings.timezone, file)
        self.ids: list[str] = []  # what `Rows.vessel` indexes
        self._codes: dict[str, int] = {}
        self._devices: list[int] = []
        self.particulars = Particulars(self.ids, self.names)
        self.heard: set[str] = set()  # ships that sent a report with no position
        self.placed: set[int] = set()  # the vessels that sent one
        self.rows_read = 0
        self.dropped: Counter[str] = Counter()
        self.used_zone = False
        self.unsettled_ms: list[list[int]] = []  # from the first meaning of dropped times to the second
        self.listening = Heard.of(np.empty(0, np.int64))  # when base stations and the like were heard
        self._near_clock_change: list[tuple[Rows, np.ndarray]] = []
        self._example_time = ""
        self._has_clock, self._days = False, set[int]()
        self._ids_may_be_row_numbers = key(self.names["mmsi"].rpartition(".")[2]) == "id" and not settings.columns

    def read(self, batch_rows: int) -> Iterator[tuple[Rows, float]]:
        """Batches of rows that have a ship, a time and a position, each with the share of the file read."""
        for batch in self._batches(batch_rows):
            self.rows_read += batch.dropped.total()
            self.dropped += batch.dropped
            if len(batch.columns[0]) == 0:
                continue
            try:
                rows = self._rows(batch)
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowTypeError):
                raise UserError(
                    "A column of '{file}' holds values that do not suit its role: "
                    "choose from {names} under 'Columns' (--columns ROLE=NAME).",
                    file=self.file,
                    names=listed(self.sheet.names),
                ) from None
            yield rows, batch.share
        if self._near_clock_change:
            yield self._after_clock_change(), 1.0

    def sightings(self, ships: Callable[[str], bool], batch_rows: int) -> Iterator[Sightings]:
        """In place of `read`: the rows of some ships, none dropped or put off, so that each stays beside its cells."""
        for batch in self._batches(batch_rows):
            if len(batch.columns[0]) == 0:
                continue
            cells = self._cells(batch)
            vessel = self._vessels(cells["mmsi"])[0]
            codes = [code for code in np.unique(vessel).tolist() if code >= 0 and ships(self.ids[code])]
            if len(own := np.flatnonzero(np.isin(vessel, codes))) == 0:
                continue
            cells = {role: column.take(own) for role, column in cells.items()}
            (time, local), (lon, lat) = self._times(cells), self.positions.read(cells, lambda *_: True)
            time_ms, local = np.nan_to_num(time).astype(np.int64), local & ~np.isnan(time)
            first_ms, second_ms = time_ms.copy(), time_ms.copy()
            if self._zone is not timezone.utc and local.any():
                first_ms[local], second_ms[local], _ = clock.to_utc(time_ms[local], self._zone)
            unmarked = np.zeros(len(own), np.uint8)
            sog, cog, heading = _motion(cells, len(own))
            rows = Rows(vessel[own], first_ms, lon, lat, sog, cog, heading, *[unmarked] * 4)
            yield Sightings(rows, second_ms, cells, None if batch.lines is None else batch.lines.take(own), batch.share)

    def require_fixes(self) -> None:
        """After reading: a file that gave nothing is refused with the likeliest cause."""
        if self.rows_read == 0:
            raise no_rows_in(self.file)
        nothing_kept, timeless = self.dropped.total() == self.rows_read, self.dropped[reasons.NO_TIME]
        if self.sheet.standard_units:
            if nothing_kept and timeless:
                raise UserError(
                    "The sentences in '{file}' have no time stamps: use a log that records the time.", file=self.file
                )
        elif self.found.list_ships:
            if not self.particulars:
                raise no_column_for(self.found, self.sheet, self.file)
        elif timeless > self.rows_read / 2 and re.match(TIME_OF_DAY, self._example_time):
            self._refuse_column("time", say("has times with no date, such as '{example}'", example=self._example_time))
        elif timeless > self.rows_read / 2:
            self._refuse_column(
                "time", say("holds no readable time, only such as '{example}'", example=self._example_time)
            )
        elif not (nothing_kept or self._has_clock or len(self._days) == 1) and self.rows_read > 3:
            self._refuse_column("time", say("has dates but no time of day"))
        elif self._ids_may_be_row_numbers and len(self.ids) == self.rows_read > 3:
            self._refuse_column("mmsi", say("numbers the rows, not the vessels"))
        if nothing_kept and not self.particulars:  # names and types are of use beside other files
            words = reasons.DROPPED[self.dropped.most_common(1)[0][0]]
            raise UserError(
                "'{file}' has only rows {words}: check the file and its columns.", file=self.file, words=words
            )

    def _refuse_column(self, role: str, fault: str) -> NoReturn:
        raise UserError(
            "Column '{column}' of '{file}' {fault}: choose from {names} under 'Columns' (--columns {role}=NAME).",
            column=self.names[role],
            file=self.file,
            fault=fault,
            names=listed(self.sheet.names),
            role=role,
        )

    def _batches(self, batch_rows: int) -> Iterator[Batch]:
        return self.sheet.batches([*self.roles.values(), *(index for _, index in self.found.further)], batch_rows)

    def _cells(self, batch: Batch) -> dict[str, pa.Array]:
        """One column for each role. Other kinds of message may hold it in fields of their own."""
        roles = [*self.roles, *(role for role, _ in self.found.further)]
        columns = list(zip(roles, batch.columns, strict=True))
        for name, column in batch.later.items():
            role, _, is_loose = meaning_of(name)
            may_come_later = role in DESCRIBING or (role in MOTION and role not in self.roles)
            if may_come_later and role not in self._corrected and suits(role, column.drop_null()[:200], is_loose):
                self.names.setdefault(role, name)
                columns.append((role, column))
        cells: dict[str, pa.Array] = {}
        for role, column in columns:
            refuse_long_text(values.longest(column), self.file, self.names[role][:40])
            cells[role] = pc.coalesce(*values.alike([cells[role], column])) if role in cells else column
        return cells

    def _rows(self, batch: Batch) -> Rows:
        cells = self._cells(batch)
        vessel, no_ship = self._vessels(cells["mmsi"])
        nothing, unmarked = np.full(len(vessel), np.nan), np.zeros(len(vessel), np.uint8)
        time, local = self._times(cells) if "time" in cells else (nothing, unmarked > 0)
        sog, cog, heading = _motion(cells, len(vessel))
        resolution_m, status = unmarked.astype(np.uint16), unmarked
        if "station" in cells:
            index, kinds = values.by_value(cells["station"], str)
            no_ship |= np.array([is_no_ship(kind) for kind in kinds])[index]
            resolution_m[np.array([values.vessel_id(kind) == str(LONG_RANGE) for kind in kinds])[index]] = LONG_RANGE_M
        if "status" in cells:
            index, codes = values.by_value(cells["status"], status_code)
            status = (np.array(codes) + 1).astype(np.uint8)[index]
        time_ms, marks = (
            np.nan_to_num(time, nan=TIMELESS).astype(np.int64),
            (unmarked > 0, unmarked, resolution_m, status),
        )

        def placed(lon: np.ndarray, lat: np.ndarray) -> Rows:
            return Rows(vessel, time_ms, lon, lat, sog, cog, heading, *marks)

        def utc_ms(rows: np.ndarray) -> np.ndarray:
            moments, is_local = time_ms[rows], local[rows] & ~np.isnan(time[rows])
            if self._zone is not timezone.utc:
                moments[is_local] = clock.to_utc(moments[is_local], self._zone)[0]
            return np.asarray(moments)

        def speeds_fit(lon: np.ndarray, lat: np.ndarray) -> bool:
            return bears_out(Evidence().with_rows(placed(lon, lat)[~np.isnan(lon + time) & (vessel >= 0)]))

        lon, lat = (nothing, nothing) if self.found.list_ships else self.positions.read(cells, speeds_fit)
        if no_ship.any():
            self.listening = merged([self.listening, Heard.of(utc_ms(np.flatnonzero(no_ship & ~np.isnan(time))))])
        self.particulars.add(cells, np.where(no_ship, -1, vessel), utc_ms)

        keep = ~self._no_data(cells, np.isnan(time) & np.isnan(lon))
        self.rows_read += int(keep.sum())
        faults = {
            reasons.NO_ID: vessel < 0,
            reasons.NOT_A_SHIP: no_ship,
            reasons.NO_POSITION: np.isnan(lon),
            reasons.NO_TIME: np.isnan(time),
        }
        for reason, fault in faults.items():
            if reason == reasons.NO_POSITION and not self.found.list_ships:
                self.heard.update(self.ids[code] for code in np.unique(vessel[keep & fault & ~np.isnan(time)]).tolist())
            self.dropped[reason] += int((keep & fault).sum())
            keep &= ~fault
        rows = placed(lon, lat)[keep]
        self.placed.update(np.flatnonzero(np.bincount(rows.vessel)).tolist())
        if not self._has_clock and len(rows):
            # The first rows of a day's file may all be of its first second, and spell it out.
            is_spelled = bool(values.matches(values.trimmed(cells["time"][:100]), ":").any())
            self._days.update(np.unique(rows.time_ms // DAY_MS)[:2].tolist() if is_spelled else (0, 1))
        self._has_clock = self._has_clock or bool((rows.time_ms % DAY_MS).any())
        return self._in_utc(rows, local[keep])

    def _vessels(self, cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """Each row's, or -1; and whether its number is a beacon's."""
        index, codes = values.by_value(cells, self._code_of)
        vessel = np.array(codes, np.int32)[index]
        return vessel, np.isin(vessel, self._devices)

    def _code_of(self, cell: str) -> int:
        if cell in self._codes:
            return self._codes[cell]
        mmsi = values.vessel_id(cell)
        if not mmsi.strip("0" * self.found.zero_is_no_id):
            return -1
        if values.is_rounded(mmsi):
            raise UserError(
                "The vessel ids in '{file}' were rounded by a spreadsheet ('{mmsi}'): "
                "save the file again with all their digits.",
                file=self.file,
                mmsi=mmsi,
            )
        if mmsi not in self._codes:
            self._codes[mmsi] = len(self.ids)
            self._devices += [len(self.ids)] * is_device(mmsi)
            self.ids.append(mmsi)
        return self._codes[mmsi]

    def _times(self, cells: dict[str, pa.Array]) -> tuple[np.ndarray, np.ndarray]:
        stamps = _stamps(cells)
        try:
            time, local = self.times.read(stamps)
        except DateOrderUnknown:
            if not self._later_rows_prove_the_order():
                raise
            time, local = self.times.read(stamps)
        self.times.follow(time)
        if not self._example_time and len(unread := values.trimmed(stamps.filter(np.isnan(time))[:100]).drop_null()):
            self._example_time = " ".join(str(unread[0].as_py()).split())[:40]
        return time, local

    def _later_rows_prove_the_order(self) -> bool:
        roles = {role: self.roles[role] for role in ("time", "date") if role in self.roles}
        for batch in self.sheet.batches(list(roles.values()), 200_000):
            try:
                self.times.read(_stamps(dict(zip(roles, batch.columns, strict=True))))
            except DateOrderUnknown:
                continue
            if self.times.date_order:
                return True
        return False

    def _no_data(self, cells: dict[str, pa.Array], unreadable: np.ndarray) -> np.ndarray:
        """Empty rows, and the header again where files were joined: they are not counted as rows."""
        suspects = np.flatnonzero(unreadable)
        header = key(self.names["mmsi"])
        index, nothing = values.by_value(
            cells["mmsi"].take(suspects), lambda cell: not cell or (not cell.isdigit() and key(cell) == header)
        )
        unreadable[suspects] = np.array(nothing, bool)[index]
        return unreadable

    def _in_utc(self, rows: Rows, local: np.ndarray) -> Rows:
        """Rows near a repeated hour wait for the end of the file, where their order can be seen."""
        self.used_zone = self.used_zone or bool(local.any() and not self.named_zone)
        if self._zone is timezone.utc or not local.any():
            return rows
        first, second, near = clock.to_utc(rows.time_ms, self._zone)
        rows = replace(rows, time_ms=np.where(local, first, rows.time_ms).astype(np.int64))
        near &= local
        if near.any():
            self._near_clock_change.append((rows[near], second[near]))
        return rows[~near]

    def _after_clock_change(self) -> Rows:
        rows = join([rows for rows, _ in self._near_clock_change])
        second = np.concatenate([second for _, second in self._near_clock_change])
        later = clock.in_second_pass(rows, second)
        self.dropped[reasons.REPEATED_HOUR] += int(np.isnan(later).sum())
        quarters = np.column_stack([rows.time_ms, second])[np.isnan(later)] // clock.QUARTER_MS
        self.unsettled_ms = ((np.unique(quarters, axis=0) + np.array([0, 1])) * clock.QUARTER_MS).tolist()
        return replace(rows, time_ms=np.where(later == 1, second, rows.time_ms).astype(np.int64))[~np.isnan(later)]


def _zone_of(column: str, chosen: str, file: str) -> tuple[str, tzinfo]:
    """The zone that the column's name gives, if that is taken; and the zone of times that name none."""
    named = zone_in(column)
    if named != "UTC" and (not named or find_zone(chosen) is not timezone.utc):
        return "", find_zone(chosen)
    if not named.startswith("UTC"):
        raise Question(
            "Column '{column}' of '{file}' is in local time, which may change in summer: set 'Time zone' (--timezone).",
            column=column,
            file=file,
        )
    return named, find_zone(named)


def _motion(cells: dict[str, pa.Array], n_rows: int) -> list[np.ndarray]:
    nothing = np.full(n_rows, np.nan)
    return [(values.numbers(cells[role]) if role in cells else nothing).astype(np.float32) for role in MOTION]


def _stamps(cells: dict[str, pa.Array]) -> pa.Array:
    return with_date(cells["date"], cells["time"]) if "date" in cells else cells["time"]
