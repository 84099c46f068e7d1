"""The `preview` step: a file's first rows, as they are and as they will be read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..base.errors import UserError
from ..base.progress import Progress
from ..base.steps import Outcome
from ..base.vessels import SHIP_TYPES
from ..voyages.steps import ROLES, SPEED_UNITS, ReadSettings
from . import reasons
from .columns import missing_roles, speed_unit_in
from .coverage import iso
from .errors import DateOrderUnknown
from .formats import open_sheet
from .reader import Reader, roles_of
from .rows import Rows, join
from .sheet import Batch, Sheet
from .sources import find_sources
from .units import Evidence, decide
from .vessels import elect

_SHOWN_ROWS = 30
_EXAMINED_ROWS = 250_000  # enough to see ships move, even in a whole country's file
_EXAMINED_SENTENCES = 2_000  # NMEA has no units to find, and is slow to decode
_CELL_CHARACTERS = 60


def run(files: list[Path], settings: ReadSettings, progress: Progress) -> Outcome:
    """A file whose columns cannot be understood still shows them, with the `problem`, so that it can be corrected."""
    sources = find_sources(files)
    name = sources[0].name
    with open_sheet(sources[0], settings) as whole:
        sheet = _beginning(whole)
        raw = {"title": "In the file", "columns": sheet.names, "rows": _cells(sheet)}
        outcome: Outcome = {
            "file": name,
            "n_files": len(sources),
            "format": sheet.format,
            "headerless": sheet.headerless,
            "fixed_roles": sheet.standard_units,
            "roles": {},
            "problem": "",
            "tables": [raw],
        }
        try:
            outcome["roles"] = roles_of(sheet, settings, name)
            outcome["missing_roles"] = missing_roles(outcome["roles"])
            outcome |= _as_read(Reader(sheet, settings, name), settings)
            outcome["tables"].insert(0, raw)
        except UserError as problem:
            outcome |= {"problem": str(problem), "remarks": [str(problem)]}
            if isinstance(problem, DateOrderUnknown):
                outcome["remarks"].append("The import also looks at later rows and other files, which may settle it.")
    roles = "; ".join(f"{ROLES[role]}: {sheet.names[index]}" for role, index in outcome["roles"].items())
    return outcome | {"summary": [*outcome["remarks"], *([f"{roles}."] if roles and not sheet.standard_units else [])]}


def _beginning(sheet: Sheet) -> Sheet:
    def batches(wanted: list[int], rows: int) -> Iterator[Batch]:
        return islice(sheet.batches(wanted, min(rows, _EXAMINED_SENTENCES) if sheet.standard_units else rows), 1)

    return replace(sheet, batches=batches)


def _cells(sheet: Sheet) -> list[list[str]]:
    batch = next(sheet.batches(list(range(len(sheet.names))), _SHOWN_ROWS), None)
    columns = [_shown(cells[:_SHOWN_ROWS]) for cells in batch.columns] if batch else []
    return [list(row) for row in zip(*columns, strict=True)]


def _shown(cells: pa.Array) -> list[str]:
    if pa.types.is_timestamp(cells.type):  # nanoseconds have no Python form
        cells = cells.cast(pa.timestamp("ms", cells.type.tz), safe=False)
    texts = ("" if cell is None else "…" if isinstance(cell, bytes) else str(cell) for cell in cells.to_pylist())
    return [" ".join(text.split())[:_CELL_CHARACTERS] for text in texts]


def _as_read(reader: Reader, settings: ReadSettings) -> dict[str, Any]:
    rows = join([rows for rows, _ in reader.read(_EXAMINED_ROWS)])
    reader.require_fixes()
    sheet, roles = reader.sheet, reader.roles
    named = speed_unit_in(sheet.names[roles["sog"]]) if "sog" in roles else None
    chosen = "kn" if sheet.standard_units else settings.speed_unit
    units = decide(Evidence().with_rows(rows), reader.file, chosen, named, reader.positions.guessed)
    remarks = [f"'{reader.file}' is read as {sheet.format}."]
    remarks.append(f"Speed unit: {SPEED_UNITS[units.speed]}." if "sog" in roles else "Speeds will come from positions.")
    if reader.used_zone:
        remarks.append(f"Its times name no zone, and are read as {settings.timezone or 'UTC'}.")
    if dropped := +reader.dropped:
        listed = ", ".join(f"{count:,} {reasons.WORDS[reason]}" for reason, count in dropped.most_common())
        remarks.append(f"Of the first {reader.rows_read:,} rows, these will be dropped: {listed}.")
    table = _table(units.apply(rows[:_SHOWN_ROWS]), reader)
    return {"speed_unit": units.speed, "date_order": reader.times.date_order, "remarks": remarks, "tables": [table]}


def _table(rows: Rows, reader: Reader) -> dict[str, Any]:
    ids = [reader.ids[vessel] for vessel in rows.vessel]
    known = elect(reader.votes, ids)

    def figures(values: np.ndarray, decimals: int) -> list[str]:
        return ["" if np.isnan(value) else f"{value:.{decimals}f}" for value in values]

    columns = {
        "MMSI": ids,
        "Time (UTC)": [iso(time).removesuffix("+00:00").replace("T", " ") for time in rows.time_ms.tolist()],
        "Longitude": figures(rows.lon, 5),
        "Latitude": figures(rows.lat, 5),
        "Speed (kn)": figures(rows.sog, 1),
        "Course (°)": figures(rows.cog, 1),
        "Name": [known[mmsi]["name"] or "" for mmsi in ids],
        "Type": [SHIP_TYPES[known[mmsi]["ship_type"]] for mmsi in ids],
    }
    return {"title": "As read", "columns": list(columns), "rows": list(map(list, zip(*columns.values(), strict=True)))}
