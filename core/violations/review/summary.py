"""A result in sentences and tables, under the current verdicts."""

from collections import Counter

from ...base.outcome import Outcome, Table
from ...base.vessels import SHIP_TYPES
from ...base.words import joined, say
from ...zones.kinds import KINDS
from ..layout import STATUSES, UNLOCATED
from .result import Review

_MOST = 25


def outcome_of(review: Review) -> Outcome:
    unlocated, changes = review.without_position(), review.changes()
    tables = (review.compliance(), _first_of(changes), review.not_judged(), _unlocated(unlocated))
    others = {
        say("Candidates, not counted until confirmed"): review.n_in("candidate"),
        say("Changed since review, and to be reviewed again"): len(changes["rows"]),
        say("Dismissed, and not counted"): review.n_in("dismissed"),
        say("Verdicts that match no event now, and are kept"): len(review.unmatched),
        say("Damaged lines skipped in the verdicts file"): review.verdicts.damaged_lines if review.verdicts else 0,
        say("Ships heard without a position, and so not judged"): len(unlocated),
    }
    counts = (say("{what}: {n:,}.", what=words, n=count) for words, count in others.items() if count)
    summary = [_violations(review), _transits(review), *review.record["problems"][:_MOST], *counts]
    return {"summary": summary, "tables": [table for table in tables if table["rows"]]}


def _violations(review: Review) -> str:
    kinds = Counter(row["kind"] for row in review.events if row["counts"])
    by_kind = joined(joined([kind.words, f"{kinds[key]:,}"], " ") for key, kind in KINDS.items() if kinds[key])
    return say("Violations: {n:,} ({kinds}).", n=kinds.total(), kinds=by_kind) if kinds else say("Violations: none.")


def _transits(review: Review) -> str:
    totals = review.totals().values()
    counts = {key: sum(zone[key] for zone in totals) for key in ("all", *STATUSES)}
    if not counts["all"]:
        return say("No ship sailed through a zone: check that the zones lie where the traffic is.")
    return say(
        "Transits: {all:,}, of which {complete:,} complete, {partial:,} partial and {not_judged:,} not judged.",
        **counts,
    )


def _first_of(changes: Table) -> Table:
    if len(changes["rows"]) <= _MOST:
        return changes
    title = say("Changed since review (first {n}; the layer violations has all)", n=_MOST)
    return {"title": title, "columns": changes["columns"], "rows": changes["rows"][:_MOST]}


def _unlocated(ships: list[tuple[str, str | None, str]]) -> Table:
    some = say("Heard without a position (first {n}; the layer no_position has all)", n=_MOST)
    rows = [[mmsi, name or "", SHIP_TYPES[ship_type]] for mmsi, name, ship_type in ships[:_MOST]]
    title = some if len(ships) > _MOST else say(UNLOCATED.title)
    return {"title": title, "columns": [say("MMSI"), say("Ship"), say("Type")], "rows": rows}
