"""Spells past a speed limit, which too fast and too slow share."""

from collections.abc import Iterator

import numpy as np

from ...base.clock import duration_text
from ...base.words import Text, joined, say
from ...geo.geodesy import knots
from ..events import WAYS, Event
from ..scene import Scene

_LAPSE_S = 60  # an episode goes on over a lawful spell shorter than this
_ROUNDING_KN = 1e-3  # so that float32 does not put 10.3 above 10 + 0.3


def episodes(scene: Scene, excess: np.ndarray, vouched: np.ndarray, min_duration_s: float) -> Iterator[np.ndarray]:
    """The legs of each episode that begin and end past the tolerance. A `vouched` leg need not be observed."""
    time_s = scene.tracks.time_s
    past = _is_past(scene, excess)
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


def spent_on(scene: Scene, legs: np.ndarray) -> tuple[float, float]:
    """The seconds spent on these legs, and the speed that the positions show."""
    seconds = (scene.tracks.time_s[legs + 1] - scene.tracks.time_s[legs]).sum()
    return seconds, float(knots(scene.legs.metres[legs].sum(), seconds))


def speed_event(scene: Scene, kind: str, legs: np.ndarray, excess: np.ndarray, limits: np.ndarray, why: Text) -> Event:
    """The value is the worst speed held over two fixes, so that one wild fix does not set it."""
    leg = legs[np.argmax(np.minimum(excess[legs], excess[legs + 1]))]
    fix = int(leg + (excess[leg + 1] < excess[leg]))
    fixes = slice(legs[0], legs[-1] + 2)
    value, limit = round(float(scene.speed[fix]), 1), round(float(limits[fix]), 2)
    n_fixes = len(legs) + 1 + int(np.count_nonzero(np.diff(legs) > 1))
    words = {
        "way": joined([WAYS[scene.way[fix]], ""], " ") if scene.way[fix] and scene.zone.rules.directional else "",
        "time": duration_text(spent_on(scene, legs)[0]),
        "source": say("derived from positions") if scene.tracks.derived[fixes].any() else say("as reported"),
    }
    why = say(why, value=value, limit=limit, n=n_fixes, **words)
    return scene.event(kind, fixes, fix, value, limit, why, n_fixes=n_fixes)


def speed_candidate(scene: Scene, event: Event, fixes: slice, excess: np.ndarray, limits: np.ndarray) -> Event | None:
    """Where fixes are sparse, only one may lie past the limit; that is what makes it a candidate and no event."""
    if not _is_past(scene, excess).any() or np.ptp(scene.tracks.time_s[fixes]) < scene.min_duration_s:
        return None
    fix = fixes.start + int(np.nanargmax(excess))
    value, limit = round(float(scene.speed[fix]), 1), round(float(limits[fix]), 2)
    return scene.event(
        event.kind, fixes, fix, value, limit, say("{value:g} kn against {limit:g} kn", value=value, limit=limit)
    )


def _is_past(scene: Scene, excess: np.ndarray) -> np.ndarray:
    return np.asarray(excess > scene.tolerance_kn + _ROUNDING_KN)
