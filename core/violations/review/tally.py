"""What verdicts make of the rows of `violations` and `transits`. Needs only the standard library."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from ...base.words import say
from .verdicts import Verdict

STATES = {
    "confirmed": say("Confirmed"),
    "open": say("Not reviewed"),
    "dismissed": say("Dismissed"),
    "candidate": say("Candidates"),
}


class VerdictFields(TypedDict):
    verdict: str | None
    note: str | None
    counts: bool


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


def state_of(verdict: str | None, detector: str) -> str:
    """A key of `STATES`."""
    return verdict or ("candidate" if detector == "model" else "open")


def is_candidate(row: EventRow) -> bool:
    return state_of(row["verdict"], row["detector"]) == "candidate"


def verdict_fields(detector: str, given: Verdict | None) -> VerdictFields:
    """A dismissed event does not count against compliance; nor does a candidate, until it is confirmed."""
    verdict, note = (given.verdict, given.note) if given else ("", "")
    counts = state_of(verdict, detector) in ("confirmed", "open")
    return {"verdict": verdict or None, "note": note or None, "counts": counts}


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
