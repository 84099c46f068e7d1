"""The first pass over all the files: each is read once, and what one leaves open its siblings may settle."""

from __future__ import annotations

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from .. import VERSION
from ..ais.errors import DateOrderUnknown, Question
from ..ais.formats import open_sheet
from ..ais.sources import Source
from ..ais.spill import Reading, Spill, spill_file
from ..ais.steps import ReadSettings
from ..ais.times import DAY_MS
from ..ais.units import Evidence, Units, decide
from ..base.clock import seconds
from ..base.errors import UserError
from ..base.progress import Progress
from ..base.study import InputRecord, Manifest
from ..base.words import say
from ..geo.geodesy import KNOT_MS
from ..tracks.reading import Scope
from .inheriting import inherited, latest_by_layout, layout_id
from .steps import VoyageSettings
from .workers import Workers
from .years import new_year_ms, year_of


@dataclass(frozen=True)
class Input:
    """A file that has been read."""

    path: str  # empty for what the study already held
    spill: Spill
    reading: Reading
    settings: ReadSettings = field(default_factory=ReadSettings)
    stamp: str = ""


@dataclass(frozen=True)
class Gathered:
    inputs: list[Input]
    skipped: dict[str, str]  # file -> why
    resumed: int
    known: int  # files that the study holds already


def read_inputs(
    sources: list[Source],
    store: Path,
    scratch: Path,
    settings: VoyageSettings,
    scope: Scope,
    earlier: Manifest | None,
    workers: Workers,
    progress: Progress,
) -> Gathered:
    """`store` keeps each file's rows, also for a later run."""
    given, year_is_given = ReadSettings.among(settings.as_dict()), settings.year is not None
    own = {source: inherited(source, given, earlier) for source in sources}
    # No ship gets further from the area than this and back without a gap that ends its voyage anyway.
    margin_m = settings.max_speed_kn * KNOT_MS * settings.gap_min * 60 / 2
    terms = _digest(VERSION, scope.period, scope.area, margin_m)
    stamps = {source: _digest(scope, source, _stamps(source)) for source in own}
    held = {
        (one["stamp"], ReadSettings.among(one["settings"]))
        for one in (earlier["inputs"] if earlier else ())
        if "stamp" in one
    }
    folders = {
        source: store / _digest(terms, replace(own[source], speed_unit="auto"), source, _stamps(source))
        for source in own
        if (stamps[source], own[source]) not in held
    }
    unread = [source for source, folder in folders.items() if Reading.load(folder) is None]
    meter = _Meter(list(folders), progress)

    def read(wanted: Iterable[Source], new_year_ms: float = 0) -> dict[Source, UserError]:
        common = scope, margin_m, new_year_ms
        waits = {
            source: workers.start(
                spill_file, source, folders[source], scratch, own[source], *common, workers.relay(meter.of(source))
            )
            for source in wanted
        }
        return {source: failure for source, wait in waits.items() if (failure := _failure(wait, source, meter))}

    def loaded() -> dict[Source, Reading]:
        return {source: reading for source, folder in folders.items() if (reading := Reading.load(folder))}

    failures, alike = read(unread), latest_by_layout(earlier)
    if undecided := {one: own[one] for one, failure in failures.items() if isinstance(failure, DateOrderUnknown)}:
        orders = _orders_of_siblings(undecided, loaded().values(), alike)
        own |= {source: replace(own[source], date_order=order) for source, order in orders.items()}
        failures = {source: failure for source, failure in failures.items() if source not in orders} | read(orders)
    if yearless := {source: reading for source, reading in loaded().items() if reading.yearless_days}:
        days_ms = (np.concatenate([one.yearless_days for one in yearless.values()]) + 0.5) * DAY_MS
        end_ms = 1000 * seconds(earlier["period"][1]) if earlier and not year_is_given else None
        in_logs_ms = [one.new_year_in_log_ms for one in yearless.values()]
        if parting_ms := new_year_ms(days_ms, in_logs_ms, year_of(days_ms[0]), end_ms):
            for source, reading in yearless.items():
                folders[source] = store / _digest(folders[source].name, parting_ms)
                own[source] = replace(own[source], date_order=reading.date_order or "auto")
            failures |= read(yearless, parting_ms)
            for source, reading in loaded().items():
                own[source] = (
                    replace(own[source], year=year_of(reading.yearless_days[0] * DAY_MS))
                    if source in yearless
                    else own[source]
                )
    for failure in failures.values():
        if isinstance(failure, Question) or len(failures) == len(folders):
            raise failure

    readings = loaded()
    units = _units(readings, own, alike)
    inputs = [
        Input(
            str(source.path / source.member),
            Spill(folders[source], units[source], readings[source].resolution_s, readings[source].resolution_m),
            readings[source],
            own[source],
            stamps[source],
        )
        for source in sources
        if source in readings
    ]
    skipped = {str(source.path / source.member): str(failure) for source, failure in failures.items()}
    return Gathered(inputs, skipped, len(folders) - len(unread), len(own) - len(folders))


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
    undecided: dict[Source, ReadSettings], readings: Iterable[Reading], earlier: dict[str, InputRecord]
) -> dict[Source, str]:
    """A supplier's file of the 13th shows the date order of those of the 1st to the 12th."""
    proven = defaultdict(set)
    for reading in readings:
        if reading.date_order:
            proven[layout_id(reading.header)].add(reading.date_order)
    for layout, record in earlier.items():
        if record["date_order"] and not proven[layout]:
            proven[layout].add(record["date_order"])
    orders = {}
    for source, settings in undecided.items():
        with open_sheet(source, settings) as sheet:
            if len(found := proven[layout_id(sheet.layout)]) == 1:
                orders[source] = next(iter(found))
    return orders


def _units(
    readings: dict[Source, Reading], settings: dict[Source, ReadSettings], earlier: dict[str, InputRecord]
) -> dict[Source, Units]:
    """A file with too few moving ships to show its units takes the evidence of all files with its columns."""
    pooled: dict[tuple[str, ...], Evidence] = defaultdict(Evidence)
    for reading in readings.values():
        pooled[tuple(reading.header)] += reading.evidence
    units = {}
    for source, reading in readings.items():
        evidence = reading.evidence if reading.evidence.is_conclusive else pooled[tuple(reading.header)]
        chosen = settings[source].speed_unit
        if chosen == "auto" and not evidence.is_conclusive and (record := earlier.get(layout_id(reading.header))):
            chosen = record["speed_unit"]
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
