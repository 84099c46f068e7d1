"""Overtaking: two ships under way whose order along their direction of travel swaps."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from ..geodesy import KNOT_MS
from ..tracks import gather
from .events import Event, duration_text
from .motion import WINDOW_S
from .scene import CONTEXT_S, Scene

_TICK_S = 60.0
_BATCH = 100_000  # positions in one index
_CLOSING_MS = 15.0  # no ship gains on another faster than this
_SAME_WAY = math.cos(math.radians(45))  # as they pass
_ROUGHLY_SAME_WAY = math.cos(math.radians(75))  # before and after, when one may be further round a bend
_STERN_SECTOR = math.tan(math.radians(22.5))  # COLREG rule 13: from more than 22.5° abaft the beam
_STEADY_S = 600.0
_PLAIN = 3.0  # this many times the clear distance is no error of one fix

Ships = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # offsets, time_s, xyz, speed, leg known
Vector = tuple[float, float, float]


def overtakings(scene: Scene) -> list[Event]:
    settings, tracks, known = scene.settings, scene.tracks, scene.observed | _steady(scene)
    ships = (tracks.offsets, tracks.time_s, scene.xyz, scene.speed, known)
    events: dict[tuple[str, str, float], Event] = {}
    for pairs, tick_s in _neighbours(scene, known):
        rows = _passes(ships, pairs, tick_s, settings.abeam_m, settings.clear_m, settings.under_way_kn)
        for run, other, start_s, pass_s, end_s in rows:
            if event := _event(scene, int(run), int(other), start_s, pass_s, end_s):
                events.setdefault((event.mmsi, event.other_mmsi, start_s), event)
    return list(events.values())


def closest_m(scene: Scene, fixes: slice, others: slice) -> float:
    """The least distance between two ships, each moving steadily from fix to fix."""
    time_s = scene.tracks.time_s
    times = np.union1d(time_s[fixes], time_s[others])
    times = times.clip(max(time_s[fixes][0], time_s[others][0]), min(time_s[fixes][-1], time_s[others][-1]))
    gaps = np.column_stack(
        [
            np.interp(times, time_s[fixes], axis[fixes]) - np.interp(times, time_s[others], axis[others])
            for axis in scene.xyz.T
        ]
    )
    steps = np.diff(gaps, axis=0, append=gaps[-1:])
    share = (-(gaps * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9)).clip(0, 1)
    return float(np.linalg.norm(gaps + share[:, None] * steps, axis=1).min())


def _steady(scene: Scene) -> np.ndarray:
    """Long legs inside the zone that the ship must have sailed straight, to judge by the speeds at their ends."""
    agrees = (np.abs(sog - scene.leg_kn) <= 0.15 * scene.leg_kn for sog in (scene.speed, np.roll(scene.speed, -1)))
    sound = scene.inside & ~scene.tracks.derived
    brief = np.diff(scene.tracks.time_s, append=0) <= _STEADY_S
    return np.logical_and.reduce([*agrees, sound, np.roll(sound, -1), brief, scene.leg_kn > 0])


def _neighbours(scene: Scene, known: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pairs of runs that go the same way close together, and the tick at which they do, from a space-time index."""
    time_s, xyz, reach_m = scene.tracks.time_s, scene.xyz, scene.settings.abeam_m + _CLOSING_MS * _TICK_S / 2
    moving = np.fmax(scene.speed, np.roll(scene.speed, -1)) >= scene.settings.under_way_kn
    legs = np.flatnonzero(known & moving)
    ticks, offsets = gather(*(np.ceil(time_s[fix] / _TICK_S).astype(np.int64) for fix in (legs, legs + 1)))
    order = np.argsort(ticks, kind="stable")
    ticks, legs = ticks[order], np.repeat(legs, np.diff(offsets))[order]
    cuts = np.unique(np.append(np.searchsorted(ticks, ticks[::_BATCH]), len(ticks)))
    for batch in map(slice, cuts[:-1], cuts[1:]):
        leg, tick_s = legs[batch], ticks[batch] * _TICK_S
        step = xyz[leg + 1] - xyz[leg]
        places = xyz[leg] + step * ((tick_s - time_s[leg]) / (time_s[leg + 1] - time_s[leg]))[:, None]
        # Ticks lie farther apart than the reach, so only ships at the same tick pair up.
        clock = (ticks[batch] - ticks[batch.start]) * 2 * reach_m
        index = KDTree(np.column_stack([places, clock]), balanced_tree=False, compact_nodes=False)
        pairs = index.query_pairs(reach_m, output_type="ndarray")
        courses = scene.course[leg[pairs]]
        pairs = pairs[np.cos(np.radians(courses[:, 0] - courses[:, 1])) > 0]
        yield scene.run[leg[pairs]].astype(np.int64), tick_s[pairs[:, 0]]


def _event(scene: Scene, run: int, other: int, start_s: float, pass_s: float, end_s: float) -> Event | None:
    tracks = scene.tracks
    mmsi, other_mmsi = str(tracks.mmsi[run]), str(tracks.mmsi[other])
    abeam = scene.spanning(tracks.offsets[run], pass_s, pass_s)
    if mmsi == other_mmsi or (fix := _binding_fix(scene, abeam, pass_s)) < 0:
        return None
    fixes, others = (scene.spanning(tracks.offsets[ship], start_s, end_s) for ship in (run, other))
    closest = round(closest_m(scene, fixes, others))
    speed, other_speed = (np.interp(pass_s, tracks.time_s[ship], scene.speed[ship]) for ship in (fixes, others))
    why = (
        f"Came from astern of {other_mmsi} and drew ahead within {duration_text(end_s - start_s)}, {closest} m apart "
        f"at the closest, at {speed:.1f} kn against {other_speed:.1f} kn, where overtaking is forbidden."
    )
    if (silent_s := max(np.diff(tracks.time_s[ship]).max() for ship in (fixes, others))) > 2 * WINDOW_S:
        why += f" The distance is an estimate: fixes are up to {duration_text(silent_s)} apart."
    return Event(
        "overtaking",
        mmsi,
        start_s,
        end_s,
        other_mmsi,
        scene.zone.rules.name,
        value=closest,
        limit=scene.settings.abeam_m,
        n_fixes=int(fixes.stop - fixes.start + others.stop - others.start),
        derived=bool(tracks.derived[fixes].any() or tracks.derived[others].any()),
        why=why,
        fix=fix,
    )


def _binding_fix(scene: Scene, abeam: slice, pass_s: float) -> int:
    """A fix next to the moment of passing, if the rule binds the overtaker at that moment; else -1."""
    tracks, binding = scene.tracks, scene.binding[abeam]
    if not binding.any():
        return -1
    if not binding.all():
        lon = np.interp([pass_s], tracks.time_s[abeam], scene.zone.unwrap(tracks.lon[abeam]))
        lat = np.interp([pass_s], tracks.time_s[abeam], tracks.lat[abeam])
        if not scene.zone.contains(lon, lat)[0] or scene.zone.at_berth(lon, lat)[0]:
            return -1
    return int(abeam.start + np.argmax(binding))


@njit(cache=True)
def _passes(
    ships: Ships, pairs: np.ndarray, tick_s: np.ndarray, abeam_m: float, clear_m: float, under_way_kn: float
) -> np.ndarray:
    """Rows of overtaker, overtaken, and the times at which it is clear astern, abeam and clear ahead."""
    rows = np.empty((len(pairs), 5))
    count = 0
    for k in range(len(pairs)):
        a, b = pairs[k, 0], pairs[k, 1]
        early, late = tick_s[k] - _TICK_S / 2, tick_s[k] + _TICK_S / 2
        before, after = _relative(ships, a, b, early)[0], _relative(ships, a, b, late)[0]
        if (before < 0) == (after < 0) or np.isnan(before + after):
            continue
        if before >= 0:
            a, b = b, a
        for _ in range(6):
            middle = (early + late) / 2
            early, late = (middle, late) if _relative(ships, a, b, middle)[0] < 0 else (early, middle)
        _, across, same_way, least_kn = _relative(ships, a, b, late)
        if across <= abeam_m and same_way >= _SAME_WAY and least_kn >= under_way_kn:
            start_s = _clear(ships, a, b, late, -1, clear_m, under_way_kn)
            end_s = _clear(ships, a, b, late, 1, clear_m, under_way_kn)
            if not np.isnan(start_s + end_s):
                row, count = rows[count], count + 1
                row[0], row[1], row[2], row[3], row[4] = a, b, start_s, late, end_s
    return rows[:count]


@njit(cache=True)
def _clear(ships: Ships, a: int, b: int, pass_s: float, step: int, clear_m: float, under_way_kn: float) -> float:
    """Going from fix to fix after `pass_s` (or before), when a fix of each ship has shown `a` clear ahead (or astern).

    It must be clear at two fixes of each ship, or plainly so at one of each: one bad position proves nothing.
    """
    offsets, time_s = ships[0], ships[1]
    i, j = _leg(ships, a, pass_s) + (step > 0), _leg(ships, b, pass_s) + (step > 0)
    clear_s, proof_a, proof_b, from_astern = np.nan, 0, 0, step > 0
    while offsets[a] <= i < offsets[a + 1] and offsets[b] <= j < offsets[b + 1]:
        now = min(time_s[i], time_s[j]) if step > 0 else max(time_s[i], time_s[j])
        along, across, same_way, least_kn = _relative(ships, a, b, now)
        along *= step
        if not (along > -clear_m and same_way >= _ROUGHLY_SAME_WAY and least_kn >= under_way_kn):
            break
        if abs(now - pass_s) > CONTEXT_S:
            break
        weight = 2 if along >= _PLAIN * clear_m else 1
        if time_s[i] == now:
            i, proof_a = i + step, proof_a + weight
        if time_s[j] == now:
            j, proof_b = j + step, proof_b + weight
        if along < clear_m:
            clear_s, proof_a, proof_b = np.nan, 0, 0
            continue
        if np.isnan(clear_s) and min(proof_a, proof_b) >= 1:
            clear_s = now
        from_astern = from_astern or along > _STERN_SECTOR * across
        if from_astern and min(proof_a, proof_b) >= 2:
            return clear_s
    return np.nan


@njit(cache=True)
def _relative(ships: Ships, a: int, b: int, now: float) -> tuple[float, float, float, float]:
    """How far `a` is ahead of and beside `b`, the cosine between their directions and the lower speed.

    Ahead is along the mean of their directions, which round a bend is the line from one ship to the other.
    """
    place_a, way_a, kn_a = _state(ships, a, now)
    place_b, way_b, kn_b = _state(ships, b, now)
    gap, same_way = _mix(place_a, 1.0, place_b, -1.0), _dot(way_a, way_b)
    along = _dot(gap, _mix(way_a, 1.0, way_b, 1.0)) / math.sqrt(abs(2 + 2 * same_way) + 1e-9)
    return along, math.sqrt(abs(_dot(gap, gap) - along**2)), same_way, min(kn_a, kn_b)


@njit(cache=True)
def _state(ships: Ships, run: int, now: float) -> tuple[Vector, Vector, float]:
    """Place, direction and speed; the speed is 0 where the ship's path is unknown."""
    offsets, time_s, _, speed, known = ships
    first_s, last_s = time_s[offsets[run]], time_s[offsets[run + 1] - 1]
    early, late = max(now - WINDOW_S / 2, first_s), min(now + WINDOW_S / 2, last_s)
    chord = _mix(_place(ships, run, late), 1.0, _place(ships, run, early), -1.0)
    chord_m, leg = math.sqrt(_dot(chord, chord)) + 1e-9, _leg(ships, run, now)
    share = (now - time_s[leg]) / max(time_s[leg + 1] - time_s[leg], 1e-3)
    seen = first_s <= now <= last_s and (known[leg] or now == time_s[leg])
    # The positions must show headway too: a moored ship's unit may repeat its last speed.
    moves = chord_m > 0.5 * KNOT_MS * (late - early)
    kn = speed[leg] * (1 - share) + speed[leg + 1] * share if seen and moves else 0.0
    return _place(ships, run, now), _mix(chord, 1 / chord_m, chord, 0.0), 0.0 if np.isnan(kn) else kn


@njit(cache=True)
def _place(ships: Ships, run: int, now: float) -> Vector:
    time_s, xyz, i = ships[1], ships[2], _leg(ships, run, now)
    share = (now - time_s[i]) / max(time_s[i + 1] - time_s[i], 1e-3)
    return _mix((xyz[i, 0], xyz[i, 1], xyz[i, 2]), 1 - share, (xyz[i + 1, 0], xyz[i + 1, 1], xyz[i + 1, 2]), share)


@njit(cache=True)
def _leg(ships: Ships, run: int, now: float) -> int:
    """The leg of a run that holds a time, or the nearest one."""
    low, high = ships[0][run], ships[0][run + 1] - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if ships[1][middle] <= now else (low, middle)
    return int(low)


@njit(cache=True)
def _mix(u: Vector, p: float, v: Vector, q: float) -> Vector:
    return u[0] * p + v[0] * q, u[1] * p + v[1] * q, u[2] * p + v[2] * q


@njit(cache=True)
def _dot(u: Vector, v: Vector) -> float:
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]
