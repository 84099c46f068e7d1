"""Entering a closed area."""

import numpy as np

from ...base.words import say
from ...geo.geodesy import degree_sides_m, magnitude
from ...tracks.certainty import slack_m, stray_m
from ...tracks.cuts import edge_of, find_cuts
from ...tracks.positions import degrees_at
from ...tracks.ranges import chains
from ..events import Event
from ..scene import Scene
from ..transits import GRAZE_S

_FEWEST_FIXES = 3  # two in a row can be wrong
_POINTS = 400


def detect(scene: Scene) -> list[Event]:
    inside, time_s = np.flatnonzero(scene.binding), scene.tracks.time_s
    goes_on = (np.diff(scene.run[inside]) == 0) & ((np.diff(inside) == 1) | (np.diff(time_s[inside]) <= GRAZE_S))
    starts, stops = chains(np.ones(len(inside), bool), np.append(goes_on, False)[: len(inside)])
    events = [_seen(scene, inside[start:stop]) for start, stop in zip(starts, stops, strict=True)]
    outside = scene.liable & ~scene.inside
    legs = outside & np.roll(outside, -1) & scene.observed
    cut = np.unique(find_cuts(scene.tracks, legs, edge_of(scene.zone.area)).leg) if legs.any() else ()
    return list(filter(None, events + [_unseen(scene, int(leg)) for leg in cut]))


def _seen(scene: Scene, inside: np.ndarray) -> Event | None:
    tracks, fixes, run = scene.tracks, slice(inside[0], inside[-1] + 1), scene.run_of(inside[0])
    depth_m = scene.edge.distance_m(tracks.lon[inside], tracks.lat[inside])
    sure = inside[depth_m > slack_m(tracks, fixes)]
    if len(sure) == 0 or np.ptp(tracks.time_s[fixes]) < (scene.zone.rules.min_dur_s or 0):
        return None
    doubt = ""
    if len(sure) < _FEWEST_FIXES:
        # Without those fixes the ship must still have entered; else they must at least lie on its way.
        before, after = max(sure[0] - 1, run.start), min(sure[-1] + 1, run.stop - 1)
        if not (before < sure[0] and after > sure[-1] and _must_cross(scene, before, after)):
            doubt = "unproved"
            if _is_spike(scene, before, after):
                return None
    fix, metres = int(inside[depth_m.argmax()]), round(depth_m.max())
    words = {
        "metres": metres,
        "at": scene.time_of(fix, fixes),
        "time": scene.duration_of(fixes),
        "n": len(tracks.lon[fixes]),
    }
    if len(inside) > 1:
        why = say("In the closed area for {time} ({n} fixes). At {at} UTC it was {metres:,} m from the edge.", **words)
    else:
        why = say("In the closed area at one fix. At {at} UTC it was {metres:,} m from the edge.", **words)
    return scene.event("entry", fixes, fix, metres, None, why, doubt=doubt)


def _unseen(scene: Scene, leg: int) -> Event | None:
    """A leg through the area, with no fix in it."""
    tracks, fixes = scene.tracks, slice(leg, leg + 2)
    lon, lat = degrees_at(tracks, where := np.linspace(leg, leg + 1, _POINTS))
    if scene.zone.rules.min_dur_s or not (inside := _is_closed(scene, lon, lat)).any():
        return None
    depth_m, is_proved = scene.edge.distance_m(lon[inside], lat[inside]), _must_cross(scene, leg, leg + 1)
    if not is_proved and (depth_m <= slack_m(tracks, fixes) + stray_m(scene.legs, where[inside]) / 2).all():
        return None
    why = say(
        "Through the closed area between two fixes {time} apart. The line between them gets {metres:,} m inside.",
        time=scene.duration_of(fixes),
        metres=round(depth_m.max()),
    )
    fix = round(float(where[inside][depth_m.argmax()]))
    return scene.event("entry", fixes, fix, round(depth_m.max()), None, why, doubt="" if is_proved else "unproved")


def _is_closed(scene: Scene, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
    return np.asarray(scene.zone.contains(lon, lat) & ~scene.zone.at_berth(lon, lat))


def _must_cross(scene: Scene, first: int, last: int) -> bool:
    """Whether a ship that went from one fix to the other would have to stray too far, on either side, to go round."""
    tracks, share = scene.tracks, np.linspace(0, 1, _POINTS)
    scale = degree_sides_m(tracks.lat[first])
    start, end = np.column_stack([scene.lon[[first, last]], tracks.lat[[first, last]]]) * scale
    widest_m = (last - first) ** 2 * stray_m(scene.legs, np.arange(first, last) + 0.5).max()
    aside_m = slack_m(tracks, slice(first, last + 1)) + 2 * 4 * share * (1 - share) * widest_m
    line, aside = (
        start + share[:, None] * (end - start),
        (end - start)[::-1] * [1, -1] / (magnitude(end - start) + 1e-9),
    )
    return all(_is_closed(scene, *((line + side * aside_m[:, None] * aside) / scale).T).any() for side in (-1, 0, 1))


def _is_spike(scene: Scene, before: int, after: int) -> bool:
    """Whether the way through the fixes between these two takes far more speed than the ship has around them."""
    run, knots = scene.run_of(before), scene.legs.knots
    around = [leg for leg in (before - 1, after) if run.start <= leg < run.stop - 1]
    return bool(around and after > before and knots[before:after].max() > 1.5 * knots[around].max() + 2)
