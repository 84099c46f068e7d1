"""A violations result under the study's current verdicts. Needs only the standard library."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ...base.errors import UserError
from ...base.results import read_info
from ...base.study import Study
from ...rules.events import KINDS, Event
from .tally import Row, breaches, transit_fields, verdict_fields
from .verdicts import Verdict, Verdicts, seconds

Table = dict[str, Any]  # title, columns and rows, as in an Outcome

_VERDICT_FIELDS = ("verdict", "note", "counts")


class Review:
    """`events` are the rows of `violations` in order of time, with `start_s` and `end_s` added."""

    def __init__(self, path: Path, info: dict[str, Any], verdicts: Verdicts | None) -> None:
        self.path, self.info, self.verdicts = path, info, verdicts
        self.unmatched: list[Verdict] = []
        with self._database() as database:
            self.events = [dict(row) for row in database.execute("SELECT * FROM violations ORDER BY start_time, fid")]
        for row in self.events:
            del row["geom"]
            row.update(counts=bool(row["counts"]), start_s=seconds(row["start_time"]), end_s=seconds(row["end_time"]))
        self._stored = {row["event_id"]: [row[name] for name in _VERDICT_FIELDS] for row in self.events}
        self._match()

    @classmethod
    def open(cls, path: Path) -> Review:
        """If the result's study cannot be found, the verdicts are those last stored in the result."""
        info = read_info(path)
        if info is None or info["step"] != "violations":
            raise UserError(f"'{path}' is no violations result: detect violations first, or choose another file.")
        study = _study_of(path, info)
        return cls(path, info, Verdicts(study.verdicts_path) if study else None)

    def give(self, event: Event, verdict: str, note: str) -> None:
        if self.verdicts is None:
            raise UserError(f"The study of '{self.path.name}' is gone: open the study, and detect violations again.")
        self.verdicts.give(event, verdict, note)
        self._match()

    def store(self) -> bool:
        """Copy the current verdicts into the result's own fields, where maps read them; True if any has changed."""
        changed = [row for row in self.events if self._stored[row["event_id"]] != [row[n] for n in _VERDICT_FIELDS]]
        if not changed:
            return False
        breached = breaches(self.events)
        with self._database("rw") as database:
            # The spatial index's triggers name these functions, but call them only for a changed geometry or id.
            for name in ("IsEmpty", "MinX", "MaxX", "MinY", "MaxY"):
                database.create_function(f"ST_{name}", 1, lambda _: None)
            database.executemany(
                "UPDATE violations SET verdict=:verdict, note=:note, counts=:counts WHERE fid=:fid", changed
            )
            # Transit ids count from 0 in the order of the rows.
            for transit_id in {row["transit_id"] for row in changed} - {None}:
                (status,) = database.execute("SELECT status FROM transits WHERE fid = ?", [transit_id + 1]).fetchone()
                values = [*transit_fields(status, breached.get(transit_id)).values(), transit_id + 1]
                database.execute("UPDATE transits SET n_events=?, breach_m=?, compliant=? WHERE fid=?", values)
        self._stored |= {row["event_id"]: [row[name] for name in _VERDICT_FIELDS] for row in changed}
        return True

    def evidence(self, event_id: int) -> list[dict[str, Any]]:
        """For each ship of an event its mmsi and lists of time_s, lon, lat, speed, course, and maybe limit or gap_m."""
        with self._database() as database:
            (text,) = database.execute("SELECT json FROM sealane_evidence WHERE event_id = ?", [event_id]).fetchone()
        return list(json.loads(text))

    def compliance(self) -> Table:
        """By zone. The shares are of the transits that were judged, wholly or in part, and of their judged distance."""
        totals: dict[str, Counter[str]] = defaultdict(Counter)
        for (zone, status, _), group in self._transits().items():
            totals[zone].update({"all": group["count"], status: group["count"]})
            if status != "not_judged":
                totals[zone].update(group)
        counted = Counter(row["zone"] for row in self.events if row["counts"])
        rows = [
            [
                zone,
                _lawful(totals[zone]["breached"], totals[zone]["count"]),
                _lawful(totals[zone]["breach_m"], totals[zone]["judged_m"]),
                counted[zone],
                *(totals[zone][key] for key in ("all", "complete", "partial", "not_judged")),
            ]
            for zone in self.info["zones"]
        ]
        shares = ["Lawful transits", "Lawful distance"]
        columns = ["Zone", *shares, "Violations", "Transits", "Complete", "Partial", "Not judged"]
        return {"title": "Compliance by zone", "columns": columns, "rows": rows}

    def not_judged(self) -> Table:
        groups = self._transits().items()
        rows = [[zone, why, n["count"]] for (zone, status, why), n in groups if status == "not_judged" and n["count"]]
        return {"title": "Transits not judged", "columns": ["Zone", "Reason", "Transits"], "rows": rows}

    def without_position(self) -> list[tuple[str, str | None, str]]:
        """The MMSI, name and type of each ship that was heard, but never with a position."""
        with self._database() as database:
            return [tuple(row) for row in database.execute("SELECT mmsi, name, ship_type FROM no_position")]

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
        columns = ["MMSI", "Ship", "Violations", "Confirmed", *KINDS.values()]
        return {"title": "Repeat offenders", "columns": columns, "rows": rows}

    def _transits(self) -> dict[tuple[str, str, str], Counter[str]]:
        """Totals by zone, status and reason. A transit in which a violation stands has been judged in part."""
        groups: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        for zone, status, reason, count, judged_m in self.info["transits"]:
            groups[zone, status, reason].update({"count": count, "judged_m": judged_m})
        with self._database() as database:
            for transit_id, (_, breach_m) in breaches(self.events).items():
                query = "SELECT zone, status, reason, judged_m FROM transits WHERE fid = ?"
                zone, status, reason, judged_m = database.execute(query, [transit_id + 1]).fetchone()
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
            row.update(verdict_fields(row["detector"], given))
        used = set(matched)
        self.unmatched = [verdict for verdict in self.verdicts.current if verdict not in used]

    @contextmanager
    def _database(self, mode: str = "ro") -> Iterator[sqlite3.Connection]:
        try:
            with (
                closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode={mode}", uri=True)) as database,
                database,
            ):
                database.row_factory = sqlite3.Row
                yield database
        except sqlite3.Error as error:
            raise UserError(f"Cannot use '{self.path}' ({error}): close it elsewhere, or detect again.") from None


def event_of(row: Row) -> Event:
    texts: Row = {name: row[name] or "" for name in ("kind", "mmsi", "other_mmsi", "zone", "detector", "why")}
    return Event(start_s=row["start_s"], end_s=row["end_s"], **texts)


def _study_of(path: Path, info: dict[str, Any]) -> Study | None:
    """The study may have been moved or copied together with its result, or the result moved alone."""
    studies = [Study(path.resolve().parent / info["study_from_here"]), Study(Path(info["study"]))]
    studies = [study for study in studies if study.manifest_path.is_file()]
    same_ais = [study for study in studies if study.manifest()["import_id"] == info["import_id"]]
    return next(iter(same_ais + studies), None)


def _lawful(breached: float, judged: float) -> str:
    if not judged:
        return "not judged"
    # Rounding must not make a breach look like none.
    return f"{min(max(1 - breached / judged, 0), 0.999 if breached else 1):.1%}"
