"""The rows of `violations`, `transits` and the zones that they were judged by."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely

from ..base.vessels import ATTRIBUTES
from ..files.gis import Layer, as_declared, from_rows, track_lines
from ..geo.geodesy import knots
from ..rules.events import WAYS, Event
from ..rules.reading import OVERRUN_S
from ..rules.scene import Scene
from ..rules.transits import Transits, find_transits, judged_m, statuses
from ..tracks.positions import between, degrees_at, place_at
from ..tracks.ranges import expand, run_index
from ..tracks.reading import Scope
from ..zones.kinds import KINDS
from ..zones.reading import Zone
from .layout import BREACH_FIELDS, CENTRELINES, EVENTS, JUDGED_ZONES, TRANSITS
from .review.tally import breaches, transit_fields, verdict_fields
from .review.verdicts import Standing

_IDS = range(10**10, 10**11)  # a spreadsheet shows eleven digits in full, and no MMSI has as many


class Findings:
    """What one scene adds to a result, in which other scenes' events have the `taken_ids`."""

    def __init__(
        self, scene: Scene, events: list[Event], scope: Scope, taken_ids: set[int] | None, first_transit_id: int
    ) -> None:
        transits, self.events, holding = _chosen(scene, events, scope)
        self.event_ids = event_ids(self.events, taken_ids or set())
        judged = judged_m(scene)
        self._rows: list[dict[str, Any]] = []
        spans = (
            place_at(scene.tracks, scene.spanning(e.fix, e.start_s, e.end_s), [e.start_s, e.end_s]) for e in self.events
        )
        start, end = np.reshape(list(spans), (-1, 2)).T
        entry_m, exit_m = (np.append(between(judged, at), np.nan)[holding] for at in (transits.start, transits.end))
        from_m, to_m = ((between(judged, at).clip(entry_m, exit_m) - entry_m).round(1) for at in (start, end))
        for index, event in enumerate(self.events):
            transit_id = first_transit_id + int(holding[index]) if holding[index] >= 0 else None
            place = {"transit_id": transit_id, "from_m": from_m[index], "to_m": to_m[index]}
            self._rows.append(_event_row(scene, event) | place | {"event_id": self.event_ids[index]})
        self.transits = _transit_columns(scene, transits, judged, first_transit_id)
        self._lines = _lines(scene, start, end), _lines(scene, transits.start, transits.end)

    def layers(self, standings: Iterable[Standing | None]) -> dict[str, Layer]:
        """`standings` has one for each event."""
        rows = [
            {**row, **verdict_fields(row["doubt"], standing or Standing())}
            for row, standing in zip(self._rows, standings, strict=False)
        ]
        breached, transits = (
            breaches(rows),
            zip(self.transits["transit_id"].tolist(), self.transits["status"], strict=True),
        )
        outcomes = [transit_fields(status, breached.get(one)) for one, status in transits]
        columns = self.transits | {one.name: [row[one.name] for row in outcomes] for one in BREACH_FIELDS}
        return {
            EVENTS.name: from_rows(EVENTS, self._lines[0], rows),
            TRANSITS.name: as_declared(TRANSITS, self._lines[1], columns),
        }


def event_ids(events: list[Event], taken: set[int]) -> list[int]:
    """Each follows from its event's kind, ships, zone and start, and so every run that finds it gives the same."""
    ids: dict[int, None] = {}
    for event in events:
        digest = hashlib.sha256("|".join([*event.subject, event.zone, f"{event.start_s:.0f}"]).encode())
        while (number := _IDS.start + int(digest.hexdigest(), 16) % (_IDS.stop - _IDS.start)) in taken or number in ids:
            digest.update(b"|")
        ids[number] = None
    return list(ids)


def zone_layers(zones: list[Zone]) -> dict[str, Layer]:
    """`zones` can be read as zones again, so that a result holds all that is needed to repeat it."""
    listed = zones + list(dict.fromkeys(berth for zone in zones for berth in zone.berths))
    areas = np.array([shapely.multipolygons(shapely.get_parts(zone.area)) for zone in listed], object)
    rows = [
        zone.rules.as_fields()
        | {"centreline": shapely.to_wkt(zone.centreline, rounding_precision=6), "rules": zone.rules.describe()}
        for zone in listed
    ]
    bent = [zone for zone in zones if zone.upstream.line is not None]
    lines, names = [zone.upstream.line for zone in bent], {"name": [zone.rules.name for zone in bent]}
    return {
        JUDGED_ZONES.name: from_rows(JUDGED_ZONES, areas, rows),
        CENTRELINES.name: as_declared(CENTRELINES, lines, names),
    }


def _chosen(scene: Scene, events: list[Event], scope: Scope) -> tuple[Transits, list[Event], np.ndarray]:
    """The transits and events that the scene answers for and the scope asks for, and the transit of each event.

    A scene owns the transits that begin in its period, up to its overrun, and those that outlast the one before.
    """
    tracks, own, asked = scene.tracks, scene.period, scope.period
    every, fixes = find_transits(scene, scope.area.part_of(scene.zone.area)), np.array([e.fix for e in events], int)
    early = between(tracks.time_s, every.start) < own.start_s
    transits = every.cut_to(scene, -np.inf, own.end_s + OVERRUN_S)
    later = transits.cut_to(scene, own.start_s + OVERRUN_S, np.inf)
    transits = Transits(np.where(early, later.start, transits.start), transits.end, transits.whole & ~early)
    transits = transits[(between(tracks.time_s, every.start) < own.end_s) & (transits.start < transits.end)]
    holding = transits.holding(fixes)
    chosen = scope.ships.takes(map(scene.ship, tracks.mmsi))
    kept = (holding >= 0) | ((every.holding(fixes) < 0) & own.holds(tracks.time_s[fixes]))
    kept &= chosen[scene.run[fixes]] & scope.area.holds(tracks.lon[fixes], tracks.lat[fixes])
    kept &= np.array([asked.overlaps(event.start_s, event.end_s) for event in events], bool)
    transits = transits.cut_to(scene, asked.start_s, asked.end_s)
    wanted = chosen[scene.run[transits.start.astype(int)]] & (transits.start < transits.end)
    renumbered = np.append(np.where(wanted, np.cumsum(wanted) - 1, -1), -1)
    return transits[wanted], [events[index] for index in np.flatnonzero(kept)], renumbered[holding[kept]]


def _event_row(scene: Scene, event: Event) -> dict[str, Any]:
    return {
        **vars(event),
        **{one.field.name: scene.ship(event.mmsi)[one.key] for one in ATTRIBUTES},
        "other_mmsi": event.other_mmsi or None,
        "doubt": event.doubt or None,
        "other_name": scene.ship(event.other_mmsi)["name"],
        "start_time": event.start_s,
        "end_time": event.end_s,
        "lon": round(scene.lon.item(event.fix), 6),
        "lat": round(scene.tracks.lat.item(event.fix), 6),
        "unit": KINDS[event.kind].unit,
        "speed_from": "derived" if event.derived else "reported",
        "closest_m": event.value if event.other_mmsi else None,
    }


def _transit_columns(scene: Scene, transits: Transits, judged: np.ndarray, first_id: int) -> dict[str, Any]:
    start, end = transits.start, transits.end
    mmsi = scene.tracks.mmsi[scene.run[start.astype(int)]]
    start_s, end_s = between(scene.tracks.time_s, start), between(scene.tracks.time_s, end)
    length_m = between(scene.sailed_m, end) - between(scene.sailed_m, start)
    first, stop = np.ceil(start).astype(int), np.floor(end).astype(int) + 1
    fastest = np.fmax.reduceat(np.append(scene.speed, np.nan), np.column_stack([first, stop]).ravel())[::2]
    upstream_m = np.append(0, np.cumsum(scene.way[:-1] * np.diff(scene.sailed_m)))
    way = np.trunc(2 * (between(upstream_m, end) - between(upstream_m, start)) / np.maximum(length_m, 1e-9)).clip(-1, 1)
    status, reason = statuses(scene, transits)
    return {
        "transit_id": np.arange(first_id, first_id + len(transits)),
        "zone": [scene.zone.rules.name] * len(transits),
        "mmsi": mmsi,
        **{one.field.name: [scene.ship(ship)[one.key] for ship in mmsi] for one in ATTRIBUTES},
        "direction": [WAYS.get(int(one)) for one in way],
        "start_time": start_s,
        "end_time": end_s,
        "n_fixes": stop - first,
        "length_m": length_m.round(1),
        "judged_m": (between(judged, end) - between(judged, start)).round(1),
        "mean_sog": knots(length_m, end_s - start_s).round(1),
        "max_sog": np.where(stop > first, fastest, np.nan).round(1),
        "status": status,
        "reason": [words or None for words in reason],
    }


def _lines(scene: Scene, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The tracks between places that may lie part of the way along a leg."""
    low = np.floor(start).astype(int)
    fixes, offsets = expand(low, np.maximum(np.ceil(end).astype(int), low + 1) + 1)
    line = run_index(offsets)
    lon, lat = degrees_at(scene.tracks, fixes.clip(start[line], end[line]))
    return track_lines(scene.zone.unwrap(lon), lat, offsets)
