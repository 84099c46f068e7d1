"""A study's traffic near the zones, a period at a time, so that memory stays bounded."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds

from ..base.clock import Period
from ..base.progress import SILENT, Progress
from ..base.study import Study
from ..land.making import land_of
from ..tracks.reading import Traffic
from ..tracks.table import Tracks, concatenate, read_tracks
from ..zones.reading import Zone
from .scene import CONTEXT_S, Scene, around, scene_of
from .settings import RuleSettings

BATCH_FIXES = 3_000_000
OVERRUN_S = 12 * 3600  # a transit that begins in one period is followed this far into the next


def read_scenes(
    traffic: Traffic, zones: list[Zone], settings: RuleSettings, progress: Progress = SILENT, clipped: bool = False
) -> Iterator[Scene]:
    """A scene for each zone; in a large study, for each zone and period.

    Unless `clipped` to the scope, a scene holds all traffic, so that no judgement depends on what was chosen.
    """
    ships, asked = {ship["mmsi"]: ship for ship in traffic.vessels.to_pylist()}, traffic.scope.period
    periods = [one for one in _periods(traffic.study) if asked.overlaps(one.start_s - CONTEXT_S, one.end_s + OVERRUN_S)]
    progress(0, "Reading the fixes")
    land = land_of(traffic.study, settings)
    parts = (around(traffic.within(part) if clipped else part, zones, settings) for part in read_tracks(traffic.study))
    margin_s = 2 * CONTEXT_S + max(2 * CONTEXT_S, 60 * settings.gap_min)
    batches = [concatenate(list(parts))] if periods == [Period()] else _by_period(parts, periods, margin_s)
    for number, (period, tracks) in enumerate(zip(periods, batches, strict=True)):
        for index, zone in enumerate(zones):
            progress(0.15 + 0.85 * (number + index / len(zones)) / len(periods), "Judging {zone}", zone=zone.rules.name)
            yield replace(scene_of(tracks, zone, ships, settings, land), period=period)


def _periods(study: Study) -> list[Period]:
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
    return [Period(*ends) for ends in pairwise([-np.inf, *cuts, np.inf])]


def _by_period(parts: Iterator[Tracks], periods: list[Period], margin_s: float) -> Iterator[Tracks]:
    """The parts hold whole vessels, but overtaking needs all vessels at once: regroup them on disk.

    Filtering the study by time would read every part again for each period.
    """
    with tempfile.TemporaryDirectory(prefix="sealane-") as folder:
        files: list[list[Path]] = [[] for _ in periods]
        for number, part in enumerate(parts):
            for index, period in enumerate(periods):
                wanted = Period(period.start_s - margin_s, period.end_s + OVERRUN_S + margin_s).holds(part.time_s)
                if wanted.any():
                    piece = part.where(wanted)
                    files[index].append(Path(folder, f"{index}-{number}.npz"))
                    np.savez(files[index][-1], **{**vars(piece), "mmsi": piece.mmsi.astype(str)})
        for paths in files:
            yield concatenate([_load(path) for path in paths])


def _load(path: Path) -> Tracks:
    with np.load(path) as columns:
        tracks = Tracks(**{**columns, "mmsi": columns["mmsi"].astype(object)})
    path.unlink()
    return tracks
