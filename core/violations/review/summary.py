"""A result in sentences and tables, under the current verdicts. Needs only the standard library."""

from __future__ import annotations

from collections import Counter

from ...base.steps import Outcome
from ...base.vessels import SHIP_TYPES
from ...rules.events import KINDS
from .result import Review, Table

_MOST = 25


def outcome_of(review: Review) -> Outcome:
    unlocated = review.without_position()
    tables = (review.compliance(), review.not_judged(), _unlocated(unlocated))
    others = {
        "Candidates that only the model sees, not counted until confirmed": sum(
            row["detector"] == "model" and not row["verdict"] for row in review.events
        ),
        "Dismissed, and not counted": sum(row["verdict"] == "dismissed" for row in review.events),
        "Verdicts that match no event now, and are kept": len(review.unmatched),
        "Damaged lines skipped in the verdicts file": review.verdicts.damaged_lines if review.verdicts else 0,
        "Ships heard without a position, and so not judged": len(unlocated),
    }
    return {
        "summary": [
            _violations(review),
            _transits(tables[0]),
            *review.info["problems"][:_MOST],
            *(f"{words}: {count:,}." for words, count in others.items() if count),
        ],
        "tables": [table for table in tables if table["rows"]],
    }


def _violations(review: Review) -> str:
    kinds = Counter(row["kind"] for row in review.events if row["counts"])
    by_kind = ", ".join(f"{words} {kinds[kind]:,}" for kind, words in KINDS.items() if kinds[kind])
    return f"Violations: {kinds.total():,} ({by_kind})." if kinds else "Violations: none."


def _transits(compliance: Table) -> str:
    total, complete, partial, not_judged = (sum(row[column] for row in compliance["rows"]) for column in range(-4, 0))
    if not total:
        return "No ship sailed through a zone: check that the zones lie where the traffic is."
    return f"Transits: {total:,}, of which {complete:,} complete, {partial:,} partial and {not_judged:,} not judged."


def _unlocated(ships: list[tuple[str, str | None, str]]) -> Table:
    more = f" (first {_MOST}; the layer no_position has all)" if len(ships) > _MOST else ""
    rows = [[mmsi, name or "", SHIP_TYPES[ship_type]] for mmsi, name, ship_type in ships[:_MOST]]
    return {"title": f"Heard without a position{more}", "columns": ["MMSI", "Ship", "Type"], "rows": rows}
