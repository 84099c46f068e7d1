"""What verdicts make of the rows of `violations` and `transits`. Needs only the standard library."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from ...base.clock import utc_text
from ...base.words import Text, say
from ...rules.events import Event
from .verdicts import Standing

STATES = {
    "confirmed": say("Confirmed"),
    "open": say("Not reviewed"),
    "dismissed": say("Dismissed"),
    "candidate": say("Candidates"),
}
CHANGED = say("Changed since review")
"""No state of its own: such an event is not reviewed, or a candidate."""


class VerdictFields(TypedDict):
    verdict: str | None
    note: str | None
    counts: bool
    reviewer: str | None
    reviewed: str | None
    changed: bool
    old_verdict: str | None
    old_charge: str | None


class EventRow(VerdictFields):
    """The fields of `violations` that code reads by name, with its times as seconds."""

    fid: int
    event_id: int
    kind: str
    mmsi: str
    name: str | None
    other_mmsi: str | None
    other_name: str | None
    zone: str
    start_s: float
    end_s: float
    value: float
    value_low: float | None
    value_high: float | None
    doubt: str | None
    type_unknown: bool
    limit: float | None
    unit: str
    n_fixes: int
    speed_from: str
    berthing: bool
    why: str
    detector: str
    score: float | None
    transit_id: int | None
    lon: float
    lat: float


def state_of(verdict: str | None, doubt: str | None) -> str:
    """A key of `STATES`."""
    return verdict or ("candidate" if doubt else "open")


def is_candidate(row: EventRow) -> bool:
    return state_of(row["verdict"], row["doubt"]) == "candidate"


def verdict_fields(doubt: str | None, standing: Standing) -> VerdictFields:
    """A dismissed event does not count against compliance; nor does a candidate, until it is confirmed."""
    given, earlier = standing.given if standing.verdict else None, standing.earlier
    return {
        "verdict": standing.verdict or None,
        "note": standing.note or None,
        "counts": state_of(standing.verdict, doubt) in ("confirmed", "open"),
        "reviewer": (given.reviewer or None) if given else None,
        "reviewed": given.made.replace("+00:00", "Z") if given else None,
        "changed": earlier is not None,
        "old_verdict": earlier.verdict if earlier else None,
        "old_charge": str(charge_words(earlier.event)) if earlier else None,
    }


def charge_words(event: Event) -> Text:
    """The sentence with its times, since a charge may change in these alone."""
    start, end = utc_text(event.start_s, True), utc_text(event.end_s, True)
    return say("{start} to {end} UTC: {why}", start=start, end=end.removeprefix(start[:11]), why=event.why)


def breaches(events: Iterable[Mapping[str, Any]]) -> dict[int, tuple[int, float]]:
    """By transit: how many events count against it, and the metres sailed in them, none counted twice."""
    stretches = defaultdict(list)
    for event in events:
        if event["counts"] and event["transit_id"] is not None:
            stretches[event["transit_id"]].append((event["from_m"], event["to_m"]))
    return {transit_id: (len(spans), _covered_m(spans)) for transit_id, spans in stretches.items()}


def transit_fields(status: str, breach: tuple[int, float] | None) -> dict[str, float | None]:
    """A transit that was not judged is neither compliant nor not, unless a violation in it stands."""
    n_events, breach_m = breach or (0, 0.0)
    compliant = None if status == "not_judged" and not n_events else not n_events
    return {"n_events": n_events, "breach_m": round(breach_m, 1), "compliant": compliant}


def _covered_m(spans: list[tuple[float, float]]) -> float:
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return total
