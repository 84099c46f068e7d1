"""What every format is opened as: named columns that come in batches."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa

from ..base.errors import UserError
from . import limits
from .columns.names import known_names

HEADER_SEARCH_ROWS = 100


@dataclass(frozen=True)
class Batch:
    columns: list[pa.Array]  # those asked for, as text or as the format types them
    share: float  # of the file, read so far
    dropped: Counter[str] = field(default_factory=Counter)  # rows that gave no cells, by reason
    later: dict[str, pa.Array] = field(default_factory=dict)  # fields that the first records did not have
    lines: pa.Array | None = None  # if asked for, each row's line in the file, from 1; null where it has several


@dataclass(frozen=True)
class Sheet:
    format: str
    names: list[str]
    batches: Callable[[list[int], int], Iterator[Batch]]  # given column indices, and about how many rows a batch
    headerless: bool = False
    roles: dict[str, int] = field(default_factory=dict)  # those that the format itself settles
    crs: str = ""
    standard_units: bool = False  # knots and degrees by definition
    encoding: str = ""  # of text

    @property
    def layout(self) -> list[str]:
        """The same for files from one supplier."""
        return [str(len(self.names))] if self.headerless else self.names


def find_header(rows: Sequence[Sequence[str]], file: str) -> tuple[int, list[str], bool]:
    """The index of the first data row, the column names, and whether they had to be made up."""
    filled = [index for index, row in enumerate(rows) if any(cell.strip() for cell in row)]
    if not filled:
        raise UserError("'{file}' is empty: choose a file with AIS rows in it.", file=file)
    refuse_many_columns(max(map(len, rows)), file)
    best = max(filled, key=lambda index: known_names(rows[index]))
    if known_names(rows[best]) < 2:
        # No name is known. A title has fewer cells than the table below it.
        cells = {index: sum(bool(cell.strip()) for cell in rows[index]) for index in filled}
        best = next(index for index in filled if cells[index] > max(cells.values()) / 2)
        if any(re.fullmatch(r"\s*[-+]?\d+[.,]?\d*\s*", cell) for cell in rows[best]):
            return best, [f"{number} ({cell.strip()[:24]})" for number, cell in enumerate(rows[best], 1)], True
    return best + 1, [cell.strip() for cell in rows[best]], False


def refuse_many_columns(count: int, file: str) -> None:
    if count > limits.MOST_COLUMNS:
        raise UserError(
            "'{file}' has over {most:,} columns: save it with only those that hold AIS.",
            file=file,
            most=limits.MOST_COLUMNS,
        )


def one_ahead(
    batches: Callable[[list[int], int], Generator[Batch, None, None]],
) -> Callable[[list[int], int], Iterator[Batch]]:
    """Parse the next batch while the caller works on this one. One who only looks at the first starts no other."""

    def ahead(wanted: list[int], rows: int) -> Iterator[Batch]:
        with closing(batches(wanted, rows)) as every, ThreadPoolExecutor(1) as pool:
            yield from islice(every, 1)
            coming = pool.submit(next, every, None)
            while batch := coming.result():
                coming = pool.submit(next, every, None)
                yield batch

    return ahead
