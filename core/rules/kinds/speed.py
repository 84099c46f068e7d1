"""Too fast and too slow."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geo.geodesy import KNOT_MS
from ..events import WAYS, Event, duration_text
from ..motion import STOPPED_KN, WINDOW_S, spans_of
from ..rests import DOCK_M, UNSEEN_S, Rests
from ..scene import Scene

_LAPSE_S = 60  # an episode goes on over a lawful spell shorter than this
_AGREEMENT = 0.7  # positions must bear out this share of a reported speed; bends and clock errors explain the rest
_MANOEUVRE_M = 1000  # a ship may creep this far into or out of a stop or a turn
_FADING_M = 200  # and this far before its signal ends, as it does when it moors and switches off
_ROUNDING_KN = 1e-3  # so that float32 does not put 10.3 above 10 + 0.3


def overspeeds(scene: Scene) -> list[Event]:
    excess = scene.speed - scene.max_kn
    events = []
    for legs in _episodes(scene, excess, scene.leg_kn > scene.max_kn, scene.min_duration_s):
        over_s, made_good = _totals(scene, legs)
        limit = scene.max_kn[legs].max()
        if scene.tracks.derived[legs].any():
            proven = over_s >= WINDOW_S and made_good > scene.max_kn[legs].min() + scene.tolerance_kn
        else:
            proven = made_good > min(limit, _AGREEMENT * scene.speed[legs].mean())
        if proven:
            events.append(_event(scene, "overspeed", legs, excess, scene.max_kn))
    return events


def underspeeds(scene: Scene, reversals: np.ndarray, rests: Rests) -> list[Event]:
    """`reversals` are the fixes at which ships turn about or back off."""
    shortfall = scene.min_kn - scene.speed
    slow = np.flatnonzero(shortfall > 0)
    shortfall[slow[_manoeuvring(scene, slow, reversals)]] = np.nan
    events = []
    min_duration_s = max(scene.zone.rules.min_dur_s or 0, scene.settings.min_slow_s)
    for legs in _episodes(scene, shortfall, np.zeros(len(shortfall), bool), min_duration_s):
        first, last = legs[0], legs[-1] + 1
        progress_m = np.linalg.norm(scene.xyz[last] - scene.xyz[first])
        made_good = progress_m / (scene.tracks.time_s[last] - scene.tracks.time_s[first]) / KNOT_MS
        # A few slow legs beside a dock may as well be a call there.
        calls = len(legs) < 3 and rests.to_dock_m(np.append(legs, last)).max() <= DOCK_M
        # One leg that is long and slow may as well be a stop and a dash.
        seen = len(legs) > 1 or scene.tracks.time_s[last] - scene.tracks.time_s[first] <= UNSEEN_S
        if seen and not calls and STOPPED_KN <= made_good < scene.min_kn[legs].max():
            events.append(_event(scene, "underspeed", legs, shortfall, scene.min_kn))
    return events


def _episodes(scene: Scene, excess: np.ndarray, vouched: np.ndarray, min_duration_s: float) -> Iterator[np.ndarray]:
    """The legs of each episode that begin and end past the tolerance. A `vouched` leg need not be observed."""
    time_s = scene.tracks.time_s
    past = excess > scene.tolerance_kn + _ROUNDING_KN
    legs = np.flatnonzero(past & np.append(past[1:], False) & (scene.observed | vouched))
    if len(legs) == 0:
        return
    # Between two such legs the episode goes on if the ship stays past the limit itself, or the lapse is short.
    lawful = np.cumsum(~(excess > 0))
    goes_on = (lawful[legs[1:]] == lawful[legs[:-1]]) | (time_s[legs[1:]] - time_s[legs[:-1] + 1] <= _LAPSE_S)
    starts = np.flatnonzero(np.append(True, ~goes_on | (np.diff(scene.run[legs]) != 0)))
    past_s = np.add.reduceat(time_s[legs + 1] - time_s[legs], starts)
    for start, stop in np.column_stack([starts, np.append(starts[1:], len(legs))])[past_s >= min_duration_s]:
        yield legs[start:stop]


def _totals(scene: Scene, legs: np.ndarray) -> tuple[float, float]:
    """The seconds spent on these legs, and the speed that the positions show."""
    seconds = (scene.tracks.time_s[legs + 1] - scene.tracks.time_s[legs]).sum()
    return seconds, (scene.sailed_m[legs + 1] - scene.sailed_m[legs]).sum() / seconds / KNOT_MS


def _manoeuvring(scene: Scene, fixes: np.ndarray, reversals: np.ndarray) -> np.ndarray:
    """Which of these fixes lie close to where their ship last stopped or turned, or next will."""
    halts = scene.speed < STOPPED_KN
    halts[reversals] = True
    # Where fixes are sparse, a call at a dock shows only as one short leg.
    halts |= scene.observed & (np.diff(scene.tracks.time_s, append=0) >= WINDOW_S) & (scene.leg_kn < STOPPED_KN)
    ends = np.zeros(len(halts), bool)
    starts, stops = spans_of(np.ones(len(halts), bool), scene.observed)
    slowed = np.fmax.reduceat(scene.speed, starts) >= np.fmax.reduceat(scene.min_kn, starts)
    ends[starts[slowed]] = ends[stops[slowed] - 1] = True
    close = np.zeros(len(fixes), bool)
    for marks, reach_m in ((np.flatnonzero(halts), _MANOEUVRE_M), (np.flatnonzero(ends), _FADING_M)):
        for step in (-1, 0) if len(marks) else ():
            mark = marks[np.clip(np.searchsorted(marks, fixes) + step, 0, len(marks) - 1)]
            within = np.linalg.norm(scene.xyz[mark] - scene.xyz[fixes], axis=1) <= reach_m
            close |= within & (scene.run[mark] == scene.run[fixes])
    return close


def _event(scene: Scene, kind: str, legs: np.ndarray, excess: np.ndarray, limits: np.ndarray) -> Event:
    """The value is the worst speed held over two fixes, so that one wild fix does not set it."""
    leg = legs[np.argmax(np.minimum(excess[legs], excess[legs + 1]))]
    fix = int(leg + (excess[leg + 1] < excess[leg]))
    first, last = legs[0], legs[-1] + 1
    start_s, end_s = scene.tracks.time_s[first], scene.tracks.time_s[last]
    value, limit = round(float(scene.speed[fix]), 1), round(float(limits[fix]), 2)
    derived = bool(scene.tracks.derived[first : last + 1].any())
    n_fixes = len(legs) + 1 + int(np.count_nonzero(np.diff(legs) > 1))
    way = f" {WAYS[scene.way[fix]]}".rstrip() if scene.zone.rules.directional else ""
    past, bound, reached = ("Above", "limit", "up") if kind == "overspeed" else ("Below", "minimum", "down")
    why = (
        f"{past} the{way} {bound} of {limit:g} kn for {duration_text(_totals(scene, legs)[0])}, at {reached} to "
        f"{value:g} kn ({n_fixes} fixes, speed {'derived from positions' if derived else 'as reported'})."
    )
    name = scene.zone.rules.name
    return Event(kind, scene.mmsi(fix), start_s, end_s, "", name, value, limit, n_fixes, derived, why=why, fix=fix)
