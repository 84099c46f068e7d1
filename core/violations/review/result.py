"""A violations result under the study's current verdicts. Needs only the standard library."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import cast

from ...base.clock import seconds
from ...base.errors import UserError
from ...base.outcome import Table
from ...base.results import query, read_record, select, studies_of
from ...base.words import say, unpacked
from ...rules.events import Event
from ...zones.kinds import KINDS
from ..layout import EVENTS, STATUSES, TRANSITS, VIOLATIONS, ViolationsRecord
from .tally import EventRow, VerdictFields, breaches, state_of, transit_fields, verdict_fields
from .verdicts import Verdict, Verdicts
from .witness import Witness


class Review:
    """`events` are the rows of `violations` in order of time."""

    def __init__(self, path: Path, record: ViolationsRecord, verdicts: Verdicts | None) -> None:
        self.path, self.record, self.verdicts = path, record, verdicts
        self.unmatched: list[Verdict] = []
        self.events: list[EventRow] = []
        for row in map(dict, self._select("SELECT * FROM violations ORDER BY start_time, fid")):
            row.update(counts=bool(row["counts"]), start_s=seconds(row["start_time"]), end_s=seconds(row["end_time"]))
            self.events.append(cast(EventRow, row | {"geom": None}))
        sql = "SELECT transit_id, fid, zone, status, reason, judged_m FROM transits WHERE transit_id IN"
        self.transits = {row[0]: row for row in self._select(f"{sql} (SELECT transit_id FROM violations)")}  # nosec B608
        self.mark_stored()
        self._match()

    @classmethod
    def open(cls, path: Path) -> Review:
        """If the result's study cannot be found, the verdicts are those last stored in the result."""
        if (record := read_record(path, VIOLATIONS.name)) is None:
            raise UserError(
                "'{path}' is no violations result: detect violations first, or choose another file.", path=path
            )
        studies = sorted(studies_of(path, record), key=lambda one: one.manifest()["import_id"] != record["import_id"])
        return cls(path, cast(ViolationsRecord, record), Verdicts(studies[0].verdicts_path) if studies else None)

    def give(self, event: Event, verdict: str, note: str) -> None:
        if self.verdicts is None:
            raise UserError(
                "The study of '{file}' is gone: open the study, and detect violations again.", file=self.path.name
            )
        self.verdicts.give(event, verdict, note)
        self._match()

    def unstored(self) -> list[tuple[str, int, Mapping[str, object]]]:
        """The layer, feature id and fields of each row whose copy in the file lags behind the verdicts."""
        changed = [row for row, stored in zip(self.events, self._stored, strict=True) if _verdict_of(row) != stored]
        breached, transits = (
            breaches(self.events),
            (self.transits[one] for one in {row["transit_id"] for row in changed} - {None}),
        )
        return [
            *((EVENTS.name, row["fid"], _verdict_of(row)) for row in changed),
            *((TRANSITS.name, row["fid"], transit_fields(row["status"], breached.get(row[0]))) for row in transits),
        ]

    def mark_stored(self) -> None:
        self._stored = [_verdict_of(row) for row in self.events]

    def why(self, row: EventRow) -> str:
        """As a `Text`, unless version 0.1.0 made the result."""
        worded = query(self.path, f"SELECT json FROM sealane_why WHERE event_id = {row['event_id']:d}")  # nosec B608
        return cast(str, unpacked(json.loads(worded[0][0]))) if worded else row["why"]

    def evidence(self, event_id: int) -> list[Witness]:
        return list(json.loads(self._select("SELECT json FROM sealane_evidence WHERE event_id = ?", event_id)[0][0]))

    def states(self) -> Counter[tuple[str, str]]:
        """How many events each kind has in each of `STATES`."""
        return Counter((row["kind"], state_of(row["verdict"], row["detector"])) for row in self.events)

    def n_in(self, state: str) -> int:
        return sum(count for (_, own), count in self.states().items() if own == state)

    def totals(self) -> dict[str, Counter[str]]:
        """By zone: its transits in `all` and by status, and the figures of those that were judged."""
        totals: dict[str, Counter[str]] = {zone: Counter() for zone in self.record["zones"]}
        for (zone, status, _), group in self._transits().items():
            totals[zone].update({"all": group["count"], status: group["count"]})
            if status != "not_judged":
                totals[zone].update(group)
        return totals

    def compliance(self) -> Table:
        """By zone. The shares are of the transits that were judged, wholly or in part, and of their judged distance."""
        counted = Counter(row["zone"] for row in self.events if row["counts"])
        rows = [
            [
                zone,
                _lawful(n["breached"], n["count"]),
                _lawful(n["breach_m"], n["judged_m"]),
                counted[zone],
                n["all"],
                *(n[status] for status in STATUSES),
            ]
            for zone, n in self.totals().items()
        ]
        shares = [say("Lawful transits"), say("Lawful distance")]
        columns = [say("Zone"), *shares, say("Violations"), say("Transits"), *STATUSES.values()]
        return {"title": say("Compliance by zone"), "columns": columns, "rows": rows}

    def not_judged(self) -> Table:
        groups = self._transits().items()
        rows = [
            [zone, why and say(why), n["count"]]
            for (zone, status, why), n in groups
            if status == "not_judged" and n["count"]
        ]
        return {
            "title": say("Transits not judged"),
            "columns": [say("Zone"), say("Reason"), say("Transits")],
            "rows": rows,
        }

    def without_position(self) -> list[tuple[str, str | None, str]]:
        """The MMSI, name and type of each ship that was heard, but never with a position."""
        return [tuple(row) for row in self._select("SELECT mmsi, name, ship_type FROM no_position")]

    def offenders(self) -> Table:
        """Ships with more than one violation that counts, most first."""
        by_ship = defaultdict(list)
        for row in self.events:
            if row["counts"]:
                by_ship[row["mmsi"]].append(row)
        rows = [
            [
                mmsi,
                events[0]["name"] or "",
                len(events),
                sum(row["verdict"] == "confirmed" for row in events),
                *(sum(row["kind"] == kind for row in events) for kind in KINDS),
            ]
            for mmsi, events in sorted(by_ship.items(), key=lambda item: (-len(item[1]), item[0]))
            if len(events) > 1
        ]
        columns = [
            say("MMSI"),
            say("Ship"),
            say("Violations"),
            say("Confirmed"),
            *(kind.words for kind in KINDS.values()),
        ]
        return {"title": say("Repeat offenders"), "columns": columns, "rows": rows}

    def _transits(self) -> dict[tuple[str, str, str | None], Counter[str]]:
        """Totals by zone, status and reason. A transit in which a violation stands has been judged in part."""
        groups: dict[tuple[str, str, str | None], Counter[str]] = defaultdict(Counter)
        for zone, status, reason, count, judged_m in self.record["transits"]:
            groups[zone, status, reason].update({"count": count, "judged_m": judged_m})
        for transit_id, (_, breach_m) in breaches(self.events).items():
            zone, status, reason, judged_m = self.transits[transit_id][2:]
            if status == "not_judged":
                groups[zone, status, reason].subtract({"count": 1, "judged_m": judged_m})
                status = "partial"
                groups[zone, status, reason].update({"count": 1, "judged_m": judged_m})
            groups[zone, status, reason].update({"breached": 1, "breach_m": breach_m})
        return groups

    def _match(self) -> None:
        if self.verdicts is None:
            return
        reviewed = self.verdicts.subjects
        rows = [row for row in self.events if (row["kind"], row["mmsi"], row["other_mmsi"] or "") in reviewed]
        matched = self.verdicts.match([event_of(row) for row in rows])
        for row, given in zip(rows, matched, strict=True):
            row.update(cast(EventRow, verdict_fields(row["detector"], given)))
        used = set(matched)
        self.unmatched = [verdict for verdict in self.verdicts.current if verdict not in used]

    def _select(self, sql: str, *values: object) -> list[sqlite3.Row]:
        try:
            return select(self.path, sql, *values)
        except sqlite3.Error as error:
            raise UserError(
                "Cannot use '{path}' ({cause}): close it elsewhere, or detect again.", path=self.path, cause=error
            ) from None


def event_of(row: EventRow) -> Event:
    ships = row["kind"], row["mmsi"], row["start_s"], row["end_s"], row["other_mmsi"] or ""
    return Event(*ships, row["zone"], why=row["why"], detector=row["detector"])


def _verdict_of(row: EventRow) -> VerdictFields:
    return {"verdict": row["verdict"], "note": row["note"], "counts": row["counts"]}


def _lawful(breached: float, judged: float) -> str:
    if not judged:
        return say("not judged")
    # Rounding must not make a breach look like none.
    return f"{min(max(1 - breached / judged, 0), 0.999 if breached else 1):.1%}"
