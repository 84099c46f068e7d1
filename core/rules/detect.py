"""All the rules of a zone at once, and the same rules held over the model's events."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ..geo.geodesy import wrap_deg
from .events import KINDS, Event
from .kinds.overtaking import closest_m, overtakings
from .kinds.speed import overspeeds, underspeeds
from .kinds.u_turn import reversals, u_turns
from .rests import Rests
from .scene import Scene

_SAME_EVENT_S = 120  # the model's windows place an event no better than this


def find_events(scene: Scene) -> list[Event]:
    """What the rules find, in order of time."""
    rules = scene.zone.rules
    if not scene.binding.any():
        return []
    events = overspeeds(scene)
    if rules.no_turning or rules.min_up_kn or rules.min_dn_kn:
        found, rests = reversals(scene), Rests(scene)
        events += u_turns(scene, found, rests) if rules.no_turning else []
        events += underspeeds(scene, found.apex, rests) if rules.min_up_kn or rules.min_dn_kn else []
    if rules.no_passing:
        events += overtakings(scene)
    return _in_order(events)


def bound(scene: Scene, events: list[Event]) -> list[Event]:
    """Those of the model's events that break a rule of this zone, with what can be measured of them."""
    return [measured for event in events if (measured := _measured(scene, event))]


def combine(found: list[Event], scores: list[float], seen: list[Event]) -> list[Event]:
    """The rules' events with their scores, and as candidates those that only the model has `seen`."""
    by_subject = defaultdict(list)
    for index, event in enumerate(found):
        by_subject[event.subject].append(index)
    agreed, candidates = set(), []
    for event in seen:
        same = [index for index in by_subject[event.subject] if event.overlap_s(found[index]) >= -_SAME_EVENT_S]
        # The rules have measured who passed whom, so the opposite claim is no candidate.
        opposite = by_subject[event.kind, event.other_mmsi, event.mmsi]
        agreed.update(same)
        if not same and not any(event.overlap_s(found[index]) >= 0 for index in opposite):
            candidates.append(event)
    scored = [
        replace(event, score=float(score), detector="both" if index in agreed else "rules")
        for index, (event, score) in enumerate(zip(found, scores, strict=True))
    ]
    return _in_order(scored + candidates)


def _in_order(events: list[Event]) -> list[Event]:
    return sorted(events, key=lambda event: (event.start_s, event.subject))


def _measured(scene: Scene, event: Event) -> Event | None:
    fixes = scene.during(event.mmsi, event.start_s, event.end_s)
    if fixes is None:
        return None
    rules, speed, time_s = scene.zone.rules, scene.speed[fixes], scene.tracks.time_s[fixes]
    if event.kind in ("overspeed", "underspeed"):
        limits = (scene.max_kn if event.kind == "overspeed" else scene.min_kn)[fixes]
        excess = speed - limits if event.kind == "overspeed" else limits - speed
        if not (excess > scene.tolerance_kn).any() or time_s[-1] - time_s[0] < scene.min_duration_s:
            return None
        at = int(np.nanargmax(excess))
        value, limit = float(speed[at]), float(limits[at])
        evidence = f"{value:.1f} kn against {limit:.3g} kn"
    else:
        at = int(np.argmin(np.abs(time_s - (event.start_s + event.end_s) / 2)))
        others = scene.during(event.other_mmsi, event.start_s, event.end_s)
        if not scene.binding[fixes][at]:
            return None
        if event.kind == "u_turn" and rules.no_turning:
            turned = np.abs(wrap_deg(scene.course[fixes] - scene.course[fixes.start]))
            value, limit = float(np.nan_to_num(turned).max()), scene.settings.turn_deg
            evidence = f"the course changes by {value:.0f}°"
        elif event.kind == "overtaking" and rules.no_passing and others is not None:
            value, limit = closest_m(scene, fixes, others), scene.settings.abeam_m
            evidence = f"about {value:.0f} m from {event.other_mmsi} at the closest"
        else:
            return None
    return replace(
        event,
        zone=rules.name,
        value=round(value, 1),
        limit=round(limit, 2),
        n_fixes=len(time_s),
        derived=bool(scene.tracks.derived[fixes].any()),
        why=f"{KINDS[event.kind]} in the model's view ({evidence}, {len(time_s)} fixes): a candidate until confirmed.",
        detector="model",
        fix=int(fixes.start + at),
    )
