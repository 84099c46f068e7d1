"""Tracks as columns: arrays sorted by vessel and time, cut into runs by an offsets array."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..base.study import Study

FIXES_SCHEMA = pa.schema(
    [
        ("mmsi", pa.string()),
        # From 0 within a vessel. A new number starts wherever fixes must not be joined: a second
        # ship with the same MMSI, or a return to the imported area.
        ("track", pa.int32()),
        ("time", pa.timestamp("ms", tz="UTC")),
        ("lon", pa.float64()),
        ("lat", pa.float64()),
        ("sog", pa.float32()),
        ("cog", pa.float32()),
        ("heading", pa.float32()),
        ("derived", pa.bool_()),
        ("voyage_id", pa.int64()),
    ]
)
"""Each part of `fixes.parquet` holds whole vessels, sorted by mmsi, track and time."""


@dataclass(frozen=True)
class Tracks:
    """Run `i` is the fixes `offsets[i]:offsets[i + 1]` of ship `mmsi[i]`: a whole track or a voyage."""

    mmsi: np.ndarray  # one str per run
    offsets: np.ndarray
    time_s: np.ndarray  # float64, seconds since 1970 UTC
    lon: np.ndarray
    lat: np.ndarray
    sog: np.ndarray  # knots; NaN where it could be neither read nor derived
    cog: np.ndarray  # degrees; likewise
    heading: np.ndarray  # degrees; NaN where not sent
    derived: np.ndarray  # True where sog comes from the positions
    voyage_id: np.ndarray  # -1 outside a voyage

    def __len__(self) -> int:
        return len(self.mmsi)

    @property
    def run(self) -> np.ndarray:
        """For each fix, the index of its run."""
        return run_index(self.offsets)

    def take(self, runs: np.ndarray) -> Tracks:
        """The runs with these indices, in this order."""
        return self.spans(self.offsets[runs], self.offsets[runs + 1])

    def spans(self, starts: np.ndarray, stops: np.ndarray) -> Tracks:
        """Each range of fixes `start:stop`, which lies within one run, as a run of its own."""
        rows, offsets = gather(starts, stops)
        mmsi = self.mmsi[np.searchsorted(self.offsets, starts, side="right") - 1]
        return Tracks(mmsi, offsets, *(getattr(self, name)[rows] for name in _PER_FIX))

    def voyages(self) -> Tracks:
        """The same fixes with one run per voyage, less those outside any."""
        changes = np.union1d(np.flatnonzero(np.diff(self.voyage_id)) + 1, self.offsets)
        sailing = self.voyage_id[changes[:-1]] >= 0
        return self.spans(changes[:-1][sailing], changes[1:][sailing])


_PER_FIX = [field.name for field in fields(Tracks)][2:]


def is_observed(leg_s: np.ndarray, leg_m: np.ndarray, unseen_s: float = 300.0) -> np.ndarray:
    """A leg that takes longer than `unseen_s` and is over 1 km long may have gone any way."""
    return np.asarray((leg_s <= unseen_s) | (leg_m <= 1000))


def run_index(offsets: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def offsets_of(counts: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def gather(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of all the ranges `start:stop` in one array, and the offsets that part them."""
    offsets = offsets_of(stops - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts), offsets


def concatenate(parts: list[Tracks]) -> Tracks:
    parts = parts or [from_table(FIXES_SCHEMA.empty_table())]
    offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
    mmsi, *columns = (np.concatenate([getattr(part, name) for part in parts]) for name in ["mmsi", *_PER_FIX])
    return Tracks(mmsi, offsets, *columns)


def read_tracks(study: Study) -> Iterator[Tracks]:
    """Every kept fix, one part at a time, so that memory stays bounded; a run is a whole track."""
    path = study.fixes_path
    for part in sorted(path.glob("*.parquet")) if path.is_dir() else [path]:
        with pq.ParquetFile(part, read_dictionary=["mmsi"]) as file:
            table = file.read()
        yield from_table(table)


def from_table(table: pa.Table) -> Tracks:
    """Tracks from rows laid out and sorted as `FIXES_SCHEMA` says."""
    names = table["mmsi"].combine_chunks().dictionary_encode()
    vessel, track = names.indices.to_numpy(), table["track"].to_numpy()
    starts = np.flatnonzero((np.diff(vessel, prepend=-1) != 0) | (np.diff(track, prepend=-1) != 0))
    return Tracks(
        mmsi=names.dictionary.to_numpy(zero_copy_only=False)[vessel[starts]],
        offsets=np.append(starts, len(table)),
        time_s=table["time"].cast(pa.int64()).to_numpy() / 1000,
        voyage_id=table["voyage_id"].fill_null(-1).to_numpy(),
        **{name: table[name].to_numpy() for name in ("lon", "lat", "sog", "cog", "heading", "derived")},
    )
