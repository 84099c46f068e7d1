"""Too fast."""

from collections.abc import Iterator

import numpy as np

from ...base.words import say
from ...geo.geodesy import knots, magnitude
from ...tracks.certainty import made_good_kn, rounding_s
from ...tracks.cuts import edge_of, find_cuts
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
    limit, events, found = _limit(scene), [], np.zeros(len(scene.xyz), bool)
    seen = scene.observed | (scene.legs.knots > scene.posted_kn)
    for fixes, sure_s in limit.episodes(limit.excess() + np.where(scene.inside, 0, np.nan), seen, scene.min_duration_s):
        is_derived = scene.tracks.derived[fixes].any()
        if event := _event(limit, fixes, sure_s >= max(scene.min_duration_s, is_derived * (WINDOW_S - 1e-3))):
            events.append(event)
            found[fixes] = True
    if scene.zone.rules.min_dur_s is None:
        quick = (_event(limit, *passage) for passage in _quick_passages(limit, seen) if not found[passage[0]].any())
        events += filter(None, quick)
    return events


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
    """Of ships that are too fast from before the zone until after it, and whether two fixes inside show that."""
    scene = limit.scene
    past, through = limit.is_past(limit.excess()), np.zeros(len(seen), bool)
    for fixes, sure_s in limit.episodes(limit.excess(), seen, scene.min_duration_s):
        through[fixes.start : fixes.stop - 1] = sure_s >= scene.min_duration_s
    through &= past & np.roll(past, -1)
    for start, stop in zip(*chains(scene.inside, through), strict=True):
        if through[start - 1] and through[stop - 1]:
            yield (slice(start, stop), True) if stop - start > 1 else (slice(start - 1, stop + 1), False)
    unheard = through & scene.observed & ~scene.inside & ~np.roll(scene.inside, -1)
    for leg in np.unique(find_cuts(scene.tracks, unheard, edge_of(scene.zone.area)).leg) if unheard.any() else ():
        yield slice(leg, leg + 2), False


def _event(limit: Limit, fixes: slice, is_long: bool) -> Event | None:
    """One that is not `is_long` enough to be sure of is a candidate at best."""
    scene = limit.scene
    inside = fixes.start + np.flatnonzero(scene.binding[fixes])
    fix = limit.worst_fix(slice(inside[0], inside[-1] + 1) if len(inside) else fixes)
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
    if is_long and limit.proves(stretch, limit_kn) and not _rests_on_two_fixes(limit, stretch, limit_kn):
        return limit.event(fixes, fix, stretch)
    return limit.event(fixes, fix, stretch, "unproved") if _is_likely(limit, stretch, limit_kn) else None


def _is_likely(limit: Limit, stretch: Stretch, limit_kn: float) -> bool:
    """With the fixes before or after it, the ship is surely too fast, and not for two bad positions."""
    scene, time_s = limit.scene, limit.scene.tracks.time_s
    more_s = ROUNDED_WINDOW_S / 2 if rounding_s(scene.tracks, slice(stretch.first, stretch.last + 1)) else WINDOW_S / 2
    wide = scene.spanning(stretch.first, time_s[stretch.first] - more_s, time_s[stretch.last] + more_s)
    ends = (wide.start, wide.stop - 1), (wide.start, stretch.last), (stretch.first, wide.stop - 1)
    wider = (Stretch(a, b, *made_good_kn(scene.legs, a, b)) for a, b in ends)
    return bool(limit.is_past(stretch.speed - limit_kn)) and any(
        one.low > limit_kn and not _rests_on_two_fixes(limit, one, limit_kn) for one in wider
    )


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
