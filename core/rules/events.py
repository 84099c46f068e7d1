"""One episode of one rule being broken. Needs only the standard library."""

from __future__ import annotations

from dataclasses import dataclass

from ..base.words import say

WAYS = {1: say("upbound"), -1: say("downbound")}
DOUBTS = {
    "unproved": say("The fixes make it likely, but do not prove it"),
    "berthing": say("The ship was going to or from a berth"),
    "status": say("The status that the ship reported may excuse it"),
    "model": say("Only the model sees it"),
}
"""Why an event is a candidate, which counts only once it is confirmed."""


@dataclass(frozen=True)
class Event:
    kind: str
    mmsi: str  # in an overtaking, the overtaker
    start_s: float
    end_s: float
    other_mmsi: str = ""
    zone: str = ""
    value: float | None = None  # in its kind's unit
    value_low: float | None = None  # where the value is an estimate, its range
    value_high: float | None = None
    limit: float | None = None
    n_fixes: int = 0
    derived: bool = False  # the speeds come from positions
    berthing: bool = False  # a U-turn next to where the ship moors
    why: str = ""
    doubt: str = ""  # a key of DOUBTS for a candidate
    type_unknown: bool = False  # the zone exempts some types, and the ship's is not known
    detector: str = "rules"  # "model" where only the model sees it, "both" where it agrees with the rules
    score: float | None = None
    fix: int = -1  # the fix of its scene at which the zone's rule binds the ship

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.kind, self.mmsi, self.other_mmsi

    def is_like(self, other: Event) -> bool:
        """Whether the two are one episode in one zone, as two runs with other settings may find it."""
        return self.subject == other.subject and self.zone == other.zone and self.overlap_s(other) > -0.5

    def overlap_s(self, other: Event) -> float:
        """Negative if there is time between the two."""
        return min(self.end_s, other.end_s) - max(self.start_s, other.start_s)
