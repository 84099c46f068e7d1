"""The analyst's verdicts: an append-only file in the study. Needs only the standard library."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from ...base.clock import iso, seconds
from ...base.errors import UserError, explain
from ...base.words import from_json, to_json
from ...rules.events import Event
from ..layout import VERDICTS
from .charges import is_same_charge, is_same_episode, with_released_figures

FORMAT_VERSION = 2
_TEXTS = ("kind", "mmsi", "other_mmsi", "zone", "detector", "why")
_FIGURES = ("limit", "value", "value_low", "value_high")


@dataclass(frozen=True, eq=False)
class Verdict:
    event: Event  # the charge, as the analyst saw it
    verdict: str  # a key of VERDICTS
    note: str = ""
    made: str = ""
    reviewer: str = ""
    is_released: bool = False  # it was read from format 1

    def fits(self, event: Event) -> bool:
        return is_same_charge(self.event, event, self.is_released)


@dataclass(frozen=True)
class Standing:
    """What the analyst has said of an event."""

    given: Verdict | None = None  # on the charge as it is now
    earlier: Verdict | None = None  # on another charge for the same episode, while this one has no verdict
    note: str = ""

    @property
    def verdict(self) -> str:
        return self.given.verdict if self.given else ""


class Verdicts:
    """Every verdict ever given, oldest first. A later one on the same charge replaces an earlier one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.damaged_lines = 0
        self._by_subject: dict[tuple[str, str, str], list[Verdict]] = defaultdict(list)
        self._replaced: set[Verdict] = set()
        for line in path.read_bytes().splitlines() if path.is_file() else []:
            try:
                self._add(_parse(from_json(line), path))
            except (ValueError, LookupError, TypeError, AttributeError):
                # A crash can cut a line short; the others are as good as ever.
                self.damaged_lines += bool(line.strip())

    def give(self, event: Event, verdict: str, note: str = "", reviewer: str = "") -> None:
        """The verdict is on the disk when this returns."""
        self._append(Verdict(event, verdict, note, _now(), reviewer))

    def annotate(self, event: Event, given: Verdict | None, note: str, author: str) -> None:
        """Change only the note. `given` is the verdict in force, which keeps its reviewer and time."""
        given = given or Verdict(event, "", made=_now(), reviewer=author)
        self._append(Verdict(event, given.verdict, note, given.made, given.reviewer), noted=_now(), noted_by=author)

    @property
    def subjects(self) -> set[tuple[str, str, str]]:
        return set(self._by_subject)

    @property
    def current(self) -> list[Verdict]:
        """The verdicts and notes that no later one replaces."""
        every = (one for given in self._by_subject.values() for one in given)
        return [one for one in every if (one.verdict or one.note) and one not in self._replaced]

    def match(self, events: Sequence[Event], zones: Collection[str] = ()) -> list[Standing]:
        """The standing of each event. A verdict is in force for at most one, and only if it makes the same charge.

        Where zones overlap, each has its own event and verdict. A verdict passes to another zone's event only if its
        own zone is no longer among `zones`, as after a new name.
        """
        about = self._about(events, zones)
        fitting: dict[Verdict, list[int]] = defaultdict(list)
        for index, given in enumerate(about):
            for one in given:
                if one.fits(events[index]):
                    fitting[one].append(index)
        holder = {
            one: max(indexes, key=lambda index: one.event.overlap_s(events[index])) for one, indexes in fitting.items()
        }
        return [
            _standing([one for one in given if holder.get(one) == index], [one for one in given if one not in holder])
            for index, given in enumerate(about)
        ]

    def unmatched(self, events: Sequence[Event], zones: Collection[str] = ()) -> list[Verdict]:
        """The current verdicts and notes on episodes that are not among these events."""
        used = {one for given in self._about(events, zones) for one in given}
        return [one for one in self.current if one not in used]

    def _about(self, events: Sequence[Event], zones: Collection[str]) -> list[list[Verdict]]:
        """For each event, what was said of its episode under any charge: that of its own zone last, else in order."""
        present = {*zones, *(event.zone for event in events)}

        def about(event: Event) -> list[Verdict]:
            said = self._by_subject.get(event.subject, ())
            given = [one for one in said if one not in self._replaced and is_same_episode(one.event, event)]
            renamed = [one for one in given if one.event.zone not in present]
            return renamed + [one for one in given if one.event.zone == event.zone]

        return [about(event) for event in events]

    def _add(self, later: Verdict) -> None:
        given = self._by_subject[later.event.subject]
        self._replaced.update(one for one in given if _replaces(later, one))
        given.append(later)

    def _append(self, given: Verdict, **more: str) -> None:
        line = to_json(_record(given) | more).encode() + b"\n"
        try:
            with self.path.open("a+b") as file:
                file.seek(max(file.tell() - 1, 0))
                cut_short = file.read(1) not in (b"", b"\n")
                file.write(b"\n" * cut_short + line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise UserError(explain(error)) from None
        self._add(given)


def _standing(on_this_charge: list[Verdict], on_others: list[Verdict]) -> Standing:
    given = on_this_charge[-1] if on_this_charge else None
    if given and given.verdict:
        return Standing(given, None, given.note)
    earlier = next((one for one in reversed(on_others) if one.verdict), None)
    noted = given or earlier or next(reversed(on_others), None)
    return Standing(given, earlier, noted.note if noted else "")


def _replaces(later: Verdict, one: Verdict) -> bool:
    if not later.event.is_like(one.event):
        return False
    # Release 0.1.0 showed a verdict on any wider charge too, so to overrule it there was to overrule it for good.
    covers = later.event.start_s <= one.event.start_s and later.event.end_s >= one.event.end_s
    return one.fits(later.event) or (later.is_released and covers and later.verdict != one.verdict)


def _now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


def _record(verdict: Verdict) -> dict[str, Any]:
    event = verdict.event
    return {
        "format_version": FORMAT_VERSION,
        "made": verdict.made,
        "reviewer": verdict.reviewer,
        "verdict": verdict.verdict,
        "note": verdict.note,
        "start_time": iso(event.start_s).replace("+00:00", "Z"),
        "end_time": iso(event.end_s).replace("+00:00", "Z"),
        **{name: getattr(event, name) for name in (*_TEXTS, *_FIGURES)},
        "derived": bool(event.derived),
    }


def _parse(record: dict[str, Any], path: Path) -> Verdict:
    if record["format_version"] > FORMAT_VERSION:
        raise UserError("'{path}' holds verdicts from a newer Sealane: upgrade Sealane to read them.", path=path)
    if record["verdict"] not in VERDICTS:
        raise ValueError(record["verdict"])
    said = record["verdict"], str(record["note"]), str(record["made"])
    fields: dict[str, Any] = {name: record[name] if isinstance(record[name], str) else "" for name in _TEXTS}
    fields |= {"start_s": seconds(record["start_time"]), "end_s": seconds(record["end_time"])}
    if record["format_version"] == 1:
        return Verdict(with_released_figures(Event(**fields)), *said, is_released=True)
    fields |= {name: None if record[name] is None else float(record[name]) for name in _FIGURES}
    return Verdict(Event(**fields, derived=bool(record["derived"])), *said, str(record["reviewer"]))
