"""Too slow."""

import numpy as np

from ...base.words import say
from ...geo.geodesy import knots
from ...tracks.legs import CALL_HIDDEN_S
from ...tracks.motion import WINDOW_S
from ...tracks.ranges import chains
from ...tracks.rests import DOCK_M, STOPPED_KN
from ..events import Event
from ..scene import Scene
from .episodes import episodes, speed_candidate, speed_event

_MANOEUVRE_M = 1000  # a ship may creep this far into or out of a stop or a turn
_FADING_M = 200  # and this far before its signal ends, as it does when it moors and switches off
_WHY = say("Below the {way}minimum of {limit:g} kn for {time}, at down to {value:g} kn ({n} fixes, speed {source}).")


def detect(scene: Scene) -> list[Event]:
    shortfall = scene.min_kn - scene.speed
    slow = np.flatnonzero(shortfall > 0)
    shortfall[slow[_manoeuvring(scene, slow)]] = np.nan
    events = []
    min_duration_s = max(scene.zone.rules.min_dur_s or 0, scene.settings.min_slow_s)
    for legs in episodes(scene, shortfall, np.zeros(len(shortfall), bool), min_duration_s):
        first, last = legs[0], legs[-1] + 1
        progress_m = np.linalg.norm(scene.xyz[last] - scene.xyz[first])
        made_good = knots(progress_m, scene.tracks.time_s[last] - scene.tracks.time_s[first])
        # A few slow legs beside a dock may as well be a call there.
        calls = len(legs) < 3 and scene.calls.to_dock_m(np.append(legs, last)).max() <= DOCK_M
        # One leg that is long and slow may as well be a stop and a dash.
        seen = len(legs) > 1 or scene.tracks.time_s[last] - scene.tracks.time_s[first] <= CALL_HIDDEN_S
        if seen and not calls and STOPPED_KN <= made_good < scene.min_kn[legs].max():
            events.append(speed_event(scene, "underspeed", legs, shortfall, scene.min_kn, _WHY))
    return events


def limits(scene: Scene) -> np.ndarray:
    return scene.min_kn


def measure(scene: Scene, event: Event, fixes: slice) -> Event | None:
    return speed_candidate(scene, event, fixes, scene.min_kn[fixes] - scene.speed[fixes], scene.min_kn)


def _manoeuvring(scene: Scene, fixes: np.ndarray) -> np.ndarray:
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
