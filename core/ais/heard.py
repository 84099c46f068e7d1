"""When the receivers heard anything, and roughly how many ships: a small table that adds up over files in any order.

It is taken before the area and ship-type filters, since a ship that is left out still shows that they were listening.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

SLOT_MS = 300_000
_BITS = 64


@dataclass(frozen=True)
class Heard:
    """One entry for each slot of time that has rows, in order."""

    first_ms: np.ndarray
    last_ms: np.ndarray
    rows: np.ndarray
    ships: np.ndarray  # each ship sets one bit, so that one heard in two files counts once

    @classmethod
    def of(cls, time_ms: np.ndarray, bit: np.ndarray | None = None) -> Heard:
        """Without a `ship_bits` for each row, the rows are no ship's."""
        slots = pa.array(time_ms // SLOT_MS, pa.int64()).dictionary_encode()
        slot, count = slots.indices.to_numpy(), len(slots.dictionary)
        first_ms, last_ms = np.full(count, np.iinfo(np.int64).max), np.zeros(count, np.int64)
        np.minimum.at(first_ms, slot, time_ms)
        np.maximum.at(last_ms, slot, time_ms)
        present = np.zeros((count, _BITS), bool)
        if bit is not None:
            present[slot, bit] = True
        ships = np.packbits(present, axis=1).view("<u8").ravel()
        return merged([cls(first_ms, last_ms, np.bincount(slot, minlength=count), ships)])

    @classmethod
    def from_table(cls, table: pa.Table) -> Heard:
        return cls(**{name: table[name].to_numpy() for name in table.column_names})

    def table(self) -> pa.Table:
        return pa.table(vars(self))

    def __getitem__(self, which: np.ndarray | slice) -> Heard:
        return Heard(*(column[which] for column in vars(self).values()))

    def __len__(self) -> int:
        return len(self.rows)

    def earlier_by(self, late_ms: int) -> Heard:
        return Heard(self.first_ms - late_ms, self.last_ms - late_ms, self.rows, self.ships)

    def between(self, start_ms: float, end_ms: float) -> Heard:
        return self[self.last_ms.searchsorted(int(start_ms), "right") : self.first_ms.searchsorted(int(end_ms))]

    @property
    def n_ships(self) -> float:
        """An estimate that allows for ships that share a bit. It stops growing at about 300."""
        taken = int(np.bitwise_or.reduce(self.ships)).bit_count()
        return float(np.log1p(-min(taken, _BITS - 0.5) / _BITS) / np.log1p(-1 / _BITS))


def ship_bits(ids: Sequence[str]) -> np.ndarray:
    return np.array([zlib.crc32(mmsi.encode(errors="replace")) % 65_521 % _BITS for mmsi in ids], np.uint8)


def merged(parts: Sequence[Heard]) -> Heard:
    whole = Heard(*(np.concatenate(columns) for columns in zip(*(vars(part).values() for part in parts), strict=True)))
    whole = whole[np.argsort(whole.first_ms, kind="stable")]
    starts = np.flatnonzero(np.diff(whole.first_ms // SLOT_MS, prepend=-1))
    ways = np.minimum, np.maximum, np.add, np.bitwise_or
    return Heard(*(way.reduceat(column, starts) for way, column in zip(ways, vars(whole).values(), strict=True)))
