"""The time that a study observed, by which every figure per day is divided: what loading found, and then the marks."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from .clock import DAY_S, iso, seconds, span_text, utc_text
from .errors import UserError
from .outcome import Table
from .palette import GREEN, GREY, RED
from .study import Manifest, Silence, Study
from .words import Text, counted, joined, say

FORMAT_VERSION = 1
CUT_OFF, OTHER_DAYS, WHOLE_DAYS, LONG, MARKED = "cut_off", "other_days", "whole_days", "over_12_hours", "marked"
UNSETTLED = "repeated_hour"
EVIDENCE = {
    "": say("No sign of an outage"),
    CUT_OFF: say("Ships were cut off"),
    OTHER_DAYS: say("Other days have ships at these hours"),
    WHOLE_DAYS: say("Whole days are missing"),
    UNSETTLED: say("Rows were dropped as the clocks went back"),
    LONG: say("Over 12 hours of silence"),
    MARKED: say("Marked by the analyst"),
}
_STATES = {True: say("Outage"), False: say("Observed")}
SHADES = {
    (False, False): (say("Quiet water"), GREY, 0.18),
    (True, False): (say("Outage"), RED, 0.35),
    (True, True): (say("Marked outage"), RED, 0.5),
    (False, True): (say("Marked observed"), GREEN, 0.35),
}
"""By whether a spell is an outage and is a mark: its words, colour and opacity on a timeline."""
BARS_S = {
    300: "5 min",
    900: "15 min",
    3600: "hour",
    6 * 3600: "6 hours",
    DAY_S: "day",
    7 * DAY_S: "week",
    30 * DAY_S: "30 days",
}
_NAMED = 3


@dataclass(frozen=True)
class Spell:
    """A silence, or a stretch of time that the analyst has marked."""

    start_s: float
    end_s: float
    is_outage: bool
    evidence: str  # a key of EVIDENCE
    note: str = ""

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def without(self, start_s: float, end_s: float) -> list["Spell"]:
        ends = (self.start_s, min(self.end_s, start_s)), (max(self.start_s, end_s), self.end_s)
        return [Spell(*pair, self.is_outage, self.evidence, self.note) for pair in ends if pair[0] < pair[1]]

    def as_silence(self) -> Silence:
        return {"start": iso(self.start_s), "end": iso(self.end_s), "outage": self.is_outage, "evidence": self.evidence}


@dataclass(frozen=True)
class Coverage:
    start_s: float  # of the time that the recording is taken to span
    end_s: float
    silences: Sequence[Spell]
    marks: Sequence[Spell]  # they do not overlap. Those that do not touch the recording were made for other AIS.

    @classmethod
    def of(cls, study: Study) -> "Coverage":
        return cls.found_in(study.manifest(), read_marks(study.marks_path))

    @classmethod
    def found_in(cls, manifest: Manifest, marks: Sequence[Spell]) -> "Coverage":
        if "silences" in manifest:
            start_s, end_s = map(seconds, manifest["recorded"])
            return cls(start_s, end_s, list(map(_spell, manifest["silences"])), marks)
        spans = [[seconds(end) for end in span] for span in manifest["observed"]]  # version 0.1.0
        return cls(spans[0][0], spans[-1][1], [Spell(a[1], b[0], True, LONG) for a, b in pairwise(spans)], marks)

    def touches(self, spell: Spell) -> bool:
        return spell.start_s <= self.end_s and spell.end_s >= self.start_s

    @property
    def spells(self) -> list[Spell]:
        """In order: the marks, and what they leave of the silences."""
        marks = list(filter(self.touches, self.marks))
        return sorted([*uncovered(self.silences, marks), *marks], key=lambda spell: spell.start_s)

    @property
    def observed(self) -> list[tuple[float, float]]:
        spells = self.spells
        ends = [self.start_s, self.end_s, *(end for one in spells for end in (one.start_s, one.end_s))]
        edges = [min(ends), *(end for one in spells if one.is_outage for end in (one.start_s, one.end_s)), max(ends)]
        return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end or not spells]

    @property
    def days(self) -> float:
        return sum(end - start for start, end in self.observed) / DAY_S

    def enter(self, manifest: Manifest) -> None:
        """Write into a manifest what was found, and the time observed that follows from it and the marks."""
        manifest["recorded"] = [iso(self.start_s), iso(self.end_s)]
        manifest["silences"] = [spell.as_silence() for spell in self.silences]
        manifest["observed"] = [[iso(start), iso(end)] for start, end in self.observed]
        manifest["observed_days"] = self.days

    def sentences(self, with_advice: bool = True) -> list[str]:
        spells = self.spells
        outages = [spell for spell in spells if spell.is_outage]
        quiet = [spell for spell in spells if not spell.evidence]
        sentences: list[str] = [say("Figures per day rest on {time} observed.", time=span_text(self.days * DAY_S))]
        if outages:
            number = counted("{n:,} outage", "{n:,} outages", len(outages))
            sentences.append(
                say("Left out of that: {number}, of {time} in all: {longest}.", number=number, **_told(outages))
            )
        if quiet:
            number = counted("{n:,} silence", "{n:,} silences", len(quiet))
            sentences.append(
                say("Taken for quiet water: {number}, of {time} in all: {longest}.", number=number, **_told(quiet))
            )
        if quiet and with_advice:
            sentences.append(say("If the receiver was off then, mark an 'Outage' (--outage) in the study's coverage."))
        return sentences

    def table(self, most_quiet: int) -> Table:
        """Every outage and mark, and the longest of the other silences."""
        spells = self.spells
        quiet = set(_longest([spell for spell in spells if not spell.evidence])[:most_quiet])
        rows = [spell_cells(spell) for spell in spells if spell.evidence or spell in quiet]
        return {"title": say("Outages, marks and the longest silences"), "columns": SPELL_COLUMNS, "rows": rows}


SPELL_COLUMNS = [say("From (UTC)"), say("Until (UTC)"), say("Length"), say("Counts as"), say("Why")]


def spell_cells(spell: Spell) -> list[str]:
    why = joined([EVIDENCE[spell.evidence], *[spell.note] * bool(spell.note)], ": ")
    return [utc_text(spell.start_s), utc_text(spell.end_s), span_text(spell.length_s), _STATES[spell.is_outage], why]


def uncovered(spells: Iterable[Spell], covers: Iterable[Spell]) -> list[Spell]:
    left = list(spells)
    for cover in covers:
        left = [part for spell in left for part in spell.without(cover.start_s, cover.end_s)]
    return left


def observed_id(manifest: Manifest) -> str:
    return hashlib.sha256(repr(manifest["observed"]).encode()).hexdigest()[:16]


def read_marks(path: Path) -> list[Spell]:
    if not path.exists():
        return []
    try:
        saved = json.loads(path.read_bytes())
        if saved["format_version"] > FORMAT_VERSION:
            raise UserError("'{folder}' was made by a newer Sealane: upgrade Sealane to open it.", folder=path)
        return [_spell(mark, str(mark["note"])) for mark in saved["marks"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError("'{path}' is damaged: restore it, or delete it and mark again.", path=path) from None


def write_marks(path: Path, marks: Iterable[Spell]) -> None:
    rows = [{**mark.as_silence(), "note": mark.note} for mark in sorted(marks, key=lambda mark: mark.start_s)]
    path.write_text(json.dumps({"format_version": FORMAT_VERSION, "marks": rows}, indent=1), encoding="utf-8")


def _spell(saved: Silence, note: str = "") -> Spell:
    return Spell(seconds(saved["start"]), seconds(saved["end"]), bool(saved["outage"]), saved["evidence"], note)


def _longest(spells: list[Spell]) -> list[Spell]:
    return sorted(spells, key=lambda spell: -spell.length_s)


def _told(spells: list[Spell]) -> dict[str, Text]:
    named = [
        say("{start} to {end}", start=utc_text(one.start_s), end=utc_text(one.end_s))
        for one in _longest(spells)[:_NAMED]
    ]
    more = [say("and {n:,} more", n=len(spells) - _NAMED)] * (len(spells) > _NAMED)
    return {"time": span_text(sum(spell.length_s for spell in spells)), "longest": joined([*named, *more])}
