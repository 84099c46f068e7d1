"""U-turns, told from bends, dock calls and going astern."""

import numpy as np
import shapely

from ...base.clock import duration_text
from ...base.words import say
from ...geo.distances import gap
from ...geo.geodesy import KNOT_MS, wrap_deg
from ...tracks.legs import CALL_HIDDEN_S, SPARSE_S
from ...tracks.positions import place_at
from ...tracks.rests import CALL_S, DOCK_M, STOPPED_KN
from ..events import Event
from ..reversals import RUN_M
from ..scene import CONTEXT_S, Scene

_TIGHT_M = 150.0  # no navigable bend is this narrow, so the speed need not fall
_OPEN_M = 400.0
_STRAIGHT_REACH_DEG = 45.0
_SLOWING = 0.7
_APPROACH_S = 300.0
_BERTHING_M = 1500.0


def detect(scene: Scene) -> list[Event]:
    time_s = scene.tracks.time_s
    come, begin, apex, end, go = scene.reversals
    # The wait at a dock may come before the turn, as when a ferry backs off and then swings.
    rest_s = scene.calls.longest_s(come, go)
    # A long leg at the apex can hide a whole call, at any dock within its reach.
    leg_s, leg_m = (np.maximum(v[apex + 1] - v[apex], v[apex] - v[apex - 1]) for v in (time_s, scene.sailed_m))
    # Reported speeds show a call that spans a fix; speeds from sparse positions show only a dip.
    dips = scene.tracks.derived[apex] & (time_s[go] - time_s[come] > SPARSE_S * (go - come))
    sparse = dips | (leg_s > CALL_S)
    at_dock = scene.calls.to_dock_m(apex) <= DOCK_M + np.where(leg_s > CALL_S, leg_m / 2, 0)
    called = (rest_s >= CALL_S) | (leg_s > CALL_HIDDEN_S) | (at_dock & (sparse | (rest_s > SPARSE_S)))
    angle, events = _angle_deg(scene, come, begin, end, go), []
    for i in np.flatnonzero(scene.no_turning[apex] & ~called & (angle >= scene.settings.turn_deg)):
        fixes = _turn(scene, come[i], begin[i], apex[i], end[i], go[i])
        least_kn = float(np.fmin.reduce(_speeds(scene, fixes)))
        if not _is_bend(scene, come[i], begin[i], end[i], go[i], least_kn):
            berthing, degrees = _moors_near(scene, fixes, apex[i]), round(angle[i])
            why = say(
                "Turned about by {angle}° within {time}, at down to {speed:.1f} kn, where turning is forbidden{berth}.",
                angle=degrees,
                time=duration_text(np.ptp(time_s[fixes])),
                speed=least_kn,
                berth=say("; the ship was going to or from a berth") if berthing else "",
            )
            events.append(
                scene.event("u_turn", fixes, apex[i], degrees, scene.settings.turn_deg, why, berthing=berthing)
            )
    return events


def measure(scene: Scene, event: Event, fixes: slice) -> Event | None:
    """The widest angle between a run into any of these fixes and a run out of a later one."""
    apex, run = (
        round(float(place_at(scene.tracks, fixes, (event.start_s + event.end_s) / 2))),
        scene.run_of(fixes.start),
    )
    some, sailed_m = np.arange(fixes.start, fixes.stop, (fixes.stop - fixes.start) // 100 + 1), scene.sailed_m
    begin, end = (some[rows] for rows in np.triu_indices(len(some)))
    come = np.maximum(sailed_m.searchsorted(sailed_m[begin] - RUN_M, "right") - 1, run.start)
    go = np.minimum(sailed_m.searchsorted(sailed_m[end] + RUN_M), run.stop - 1)
    angle, limit = _angle_deg(scene, come, begin, end, go).max(), scene.settings.turn_deg
    if not scene.binding[apex] or angle < limit:
        return None
    why = say("the course changes by {angle}°", angle=round(angle))
    return scene.event("u_turn", fixes, apex, round(angle), limit, why, berthing=_moors_near(scene, fixes, apex))


def _angle_deg(scene: Scene, come: np.ndarray, begin: np.ndarray, end: np.ndarray, go: np.ndarray) -> np.ndarray:
    inward, outward = scene.xyz[begin] - scene.xyz[come], scene.xyz[go] - scene.xyz[end]
    track_deg = np.degrees(np.arctan2(np.linalg.norm(np.cross(inward, outward), axis=1), (inward * outward).sum(1)))
    bow_deg = np.abs(wrap_deg(_heading(scene, go, end) - _heading(scene, come, begin)))
    # A bow that points the same way afterwards has gone astern. One that has swung counts, whatever the set.
    return np.where(bow_deg < 90, 0, np.fmax(track_deg, bow_deg))


def _heading(scene: Scene, fixes: np.ndarray, spares: np.ndarray) -> np.ndarray:
    heading = scene.tracks.heading
    return np.where(np.isnan(heading[fixes]), heading[spares], heading[fixes])


def _speeds(scene: Scene, fixes: slice) -> np.ndarray:
    """A speed derived across two sparse legs falls in any bend; that along one leg hardly does."""
    leg_s = np.diff(scene.tracks.time_s[fixes])
    if scene.tracks.derived[fixes].any() and len(leg_s) and leg_s.min() > SPARSE_S:
        return np.asarray(scene.legs.knots[fixes][:-1])
    return np.asarray(scene.speed[fixes])


def _is_bend(scene: Scene, come: int, begin: int, end: int, go: int, least_kn: float) -> bool:
    zone, tracks = scene.zone, scene.tracks
    if zone.upstream.line is not None and scene.inside[come : go + 1].all():
        bend_deg = abs(wrap_deg(np.diff(zone.upstream.at(scene.xyz[[come, go]])))[0])
        if bend_deg < _STRAIGHT_REACH_DEG and scene.way[come] * scene.way[go] < 0:
            return False
    # Long legs cut a wide bend down to a sharp corner.
    longest_leg_m = np.diff(scene.sailed_m[begin - 1 : end + 2]).max()
    if max(gap(scene.xyz, begin, scene.xyz, end), longest_leg_m) <= _TIGHT_M:
        return False
    # A zone drawn along the banks has land on the inside of a bend.
    across = shapely.linestrings([(scene.lon[fix], tracks.lat[fix]) for fix in (begin, end)])
    if scene.inside[begin : end + 1].all() and not zone.area.covers(across):
        return True
    approach = scene.spanning(come, tracks.time_s[come] - _APPROACH_S, tracks.time_s[begin])
    approach_kn = np.fmax.reduce(_speeds(scene, approach))
    # A leg that is long enough to hold a whole bend may be the chord of a half circle, sailed at full speed.
    hides_bend = approach_kn * KNOT_MS * np.diff(tracks.time_s[begin - 1 : end + 2]).max() > np.pi * _TIGHT_M
    if least_kn * (np.pi / 2 if hides_bend and tracks.derived[begin] else 1) <= _SLOWING * approach_kn:
        return False
    # A turn at speed is no bend if it goes round open water, through which ships sail.
    width_m = gap(scene.xyz, come, scene.xyz, go)
    middle = (scene.xyz[go] + scene.xyz[come]) / 2
    return bool(max(width_m, longest_leg_m) > _OPEN_M or scene.under_way.query(middle)[0] > 0.15 * width_m)


def _turn(scene: Scene, come: int, begin: int, apex: int, end: int, go: int) -> slice:
    """The fixes of the turn, which reach at least half a run's length from the apex."""
    away = np.linalg.norm(scene.xyz[come : go + 1] - scene.xyz[apex], axis=1) >= RUN_M / 2
    first = min(begin, come + np.flatnonzero(away[: apex - come]).max(initial=0))
    return slice(first, max(end, apex + np.flatnonzero(away[apex - come :]).min(initial=go - apex)) + 1)


def _moors_near(scene: Scene, turn: slice, apex: int) -> bool:
    """Whether the ship lies stopped close to its turn, shortly before or after it."""
    time_s = scene.tracks.time_s
    around = scene.spanning(apex, time_s[apex] - CONTEXT_S, time_s[apex] + CONTEXT_S)
    fixes = np.r_[around.start : turn.start, turn.stop : around.stop]
    fixes = fixes[np.linalg.norm(scene.xyz[fixes] - scene.xyz[apex], axis=1) <= _BERTHING_M]
    stopped = fixes[(scene.speed[fixes] < STOPPED_KN) & scene.observed[fixes]]
    # Many ships switch off as they moor.
    fades = ~scene.observed[fixes] & (scene.speed[fixes] < scene.settings.under_way_kn)
    return bool((time_s[stopped + 1] - time_s[stopped]).sum() >= CALL_S or fades.any())
