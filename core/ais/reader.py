"""One file's cells as rows of AIS, with a reason for each row that is left out."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import timezone
from typing import NoReturn

import numpy as np
import pyarrow as pa

from ..base.clock import find_zone
from ..base.errors import UserError
from ..base.vessels import ATTRIBUTES
from ..base.words import say
from ..files.limits import refuse_long_text
from . import clock, reasons, values
from .columns import assign_roles, key, listed, require_roles
from .errors import DateOrderUnknown
from .heard import Heard, merged
from .positions import PositionReader
from .resolution import LONG_RANGE, LONG_RANGE_M
from .rows import Rows, join
from .sheet import Batch, Sheet
from .ship_types import is_no_ship, ship_type
from .steps import ReadSettings, corrections
from .times import DAY_MS, TimeReader, with_date
from .vessels import Votes, count_votes


def roles_of(sheet: Sheet, settings: ReadSettings, file: str) -> dict[str, int]:
    """The user's corrections come first, then what the format settles, then the names."""
    if sheet.standard_units:
        return assign_roles(sheet.names, {}, file)
    corrected = corrections(settings.columns)
    roles = assign_roles(sheet.names, corrected, file)
    if sheet.roles and not corrected.keys() & {"lon", "lat", "position"}:
        return {role: index for role, index in roles.items() if role not in ("lon", "lat")} | sheet.roles
    return roles


class Reader:
    """Speeds and courses stay as the file gives them: their units show only once it is read (`units`)."""

    def __init__(self, sheet: Sheet, settings: ReadSettings, file: str, new_year_ms: float = 0) -> None:
        self.sheet, self.file = sheet, file
        self.roles = roles_of(sheet, settings, file)
        require_roles(self.roles, sheet.names, file, sheet.headerless)
        self.times = TimeReader(file, settings.date_order, settings.year, new_year_ms)
        self.positions = PositionReader(file, sheet, settings, from_points="position" in self.roles)
        self._says_utc = bool(re.search(r"utc(?!\s*[-+]\s*0?[1-9])", sheet.names[self.roles["time"]].lower()))
        self._zone = timezone.utc if self._says_utc else find_zone(settings.timezone)
        self.ids: list[str] = []  # what `Rows.vessel` indexes
        self._codes: dict[str, int] = {}
        self.votes: Votes = Counter()
        self.heard: set[str] = set()  # ships that sent a report with no position
        self.placed: set[int] = set()  # the vessels that sent one
        self.rows_read = 0
        self.dropped: Counter[str] = Counter()
        self.used_zone = False
        self.unsettled_ms: list[list[int]] = []  # from the first meaning of dropped times to the second
        self.listening = Heard.of(np.empty(0, np.int64))  # when base stations and the like were heard
        self._near_clock_change: list[tuple[Rows, np.ndarray]] = []
        self._example_time = ""
        self._has_clock = False
        self._ids_may_be_row_numbers = key(sheet.names[self.roles["mmsi"]]) == "id" and not settings.columns

    def read(self, batch_rows: int) -> Iterator[tuple[Rows, float]]:
        """Batches of rows that have a ship, a time and a position, each with the share of the file read."""
        for batch in self.sheet.batches(list(self.roles.values()), batch_rows):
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

    def require_fixes(self) -> None:
        """After reading: a file that gave nothing is refused with the likeliest cause."""
        if self.rows_read == 0:
            raise UserError("'{file}' has no rows: choose a file, layer or selection with AIS in it.", file=self.file)
        nothing_kept, timeless = self.dropped.total() == self.rows_read, self.dropped[reasons.NO_TIME]
        if self.sheet.standard_units:
            if nothing_kept and timeless:
                raise UserError(
                    "The sentences in '{file}' have no time stamps: use a log that records the time.", file=self.file
                )
        elif timeless > self.rows_read / 2:
            self._refuse_column(
                "time", say("holds no readable time, only such as '{example}'", example=self._example_time)
            )
        elif not (nothing_kept or self._has_clock) and self.rows_read > 3:
            self._refuse_column("time", say("has dates but no time of day"))
        elif self._ids_may_be_row_numbers and len(self.ids) == self.rows_read > 3:
            self._refuse_column("mmsi", say("numbers the rows, not the vessels"))
        if nothing_kept and not self.votes:  # a list of names and types is of use beside other files
            words = reasons.DROPPED[self.dropped.most_common(1)[0][0]]
            raise UserError(
                "'{file}' has only rows {words}: check the file and its columns.", file=self.file, words=words
            )

    def _refuse_column(self, role: str, fault: str) -> NoReturn:
        raise UserError(
            "Column '{column}' of '{file}' {fault}: choose from {names} under 'Columns' (--columns {role}=NAME).",
            column=self.sheet.names[self.roles[role]],
            file=self.file,
            fault=fault,
            names=listed(self.sheet.names),
            role=role,
        )

    def _rows(self, batch: Batch) -> Rows:
        cells = dict(zip(self.roles, batch.columns, strict=True))
        for role, column in cells.items():
            refuse_long_text(values.longest(column), self.file, self.sheet.names[self.roles[role]][:40])
        vessel = self._vessels(cells["mmsi"])
        time, local = self._times(cells)
        lon, lat = self.positions.read(cells)
        no_ship, resolution_m = np.zeros(len(vessel), bool), np.zeros(len(vessel), np.uint16)
        if "station" in cells:
            index, kinds = values.by_value(cells["station"], str)
            no_ship = np.array([is_no_ship(kind) for kind in kinds])[index]
            resolution_m[np.array([values.vessel_id(kind) == str(LONG_RANGE) for kind in kinds])[index]] = LONG_RANGE_M
            self._listen(*(column[no_ship & ~np.isnan(time)] for column in (time, local)))
        self._vote(cells, vessel, (vessel >= 0) & ~no_ship)

        keep = ~self._no_data(cells, np.isnan(time) & np.isnan(lon))
        self.rows_read += int(keep.sum())
        faults = {
            reasons.NO_ID: vessel < 0,
            reasons.NOT_A_SHIP: no_ship,
            reasons.NO_POSITION: np.isnan(lon),
            reasons.NO_TIME: np.isnan(time),
        }
        for reason, fault in faults.items():
            if reason == reasons.NO_POSITION:
                self.heard.update(self.ids[code] for code in np.unique(vessel[keep & fault]).tolist())
            self.dropped[reason] += int((keep & fault).sum())
            keep &= ~fault
        sog, cog, heading = (
            values.numbers(cells[role]).astype(np.float32) if role in cells else np.full(len(keep), np.nan, np.float32)
            for role in ("sog", "cog", "heading")
        )
        marks = np.zeros_like(keep), np.zeros(len(keep), np.uint8), resolution_m
        rows = Rows(vessel, np.nan_to_num(time).astype(np.int64), lon, lat, sog, cog, heading, *marks)[keep]
        self.placed.update(np.flatnonzero(np.bincount(rows.vessel)).tolist())
        self._has_clock = self._has_clock or bool((rows.time_ms % DAY_MS).any())
        return self._in_utc(rows, local[keep])

    def _listen(self, time: np.ndarray, local: np.ndarray) -> None:
        time_ms = time.astype(np.int64)
        time_ms[local] = clock.to_utc(time_ms[local], self._zone)[0]
        self.listening = merged([self.listening, Heard.of(time_ms)])

    def _vessels(self, cells: pa.Array) -> np.ndarray:
        index, ids = values.by_value(cells, values.vessel_id)
        for mmsi in ids:
            if mmsi and mmsi not in self._codes:
                if values.is_rounded(mmsi):
                    raise UserError(
                        "The vessel ids in '{file}' were rounded by a spreadsheet ('{mmsi}'): "
                        "save the file again with all their digits.",
                        file=self.file,
                        mmsi=mmsi,
                    )
                self._codes[mmsi] = len(self.ids)
                self.ids.append(mmsi)
        return np.asarray(np.array([self._codes.get(mmsi, -1) for mmsi in ids], np.int32)[index])

    def _times(self, cells: dict[str, pa.Array]) -> tuple[np.ndarray, np.ndarray]:
        stamps = _stamps(cells)
        try:
            time, local = self.times.read(stamps)
        except DateOrderUnknown:
            if not self._later_rows_prove_the_order():
                raise
            time, local = self.times.read(stamps)
        self.times.follow(time)
        if not self._example_time and np.isnan(time).any():
            self._example_time = " ".join(str(stamps[int(np.isnan(time).argmax())].as_py() or "").split())[:40]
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
        header = key(self.sheet.names[self.roles["mmsi"]])
        index, nothing = values.by_value(cells["mmsi"].take(suspects), lambda cell: not cell or key(cell) == header)
        unreadable[suspects] = np.array(nothing, bool)[index]
        return unreadable

    def _vote(self, cells: dict[str, pa.Array], vessel: np.ndarray, ship: np.ndarray) -> None:
        for one in ATTRIBUTES:
            roles = [one.role] if one.role in cells or not one.parts else list(one.parts)
            if not cells.keys() >= set(roles):
                continue
            if one.field.kind is str:
                index, meanings = values.by_value(
                    cells[one.role], ship_type if one.key == "ship_type" else values.ship_name
                )
                valid, index = ship, index[ship]
            else:
                number = np.sum([values.numbers(cells[role]) for role in roles], axis=0)
                valid = ship & (number > 0) & (number < one.below)
                distinct, index = np.unique(number[valid].round(2), return_inverse=True)
                meanings = distinct.tolist()
            self.votes.update(count_votes(one.key, self.ids, vessel[valid], meanings, index))

    def _in_utc(self, rows: Rows, local: np.ndarray) -> Rows:
        """Rows near a repeated hour wait for the end of the file, where their order can be seen."""
        self.used_zone = self.used_zone or bool(local.any() and not self._says_utc)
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


def _stamps(cells: dict[str, pa.Array]) -> pa.Array:
    return with_date(cells["date"], cells["time"]) if "date" in cells else cells["time"]
