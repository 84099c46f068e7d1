"""The analyst's verdicts: an append-only file in the study. Needs only the standard library."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from ...base.clock import iso, seconds
from ...base.errors import UserError, explain
from ...rules.events import Event
from ..layout import VERDICTS

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Verdict:
    event: Event  # as it was when the analyst saw it
    verdict: str  # a key of VERDICTS
    note: str = ""
    made: str = ""


class Verdicts:
    """Every verdict ever given, oldest first. A later one on the same event replaces an earlier one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.damaged_lines = 0
        self._by_subject: dict[tuple[str, str, str], list[Verdict]] = defaultdict(list)
        for line in path.read_bytes().splitlines() if path.is_file() else []:
            try:
                verdict = _parse(json.loads(line), path)
                self._by_subject[verdict.event.subject].append(verdict)
            except (ValueError, KeyError, TypeError):
                # A crash can cut a line short; the others are as good as ever.
                self.damaged_lines += bool(line.strip())

    def give(self, event: Event, verdict: str, note: str = "") -> None:
        """The verdict is on the disk when this returns."""
        given = Verdict(event, verdict, note, datetime.now(timezone.utc).isoformat(timespec="seconds"))
        line = json.dumps(_record(given)).encode() + b"\n"
        try:
            with self.path.open("a+b") as file:
                file.seek(max(file.tell() - 1, 0))
                cut_short = file.read(1) not in (b"", b"\n")
                file.write(b"\n" * cut_short + line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise UserError(explain(error)) from None
        self._by_subject[event.subject].append(given)

    @property
    def subjects(self) -> set[tuple[str, str, str]]:
        return set(self._by_subject)

    @property
    def current(self) -> list[Verdict]:
        """The verdicts and notes that no later one replaces."""
        return [
            verdict
            for given in self._by_subject.values()
            for index, verdict in enumerate(given)
            if (verdict.verdict or verdict.note)
            and not any(verdict.event.is_like(later.event) for later in given[index + 1 :])
        ]

    def match(self, events: Sequence[Event]) -> list[Verdict | None]:
        """For each event, the verdict on the same kind and ships that overlaps it longest; of equals, the latest.

        Where zones overlap, each has its own event and verdict. A verdict passes to another zone's event only if
        its own zone has none, as after a zone is renamed.
        """
        overlapping = [
            [verdict for verdict in self._by_subject.get(event.subject, ()) if _overlap_s(event, verdict.event) >= 0]
            for event in events
        ]
        pairs = list(zip(events, overlapping, strict=True))
        at_home = {verdict for event, given in pairs for verdict in given if verdict.event.zone == event.zone}
        return [_best(event, given, at_home) for event, given in pairs]


def _best(event: Event, given: list[Verdict], at_home: set[Verdict]) -> Verdict | None:
    own = [verdict for verdict in given if verdict.event.zone == event.zone]
    choices = own or [verdict for verdict in given if verdict not in at_home]
    return max(reversed(choices), key=lambda verdict: _overlap_s(event, verdict.event), default=None)


def _overlap_s(one: Event, other: Event) -> float:
    """To the second, since files keep times less finely than floats do."""
    return round(one.overlap_s(other))


def _record(verdict: Verdict) -> dict[str, Any]:
    event = verdict.event
    return {
        "format_version": FORMAT_VERSION,
        "made": verdict.made,
        "verdict": verdict.verdict,
        "note": verdict.note,
        "start_time": iso(event.start_s).replace("+00:00", "Z"),
        "end_time": iso(event.end_s).replace("+00:00", "Z"),
        **{name: getattr(event, name) for name in _TEXTS},
    }


def _parse(record: dict[str, Any], path: Path) -> Verdict:
    if record["format_version"] > FORMAT_VERSION:
        raise UserError("'{path}' holds verdicts from a newer Sealane: upgrade Sealane to read them.", path=path)
    if record["verdict"] not in VERDICTS:
        raise ValueError(record["verdict"])
    texts: dict[str, Any] = {name: str(record[name]) for name in _TEXTS}
    event = Event(start_s=seconds(record["start_time"]), end_s=seconds(record["end_time"]), **texts)
    return Verdict(event, record["verdict"], str(record["note"]), str(record["made"]))


_TEXTS = ("kind", "mmsi", "other_mmsi", "zone", "detector", "why")
