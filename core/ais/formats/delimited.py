"""CSV and its kin."""

import csv
import re
from collections import Counter
from collections.abc import Generator
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .. import reasons
from ..columns.names import known_names
from ..sheet import HEADER_SEARCH_ROWS, Batch, Sheet, find_header, one_ahead
from ..sources import Source
from ..values import matches
from . import text

_SEPARATORS = ",;\t| "
_ROW_CHARACTERS, _HEAD_CHARACTERS = 64, 1 << 16


def open_delimited(source: Source, encoding: str, numbered: bool = False) -> Sheet:
    with closing(text.blocks(source, encoding, _HEAD_CHARACTERS)) as blocks:
        head, _ = next(blocks, ("", 0))
    lines = head.split("\n")[:HEADER_SEARCH_ROWS]
    tables = {separator: [_cells(line, separator) for line in lines] for separator in _SEPARATORS}
    separator = max(tables, key=lambda separator: _fit(tables[separator], separator))
    first, names, headerless = find_header(tables[separator], source.name)

    def batches(wanted: list[int], rows: int) -> Generator[Batch, None, None]:
        skip, done = first, first
        for block, share in text.blocks(source, encoding, max(rows * _ROW_CHARACTERS, len(head))):
            if skip:
                block, skip = "".join(block.split("\n", skip)[skip:]), 0
            if numbered:
                if block.strip():
                    yield _numbered(block, done, separator, len(names), wanted, share)
                done += block.count("\n")
            elif block.strip("\n"):
                columns, broken = _parse(block, separator, len(names), wanted)
                last = len(names) - 1
                if (
                    not (block.endswith("\n") or broken)
                    and last in wanted
                    and _ends_mid_cell(columns[wanted.index(last)])
                ):
                    columns, broken = [cells[:-1] for cells in columns], 1
                yield Batch(columns, share, Counter({reasons.BROKEN: broken}))

    return Sheet("CSV", names, one_ahead(batches), headerless)


def _numbered(block: str, done: int, separator: str, width: int, wanted: list[int], share: float) -> Batch:
    """Each line gets its number as a first cell, which then stays with its row whatever the parser mends or drops."""
    lines = block.split("\n")
    marked = "\n".join(f"{number}{separator}{line}" for number, line in enumerate(lines, done + 1) if line.strip())
    (numbers, *columns), _ = _parse(marked, separator, width + 1, [0, *(index + 1 for index in wanted)])
    numbers = numbers.cast(pa.int64())
    if '"' in block:
        goes_on = [number for number, line in enumerate(lines, done + 1) if line.count('"') % 2]
        numbers = pc.if_else(pc.is_in(numbers, pa.array(goes_on, pa.int64())), None, numbers)
    return Batch(columns, share, lines=numbers)


def _cells(line: str, separator: str) -> list[str]:
    """One line on its own, so that a stray quote cannot swallow the lines after it."""
    line = line.replace("\0", "")
    if '"' in line and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip('"') for cell in line.split(separator)]


def _fit(rows: list[list[str]], separator: str) -> tuple[int, int]:
    """The right separator uncovers known names; failing that, it gives most rows the same number of cells."""
    widths = Counter(len(row) for row in rows if len(row) >= 3)
    width = max(widths, key=lambda width: widths[width], default=0)
    names = max((known_names(row) for row in rows if separator != " " or len(row) == width), default=0)
    # Spaces also part the words of a title, and commas the decimals of a number, so they lose a tie.
    alike = 3 * widths[width] or sum(len(row) == 2 for row in rows)  # a list of ships may have two columns
    return names if names >= 2 else 0, alike - (separator == ",") - 2 * (separator == " ")


def _parse(block: str, separator: str, width: int, wanted: list[int]) -> tuple[list[pa.Array], int]:
    """The wanted columns as text, and the number of lines that do not fit the header."""
    names = [str(index) for index in range(width)]
    misfits: list[str] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        misfits.append(row.text)
        return "skip"

    data = block.replace("\0", "").encode()  # a power cut leaves runs of them in a log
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
    # Arrow lets a quote run on over line ends, which shows as fewer rows than lines.
    if len(misfits) > len(table) / 100 or ('"' in block and len(table) + len(misfits) < _count_lines(block)):
        return _parse_by_line(block, separator, width, wanted)
    columns = [table[names[index]].combine_chunks() for index in wanted]
    if not misfits:
        return columns, 0
    mended, broken = _parse_by_line("\n".join(misfits), separator, width, wanted, may_be_short=False)
    return [pa.concat_arrays(parts) for parts in zip(columns, mended, strict=True)], broken


def _count_lines(block: str) -> int:
    return (re.sub(r"\n\n+", "\n", block) if "\n\n" in block else block).strip("\n").count("\n") + 1


def _parse_by_line(
    block: str, separator: str, width: int, wanted: list[int], may_be_short: bool = True
) -> tuple[list[pa.Array], int]:
    """The slow way, for a block with ragged rows, stray quotes or line breaks within cells."""
    lines = [line for line in block.split("\n") if line.strip()]
    rows, index = [], 0
    while index < len(lines):
        cells, used = _record(lines, index, separator, width)
        index += used
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if any(cell.strip() for cell in cells):
            rows.append(cells)
    # Some programs leave out every row's trailing empty cells. In other files a short row has lost something.
    trimmed = may_be_short and sum(4 <= len(row) < width for row in rows) > 1
    trimmed = trimmed and all(row[-1] for row in rows if len(row) == width)
    whole = [row + [""] * (width - len(row)) for row in rows if (4 if trimmed else width) <= len(row) <= width]
    return [pa.array([row[index] for row in whole], pa.string()) for index in wanted], len(rows) - len(whole)


def _ends_mid_cell(cells: pa.Array) -> bool:
    """Whether the last of a column of long numbers or times is much shorter than all the others."""
    lengths = pc.utf8_length(cells).to_numpy()
    if len(cells) < 4 or lengths[:-1].min() < 7 or not matches(cells[:-1], r"^\s*-?\d").all():
        return False
    return bool(lengths[-1] <= lengths[:-1].min() - (1 if np.ptp(lengths[:-1]) == 0 and len(cells) > 20 else 3))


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
