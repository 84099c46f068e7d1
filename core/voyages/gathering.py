"""The first pass over all the files: each is read once, and what one leaves open its siblings may settle."""

from __future__ import annotations

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path

from .. import VERSION
from ..ais.errors import DateOrderUnknown, Question
from ..ais.formats import open_sheet
from ..ais.sources import Source
from ..ais.spill import Reading, spill_file
from ..ais.steps import ReadSettings
from ..ais.units import Evidence, Units, decide
from ..base.errors import UserError
from ..base.progress import Progress
from ..base.words import say
from ..geo.geodesy import KNOT_MS
from ..tracks.reading import Scope
from .steps import VoyageSettings
from .workers import Workers


@dataclass(frozen=True)
class Input:
    """A file that has been read."""

    path: str  # empty for what the study already held
    folder: Path
    reading: Reading
    units: Units


@dataclass(frozen=True)
class Gathered:
    inputs: list[Input]
    skipped: dict[str, str]  # file -> why
    resumed: int


def read_inputs(
    sources: list[Source],
    store: Path,
    scratch: Path,
    settings: VoyageSettings,
    scope: Scope,
    workers: Workers,
    progress: Progress,
) -> Gathered:
    """`store` keeps each file's rows, also for a later run."""
    how = [getattr(settings, field.name) for field in fields(ReadSettings) if field.name != "speed_unit"]
    # No ship gets further from the area than this and back without a gap that ends its voyage anyway.
    margin_m = settings.max_speed_kn * KNOT_MS * settings.gap_min * 60 / 2
    terms = _digest(VERSION, how, scope.period, scope.area, margin_m)
    folders = {source: store / _digest(terms, source, _stamps(source)) for source in sources}
    unread = [source for source, folder in folders.items() if Reading.load(folder) is None]
    meter = _Meter(unread, progress)

    def read(wanted: dict[Source, ReadSettings]) -> dict[Source, UserError]:
        waits = {
            source: workers.start(
                spill_file, source, folders[source], scratch, own, scope, margin_m, workers.relay(meter.of(source))
            )
            for source, own in wanted.items()
        }
        return {source: failure for source, wait in waits.items() if (failure := _failure(wait, source, meter))}

    failures = read(dict.fromkeys(unread, settings))
    undecided = [source for source, failure in failures.items() if isinstance(failure, DateOrderUnknown)]
    if undecided:
        orders = _orders_of_siblings(undecided, [Reading.load(folder) for folder in folders.values()], settings)
        again = read({source: replace(settings, date_order=order) for source, order in orders.items()})
        failures = {source: failure for source, failure in failures.items() if source not in orders} | again
    for failure in failures.values():
        if isinstance(failure, Question) or len(failures) == len(folders):
            raise failure

    readings = {source: reading for source, folder in folders.items() if (reading := Reading.load(folder))}
    units = _units(readings, settings.speed_unit)
    inputs = [
        Input(str(source.path / source.member), folders[source], readings[source], units[source])
        for source in sources
        if source in readings
    ]
    skipped = {str(source.path / source.member): str(failure) for source, failure in failures.items()}
    return Gathered(inputs, skipped, len(folders) - len(unread))


def _failure(wait: Callable[[], None], source: Source, meter: _Meter) -> UserError | None:
    try:
        wait()
    except UserError as failure:
        # A question that holds for every file need not wait for the rest to be read.
        if isinstance(failure, Question) and not isinstance(failure, DateOrderUnknown):
            raise
        return failure
    meter.of(source)(1.0, say("Reading {file}", file=source.name))
    return None


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _stamps(source: Source) -> list[tuple[int, int]]:
    """What changes when the file does. Some formats keep their data in several."""
    path = source.path
    if path.is_dir():
        beside = list(path.iterdir())
    else:
        beside = [other for end in (".dbf", ".prj", ".dat", ".gpkg-wal") if (other := path.with_suffix(end)).exists()]
    return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, [path, *sorted(beside)])]


def _orders_of_siblings(
    undecided: list[Source], readings: list[Reading | None], settings: ReadSettings
) -> dict[Source, str]:
    """A supplier's file of the 13th shows the date order of those of the 1st to the 12th."""
    proven = defaultdict(set)
    for reading in readings:
        if reading and reading.date_order:
            proven[tuple(reading.header)].add(reading.date_order)
    orders = {}
    for source in undecided:
        with open_sheet(source, settings) as sheet:
            if len(found := proven[tuple(sheet.layout)]) == 1:
                orders[source] = next(iter(found))
    return orders


def _units(readings: dict[Source, Reading], chosen: str) -> dict[Source, Units]:
    """A file with too few moving ships to show its units takes the evidence of all files with its columns."""
    pooled: dict[tuple[str, ...], Evidence] = defaultdict(Evidence)
    for reading in readings.values():
        pooled[tuple(reading.header)] += reading.evidence
    units = {}
    for source, reading in readings.items():
        evidence = reading.evidence if reading.evidence.is_conclusive else pooled[tuple(reading.header)]
        units[source] = (
            Units()
            if reading.standard_units
            else decide(evidence, reading.name, chosen, reading.named_speed_unit, reading.coordinates_guessed)
        )
    return units


class _Meter:
    """One share for several files that are read at once."""

    def __init__(self, sources: list[Source], progress: Progress) -> None:
        self._shares, self._done, self._progress = dict.fromkeys(sources, 0.0), 0.0, progress
        self._lock = threading.Lock()

    def of(self, source: Source) -> Progress:
        def listen(share: float, text: str) -> None:
            with self._lock:
                self._done += max(share - self._shares[source], 0)
                self._shares[source] = max(share, self._shares[source])
                self._progress(self._done / len(self._shares), text)

        return Progress(listen)
