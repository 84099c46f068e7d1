"""study.json: what an import read, kept and dropped, in figures and in sentences."""

import hashlib
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa

from .. import VERSION
from ..ais import reasons
from ..ais.coverage import merge_spans
from ..ais.steps import COORDINATE_UNITS, SPEED_UNITS
from ..ais.times import DAY_MS
from ..base.clock import iso, utc_text
from ..base.study import FORMAT_VERSION, InputRecord, Manifest
from ..base.words import Text, counted, say
from .gathering import Gathered, Input
from .partition import Tally
from .steps import VoyageSettings

_MOST_NAMED = 5


def describe(
    gathered: Gathered,
    earlier: Manifest | None,
    tallies: list[Tally],
    dropped: Counter[str],
    vessels: pa.Table,
    settings: VoyageSettings,
) -> Manifest:
    counts = sum((tally.counts for tally in tallies), Counter[str]())
    extents = np.array([tally.extent for tally in tallies if tally.extent])
    (start, south, west, west_360), (end, north, east, east_360) = extents[:, ::2].min(0), extents[:, 1::2].max(0)
    if east_360 - west_360 < east - west - 1e-6:  # across the date line, so west is the greater
        west, east = west_360, east_360 - 360
    observed = merge_spans([span for item in gathered.inputs for span in item.reading.observed])
    digests = [sum(column) % 2**64 for column in zip(*(tally.digests for tally in tallies), strict=True)]
    manifest: Manifest = {
        "format_version": FORMAT_VERSION,
        "version": VERSION,
        "import_id": hashlib.sha256(repr((digests, observed, vessels.to_pydict())).encode()).hexdigest()[:16],
        "inputs": (earlier["inputs"] if earlier else []) + [_input(item) for item in gathered.inputs if item.path],
        "skipped": gathered.skipped,
        "settings": settings.as_dict(),
        "import": {
            "rows_read": sum(item.reading.rows_read for item in gathered.inputs),
            "rows_kept": counts["fixes"],
            "dropped": {reason: dropped[reason] for reason in reasons.DROPPED if dropped[reason]},
        },
        "n_vessels": int((vessels["n_fixes"].to_numpy() > 0).sum()),
        "n_voyages": counts["voyages"],
        "n_stops": counts["stops"],
        "fixes": {
            "in_voyages": counts["fixes_in_voyages"],
            "in_stops": counts["fixes_in_stops"],
            "in_neither": counts["fixes"] - counts["fixes_in_voyages"] - counts["fixes_in_stops"],
            "derived_speed": counts["derived"],
        },
        "distance_m": {"in_voyages": counts["voyage_m"], "left_out": counts["joined_m"] - counts["voyage_m"]},
        "period": [iso(start / 1000), iso(end / 1000)],
        "bbox": [float(edge) for edge in (west, south, east, north)],
        "observed": [[iso(first / 1000), iso(last / 1000)] for first, last in observed],
        "observed_days": sum(last - first for first, last in observed) / DAY_MS,
        "summary": _skipped(gathered.skipped),
    }
    notes = _notes(gathered, settings) + _advice(counts, np.concatenate([tally.gaps_s for tally in tallies]), settings)
    manifest["summary"] += _figures(manifest) + notes
    return manifest


def _input(item: Input) -> InputRecord:
    reading = item.reading
    return {
        "path": item.path,
        "bytes": Path(item.path).stat().st_size if Path(item.path).is_file() else 0,
        "format": reading.format,
        "rows_read": reading.rows_read,
        "columns": reading.roles,
        "speed_unit": item.units.speed,
        "coordinate_unit": reading.coordinate_unit,
        "date_order": reading.date_order,
    }


def _files(n: int) -> Text:
    return counted("{n:,} file", "{n:,} files", n)


def _fixes(n: int) -> Text:
    return counted("{n:,} fix", "{n:,} fixes", n)


def _skipped(skipped: dict[str, str]) -> list[str]:
    sentences: list[str] = [say("Left out: {why}", why=why) for why in list(skipped.values())[:_MOST_NAMED]]
    if (more := len(skipped) - _MOST_NAMED) > 0:
        sentences.append(say("Another {files} could not be read: see study.json.", files=_files(more)))
    return sentences


def _figures(manifest: Manifest) -> list[str]:
    rows, distance, days = manifest["import"], manifest["distance_m"], manifest["observed_days"]
    start, end = map(utc_text, manifest["period"])
    short = say("{n:.1f} hours", n=days * 24) if days >= 1 / 24 else say("{n:.1f} min", n=days * 1440)
    words = {
        "rows": counted("{n:,} row", "{n:,} rows", rows["rows_read"]),
        "files": _files(len(manifest["inputs"])),
        "vessels": counted("{n:,} vessel", "{n:,} vessels", manifest["n_vessels"]),
        "time": say("{n:.1f} days", n=days) if days >= 1 else short,
    }
    sentences: list[str] = [
        say("Read {rows} from {files} and kept {fixes} of {vessels}.", fixes=_fixes(rows["rows_kept"]), **words),
        say("They run from {start} to {end} UTC, with {time} observed.", start=start, end=end, time=words["time"]),
        *[say("Rows dropped: {rows}.", rows=reasons.tallied(rows["dropped"].items()))] * bool(rows["dropped"]),
        say(
            "Found {voyages} of {km:,.0f} km in all, and {stops}; {left:,.0f} km of drift and short moves "
            "lie outside voyages.",
            voyages=counted("{n:,} voyage", "{n:,} voyages", manifest["n_voyages"]),
            stops=counted("{n:,} stop", "{n:,} stops", manifest["n_stops"]),
            km=distance["in_voyages"] / 1000,
            left=distance["left_out"] / 1000,
        ),
    ]
    if derived := manifest["fixes"]["derived_speed"]:
        which = say("any fix") if derived == rows["rows_kept"] else _fixes(derived)
        sentences.append(say("No speed was reported for {fixes}, so it comes from the positions.", fixes=which))
    return sentences


def _notes(gathered: Gathered, settings: VoyageSettings) -> list[str]:
    files = [item for item in gathered.inputs if item.path]
    notes: list[str] = [
        say("Speeds in {files} were converted to knots from: {unit}.", files=_files(n), unit=SPEED_UNITS[unit])
        for unit, n in Counter(item.units.speed for item in files if "sog" in item.reading.roles).items()
        if unit != "kn"
    ]
    notes += [
        say("Coordinates in {files} were converted from: {unit}.", files=_files(n), unit=COORDINATE_UNITS[unit])
        for unit, n in Counter(item.reading.coordinate_unit for item in files).items()
        if unit in ("ais", "micro")
    ]
    if any(item.reading.used_zone for item in files):
        notes.append(say("Times that name no zone were read as {zone}.", zone=settings.timezone or "UTC"))
    if gathered.resumed:
        notes.append(say("Resumed an earlier run, which had read {files}.", files=_files(gathered.resumed)))
    return notes


def _advice(counts: Counter[str], gaps_s: np.ndarray, settings: VoyageSettings) -> list[str]:
    if counts["gaps"] > counts["legs"] / 2:
        usual = float(np.median(gaps_s)) / 60
        sentence = say(
            "Fixes are typically {usual:,.0f} min apart, more than {gap:g} min: "
            "raise 'Longest gap' (--gap-min {enough}) to {enough} min to join them into voyages.",
            usual=usual,
            gap=settings.gap_min,
            enough=min(math.ceil(usual * 0.2) * 10, 10_080),
        )
    elif counts["legs"] == 0:
        sentence = say("No ship has more than one fix, so there are no voyages: load a longer period.")
    else:
        metres = settings.min_extent_m
        sentence = say("No ship sailed {m:g} m (Shortest voyage) without a stop, so there are no voyages.", m=metres)
    return [sentence] if counts["gaps"] > counts["legs"] / 2 or not counts["voyages"] else []
