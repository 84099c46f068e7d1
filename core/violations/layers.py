"""The rows of `violations`, `transits` and the zones that they were judged by."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import shapely

from ..files.gis import Layer, lines, timestamps
from ..geo.geodesy import KNOT_MS
from ..rules.events import UNITS, WAYS, Event
from ..rules.reading import OVERRUN_S
from ..rules.scene import Scene
from ..rules.transits import Transits, at, find_transits, judged_m, places, statuses
from ..tracks.table import gather, run_index
from ..zones.reading import Zone
from ..zones.rules import FIELD_TYPES, Ship
from .review.tally import Row, breaches, transit_fields, verdict_fields

_TEXT, _NUMBER, _COUNT, _FLAG = pa.string(), pa.float64(), pa.int64(), pa.bool_()
VERDICT_TYPES = {"verdict": _TEXT, "note": _TEXT, "counts": _FLAG}
BREACH_TYPES = {"n_events": _COUNT, "breach_m": _NUMBER, "compliant": _FLAG}
_EVENT_TYPES = {
    "event_id": _COUNT,
    **dict.fromkeys(("kind", "mmsi", "name", "ship_type", "other_mmsi", "other_name", "zone"), _TEXT),
    **dict.fromkeys(("start_time", "end_time"), pa.timestamp("ms", tz="UTC")),
    **{"value": _NUMBER, "limit": _NUMBER, "unit": _TEXT, "n_fixes": _COUNT, "speed_from": _TEXT},
    **{"closest_m": _NUMBER, "berthing": _FLAG, "why": _TEXT, "detector": _TEXT, "score": _NUMBER},
    **VERDICT_TYPES,
    **{"transit_id": _COUNT, "from_m": _NUMBER, "to_m": _NUMBER, "lon": _NUMBER, "lat": _NUMBER},
}


@dataclass(frozen=True)
class Findings:
    """What one scene adds to a result."""

    events: list[Event]
    violations: Layer
    transits: Layer


def findings(scene: Scene, events: list[Event], first_event_id: int = 0, first_transit_id: int = 0) -> Findings:
    transits, events = _of_period(scene, find_transits(scene), events)
    judged, rows = judged_m(scene), []
    holding = transits.holding(np.array([event.fix for event in events], int))
    start, end = np.array([_stretch(scene, event) for event in events]).reshape(-1, 2).T
    entry_m, exit_m = (np.append(at(judged, place), np.nan)[holding] for place in (transits.start, transits.end))
    from_m, to_m = ((at(judged, place).clip(entry_m, exit_m) - entry_m).round(1) for place in (start, end))
    for index, event in enumerate(events):
        row = _event_row(scene, event) | dict.fromkeys(("transit_id", "from_m", "to_m"))
        if holding[index] >= 0:
            row |= {"transit_id": first_transit_id + int(holding[index]), "from_m": from_m[index], "to_m": to_m[index]}
        rows.append(row | {"event_id": first_event_id + index})
    violations = Layer("LineString", _lines(scene, start, end), columns(rows, _EVENT_TYPES))
    return Findings(events, violations, _transits(scene, transits, judged, first_transit_id, breaches(rows)))


def columns(rows: Sequence[Row], types: Mapping[str, pa.DataType]) -> dict[str, pa.Array]:
    return {name: pa.array([row[name] for row in rows], kind) for name, kind in types.items()}


def zone_layers(zones: list[Zone]) -> dict[str, Layer]:
    """`zones` can be read as zones again, so that a result holds all that is needed to repeat it."""
    listed = zones + list(dict.fromkeys(berth for zone in zones for berth in zone.berths))
    areas = np.array([shapely.multipolygons(shapely.get_parts(zone.area)) for zone in listed], object)
    rows = [
        zone.rules.as_fields()
        | {"centreline": shapely.to_wkt(zone.centreline, rounding_precision=6), "rules": zone.rules.describe()}
        for zone in listed
    ]
    types = {name: {str: _TEXT, float: _NUMBER, bool: _FLAG}[kind] for name, kind in FIELD_TYPES.items()}
    bent = [zone for zone in zones if zone.upstream.line is not None]
    centrelines = np.array([zone.upstream.line for zone in bent], object)
    return {
        "zones": Layer("MultiPolygon", areas, columns(rows, types | {"rules": _TEXT})),
        "centrelines": Layer("LineString", centrelines, {"name": pa.array([zone.rules.name for zone in bent], _TEXT)}),
    }


def _of_period(scene: Scene, transits: Transits, events: list[Event]) -> tuple[Transits, list[Event]]:
    """A period owns the transits that begin in it, up to its overrun, and those that outlast the one before."""
    (start_s, end_s), time_s = scene.period, scene.tracks.time_s
    start, end, whole = transits.start.copy(), transits.end.copy(), transits.whole.copy()
    begins, ends = at(time_s, start), at(time_s, end)
    owned = (begins < end_s) & ((begins >= start_s) | (ends > start_s + OVERRUN_S))
    for cut, late, cut_s in ((start, begins < start_s, start_s), (end, ends > end_s + OVERRUN_S, end_s)):
        for index in np.flatnonzero(owned & late):
            run = scene.run_of(int(start[index]))
            cut[index], whole[index] = np.interp(cut_s + OVERRUN_S, time_s[run], np.arange(run.start, run.stop)), False
    own = Transits(start[owned], end[owned], whole[owned])
    fixes = np.array([event.fix for event in events], int)
    loose = (transits.holding(fixes) < 0) & (time_s[fixes] >= start_s) & (time_s[fixes] < end_s)
    return own, [event for event, kept in zip(events, loose | (own.holding(fixes) >= 0), strict=True) if kept]


def _stretch(scene: Scene, event: Event) -> np.ndarray:
    fixes = scene.spanning(event.fix, event.start_s, event.end_s)
    return np.interp([event.start_s, event.end_s], scene.tracks.time_s[fixes], np.arange(fixes.start, fixes.stop))


def _event_row(scene: Scene, event: Event) -> Row:
    ship, other = (scene.ships.get(mmsi, Ship()) for mmsi in (event.mmsi, event.other_mmsi))
    return {
        **vars(event),
        "name": ship.name or None,
        "ship_type": ship.ship_type,
        "other_mmsi": event.other_mmsi or None,
        "other_name": other.name or None,
        "start_time": round(float(event.start_s) * 1000),
        "end_time": round(float(event.end_s) * 1000),
        "lon": round(scene.lon.item(event.fix), 6),
        "lat": round(scene.tracks.lat.item(event.fix), 6),
        "unit": UNITS[event.kind],
        "speed_from": "derived" if event.derived else "reported",
        "closest_m": event.value if event.kind == "overtaking" else None,
        "score": None if event.score is None else round(event.score, 3),
        **verdict_fields(event.detector, None),
    }


def _transits(
    scene: Scene, transits: Transits, judged: np.ndarray, first_id: int, breached: dict[int, tuple[int, float]]
) -> Layer:
    start, end = transits.start, transits.end
    mmsi = scene.tracks.mmsi[scene.run[start.astype(int)]]
    ships = [scene.ships.get(one, Ship()) for one in mmsi]
    start_s, end_s = at(scene.tracks.time_s, start), at(scene.tracks.time_s, end)
    length_m = at(scene.sailed_m, end) - at(scene.sailed_m, start)
    first, stop = np.ceil(start).astype(int), np.floor(end).astype(int) + 1
    fastest = np.fmax.reduceat(np.append(scene.speed, np.nan), np.column_stack([first, stop]).ravel())[::2]
    upstream_m = np.append(0, np.cumsum(scene.way[:-1] * np.diff(scene.sailed_m)))
    way = np.trunc(2 * (at(upstream_m, end) - at(upstream_m, start)) / np.maximum(length_m, 1e-9)).clip(-1, 1)
    status, reason = statuses(scene, transits)
    ids = np.arange(first_id, first_id + len(transits))
    outcomes = [transit_fields(word, breached.get(one)) for one, word in zip(ids.tolist(), status, strict=True)]
    fields: dict[str, Any] = {
        "transit_id": ids,
        "zone": np.full(len(ids), scene.zone.rules.name, object),
        "mmsi": mmsi,
        "name": pa.array([ship.name or None for ship in ships], _TEXT),
        "ship_type": pa.array([ship.ship_type for ship in ships], _TEXT),
        "ship_length_m": pa.array([ship.length_m for ship in ships], _NUMBER),
        "direction": pa.array([WAYS[int(one)] or None for one in way], _TEXT),
        "start_time": timestamps(start_s),
        "end_time": timestamps(end_s),
        "n_fixes": stop - first,
        "length_m": length_m.round(1),
        "judged_m": (at(judged, end) - at(judged, start)).round(1),
        "mean_sog": (length_m / np.maximum(end_s - start_s, 1e-3) / KNOT_MS).round(1),
        "max_sog": np.where(stop > first, fastest, np.nan).round(1),
        "status": status,
        "reason": pa.array([words or None for words in reason], _TEXT),
        **columns(outcomes, BREACH_TYPES),
    }
    return Layer("LineString", _lines(scene, start, end), fields)


def _lines(scene: Scene, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The tracks between places that may lie part of the way along a leg."""
    low = np.floor(start).astype(int)
    fixes, offsets = gather(low, np.maximum(np.ceil(end).astype(int), low + 1) + 1)
    line = run_index(offsets)
    lon, lat = places(scene, fixes.clip(start[line], end[line]))
    return lines(scene.zone.unwrap(lon), lat, offsets)
