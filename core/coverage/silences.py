"""Which silences were outages. Without evidence, a silence is quiet water. docs/coverage.md gives the reasons."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow.parquet as pq

from ..ais.heard import SLOT_MS, Heard, merged, ship_bits
from ..base.clock import DAY_S, seconds
from ..base.coverage import BARS_S, CUT_OFF, OTHER_DAYS, UNSETTLED, WHOLE_DAYS, Coverage, Spell
from ..base.scope import LegSettings
from ..base.study import Study, Timeline
from ..tracks.table import read_tracks
from .witnesses import chance_of_cuts

_CHANCE = 0.05  # of taking quiet water for an outage
_SHORTEST_S, _MISSED_REPORTS = 600.0, 5
_CROWD = 20  # so many ships never fall silent together by themselves
_DAYS_AROUND = 4
_WEEK_S, _ALIKE_S = 7 * DAY_S, 4 * 3600
_FEWEST_SHIPS = 5
_MOST_BARS = 400


def heard_by(study: Study) -> Heard:
    """A study from version 0.1.0 kept only the fixes that passed its filters, and the ends of its long silences."""
    if study.heard_path.exists():
        return Heard.from_table(pq.read_table(study.heard_path))
    ends_ms = np.array([round(1000 * seconds(end)) for span in study.manifest()["observed"] for end in span])
    parts = (
        Heard.of(np.round(1000 * one.time_s).astype(np.int64), ship_bits(list(one.mmsi))[one.run])
        for one in read_tracks(study)
    )
    return merged([replace(ends := Heard.of(ends_ms), rows=0 * ends.rows), *parts])


def timeline_of(heard: Heard) -> Timeline:
    heard = _without_strays(heard)
    first_s = heard.first_ms / 1000
    step_s = next((step for step in BARS_S if np.ptp(first_s) / step <= _MOST_BARS), max(BARS_S))
    start_s = float(first_s[0] // step_s * step_s)
    rows = np.bincount(((first_s - start_s) // step_s).astype(int), heard.rows)
    return {"start_s": start_s, "step_s": step_s, "rows": rows.astype(int).tolist()}


def find_coverage(
    heard: Heard, study: Study, settings: LegSettings, usual_s: float, unsettled_ms: Sequence[Sequence[int]] = ()
) -> Coverage:
    """With no marks. Of `study`, only the fixes are read.

    `usual_s` is the time between a ship's fixes, and `unsettled_ms` the repeated hours from which rows were dropped.
    """
    shortest_s = max(60 * settings.unseen_min, _SHORTEST_S, _MISSED_REPORTS * usual_s)
    days = _Days(_without_strays(heard), shortest_s)
    starts_s, ends_s = days.starts_s, days.ends_s
    missing = days.missing() * ~days.is_weekly
    rest_s = ends_s - starts_s - missing * DAY_S
    evidence, ships = np.full(len(starts_s), "", object), days.usual_ships(starts_s, rest_s)
    # Ships come in company, and some days are busier than others: it takes twice as many as if they came by chance.
    evidence[_stands_out(np.where(ships >= _FEWEST_SHIPS, np.exp(-ships / 2), 1), rest_s)] = OTHER_DAYS
    evidence[days.cuts_a_crowd(starts_s, ends_s)] = CUT_OFF
    for first_ms, last_ms in unsettled_ms:
        evidence[(starts_s < last_ms / 1000) & (ends_s > first_ms / 1000)] = UNSETTLED
    if (evidence == "").any():
        chance = chance_of_cuts(study, starts_s, ends_s, shortest_s)
        evidence[(evidence == "") & _stands_out(chance, ends_s - starts_s)] = CUT_OFF
    spells = [spell for one in zip(starts_s, ends_s, evidence, missing, strict=True) for spell in _spells(*one)]
    before, after = days.quiet_ends(evidence != "")
    # The days off that complete the last week of a timetable are quiet too.
    rest_of_week_s = (before - after) % _WEEK_S
    after += rest_of_week_s * bool(
        rest_of_week_s <= (ends_s - starts_s)[days.is_weekly & (evidence == "")].max(initial=0)
    )
    edges = Spell(before, days.first_s, False, ""), Spell(days.last_s, after, False, "")
    listed_s = max(shortest_s, 60 * settings.gap_min)
    spells = [spell for spell in (*spells, *edges) if spell.is_outage or spell.length_s > listed_s]
    return Coverage(before, after, sorted(spells, key=lambda spell: spell.start_s), [])


def _without_strays(heard: Heard) -> Heard:
    """One instant, days from any other, comes from a wrong clock."""
    apart = np.pad(heard.first_ms[1:] - heard.last_ms[:-1] > 1000 * DAY_S, 1, constant_values=True)
    is_stray = apart[:-1] & apart[1:] & (heard.first_ms == heard.last_ms)
    return heard if is_stray.mean() > 0.5 else heard[~is_stray]


def _stands_out(chance: np.ndarray, length_s: np.ndarray) -> np.ndarray:
    """Among many silences, some look odd by luck. Each is set against those about as long or longer, by Benjamini
    and Hochberg's rule, so that outages that recur bear each other out."""
    found = np.zeros(len(chance), bool)
    for one in np.flatnonzero(chance < _CHANCE):
        peers = np.sort(chance[length_s >= length_s[one] / 2])
        found[one] = chance[one] <= peers[peers <= _CHANCE * np.arange(1, len(peers) + 1) / len(peers)].max(initial=0)
    return found


def _spells(start_s: float, end_s: float, evidence: str, missing: int) -> list[Spell]:
    """Whole days go as whole days, so that the quiet night on either side stays."""
    if evidence or not missing:
        return [Spell(float(start_s), float(end_s), bool(evidence), evidence)]
    from_s = float(min(math.ceil(start_s / DAY_S) * DAY_S, end_s - missing * DAY_S))
    outage = Spell(from_s, from_s + int(missing) * DAY_S, True, WHOLE_DAYS)
    return [outage, *Spell(float(start_s), float(end_s), False, "").without(outage.start_s, outage.end_s)]


class _Days:
    """What was heard, and the silences between."""

    def __init__(self, heard: Heard, shortest_s: float) -> None:
        self._heard, self.first_s, self.last_s = heard, float(heard.first_ms[0] / 1000), float(heard.last_ms[-1] / 1000)
        before = np.flatnonzero(heard.first_ms[1:] - heard.last_ms[:-1] > 1000 * shortest_s)
        self.starts_s, self.ends_s = heard.last_ms[before] / 1000, heard.first_ms[before + 1] / 1000
        self._heard_days = np.unique(heard.first_ms // (1000 * DAY_S))

    def cuts_a_crowd(self, starts_s: np.ndarray, ends_s: np.ndarray) -> np.ndarray:
        edges_s = np.array([starts_s - SLOT_MS / 1000, ends_s])
        return np.asarray(self._heard.ships_within(edges_s, edges_s + SLOT_MS / 1000).max(axis=0) >= _CROWD)

    def usual_ships(self, starts_s: np.ndarray, length_s: np.ndarray) -> np.ndarray:
        """How many ships these hours hold on other days, leaving out those within a silence of a day or more."""
        others_s, is_other = self._on_other_days(starts_s, length_s)
        is_other &= (length_s < DAY_S) & ~self._within_any(
            self.ends_s - self.starts_s >= DAY_S, others_s + length_s / 2
        )
        ships = self._heard.ships_within(others_s, others_s + length_s * is_other)
        return (
            np.asarray(np.ma.median(np.ma.masked_where(~is_other, ships), axis=0).filled(0))
            if len(starts_s)
            else starts_s
        )

    @cached_property
    def _nights_s(self) -> np.ndarray:
        """The longest silence that begins on each day that was heard, up to a day."""
        nights_s, day = np.zeros(len(self._heard_days)), self._heard_days.searchsorted(self.starts_s // DAY_S)
        np.maximum.at(nights_s, day, np.minimum(self.ends_s - self.starts_s, DAY_S))
        return nights_s

    @cached_property
    def is_weekly(self) -> np.ndarray:
        """The days off of a timetable: in traffic that also rests at night, they come round in most weeks."""
        length_s, found = self.ends_s - self.starts_s, np.zeros(len(self.starts_s), bool)
        long = np.flatnonzero((length_s >= DAY_S) & (length_s < _WEEK_S) & (np.median(self._nights_s) > _ALIKE_S))
        apart_s = (self.starts_s[long, None] - self.starts_s[long] + _ALIKE_S) % _WEEK_S
        weeks = ((apart_s < 2 * _ALIKE_S) & (np.abs(length_s[long, None] - length_s[long]) < _ALIKE_S)).sum(axis=1)
        # Two weekends will do; a few single days, a week apart, are more likely samples.
        found[long] = weeks >= np.maximum(
            np.where(length_s[long] < 3 * DAY_S, 2, 3), (self.last_s - self.first_s) / _WEEK_S / 2
        )
        return found

    def missing(self) -> np.ndarray:
        """For each silence, the whole days by which it outlasts the usual night, unless empty days are usual too."""
        length_s, day = self.ends_s - self.starts_s, self._heard_days.searchsorted(self.starts_s // DAY_S)
        if not (length_s >= DAY_S).any():
            return np.zeros(len(length_s), int)
        nights_s = self._nights_s
        whole = np.minimum(length_s // DAY_S, np.round((length_s - np.median(nights_s)) / DAY_S)).clip(0)
        ships = self._heard.ships_within(self._heard_days * DAY_S - 0.001, (self._heard_days + 1.0) * DAY_S)
        arrivals = np.maximum(ships, np.bincount(day, minlength=len(ships)))
        # A day is known to be heard only by a ship, so its first proves nothing.
        by_ships = arrivals.sum() * np.exp(-whole * (arrivals.mean() - 1))
        all_days = len(ships) + whole.sum()
        by_days = all_days * ((whole.sum() - whole) / (all_days - whole)) ** whole
        # Where ships come by chance, one empty day among full ones is nothing unusual.
        others_s = nights_s[:-1][nights_s[:-1] < DAY_S]
        if len(others_s) and np.ptp(np.percentile(others_s, [25, 75])) > _ALIKE_S / 2:
            by_days[:] = 1
        return np.where(np.minimum(by_ships, by_days) < _CHANCE, whole, 0).astype(int)

    def quiet_ends(self, is_outage: np.ndarray) -> tuple[float, float]:
        """A week of daytime traffic spans only six nights. The seventh is added if other days are quiet then."""
        rest_s = (self.first_s - self.last_s) % DAY_S
        others_s, is_other = self._on_other_days(np.array([self.last_s]), np.array([rest_s]))
        others_s = others_s[is_other & ~self._within_any(is_outage, others_s + rest_s / 2)]
        slots = np.diff(self._heard.slots_within(others_s, others_s + rest_s), axis=0)
        usual_slots = rest_s * len(self._heard) / (len(self._heard_days) * DAY_S)
        is_cut = self.cuts_a_crowd(np.array([self.last_s]), np.array([self.first_s]))[0]
        if is_cut or not slots.size or np.median(slots) > usual_slots / 4:
            return self.first_s, self.last_s
        before_s = max(self.first_s // DAY_S * DAY_S, self.first_s - rest_s)
        return before_s, self.last_s + rest_s - (self.first_s - before_s)

    def _on_other_days(self, starts_s: np.ndarray, length_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same hours on the nearest days that were heard, a day to a row; and which of those exist."""
        day = self._heard_days.searchsorted(starts_s // DAY_S) + np.arange(-_DAYS_AROUND, _DAYS_AROUND + 1)[:, None]
        others_s = starts_s % DAY_S + DAY_S * self._heard_days.take(day, mode="clip")
        is_there = (day >= 0) & (day < len(self._heard_days)) & (np.abs(others_s - starts_s) > 1)
        return others_s, is_there & (others_s >= self.first_s) & (others_s + length_s <= self.last_s)

    def _within_any(self, chosen: np.ndarray, time_s: np.ndarray) -> np.ndarray:
        """Whether these times lie in one of the chosen silences."""
        return np.asarray(self.starts_s[chosen].searchsorted(time_s) > self.ends_s[chosen].searchsorted(time_s))
