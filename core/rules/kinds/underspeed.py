"""Too slow."""

import numpy as np

from ...base.words import say
from ...tracks.certainty import made_good_kn
from ...tracks.legs import CALL_HIDDEN_S
from ...tracks.motion import WINDOW_S
from ...tracks.ranges import chains
from ...tracks.rests import DOCK_M, STOPPED_KN
from ..events import Event
from ..scene import Scene
from .episodes import Limit

_MANOEUVRE_M = 1000  # a ship may creep this far into or out of a stop or a turn
_FADING_M = 200  # and this far before its signal ends, as it does when it moors and switches off
_PAST = say("Below the {way}minimum of {limit:g} kn {time}.")
_HELD = say("It reported {value:g} kn or less at two fixes in a row.")


def detect(scene: Scene) -> list[Event]:
    limit, least_s = _limit(scene), _least_s(scene)
    shortfall = limit.excess()
    slow = np.flatnonzero(shortfall > 0)
    shortfall[slow[is_manoeuvring(scene, slow)]] = np.nan
    events = []
    for fixes, sure_s in limit.episodes(shortfall, scene.observed, least_s):
        # One leg that is long and slow may as well be a stop and a dash.
        if fixes.stop - fixes.start > 2 or np.ptp(scene.tracks.time_s[fixes]) <= CALL_HIDDEN_S:
            events.append(_event(limit, fixes, sure_s >= least_s))
    return list(filter(None, events))


def limits(scene: Scene) -> np.ndarray:
    return scene.min_kn


def measure(scene: Scene, event: Event, fixes: slice) -> Event | None:
    """Where fixes are sparse, only one may lie past the limit."""
    limit = _limit(scene)
    slow = fixes.start + np.flatnonzero(limit.is_past(limit.excess(fixes)))
    slow = slow[~is_manoeuvring(scene, slow)] if len(slow) else slow
    if len(slow) == 0:
        return None
    alone_s = 0.01 * (len(slow) == 1)
    fixes = scene.spanning(slow[0], scene.tracks.time_s[slow[0]] - alone_s, scene.tracks.time_s[slow[-1]] + alone_s)
    return _event(limit, fixes, False) if np.ptp(scene.tracks.time_s[fixes]) >= max(_least_s(scene), 1) else None


def _limit(scene: Scene) -> Limit:
    return Limit(scene, "underspeed", scene.min_kn, -1, _PAST, _HELD)


def _least_s(scene: Scene) -> float:
    return float(max(scene.zone.rules.min_dur_s or 0, scene.settings.min_slow_s))


def _event(limit: Limit, fixes: slice, is_long: bool) -> Event | None:
    scene, fix = limit.scene, limit.worst_fix(fixes)
    limit_kn, made_good = float(limit.knots[fix]), made_good_kn(scene.legs, fixes.start, fixes.stop - 1)[1]
    # A few slow legs beside a dock may as well be a call there.
    calls = fixes.stop - fixes.start < 4 and scene.calls.to_dock_m(np.r_[fixes]).max() <= DOCK_M
    if calls or not STOPPED_KN <= made_good < np.nanmax(limit.knots[fixes]):
        return None
    stretch = limit.stretch(fixes, limit_kn) if scene.tracks.derived[fixes].any() else None
    if stretch and not limit.is_past(limit_kn - stretch.speed):
        return None
    is_proved = is_long and (stretch is None or limit.proves(stretch, limit_kn))
    return limit.event(fixes, fix, stretch, "" if is_proved else "unproved")


def is_manoeuvring(scene: Scene, fixes: np.ndarray) -> np.ndarray:
    """Which of these fixes lie close to where their ship last stopped or turned, or next will."""
    halts = scene.speed < STOPPED_KN
    halts[scene.reversals.apex] = True
    # Where fixes are sparse, a call at a dock shows only as one short leg.
    still, time_s = np.flatnonzero(scene.observed & (scene.legs.knots < STOPPED_KN)), scene.tracks.time_s
    halts[still[time_s[still + 1] - time_s[still] >= WINDOW_S]] = True
    ends = np.zeros(len(halts), bool)
    starts, stops = chains(np.ones(len(halts), bool), scene.observed)
    slowed = np.fmax.reduceat(scene.speed, starts) >= np.fmax.reduceat(scene.min_kn, starts)
    ends[starts[slowed]] = ends[stops[slowed] - 1] = True
    close = np.zeros(len(fixes), bool)
    for marks, reach_m in ((np.flatnonzero(halts), _MANOEUVRE_M), (np.flatnonzero(ends), _FADING_M)):
        for step in (-1, 0) if len(marks) else ():
            mark = marks[np.clip(np.searchsorted(marks, fixes) + step, 0, len(marks) - 1)]
            within = np.linalg.norm(scene.xyz[mark] - scene.xyz[fixes], axis=1) <= reach_m
            close |= within & (scene.run[mark] == scene.run[fixes])
    return close
