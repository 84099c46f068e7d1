"""Overtaking: two ships under way whose order along their direction of travel swaps."""

from collections.abc import Iterator

import numpy as np

from ...base.clock import duration_text
from ...base.words import say
from ...tracks.legs import UNHEARD_S, is_observed
from ...tracks.motion import WINDOW_S
from ...tracks.pairs import least_distance_m, near_pairs
from ...tracks.positions import degrees_at, place_at
from ...tracks.ranges import expand
from ..events import Event
from ..scene import Scene
from .passing import TICK_S, passes

_BATCH = 100_000  # positions in one index
_CLOSING_MS = 15.0  # no ship gains on another faster than this


def detect(scene: Scene) -> list[Event]:
    settings, tracks, legs = scene.settings, scene.tracks, scene.legs
    known = (legs.observed & is_observed(legs.seconds, legs.metres, UNHEARD_S)) | _steady(scene)
    ships = (tracks.offsets, tracks.time_s, scene.xyz, scene.speed, known)
    events: dict[tuple[str, str, float], Event] = {}
    for pairs, tick_s in _neighbours(scene, known):
        rows = passes(ships, pairs, tick_s, settings.abeam_m, settings.clear_m, settings.under_way_kn)
        for run, other, start_s, pass_s, end_s in rows:
            if event := _event(scene, int(run), int(other), start_s, pass_s, end_s):
                events.setdefault((event.mmsi, event.other_mmsi, start_s), event)
    return list(events.values())


def measure(scene: Scene, event: Event, fixes: slice) -> Event | None:
    fix = round(float(place_at(scene.tracks, fixes, (event.start_s + event.end_s) / 2)))
    others, limit = scene.during(event.other_mmsi, event.start_s, event.end_s), scene.settings.abeam_m
    if not (others and scene.binding[fix]) or (closest := round(_closest_m(scene, fixes, others))) > limit:
        return None
    why = say("about {closest} m from {other} at the closest", closest=closest, other=event.other_mmsi)
    return scene.event("overtaking", fixes, fix, closest, limit, why, other_mmsi=event.other_mmsi)


def _closest_m(scene: Scene, fixes: slice, others: slice) -> float:
    return least_distance_m(
        scene.tracks.time_s[fixes], scene.xyz[fixes], scene.tracks.time_s[others], scene.xyz[others]
    )


def _steady(scene: Scene) -> np.ndarray:
    """Long legs inside the zone that the ship must have sailed straight, to judge by the speeds at their ends."""
    agrees = (
        np.abs(sog - scene.legs.knots) <= 0.15 * scene.legs.knots for sog in (scene.speed, np.roll(scene.speed, -1))
    )
    sound = scene.inside & ~scene.tracks.derived
    brief = scene.legs.seconds <= UNHEARD_S
    return np.logical_and.reduce([*agrees, sound, np.roll(sound, -1), brief, scene.legs.knots > 0])


def _neighbours(scene: Scene, known: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pairs of runs that go the same way close together, and the tick at which they do, from a space-time index."""
    time_s, xyz, reach_m = scene.tracks.time_s, scene.xyz, scene.settings.abeam_m + _CLOSING_MS * TICK_S / 2
    moving = np.fmax(scene.speed, np.roll(scene.speed, -1)) >= scene.settings.under_way_kn
    legs = np.flatnonzero(known & moving)
    ticks, offsets = expand(*(np.ceil(time_s[fix] / TICK_S).astype(np.int64) for fix in (legs, legs + 1)))
    order = np.argsort(ticks, kind="stable")
    ticks, legs = ticks[order], np.repeat(legs, np.diff(offsets))[order]
    cuts = np.unique(np.append(np.searchsorted(ticks, ticks[::_BATCH]), len(ticks)))
    for batch in map(slice, cuts[:-1], cuts[1:]):
        leg, tick_s = legs[batch], ticks[batch] * TICK_S
        step = xyz[leg + 1] - xyz[leg]
        places = xyz[leg] + step * ((tick_s - time_s[leg]) / (time_s[leg + 1] - time_s[leg]))[:, None]
        pairs = near_pairs(places, ticks[batch], reach_m)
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
    closest = round(_closest_m(scene, fixes, others))
    speed, other_speed = (np.interp(pass_s, tracks.time_s[ship], scene.speed[ship]) for ship in (fixes, others))
    why = say(
        "Came from astern of {other} and drew ahead within {time}, {closest} m apart "
        "at the closest, at {speed:.1f} kn against {other_speed:.1f} kn, where overtaking is forbidden.",
        other=other_mmsi,
        time=duration_text(end_s - start_s),
        closest=closest,
        speed=speed,
        other_speed=other_speed,
    )
    if (silent_s := max(np.diff(tracks.time_s[ship]).max() for ship in (fixes, others))) > 2 * WINDOW_S:
        why = say(
            "{why} The distance is an estimate: fixes are up to {time} apart.", why=why, time=duration_text(silent_s)
        )
    both = np.r_[fixes, others]
    pair = {"other_mmsi": other_mmsi, "n_fixes": len(both), "derived": bool(tracks.derived[both].any())}
    return scene.event(
        "overtaking", fixes, fix, closest, scene.settings.abeam_m, why, start_s=start_s, end_s=end_s, **pair
    )


def _binding_fix(scene: Scene, abeam: slice, pass_s: float) -> int:
    """A fix next to the moment of passing, if the rule binds the overtaker at that moment; else -1."""
    tracks, binding = scene.tracks, scene.binding[abeam]
    if not binding.any():
        return -1
    if not binding.all():
        lon, lat = degrees_at(tracks, place_at(tracks, abeam, [pass_s]))
        if not scene.zone.contains(lon, lat)[0] or scene.zone.at_berth(lon, lat)[0]:
            return -1
    return int(abeam.start + np.argmax(binding))
