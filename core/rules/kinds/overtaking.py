"""Overtaking: two ships under way whose order along their direction of travel swaps."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from ...tracks.table import gather
from ..events import Event, duration_text
from ..motion import WINDOW_S
from ..scene import Scene
from .passing import TICK_S, least_distance_m, passes

_BATCH = 100_000  # positions in one index
_CLOSING_MS = 15.0  # no ship gains on another faster than this
_STEADY_S = 600.0


def overtakings(scene: Scene) -> list[Event]:
    settings, tracks, known = scene.settings, scene.tracks, scene.observed | _steady(scene)
    ships = (tracks.offsets, tracks.time_s, scene.xyz, scene.speed, known)
    events: dict[tuple[str, str, float], Event] = {}
    for pairs, tick_s in _neighbours(scene, known):
        rows = passes(ships, pairs, tick_s, settings.abeam_m, settings.clear_m, settings.under_way_kn)
        for run, other, start_s, pass_s, end_s in rows:
            if event := _event(scene, int(run), int(other), start_s, pass_s, end_s):
                events.setdefault((event.mmsi, event.other_mmsi, start_s), event)
    return list(events.values())


def closest_m(scene: Scene, fixes: slice, others: slice) -> float:
    return least_distance_m(
        scene.tracks.time_s[fixes], scene.xyz[fixes], scene.tracks.time_s[others], scene.xyz[others]
    )


def _steady(scene: Scene) -> np.ndarray:
    """Long legs inside the zone that the ship must have sailed straight, to judge by the speeds at their ends."""
    agrees = (np.abs(sog - scene.leg_kn) <= 0.15 * scene.leg_kn for sog in (scene.speed, np.roll(scene.speed, -1)))
    sound = scene.inside & ~scene.tracks.derived
    brief = np.diff(scene.tracks.time_s, append=0) <= _STEADY_S
    return np.logical_and.reduce([*agrees, sound, np.roll(sound, -1), brief, scene.leg_kn > 0])


def _neighbours(scene: Scene, known: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pairs of runs that go the same way close together, and the tick at which they do, from a space-time index."""
    time_s, xyz, reach_m = scene.tracks.time_s, scene.xyz, scene.settings.abeam_m + _CLOSING_MS * TICK_S / 2
    moving = np.fmax(scene.speed, np.roll(scene.speed, -1)) >= scene.settings.under_way_kn
    legs = np.flatnonzero(known & moving)
    ticks, offsets = gather(*(np.ceil(time_s[fix] / TICK_S).astype(np.int64) for fix in (legs, legs + 1)))
    order = np.argsort(ticks, kind="stable")
    ticks, legs = ticks[order], np.repeat(legs, np.diff(offsets))[order]
    cuts = np.unique(np.append(np.searchsorted(ticks, ticks[::_BATCH]), len(ticks)))
    for batch in map(slice, cuts[:-1], cuts[1:]):
        leg, tick_s = legs[batch], ticks[batch] * TICK_S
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
        lon = np.interp([pass_s], tracks.time_s[abeam], scene.lon[abeam])
        lat = np.interp([pass_s], tracks.time_s[abeam], tracks.lat[abeam])
        if not scene.zone.contains(lon, lat)[0] or scene.zone.at_berth(lon, lat)[0]:
            return -1
    return int(abeam.start + np.argmax(binding))
