"""A study's traffic near the zones, a period at a time, so that memory stays bounded."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from ..base.progress import SILENT, Progress
from ..base.study import Study
from ..tracks.table import Tracks, concatenate, read_tracks
from ..violations.steps import ViolationSettings
from ..zones.reading import Zone
from ..zones.rules import Ship
from .motion import spans_of
from .scene import CONTEXT_S, Scene, near, scene_of

BATCH_FIXES = 3_000_000
OVERRUN_S = 12 * 3600  # a transit that begins in one period is followed this far into the next


def read_ships(study: Study) -> dict[str, Ship]:
    rows = pq.read_table(study.vessels_path).to_pylist()
    return {row["mmsi"]: Ship(row["name"] or "", row["ship_type"], row["length_m"]) for row in rows}


def heard_without_position(study: Study) -> pa.Table:
    return pq.read_table(study.vessels_path, filters=[("n_fixes", "=", 0)]).drop_columns("n_fixes")


def read_scenes(
    study: Study, zones: list[Zone], settings: ViolationSettings, progress: Progress = SILENT
) -> Iterator[Scene]:
    """A scene for each zone; in a large study, for each zone and period."""
    ships, periods = read_ships(study), _periods(study)
    progress(0, "Reading the fixes")
    parts = (near(part, zones, settings) for part in read_tracks(study))
    batches = [concatenate(list(parts))] if len(periods) == 1 else _by_period(parts, periods)
    for number, (period, tracks) in enumerate(zip(periods, batches, strict=True)):
        for index, zone in enumerate(zones):
            progress(0.15 + 0.85 * (number + index / len(zones)) / len(periods), f"Judging {zone.rules.name}")
            yield replace(scene_of(tracks, zone, ships, settings), period=period)


def _periods(study: Study) -> list[tuple[float, float]]:
    """Consecutive periods of about `BATCH_FIXES` fixes each, none shorter than the overrun."""
    fixes = ds.dataset(study.fixes_path)
    cuts, held = [], 0
    if fixes.count_rows() > BATCH_FIXES:
        counts = Counter[int]()
        for batch in fixes.to_batches(columns=["time"]):
            slots, sizes = np.unique(batch["time"].cast(pa.int64()).to_numpy() // 1000 // OVERRUN_S, return_counts=True)
            counts.update(dict(zip(slots.tolist(), sizes.tolist(), strict=True)))
        for slot, size in sorted(counts.items()):
            if held and held + size > BATCH_FIXES:
                cuts.append(float(slot * OVERRUN_S))
                held = 0
            held += size
    return list(pairwise([-np.inf, *cuts, np.inf]))


def _by_period(parts: Iterator[Tracks], periods: list[tuple[float, float]]) -> Iterator[Tracks]:
    """The parts hold whole vessels, but overtaking needs all vessels at once: regroup them on disk."""
    with tempfile.TemporaryDirectory(prefix="sealane-") as folder:
        files: list[list[Path]] = [[] for _ in periods]
        for number, part in enumerate(parts):
            joined = np.diff(part.run, append=-1) == 0
            for index, (start_s, end_s) in enumerate(periods):
                wanted = (part.time_s >= start_s - 4 * CONTEXT_S) & (part.time_s <= end_s + OVERRUN_S + 4 * CONTEXT_S)
                if wanted.any():
                    piece = part.spans(*spans_of(wanted, joined))
                    files[index].append(Path(folder, f"{index}-{number}.npz"))
                    np.savez(files[index][-1], **{**vars(piece), "mmsi": piece.mmsi.astype(str)})
        for paths in files:
            yield concatenate([_load(path) for path in paths])


def _load(path: Path) -> Tracks:
    with np.load(path) as columns:
        tracks = Tracks(**{**columns, "mmsi": columns["mmsi"].astype(object)})
    path.unlink()
    return tracks
