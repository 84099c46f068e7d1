"""How well one list of events agrees with another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..rules.events import Event


@dataclass(frozen=True)
class Agreement:
    matched: tuple[Event, ...] = ()
    false: tuple[Event, ...] = ()
    missed: tuple[Event, ...] = ()

    def __add__(self, other: Agreement) -> Agreement:
        return Agreement(self.matched + other.matched, self.false + other.false, self.missed + other.missed)

    def of(self, *kinds: str) -> Agreement:
        return Agreement(*(tuple(e for e in part if e.kind in kinds) for part in vars(self).values()))

    @property
    def precision(self) -> float:
        return _share(len(self.matched), len(self.false))

    @property
    def recall(self) -> float:
        return _share(len(self.matched), len(self.missed))

    @property
    def f1(self) -> float:
        return _share(2 * len(self.matched), len(self.false) + len(self.missed))


def match(found: Iterable[Event], truth: Iterable[Event], slack_s: float = 120) -> Agreement:
    """Pair events of one kind, with the same ships in the same roles, whose times overlap within the slack.

    Each true event takes one partner, so an episode reported in two pieces counts one as false.
    """
    waiting = defaultdict(list)
    for event in sorted(truth, key=lambda event: event.end_s):
        waiting[_key(event)].append(event)
    matched, false = [], []
    for event in sorted(found, key=lambda event: event.end_s):
        others = waiting[_key(event)]
        near = (e for e in others if e.start_s - slack_s <= event.end_s and event.start_s <= e.end_s + slack_s)
        if partner := next(near, None):
            others.remove(partner)
            matched.append(event)
        else:
            false.append(event)
    return Agreement(tuple(matched), tuple(false), tuple(event for rest in waiting.values() for event in rest))


def _key(event: Event) -> tuple[str, str, str]:
    return event.kind, event.mmsi, event.other_mmsi


def _share(right: int, wrong: int) -> float:
    """NaN where there is nothing to count, so that an empty result passes no threshold."""
    return right / (right + wrong) if right + wrong else float("nan")
