"""study.json: what an import read, kept and dropped, in figures and in sentences."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from .. import VERSION
from ..ais import reasons
from ..ais.coverage import iso, merge_spans
from ..ais.times import DAY_MS
from ..base.study import FORMAT_VERSION
from .gathering import Gathered, Input
from .partition import Tally
from .steps import COORDINATE_UNITS, SPEED_UNITS, VoyageSettings

_MOST_NAMED = 5


def describe(
    gathered: Gathered,
    earlier: dict[str, Any],
    tallies: list[Tally],
    dropped: Counter[str],
    vessels: pa.Table,
    settings: VoyageSettings,
) -> dict[str, Any]:
    counts = sum((tally.counts for tally in tallies), Counter[str]())
    extents = np.array([tally.extent for tally in tallies if tally.extent])
    (start, south, west, west_360), (end, north, east, east_360) = extents[:, ::2].min(0), extents[:, 1::2].max(0)
    if east_360 - west_360 < east - west - 1e-6:  # across the date line, so west is the greater
        west, east = west_360, east_360 - 360
    observed = merge_spans([span for item in gathered.inputs for span in item.reading.observed])
    digests = [sum(column) % 2**64 for column in zip(*(tally.digests for tally in tallies), strict=True)]
    manifest = {
        "format_version": FORMAT_VERSION,
        "version": VERSION,
        "import_id": hashlib.sha256(repr((digests, observed, vessels.to_pydict())).encode()).hexdigest()[:16],
        "inputs": earlier.get("inputs", []) + [_input(item) for item in gathered.inputs if item.path],
        "skipped": gathered.skipped,
        "settings": settings.as_dict(),
        "import": {
            "rows_read": sum(item.reading.rows_read for item in gathered.inputs),
            "rows_kept": counts["fixes"],
            "dropped": {reason: dropped[reason] for reason in reasons.WORDS if dropped[reason]},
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
        "period": [iso(int(start)), iso(int(end))],
        "bbox": [float(edge) for edge in (west, south, east, north)],
        "observed": [[iso(first), iso(last)] for first, last in observed],
        "observed_days": sum(last - first for first, last in observed) / DAY_MS,
    }
    notes = _notes(gathered, settings) + _advice(counts, np.concatenate([tally.gaps_s for tally in tallies]), settings)
    return manifest | {"summary": _skipped(gathered.skipped) + _figures(manifest) + notes}


def _input(item: Input) -> dict[str, Any]:
    reading = item.reading
    return {
        "path": item.path,
        "format": reading.format,
        "rows_read": reading.rows_read,
        "columns": reading.roles,
        "speed_unit": item.units.speed,
        "coordinate_unit": reading.coordinate_unit,
        "date_order": reading.date_order,
    }


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _skipped(skipped: dict[str, str]) -> list[str]:
    sentences = [f"Left out: {why}" for why in list(skipped.values())[:_MOST_NAMED]]
    if len(skipped) > _MOST_NAMED:
        sentences.append(f"{_counted(len(skipped) - _MOST_NAMED, 'more file')} could not be read: see study.json.")
    return sentences


def _figures(manifest: dict[str, Any]) -> list[str]:
    rows, distance = manifest["import"], manifest["distance_m"]
    start, end = (moment[:16].replace("T", " ") for moment in manifest["period"])
    days = manifest["observed_days"]
    observed = (
        f"{days:.1f} days" if days >= 1 else f"{days * 24:.1f} hours" if days >= 1 / 24 else f"{days * 1440:.1f} min"
    )
    sentences = [
        f"Read {_counted(rows['rows_read'], 'row')} from {_counted(len(manifest['inputs']), 'file')} and kept "
        f"{_counted(rows['rows_kept'], 'fix', 'fixes')} of {_counted(manifest['n_vessels'], 'vessel')}.",
        f"They run from {start} to {end} UTC, with {observed} observed.",
    ]
    if rows["dropped"]:
        listed = ", ".join(f"{count:,} {reasons.WORDS[reason]}" for reason, count in rows["dropped"].items())
        sentences.append(f"Rows dropped: {listed}.")
    sentences.append(
        f"Found {_counted(manifest['n_voyages'], 'voyage')} of {distance['in_voyages'] / 1000:,.0f} km in all, and "
        f"{_counted(manifest['n_stops'], 'stop')}; {distance['left_out'] / 1000:,.0f} km of drift and short moves "
        "lie outside voyages."
    )
    if derived := manifest["fixes"]["derived_speed"]:
        which = "any fix" if derived == rows["rows_kept"] else _counted(derived, "fix", "fixes")
        sentences.append(f"No speed was reported for {which}, so it comes from the positions.")
    return sentences


def _notes(gathered: Gathered, settings: VoyageSettings) -> list[str]:
    files = [item for item in gathered.inputs if item.path]
    notes = [
        f"Speeds in {_counted(count, 'file')} were converted to knots from: {SPEED_UNITS[unit].lower()}."
        for unit, count in Counter(item.units.speed for item in files if "sog" in item.reading.roles).items()
        if unit != "kn"
    ]
    notes += [
        f"Coordinates in {_counted(count, 'file')} were converted to degrees from: {COORDINATE_UNITS[unit]}."
        for unit, count in Counter(item.reading.coordinate_unit for item in files).items()
        if unit in ("ais", "micro")
    ]
    if any(item.reading.used_zone for item in files):
        notes.append(f"Times that name no zone were read as {settings.timezone or 'UTC'}.")
    if gathered.resumed:
        notes.append(f"Resumed an earlier run, which had read {_counted(gathered.resumed, 'file')}.")
    return notes


def _advice(counts: Counter[str], gaps_s: np.ndarray, settings: VoyageSettings) -> list[str]:
    if counts["gaps"] > counts["legs"] / 2:
        usual = float(np.median(gaps_s)) / 60
        return [
            f"Fixes are typically {usual:,.0f} min apart, more than Longest gap ({settings.gap_min:g} min): "
            f"raise it (--gap-min {min(math.ceil(usual * 0.2) * 10, 10_080)}) to join them into voyages."
        ]
    if counts["voyages"]:
        return []
    if counts["legs"] == 0:
        return ["No ship has more than one fix, so there are no voyages: load a longer period."]
    return [f"No ship sailed {settings.min_extent_m:g} m (Shortest voyage) without a stop, so there are no voyages."]
