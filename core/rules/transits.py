"""Passages through a zone, lawful or not, and how much of each could be judged."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from ..geo.geodesy import KNOT_MS, wrap_deg
from ..tracks.table import gather
from ..zones.rules import Ship
from .motion import STOPPED_KN, spans_of, strides
from .scene import Scene

_MOORED_M, _MOORED_S = 100.0, 600.0  # a ship that keeps this close for this long has ended its passage
_EXTENT_M = 300.0  # less than this between two moorings is jitter, or a swing at anchor
_GRAZE_S = 60.0  # a ship that is back inside so soon has not left
_BLOCK = 32  # legs that are tested against the zone's edge together


@dataclass(frozen=True)
class Transits:
    """Places on a scene's tracks are fix numbers with a fraction: 7.25 is a quarter of the way from fix 7 to 8."""

    start: np.ndarray
    end: np.ndarray
    whole: np.ndarray  # whether the ship is seen to enter and to leave

    def __len__(self) -> int:
        return len(self.start)

    def holding(self, fixes: np.ndarray) -> np.ndarray:
        """The index of the transit that holds each fix, or -1."""
        index = np.searchsorted(self.start, fixes, "right") - 1
        return np.where(fixes <= np.append(self.end, -1)[index], index, -1)


def find_transits(scene: Scene) -> Transits:
    starts, stops = _sailing(scene)
    if len(starts) == 0:
        return Transits(np.empty(0), np.empty(0), np.empty(0, bool))
    # Between two neighbouring cuts a ship is all inside or all outside.
    cuts = np.unique(np.concatenate([starts, stops - 1, _crossings(scene, gather(starts, stops - 1)[0])]))
    middles = (cuts[:-1] + cuts[1:]) / 2
    span = np.searchsorted(starts, middles) - 1
    inside = (middles < stops[span] - 1) & scene.zone.contains(*places(scene, middles))
    start, end, span = cuts[:-1][inside], cuts[1:][inside], span[inside]
    time_s = scene.tracks.time_s
    back_soon = (span[1:] == span[:-1]) & (at(time_s, start[1:]) - at(time_s, end[:-1]) <= _GRAZE_S)
    first, stop = spans_of(np.ones(len(start), bool), np.append(back_soon, False)[: len(start)])
    start, end, span = start[first], end[stop - 1], span[first]
    return Transits(start, end, (start > starts[span]) & (end < stops[span] - 1))


def at(values: np.ndarray, where: np.ndarray) -> np.ndarray:
    """Per-fix values at places between the fixes."""
    low, high = np.floor(where).astype(int), np.ceil(where).astype(int)
    return np.asarray(values[low] + (where - low) * (values[high] - values[low]))


def places(scene: Scene, where: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lon, low, high = scene.tracks.lon, np.floor(where).astype(int), np.ceil(where).astype(int)
    return lon[low] + (where - low) * wrap_deg(lon[high] - lon[low]), at(scene.tracks.lat, where)


def judged_m(scene: Scene) -> np.ndarray:
    """Like `Scene.sailed_m`, over the observed legs on which the rules bind."""
    judged = scene.observed & (scene.binding | np.roll(scene.binding, -1))
    legs_m = np.diff(scene.sailed_m, append=scene.sailed_m[-1:]) * judged
    return np.asarray(np.cumsum(legs_m) - legs_m)


def statuses(scene: Scene, transits: Transits) -> tuple[np.ndarray, np.ndarray]:
    """Each transit's status, and the reason for one that is not complete."""
    rules, time_s = scene.zone.rules, scene.tracks.time_s
    first, stop = np.ceil(transits.start).astype(int), np.floor(transits.end).astype(int) + 1

    def count(marks: np.ndarray, low: np.ndarray = first, high: np.ndarray = stop) -> np.ndarray:
        total = np.append(0, np.cumsum(marks))
        return np.asarray(total[high] - total[low])

    ships = scene.tracks.mmsi[scene.run[transits.start.astype(int)]]
    excuses = np.array([rules.excuse(scene.ships.get(mmsi, Ship())) for mmsi in ships], object)
    undirected = scene.zone.upstream.problem if rules.directional else ""
    measured = scene.binding & ~np.isnan(scene.speed)
    measured_s = count(np.diff(time_s, append=0) * (measured & np.roll(measured, -1) & scene.observed))
    too_brief = (measured_s < scene.min_duration_s) & bool(rules.max_kn or rules.directional)
    unseen = count(~scene.observed, transits.start.astype(int), np.ceil(transits.end).astype(int)) > 0
    cases = [
        ("not_judged", not (rules.directional or rules.undirected), "the zone has no rule"),
        ("not_judged", scene.settings.detector == "model", "the rules were not run"),
        ("not_judged", (count(scene.in_season) == 0) & ~scene.in_season[first], "out of season"),
        ("not_judged", excuses != "", excuses),
        ("not_judged", bool(undirected) and not rules.undirected, undirected),
        ("not_judged", count(scene.inside) < 2, "too few fixes in the zone"),
        ("not_judged", count(scene.binding) < 2, "in a berth area"),
        ("not_judged", too_brief & (not (rules.no_passing or rules.no_turning)), "seen too briefly to judge speed"),
        ("partial", bool(undirected), undirected),
        ("partial", too_brief, "seen too briefly to judge speed"),
        ("partial", unseen, "gap in the fixes"),
        ("partial", count(~scene.in_season) > 0, "partly out of season"),
        ("partial", ~transits.whole, "begins or ends in the zone"),
    ]
    status, reason = np.full(len(transits), "complete", object), np.full(len(transits), "", object)
    for word, holds, why in reversed(cases):
        status, reason = np.where(holds, word, status), np.where(holds, why, reason)
    return status, reason


def _sailing(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """The ranges of fixes between moorings."""
    tracks, time_s = scene.tracks, scene.tracks.time_s
    if len(time_s) == 0:
        return np.empty(0, int), np.empty(0, int)
    marks = np.flatnonzero(strides(tracks.offsets, scene.xyz, _MOORED_M))
    lasts = np.append(marks[1:], len(time_s)) - 1
    moored = np.repeat(time_s[lasts] - time_s[marks] >= _MOORED_S, lasts - marks + 1)
    moored[lasts] = False
    moored |= (np.diff(time_s, append=0) >= _MOORED_S) & (scene.leg_kn < STOPPED_KN)
    moored[tracks.offsets[1:] - 1] = True
    starts, stops = spans_of(np.ones(len(time_s), bool), ~moored)
    extent_m = np.linalg.norm(np.maximum.reduceat(scene.xyz, starts) - np.minimum.reduceat(scene.xyz, starts), axis=1)
    whole_run = np.isin(starts, tracks.offsets) & np.isin(stops, tracks.offsets)
    brisk = extent_m >= np.maximum(2 * STOPPED_KN * KNOT_MS * (time_s[stops - 1] - time_s[starts]), _MOORED_M / 2)
    kept = (extent_m >= _EXTENT_M) | (whole_run & brisk)
    return starts[kept], stops[kept]


def _crossings(scene: Scene, legs: np.ndarray) -> np.ndarray:
    """The places where these legs cross the zone's edge."""
    corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(scene.zone.area)), return_index=True)
    edges = np.stack([corners[:-1], corners[1:]], axis=1)[ring[1:] == ring[:-1]]
    index = shapely.STRtree(shapely.linestrings(edges))
    lon, lat = scene.tracks.lon, scene.tracks.lat
    origins = np.column_stack([scene.lon[legs], lat[legs]])
    steps = np.column_stack([wrap_deg(lon[legs + 1] - lon[legs]), lat[legs + 1] - lat[legs]])
    low, high = np.minimum(origins, origins + steps), np.maximum(origins, origins + steps)
    blocks = np.arange(0, len(legs), _BLOCK)
    boxes = shapely.box(*np.minimum.reduceat(low, blocks).T, *np.maximum.reduceat(high, blocks).T)
    blocks = blocks[np.unique(index.query(boxes, "intersects")[0])]
    close = gather(blocks, np.minimum(blocks + _BLOCK, len(legs)))[0]
    found = []
    for batch in np.array_split(close, len(close) // 100_000 + 1):
        which, edge = index.query(shapely.linestrings(np.stack([origins[batch], origins[batch] + steps[batch]], 1)))
        leg, side = batch[which], edges[edge, 1] - edges[edge, 0]
        offset = edges[edge, 0] - origins[leg]
        with np.errstate(divide="ignore", invalid="ignore"):
            on_leg, on_edge = (_cross(offset, other) / _cross(steps[leg], side) for other in (side, steps[leg]))
        found.append((legs[leg] + on_leg)[(np.abs(on_leg - 0.5) <= 0.5 + 1e-9) & (np.abs(on_edge - 0.5) <= 0.5 + 1e-9)])
    return np.concatenate(found).round(7)


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray(a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0])
