"""The first pass: one input file becomes chunks on disk, sorted by vessel, that the second pass can slice.

A finished file's folder holds `reading.json`, written last. That is what an interrupted import resumes from.
"""

from __future__ import annotations

import json
import shutil
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..base.progress import Progress
from ..files.atomic import appearing_whole
from ..tracks.reading import Scope
from .columns import speed_unit_in
from .coverage import merge_spans, spans_of
from .formats import open_sheet
from .reader import Reader
from .rows import COLUMNS, TYPES, Rows, join
from .selection import in_period, near_area
from .sources import Source
from .steps import ReadSettings
from .units import Evidence, Units

BATCH_ROWS = 250_000
CHUNK_ROWS = 1_000_000


@dataclass
class Reading:
    """All that one file gave, apart from the rows themselves."""

    name: str
    format: str = ""
    header: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    rows_read: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    rows_by_vessel: dict[str, int] = field(default_factory=dict)  # 0: heard without a position
    elsewhere: list[str] = field(default_factory=list)  # ships with positions, but none that was wanted
    votes: list[list[Any]] = field(default_factory=list)  # mmsi, field, value, count
    observed: list[list[int]] = field(default_factory=list)
    evidence: Evidence = field(default_factory=Evidence)
    standard_units: bool = False
    named_speed_unit: str | None = None
    coordinate_unit: str = "degrees"
    coordinates_guessed: bool = False
    date_order: str | None = None
    used_zone: bool = False

    @classmethod
    def load(cls, folder: Path) -> Reading | None:
        try:
            saved = json.loads((folder / "reading.json").read_bytes())
        except (OSError, ValueError):
            return None
        return cls(**saved | {"evidence": Evidence(**saved["evidence"])})


def spill_file(
    source: Source,
    folder: Path,
    scratch: Path,
    settings: ReadSettings,
    scope: Scope,
    margin_m: float,
    progress: Progress,
) -> None:
    """Safe to run twice at once, as a cluster may: the folder appears whole or not at all."""
    reading, draft, area = Reading(source.name), scratch / uuid4().hex, replace(scope.area)
    with open_sheet(source, settings) as sheet:
        reader = Reader(sheet, settings, source.name)
        chunks, unwanted = ChunkWriter(draft, reader.ids), Counter[str]()
        for rows, share in reader.read(BATCH_ROWS):
            reading.evidence = reading.evidence.with_rows(rows)
            rows = in_period(rows, scope.period, unwanted)
            reading.observed = merge_spans(reading.observed + spans_of(rows.time_ms))
            chunks.add(near_area(rows, area, margin_m, unwanted))
            progress(share, "Reading {file}", file=source.name)
    reader.require_fixes()
    reading.dropped = dict(reader.dropped + unwanted)
    _describe(reading, reader, chunks.finish())
    (draft / "reading.json").write_text(json.dumps(vars(reading) | {"evidence": asdict(reading.evidence)}))
    if Reading.load(folder) is None:
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)


def _describe(reading: Reading, reader: Reader, rows_by_vessel: dict[str, int]) -> None:
    sheet = reader.sheet
    reading.format, reading.standard_units = str(sheet.format), sheet.standard_units
    reading.header = sheet.layout
    reading.roles = {role: sheet.names[index] for role, index in reader.roles.items()}
    reading.rows_read = reader.rows_read
    reading.rows_by_vessel = dict.fromkeys(reader.heard, 0) | rows_by_vessel
    reading.elsewhere = sorted({reader.ids[code] for code in reader.placed} - rows_by_vessel.keys())
    reading.votes = [[*vote, count] for vote, count in reader.votes.items()]
    reading.named_speed_unit = speed_unit_in(reading.roles.get("sog", ""))
    reading.coordinate_unit, reading.coordinates_guessed = reader.positions.unit, reader.positions.guessed
    reading.date_order, reading.used_zone = reader.times.date_order, reader.used_zone


class ChunkWriter:
    """A chunk is two Arrow files: the rows in the order of their vessels' ids, and each id's count."""

    def __init__(self, folder: Path, ids: list[str]) -> None:
        folder.mkdir()
        self._folder, self._ids = folder, ids
        self._waiting: list[Rows] = []
        self._counts: Counter[str] = Counter()
        self._written = 0

    def add(self, rows: Rows) -> None:
        self._waiting.append(rows)
        if sum(map(len, self._waiting)) >= CHUNK_ROWS:
            self._flush()

    def finish(self) -> dict[str, int]:
        self._flush()
        return dict(self._counts)

    def _flush(self) -> None:
        rows, self._waiting = join(self._waiting), []
        if len(rows) == 0:
            return
        counts = np.bincount(rows.vessel)
        present = sorted(np.flatnonzero(counts).tolist(), key=self._ids.__getitem__)
        rank = np.zeros(len(counts), np.min_scalar_type(len(present)))  # small types sort by radix
        rank[present] = np.arange(len(present))
        order = np.argsort(rank[rows.vessel], kind="stable")
        columns = {name: getattr(rows, name) for name in COLUMNS[1:]}
        given = {name: cells[order] for name, cells in columns.items() if name not in _OPTIONAL or _any(cells)}
        ids = [self._ids[code] for code in present]
        write_arrow(self._folder / f"{self._written}.rows", pa.table(given))
        write_arrow(self._folder / f"{self._written}.index", pa.table({"mmsi": ids, "rows": counts[present]}))
        self._counts.update(dict(zip(ids, counts[present].tolist(), strict=True)))
        self._written += 1


_OPTIONAL = {"sog": np.nan, "cog": np.nan, "heading": np.nan, "outside": False}


def _any(cells: np.ndarray) -> bool:
    return bool(cells.any() if cells.dtype == bool else not np.isnan(cells).all())


def load_vessels(folders: Iterable[tuple[Path, Units]], ids: list[str]) -> Rows:
    """Every row of these vessels, in knots and degrees; `ids` is sorted, and `Rows.vessel` indexes it."""
    wanted, parts = pa.array(ids, pa.string()), []
    for folder, units in folders:
        for path in sorted(folder.glob("*.index")):
            index = read_arrow(path)
            vessel = pc.index_in(index["mmsi"], wanted).fill_null(-1).to_numpy()
            counts, found = index["rows"].to_numpy(), np.flatnonzero(vessel >= 0)
            if len(found):
                span = slice(found[0], found[-1] + 1)
                rows = _slice(path.with_suffix(".rows"), counts[: span.start].sum(), vessel[span].repeat(counts[span]))
                rows = rows[rows.vessel >= 0]
                parts.append(units.apply(rows) if any(_any(c) for c in (rows.sog, rows.cog, rows.heading)) else rows)
    return join(parts)


def _slice(path: Path, start: int, vessel: np.ndarray) -> Rows:
    with pa.memory_map(str(path)) as file:
        table = pa.ipc.open_file(file).read_all().slice(start, len(vessel))
        columns = (
            np.array(table[name]) if name in table.column_names else np.full(len(vessel), _OPTIONAL[name], kind)
            for name, kind in zip(COLUMNS[1:], TYPES[1:], strict=True)
        )
        return Rows(vessel, *columns)


def write_arrow(path: Path, table: pa.Table) -> None:
    with (
        appearing_whole(path, path.parent) as draft,
        pa.OSFile(draft, "wb") as file,
        pa.ipc.new_file(file, table.schema) as writer,
    ):
        writer.write_table(table)


def read_arrow(path: Path) -> pa.Table:
    with pa.OSFile(str(path)) as file:
        return pa.ipc.open_file(file).read_all()
