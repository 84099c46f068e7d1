"""The columns that could be the vessel, the time and the place, in tiers: the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product, takewhile
from typing import Any

import numpy as np

from ...base.naming import words_of
from .. import values
from .names import hints_at, is_foreign, meaning_of, zone_in
from .sample import Sample

Pick = tuple[int, ...]
"""An id's column; a time's, with its date's if that is apart; a point's, or those of longitude and latitude."""

_MOST_COORDINATES = 6
_OF_A_POSITION = r"\b(pos|position|fix|gps|location|report)\b"
_OF_THE_RECORD = r"\b(creat|insert|updat|ingest|modif|load|static|server|request|scrap|fetch|call)"


@dataclass(frozen=True)
class Tier:
    choices: list[Pick]
    basis: str  # "name" in the table, "loose" name, "hint" in its words, or "values" alone
    is_last: bool = False  # so sure that nothing after it is tried


class Candidates:
    def __init__(self, sample: Sample, given: dict[str, int | None]) -> None:
        """`given` are the roles that the user or the format settles; None switches one off."""
        self.sample, self.given, self.names = sample, given, sample.names
        self.open = [column for column in range(len(self.names)) if column not in given.values()]
        self._meanings = {column: meaning_of(self.names[column]) for column in self.open}
        self.free = [
            column
            for column, (role, _, is_loose) in self._meanings.items()
            if (not role or is_loose) and not is_foreign(self.names[column]) and sample.filled(column).any()
        ]
        """The columns whose names do not say what they are."""

    @cached_property
    def hemispheres(self) -> dict[str, int]:
        """Columns of E or W, and of N or S. One alone may mean anything."""
        found = {}
        for role, pattern in {"east_west": "E|W|East|West", "north_south": "N|S|North|South"}.items():
            texts = (one for one in self.free if values.is_text(self.sample.columns[one]))
            fitting = (
                one for one in texts if values.matches(self.sample.glance(one), rf"(?i)^\s*({pattern})\s*$").all()
            )
            if (column := self.given.get(role, next(fitting, None))) is not None:
                found[role] = column
        return found if len(found) == 2 or found.keys() & self.given.keys() else {}

    def named(self, role: str, near: int | None = None) -> list[int]:
        """The best first. Of equal names, the one nested closest to the column `near`."""
        if role in self.given:
            return [column] if (column := self.given[role]) is not None else []
        found = [column for column, (own, _, _) in self._meanings.items() if own == role]
        return sorted(found, key=lambda column: (self._meanings[column][1], -self.closeness(column, near)))

    def closeness(self, column: int, other: int | None) -> int:
        """How many levels of nesting their names share."""
        if other is None:
            return 0
        levels = zip(*(self.names[one].split(".")[:-1] for one in (column, other)), strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], levels))

    def is_loose(self, column: int) -> bool:
        return column in self._meanings and self._meanings[column][2]

    def hinted(self, role: str) -> list[int]:
        return [column for column in self.free if hints_at(role, self.names[column])]

    def places(self) -> Iterator[Tier]:
        given, sample = self.given, self.sample
        if given.get("position") is not None:
            yield Tier([(*self.named("position"),)], "name", is_last=True)
        speed = next(iter(self.named("sog")), None)
        lons, lats = (self._fullest(self.named(role, speed), self._has_number) for role in ("lon", "lat"))
        if lons and lats:
            lat = max(lats, key=lambda column: self.closeness(column, lons[0]))
            is_loose = self.is_loose(lons[0]) or self.is_loose(lat)
            yield Tier([(lons[0], lat)], "loose" if is_loose else "name", is_last=not is_loose)
        points = [] if "position" in given else [*self.named("position"), *filter(self._holds_points, self.free)]
        if points := [column for column in points if not np.isnan(sample.points(column)[0]).all()]:
            yield Tier([(points[0],)], "name" if points[0] in self.named("position") else "hint", is_last=True)

        def sides(role: str, named: list[int], columns: list[int]) -> list[int]:
            is_settled = role in given or (named and not self.is_loose(named[0]))
            return named[:1] if is_settled else self._distinct([one for one in columns if self._is_angle(one, role)])

        hinted = [sides(role, named, self.hinted(role)) for role, named in (("lon", lons), ("lat", lats))]
        if pairs := [pair for pair in product(*hinted) if pair[0] != pair[1]]:
            yield Tier([*pairs][: _MOST_COORDINATES**2], "hint")
        fine = [column for column in self.free if self._is_fine(column)]
        both = sides("lon", lons, fine), sides("lat", lats, fine)
        columns = list(dict.fromkeys([*both[0], *both[1]]))
        if len(columns) <= _MOST_COORDINATES and (
            pairs := [pair for pair in permutations(columns, 2) if pair[0] in both[0] and pair[1] in both[1]]
        ):
            yield Tier([*pairs], "values")

    def times(self, place: Pick | None) -> Iterator[Tier]:
        near, kind = place[0] if place else None, self.sample.time_kind
        dates = self.named("date", near)
        if "date" not in self.given:
            dates = dates or [column for column in self.free if kind(column) == "date"]
            dates = [column for column in dates if column in self.hinted("time")] or dates

        def readable(columns: list[int], kinds: tuple[str, ...]) -> list[Pick]:
            choices: list[Pick] = [(column,) for column in columns if kind(column) in kinds]
            return choices + [(column, date) for column in columns if kind(column) == "clock" for date in dates[:3]]

        named = self.named("time", near)
        if "time" in self.given:
            yield Tier([(*named, *self.named("date")[:1])] if named else [], "name", is_last=True)
            return
        by_name = readable(named, ("instant", "number"))
        by_name = sorted(by_name, key=lambda choice: named.index(choice[0]))
        by_name = self._fullest(by_name + readable(self.named("date", near), ("instant",)), self._timed_at(place))
        hinted = self._fullest(readable(self.hinted("time"), ("instant",)), self._timed_at(place))
        if by_name:
            rank = self._meanings.get(by_name[0][0], ("", 0))[1]
            best = [one for one in by_name if self._meanings.get(one[0], ("", 0))[1] == rank]
            best = _best(best, lambda one: (self.closeness(one[0], near), self._is_absolute(one[0])))
            if not self._is_absolute(best[0][0]):  # a local clock gives way to the same instants in UTC
                others = [one for one in [*by_name, *hinted] if self._is_absolute(one[0])]
                best = [one for one in others if self._one_of_each_time([one, best[0]]) == [one]] + best
            by_name = [one for one in by_name if one != best[0]]
            yield Tier(best[:1], "loose" if self.is_loose(best[0][0]) else "name")

        def fitness(choice: Pick) -> tuple[Any, ...]:
            words = words_of(self.names[choice[0]].rpartition(".")[2])
            of_it, of_record = (bool(re.search(pattern, words)) for pattern in (_OF_A_POSITION, _OF_THE_RECORD))
            return self.closeness(choice[0], near), of_it, not of_record

        if choices := self._one_of_each_time([*by_name, *_best(hinted, fitness)]):
            yield Tier(choices, "hint")
        if all(self.is_loose(column) or not kind(column) for column in named):
            every = self._fullest(readable(self.free, ("instant",)), self._timed_at(place))
            if choices := self._one_of_each_time(every):
                yield Tier(choices, "values")

    def ids(self, taken: set[int], near: int | None) -> Iterator[Tier]:
        if "mmsi" in self.given:
            yield Tier([(column,) for column in self.named("mmsi")], "name", is_last=True)
            return
        ids, free = self.sample.ids, [column for column in self.free if column not in taken]
        named = self._fullest(self.named("mmsi", near), self._has_id)
        if sure := [column for column in named if not self.is_loose(column)]:
            yield Tier([(sure[0],)], "name", is_last=True)
        free = self._fullest([column for column in free if self._may_be_id(column)], self._has_id, among=False)
        if worded := [column for column in free if "mmsi" in self.names[column].lower()]:
            yield Tier(self._one_of_each_grouping(worded), "hint", is_last=True)
        if mmsis := [column for column in free if ids(column).look_like_mmsis]:
            yield Tier(self._one_of_each_grouping(mmsis), "hint", is_last=True)
        repeating = [column for column in free if ids(column).repeat]
        hinted = [column for column in repeating if column in self.hinted("mmsi")]
        of_ships = [column for column in hinted if re.search("vessel|ship|boat|craft", self.names[column].lower())]
        for columns, basis in ((of_ships, "hint"), (named[:1], "loose")):
            if columns := [column for column in columns if column in repeating]:
                yield Tier(self._one_of_each_grouping(columns), basis)
        if hinted := [
            column for column in hinted if len(ids(column).distinct) > 1 or "id" in words_of(self.names[column])
        ]:
            yield Tier(self._one_of_each_grouping(hinted), "hint")
        particulars = [column for role in ("imo", "call_sign", "name") for column in self.named(role, near)[:1]]
        for column in self._fullest(particulars, self._has_id, least=0.95):
            yield Tier([(column,)], "hint")
        if repeating := [column for column in free if len(ids(column).distinct) < self._has_id(column).sum()]:
            yield Tier(self._one_of_each_grouping(repeating), "values")

    def _fullest(
        self, choices: list[Any], holds: Callable[[Any], np.ndarray], least: float = 0.5, among: bool = True
    ) -> list[Any]:
        """Those that are not mostly empty: beside the fullest `among` them, or at all."""
        counts = [int(holds(choice).sum()) for choice in choices]
        most = max(counts, default=0) if among else max(map(np.sum, map(self.sample.filled, self.open)), default=0)
        return [choice for choice, count in zip(choices, counts, strict=True) if count >= least * most and count]

    def _has_number(self, column: int) -> np.ndarray:
        return np.asarray(~np.isnan(self.sample.numbers(column)))

    def _has_id(self, column: int) -> np.ndarray:
        return np.asarray(self.sample.ids(column).code >= 0)

    def _timed_at(self, place: Pick | None) -> Callable[[Pick], np.ndarray]:
        placed = self.sample.filled(place[0]) if place and self.sample.filled(place[0]).any() else True
        return lambda choice: np.asarray(self.sample.filled(choice[0]) & placed)

    def _is_absolute(self, column: int) -> bool:
        return self.sample.names_its_zone(column) or zone_in(self.names[column]) == "UTC"

    def _holds_points(self, column: int) -> bool:
        cells = self.sample.glance(column)
        return values.is_text(cells) and bool(values.matches(cells, r"(?i)point\s*z?\s*\(|^0101000020").all())

    def _is_angle(self, column: int, role: str) -> bool:
        numbers = self.sample.numbers(column)
        numbers = numbers[~np.isnan(numbers) & (numbers != 91) & (numbers != 181)]
        low, high = (-180, 360) if role == "lon" else (-90, 90)
        return bool(len(numbers) and ((numbers >= low) & (numbers <= high)).mean() > 0.95)

    def _is_fine(self, column: int) -> bool:
        """Whether it has a coordinate's decimals."""
        numbers = self.sample.numbers(column)
        hundredths = 100 * numbers[~np.isnan(numbers)]
        is_single = hundredths == 100 * (hundredths / 100).astype(np.float32).astype(float)  # 1.3 as 1.29999995
        fine = np.abs(hundredths - hundredths.round()) > np.where(is_single, 2e-7 * np.abs(hundredths), 0) + 1e-6
        return bool(len(fine) and fine.mean() > 0.25)

    def _may_be_id(self, column: int) -> bool:
        numbers = self.sample.numbers(column)
        is_number = not np.isnan(numbers).all()
        return not (np.nan_to_num(numbers) % 1).any() if is_number else not self.sample.time_kind(column)

    def _distinct(self, columns: list[int]) -> list[int]:
        """A coordinate may stand twice."""
        numbers = self.sample.numbers
        return _unlike(columns, lambda a, b: np.allclose(numbers(a), numbers(b), rtol=0, atol=1e-7, equal_nan=True))

    def _one_of_each_time(self, choices: list[Pick]) -> list[Pick]:
        """Of the same instants in several spellings or zones, those that name their zone."""

        def agree(a: Pick, b: Pick) -> bool:
            apart = self.sample.times(*a) - self.sample.times(*b)
            apart = apart[~np.isnan(apart)]
            zones = np.round(apart[:1] / 900_000) * 900_000 * (self._is_absolute(a[0]) > self._is_absolute(b[0]))
            return bool(len(apart) and (np.abs(apart - zones) < 1000).all() and abs(zones[0]) <= 14 * 3_600_000)

        return _unlike(sorted(choices, key=lambda one: not self._is_absolute(one[0])), agree)

    def _one_of_each_grouping(self, columns: list[int]) -> list[Pick]:
        ids = self.sample.ids

        def agree(a: int, b: int) -> bool:
            return set(ids(a).distinct) == set(ids(b).distinct) and all(
                (
                    np.array([*ids(a).distinct, ""])[ids(a).code] == np.array([*ids(b).distinct, ""])[ids(b).code]
                ).tolist()
            )

        return [(column,) for column in _unlike(columns, agree)]


def _best(choices: list[Any], merit: Callable[[Any], Any]) -> list[Any]:
    return [choice for choice in choices if merit(choice) == max(map(merit, choices))]


def _unlike(choices: list[Any], agree: Callable[[Any, Any], bool]) -> list[Any]:
    kept: list[Any] = []
    for choice in choices:
        if not any(agree(earlier, choice) for earlier in kept):
            kept.append(choice)
    return kept
