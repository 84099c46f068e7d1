"""CSV and its kin."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.csv

from . import reasons, text
from .columns import known_names
from .sheet import HEADER_SEARCH_ROWS, Batch, Sheet, find_header
from .sources import Source

_SEPARATORS = ",;\t| "
_ROW_CHARACTERS = 64


def open_delimited(source: Source, encoding: str, head: str) -> Sheet:
    lines = head.split("\n")[:HEADER_SEARCH_ROWS]
    tables = {separator: [_cells(line, separator) for line in lines] for separator in _SEPARATORS}
    separator = max(tables, key=lambda separator: _fit(tables[separator], separator))
    first, names, headerless = find_header(tables[separator], source.name)

    def batches(wanted: list[int], rows: int) -> Iterator[Batch]:
        skip = first
        for block, share in text.blocks(source, encoding, max(rows * _ROW_CHARACTERS, len(head))):
            if skip:
                block, skip = "".join(block.split("\n", skip)[skip:]), 0
            if block.strip("\n"):
                columns, broken = _parse(block, separator, len(names), wanted)
                yield Batch(columns, share, Counter({reasons.BROKEN: broken}))

    return Sheet("CSV", names, batches, headerless)


def _cells(line: str, separator: str) -> list[str]:
    """One line on its own, so that a stray quote cannot swallow the lines after it."""
    line = line.replace("\0", "")
    if '"' in line and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip('"') for cell in line.split(separator)]


def _fit(rows: list[list[str]], separator: str) -> tuple[int, bool, int]:
    """The right separator uncovers known names; failing that, it gives most rows the same number of cells."""
    widths = Counter(len(row) for row in rows if len(row) >= 4)
    steady = max(widths.values(), default=0)
    names = max(known_names(row) for row in rows[:HEADER_SEARCH_ROWS] if row) if steady or separator != " " else 0
    # Spaces also part the words of a title, and commas the decimals of a number.
    return (names if names >= 2 else 0) - (separator == " "), steady > 0, 2 * steady - (separator == ",")


def _parse(block: str, separator: str, width: int, wanted: list[int]) -> tuple[list[pa.Array], int]:
    """The wanted columns as text, and the number of lines that do not fit the header."""
    names = [str(index) for index in range(width)]
    misfits: list[str] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        misfits.append(row.text)
        return "skip"

    data = block.encode()
    table = pyarrow.csv.read_csv(
        pa.py_buffer(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(delimiter=separator, invalid_row_handler=set_aside),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            include_columns=[names[index] for index in dict.fromkeys(wanted)],
            check_utf8=False,
        ),
    )
    if not misfits and ('"' not in block or len(table) >= block.strip("\n").count("\n") + 1):
        return [table[names[index]].combine_chunks() for index in wanted], 0
    return _parse_by_line(block, separator, width, wanted)


def _parse_by_line(block: str, separator: str, width: int, wanted: list[int]) -> tuple[list[pa.Array], int]:
    """The slow way, for a block with ragged rows, stray quotes or line breaks within cells."""
    lines = [line for line in block.split("\n") if line.strip()]
    rows, broken, index = [], 0, 0
    while index < len(lines):
        cells, used = _record(lines, index, separator, width)
        index += used
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        cut_off = index == len(lines) and not block.endswith("\n")
        # Some programs leave out a row's trailing empty cells; a last line without its end may stop mid-number.
        if len(cells) == width or (len(cells) < width and len(cells) >= 4 and not cut_off):
            rows.append(cells + [""] * (width - len(cells)))
        elif any(cell.strip() for cell in cells):
            broken += 1
    return [pa.array([row[index] for row in rows], pa.string()) for index in wanted], broken


def _record(lines: list[str], start: int, separator: str, width: int) -> tuple[list[str], int]:
    """The cells of the row that begins at `start`, and its number of lines: a quoted cell may hold line breaks."""
    cells = _cells(lines[start], separator)
    if lines[start].count('"') % 2:
        for end in range(start + 1, min(start + 10, len(lines))):
            if len(_cells(lines[end], separator)) >= width and len(cells) >= width:
                break
            if lines[end].count('"') % 2:
                joined = _cells(" ".join(lines[start : end + 1]), separator)
                return (joined, end + 1 - start) if len(joined) == width else (cells, 1)
    return cells, 1
