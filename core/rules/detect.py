"""All the rules of a zone at once, and the same rules held over the model's events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..base.steps import engine_module
from ..zones.kinds import KINDS
from .events import Event
from .scene import Scene

_SAME_EVENT_S = 120  # the model's windows place an event no better than this


def find_events(scene: Scene) -> list[Event]:
    """What the rules find, in order of time."""
    kinds = scene.zone.rules.kinds if scene.binding.any() else []
    return _in_order([event for kind in kinds for event in engine_module(kind.module).detect(scene)])


def as_candidates(scene: Scene, events: list[Event]) -> list[Event]:
    """Those of the model's events that break a rule of this zone, measured as the rules measure."""
    found: dict[tuple[object, ...], Event] = {}
    for event in events:
        kind, fixes = KINDS[event.kind], scene.during(event.mmsi, event.start_s, event.end_s)
        if (
            fixes
            and kind in scene.zone.rules.kinds
            and (own := engine_module(kind.module).measure(scene, event, fixes))
        ):
            own = replace(own, doubt="model", detector="model", score=event.score)
            found.setdefault((own.subject, own.start_s), own)
    return list(found.values())


def combine(found: list[Event], scores: Sequence[float | None], seen: list[Event]) -> list[Event]:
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
        replace(event, score=score, detector="both" if index in agreed else "rules")
        for index, (event, score) in enumerate(zip(found, scores, strict=True))
    ]
    return _in_order(scored + candidates)


def _in_order(events: list[Event]) -> list[Event]:
    return sorted(events, key=lambda event: (event.start_s, event.subject))
