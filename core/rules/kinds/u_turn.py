"""U-turns, told from bends, dock calls and going astern."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import shapely
from numba import njit

from ...geo.geodesy import KNOT_MS, wrap_deg
from ..events import Event, duration_text
from ..motion import apart, strides
from ..rests import CALL_S, DOCK_M, SPARSE_S, UNSEEN_S, Rests, moors_near
from ..scene import Scene

_STRIDE_M = 30.0
_RUN_M = 150.0  # the ship holds its direction this far before the turn, and the opposite one after it
_STRAIGHTNESS = 0.85  # the least chord over path of those runs; a wild fix and its return have much less
_RUN_KN = 1.0
_WIDTH_M = 800.0
_TURN_S = 1200.0
_TIGHT_M = 150.0  # no navigable bend is this narrow, so the speed need not fall
_OPEN_M = 400.0
_STRAIGHT_REACH_DEG = 45.0
_SLOWING = 0.7
_APPROACH_S = 300.0
_SET_DEG = 30.0  # how far current and wind may set the track off the heading


class Reversals(NamedTuple):
    """Fixes: the run in is `come` to `begin`, the run out `end` to `go`, and `apex` is the farthest point."""

    come: np.ndarray
    begin: np.ndarray
    apex: np.ndarray
    end: np.ndarray
    go: np.ndarray


def reversals(scene: Scene) -> Reversals:
    """Every place where a ship's direction of travel reverses, unless the centreline shows it to be a bend."""
    offsets = np.union1d(np.flatnonzero(~scene.observed) + 1, 0)
    marks = np.flatnonzero(strides(offsets, scene.xyz, _STRIDE_M))
    limit = np.cos(np.radians(scene.settings.turn_deg - _SET_DEG))
    found = _reversals(np.searchsorted(marks, offsets), scene.tracks.time_s[marks], scene.xyz[marks], limit)
    found = marks[found]
    # Round a bend, an upbound ship stays upbound.
    return Reversals(*found[scene.way[found[:, 0]] * scene.way[found[:, -1]] <= 0].T)


def u_turns(scene: Scene, found: Reversals, rests: Rests) -> list[Event]:
    time_s, xyz = scene.tracks.time_s, scene.xyz
    come, begin, apex, end, go = found
    # The wait at a dock may come before the turn, as when a ferry backs off and then swings.
    rest_s = rests.longest_s(come, go)
    # A long leg at the apex can hide a whole call, at any dock within its reach.
    leg_s, leg_m = (np.maximum(v[apex + 1] - v[apex], v[apex] - v[apex - 1]) for v in (time_s, scene.sailed_m))
    # Reported speeds show a call that spans a fix; speeds from sparse positions show only a dip.
    dips = scene.tracks.derived[apex] & (time_s[go] - time_s[come] > SPARSE_S * (go - come))
    sparse = dips | (leg_s > CALL_S)
    at_dock = rests.to_dock_m(apex) <= DOCK_M + np.where(leg_s > CALL_S, leg_m / 2, 0)
    called = (rest_s >= CALL_S) | (leg_s > UNSEEN_S) | (at_dock & (sparse | (rest_s > SPARSE_S)))
    inward, outward = xyz[begin] - xyz[come], xyz[go] - xyz[end]
    track_deg = np.degrees(np.arctan2(np.linalg.norm(np.cross(inward, outward), axis=1), (inward * outward).sum(1)))
    bow_deg = np.abs(wrap_deg(_heading(scene, go, end) - _heading(scene, come, begin)))
    # A bow that points the same way afterwards has gone astern. One that has swung counts, whatever the set.
    angle = np.where(bow_deg < 90, 0, np.fmax(track_deg, bow_deg))
    events = []
    for i in np.flatnonzero(scene.no_turning[apex] & ~called & (angle >= scene.settings.turn_deg)):
        fixes = _turn(scene, come[i], begin[i], apex[i], end[i], go[i])
        least_kn = float(np.fmin.reduce(_speeds(scene, fixes)))
        if not _is_bend(scene, come[i], begin[i], end[i], go[i], least_kn):
            events.append(_event(scene, fixes, apex[i], round(angle[i]), least_kn, moors_near(scene, fixes, apex[i])))
    return events


def _heading(scene: Scene, fixes: np.ndarray, spares: np.ndarray) -> np.ndarray:
    heading = scene.tracks.heading
    return np.where(np.isnan(heading[fixes]), heading[spares], heading[fixes])


def _speeds(scene: Scene, fixes: slice) -> np.ndarray:
    """A speed derived across two sparse legs falls in any bend; that along one leg hardly does."""
    leg_s = np.diff(scene.tracks.time_s[fixes])
    if scene.tracks.derived[fixes].any() and len(leg_s) and leg_s.min() > SPARSE_S:
        return np.asarray(scene.leg_kn[fixes][:-1])
    return np.asarray(scene.speed[fixes])


def _is_bend(scene: Scene, come: int, begin: int, end: int, go: int, least_kn: float) -> bool:
    zone, tracks = scene.zone, scene.tracks
    if zone.upstream.line is not None and scene.inside[come : go + 1].all():
        bend_deg = abs(wrap_deg(np.diff(zone.upstream.at(scene.xyz[[come, go]])))[0])
        if bend_deg < _STRAIGHT_REACH_DEG and scene.way[come] * scene.way[go] < 0:
            return False
    # Long legs cut a wide bend down to a sharp corner.
    longest_leg_m = np.diff(scene.sailed_m[begin - 1 : end + 2]).max()
    if max(apart(scene.xyz, begin, end), longest_leg_m) <= _TIGHT_M:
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
    width_m = apart(scene.xyz, come, go)
    middle = (scene.xyz[go] + scene.xyz[come]) / 2
    return bool(max(width_m, longest_leg_m) > _OPEN_M or scene.under_way.query(middle)[0] > 0.15 * width_m)


def _turn(scene: Scene, come: int, begin: int, apex: int, end: int, go: int) -> slice:
    """The fixes of the turn, which reach at least half a run's length from the apex."""
    away = np.linalg.norm(scene.xyz[come : go + 1] - scene.xyz[apex], axis=1) >= _RUN_M / 2
    first = min(begin, come + np.flatnonzero(away[: apex - come]).max(initial=0))
    return slice(first, max(end, apex + np.flatnonzero(away[apex - come :]).min(initial=go - apex)) + 1)


def _event(scene: Scene, fixes: slice, apex: int, angle: int, least_kn: float, berthing: bool) -> Event:
    time_s = scene.tracks.time_s[fixes]
    why = (
        f"Turned about by {angle}° within {duration_text(time_s[-1] - time_s[0])}, at down to {least_kn:.1f} kn, "
        f"where turning is forbidden{'; the ship was going to or from a berth' if berthing else ''}."
    )
    return Event(
        "u_turn",
        scene.mmsi(apex),
        time_s[0],
        time_s[-1],
        zone=scene.zone.rules.name,
        value=angle,
        limit=scene.settings.turn_deg,
        n_fixes=len(time_s),
        derived=bool(scene.tracks.derived[fixes].any()),
        berthing=berthing,
        why=why,
        fix=int(apex),
    )


@njit(cache=True)
def _reversals(offsets: np.ndarray, time_s: np.ndarray, xyz: np.ndarray, max_cosine: float) -> np.ndarray:
    """Rows as in `Reversals`. Of the overlapping ways to frame one reversal, the one closest to 180° is kept."""
    come, go = _runs(offsets, time_s, xyz, -1), _runs(offsets, time_s, xyz, 1)
    found = np.empty((len(xyz) // 2 + 1, 5), np.int64)
    count, best = 0, 0.0
    for run in range(len(offsets) - 1):
        for i in range(offsets[run], offsets[run + 1]):
            if come[i] < 0:
                continue
            for j in range(i, offsets[run + 1]):
                if apart(xyz, i, j) > _WIDTH_M or time_s[j] - time_s[i] > _TURN_S:
                    break
                if go[j] < 0:
                    continue
                cosine = _along(xyz, come[i], i, j, go[j]) / apart(xyz, j, go[j])
                if cosine > max_cosine:
                    continue
                apex = i
                for k in range(i, j + 1):
                    if _along(xyz, come[i], i, apex, k) > 0:
                        apex = k
                # 10° short of a full reversal costs as much as 100 m of width, and 30° more than any width.
                cost = np.degrees(np.arccos(min(-cosine, 1.0))) ** 2 + apart(xyz, i, apex) + apart(xyz, apex, j)
                if count == 0 or i >= found[count - 1, 4]:
                    count, best = count + 1, np.inf
                if cost < best:
                    best, row = cost, found[count - 1]
                    row[0], row[1], row[2], row[3], row[4] = come[i], i, apex, j, go[j]
    return found[:count]


@njit(cache=True)
def _runs(offsets: np.ndarray, time_s: np.ndarray, xyz: np.ndarray, step: int) -> np.ndarray:
    """For each point, the far end of a straight run of two legs or more that starts (or ends) there; else -1."""
    ends = np.full(len(xyz), -1, np.int64)
    for run in range(len(offsets) - 1):
        for i in range(offsets[run], offsets[run + 1]):
            j, path_m = i, 0.0
            while offsets[run] <= j + step < offsets[run + 1]:
                path_m += apart(xyz, j, j + step)
                j += step
                chord_m = apart(xyz, i, j)
                if chord_m < _STRAIGHTNESS * path_m:
                    break
                if chord_m >= _RUN_M and abs(j - i) >= 2:
                    if chord_m >= _RUN_KN * KNOT_MS * abs(time_s[j] - time_s[i]):
                        ends[i] = j
                    break
    return ends


@njit(cache=True)
def _along(xyz: np.ndarray, a: int, b: int, c: int, d: int) -> float:
    """How far the step from c to d goes in the direction from a to b."""
    total = 0.0
    for axis in range(3):
        total += (xyz[b, axis] - xyz[a, axis]) * (xyz[d, axis] - xyz[c, axis])
    return total / apart(xyz, a, b)
