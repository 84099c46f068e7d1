"""Sailing against the flow of a traffic lane: COLREG rule 10 (b)(i)."""

import math

import numpy as np

from ...base.words import say
from ...geo.geodesy import bearing_deg, wrap_deg
from ...tracks.certainty import GPS_M, slack_m
from ...tracks.ranges import chains
from ..events import Event
from ..scene import Scene

_AGAINST_DEG = 150  # a ship that crosses, even slantwise, keeps a smaller angle to the flow
_LEAST_M = 500.0  # farther than a ship runs while it turns to join the lane
_LAPSE_S = 300.0
_UNABLE = (2, 3)  # not under command and restricted in its ability to manoeuvre, which rules 10 (k) and (l) may excuse


def detect(scene: Scene) -> list[Event]:
    tracks, flow_deg = scene.tracks, scene.zone.rules.lane_deg
    against = (np.abs(wrap_deg(scene.course - flow_deg)) >= _AGAINST_DEG) & (scene.speed >= scene.settings.under_way_kn)
    fixes = np.flatnonzero(against & scene.binding)
    # On the line between two lanes, a ship may be in either.
    depth_m = scene.edge.distance_m(tracks.lon[fixes], tracks.lat[fixes])
    fixes = fixes[depth_m > GPS_M + tracks.resolution_m[fixes]]
    unseen = np.cumsum(np.roll(~scene.observed & ~(scene.legs.knots >= 0.8 * scene.speed), 1))
    goes_on = (np.diff(unseen[fixes]) == 0) & ((np.diff(fixes) == 1) | (np.diff(tracks.time_s[fixes]) <= _LAPSE_S))
    starts, stops = chains(np.ones(len(fixes), bool), np.append(goes_on, False)[: len(fixes)])
    return list(filter(None, (_event(scene, fixes[start:stop]) for start, stop in zip(starts, stops, strict=True))))


def _event(scene: Scene, against: np.ndarray) -> Event | None:
    tracks, flow_deg, first, last = scene.tracks, scene.zone.rules.lane_deg, against[0], against[-1]
    fixes, metres = slice(first, last + 1), round(math.dist(scene.xyz[first], scene.xyz[last]))
    if metres - slack_m(tracks, fixes) < _LEAST_M or np.ptp(tracks.time_s[fixes]) < scene.min_duration_s:
        return None
    course = round(float(bearing_deg(tracks.lon[first], tracks.lat[first], tracks.lon[last], tracks.lat[last]))) % 360
    if abs(wrap_deg(course - flow_deg)) < _AGAINST_DEG:
        return None
    why = say(
        "Made good {metres:,} m towards {course:03}° in {time} ({n} fixes), where traffic flows towards {flow:03g}°.",
        metres=metres,
        course=course,
        time=scene.duration_of(fixes),
        n=last - first + 1,
        flow=flow_deg,
    )
    is_excused = np.isin(tracks.status[fixes], _UNABLE).mean() > 0.5
    doubt = "status" if is_excused else "unproved" if len(against) < 3 else ""
    return scene.event("wrong_way", fixes, against[len(against) // 2], metres, None, why, doubt=doubt)
