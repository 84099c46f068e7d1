"""Too fast."""

from collections.abc import Iterator

import numpy as np

from ...base.words import say
from ...geo.geodesy import knots, magnitude
from ...tracks.certainty import made_good_kn, rounding_s, slack_s
from ...tracks.motion import ROUNDED_WINDOW_S, WINDOW_S
from ...tracks.ranges import chains
from ..events import Event
from ..scene import Scene
from .episodes import Limit, Stretch

_AGREEMENT = 0.7  # positions must bear out this share of a reported speed; bends and clock errors explain the rest
_EVEN = 0.85  # wrong positions do not make three legs in a row so alike
_PAST = say("Above the {way}limit of {limit:g} kn {time}.")
_HELD = say("It reported {value:g} kn or more at two fixes in a row.")


def detect(scene: Scene) -> list[Event]:
    limit, events = _limit(scene), []
    seen = scene.observed | (scene.legs.knots > scene.posted_kn)
    quick = [] if scene.zone.rules.min_dur_s is not None else list(_quick_passages(limit, seen))
    found, is_whole = np.zeros(len(seen), bool), {fixes.start: is_shown for fixes, is_shown in quick}
    for fixes, sure_s in limit.episodes(np.where(scene.inside, limit.excess(), np.nan), seen, scene.min_duration_s):
        least_s = max(scene.min_duration_s, WINDOW_S * scene.tracks.derived[fixes].any())
        if event := _event(limit, fixes, sure_s >= least_s or is_whole.get(fixes.start, False)):
            events.append(event)
            found[fixes] = True
    return events + list(filter(None, (_event(limit, *passage) for passage in quick if not found[passage[0]].any())))


def limits(scene: Scene) -> np.ndarray:
    return scene.max_kn


def measure(scene: Scene, event: Event, fixes: slice) -> Event | None:
    """Where fixes are sparse, only one may lie past the limit."""
    limit = _limit(scene)
    past = fixes.start + np.flatnonzero(limit.is_past(limit.excess(fixes)) & scene.binding[fixes])
    if len(past) == 0:
        return None
    if past[0] == past[-1]:
        alone = scene.tracks.time_s[past[0]]
        fixes = scene.spanning(past[0], alone - 0.01, alone + 0.01)
    else:
        fixes = slice(past[0], past[-1] + 1)
    return _event(limit, fixes, False) if np.ptp(scene.tracks.time_s[fixes]) >= max(scene.min_duration_s, 1) else None


def _limit(scene: Scene) -> Limit:
    return Limit(scene, "overspeed", scene.posted_kn, 1, _PAST, _HELD)


def _quick_passages(limit: Limit, seen: np.ndarray) -> Iterator[tuple[slice, bool]]:
    """Of ships that are too fast from before the zone until after it, and whether more than one fix inside shows it."""
    scene = limit.scene
    past, through = limit.is_past(limit.excess()), np.zeros(len(seen), bool)
    for fixes, sure_s in limit.episodes(limit.excess(), seen, scene.min_duration_s):
        through[fixes.start : fixes.stop - 1] = sure_s >= scene.min_duration_s
    through &= past & np.roll(past, -1)
    for start, stop in zip(*chains(scene.inside, through), strict=True):
        if through[start - 1] and through[stop - 1]:
            yield (slice(start, stop), True) if stop - start > 1 else (slice(start - 1, stop + 1), False)


def _event(limit: Limit, fixes: slice, is_long: bool) -> Event | None:
    """One that is not `is_long` enough to be sure of is a candidate at best."""
    scene = limit.scene
    inside = fixes.start + np.flatnonzero(scene.binding[fixes])
    fix = limit.worst_fix(slice(inside[0], inside[-1] + 1))
    limit_kn = float(limit.knots[fix])
    if not scene.tracks.derived[fixes].any():
        made_good = knots(scene.legs.metres[fixes][:-1].sum(), np.ptp(scene.tracks.time_s[fixes]))
        is_borne_out = made_good > min(limit_kn, _AGREEMENT * scene.speed[fixes].mean())
        return limit.event(fixes, fix, None, "" if is_long else "unproved") if is_borne_out else None
    stretch = limit.stretch(fixes, limit_kn)
    # Positions that jump aside and stay there make one leg fast, and leave the others as they were.
    run, leg_kn = scene.run_of(fix), scene.legs.knots
    if np.median(leg_kn[stretch.first : stretch.last]) < _AGREEMENT * stretch.speed:
        return None
    is_long &= (leg_kn[max(stretch.first - 1, run.start) : stretch.last + 1] > limit_kn).sum() > 1
    is_timed = np.ptp(scene.tracks.time_s[[stretch.first, stretch.last]]) > slack_s(scene.tracks, fixes)
    if is_long and is_timed and limit.proves(stretch, limit_kn) and not _rests_on_two_fixes(limit, stretch, limit_kn):
        return limit.event(fixes, fix, stretch)
    if not limit.is_past(stretch.speed - limit_kn) or not (wide := _wider_proof(limit, stretch, limit_kn)):
        return None
    if rounding_s(scene.tracks, fixes):  # only the longer one has a speed worth giving
        fixes, stretch = slice(min(fixes.start, wide.first), max(fixes.stop, wide.last + 1)), wide
    return limit.event(fixes, fix, stretch, "unproved")


def _wider_proof(limit: Limit, stretch: Stretch, limit_kn: float) -> Stretch | None:
    """With the fixes before or after it, if the ship is then surely too fast, and not for two bad positions."""
    scene, time_s = limit.scene, limit.scene.tracks.time_s
    off_s = rounding_s(scene.tracks, slice(stretch.first, stretch.last + 1))
    more_s = (ROUNDED_WINDOW_S if off_s else WINDOW_S) / 2
    wide = scene.spanning(stretch.first, time_s[stretch.first] - more_s, time_s[stretch.last] + more_s)
    ends = (wide.start, wide.stop - 1), (wide.start, stretch.last), (stretch.first, wide.stop - 1)
    wider = (Stretch(a, b, *made_good_kn(scene.legs, a, b)) for a, b in ends if time_s[b] - time_s[a] > 1.5 * off_s)
    return next((one for one in wider if one.low > limit_kn and not _rests_on_two_fixes(limit, one, limit_kn)), None)


def _rests_on_two_fixes(limit: Limit, stretch: Stretch, limit_kn: float) -> bool:
    """Whether, without two fixes in a row at one of its ends, the ship is nowhere too fast around here."""
    scene, run = limit.scene, limit.scene.run_of(stretch.first)
    near = np.arange(max(stretch.first - 2, run.start), min(stretch.last + 3, run.stop))
    for bad in (stretch.first - 1, stretch.first, stretch.last - 1, stretch.last):
        three = scene.legs.knots[max(bad - 1, run.start) : min(bad + 2, run.stop - 1)]
        if len(three) == 3 and three.min() > max(limit_kn, _EVEN * three.max()):
            continue
        rest = near[(near < bad) | (near > bad + 1)]
        time_s = scene.tracks.time_s[rest]
        if len(rest) < 2:
            return True
        later = time_s.searchsorted(time_s + min(WINDOW_S, np.ptp(time_s)) - 1e-3)
        a, b = rest[later < len(rest)], rest[later[later < len(rest)]]
        speeds = knots(magnitude(scene.xyz[b] - scene.xyz[a]), scene.tracks.time_s[b] - scene.tracks.time_s[a])
        if speeds.max() <= limit_kn:
            return True
    return False
