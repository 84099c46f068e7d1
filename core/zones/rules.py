"""The rules of a zone, and how they are read from a layer's fields. Needs only the standard library."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..base.errors import UserError
from ..base.vessels import SHIP_TYPES

KMH_PER_KN = 1.852


@dataclass(frozen=True)
class Ship:
    name: str = ""
    ship_type: str = "unknown"
    length_m: float | None = None


@dataclass(frozen=True)
class Rules:
    """Each attribute is a field of a zones layer; the names fit a shapefile's ten characters."""

    name: str = ""
    max_kn: float | None = None
    up_bearing: float | None = None
    max_up_kn: float | None = None
    min_up_kn: float | None = None
    max_dn_kn: float | None = None
    min_dn_kn: float | None = None
    no_passing: bool = False
    no_turning: bool = False
    start_day: str = ""  # MM-DD; the season includes both its days
    end_day: str = ""
    timezone: str = ""  # of the season's midnights
    min_len_m: float | None = None
    exempt: tuple[str, ...] = ()
    tol_kn: float | None = None
    min_dur_s: float | None = None
    berth: bool = False  # not a zone, but an area in which no zone's rules apply

    def __post_init__(self) -> None:
        if bool(self.start_day) != bool(self.end_day):
            raise UserError(f"Zone '{self.name}' has half a season: fill in both start_day and end_day, or neither.")
        for low, highs in (("min_up_kn", ("max_up_kn", "max_kn")), ("min_dn_kn", ("max_dn_kn", "max_kn"))):
            for high in highs:
                if (getattr(self, low) or 0) >= (getattr(self, high) or math.inf):
                    raise UserError(f"Zone '{self.name}' has {low} at or above {high}: correct one of them.")

    @property
    def directional(self) -> bool:
        return any((self.max_up_kn, self.min_up_kn, self.max_dn_kn, self.min_dn_kn))

    @property
    def undirected(self) -> bool:
        """Whether any rule can be judged without knowing which way is upstream."""
        return any((self.max_kn, self.no_passing, self.no_turning))

    def excuse(self, ship: Ship) -> str:
        """Why these rules cannot be held against a ship; empty if they can."""
        if ship.ship_type in self.exempt:
            return "exempt type"
        if self.min_len_m and not ship.length_m:
            return "ship length unknown"
        # Lengths come as float32, in which 19.8 is a little less than 19.8.
        if self.min_len_m and ship.length_m and round(ship.length_m, 3) < self.min_len_m:
            return "below the minimum length"
        if self.exempt and ship.ship_type == "unknown":
            return "ship type unknown"
        return ""

    def describe(self) -> str:
        limits = {
            "at most {:.3g} kn": self.max_kn,
            "upbound at least {:.3g} kn": self.min_up_kn,
            "upbound at most {:.3g} kn": self.max_up_kn,
            "downbound at least {:.3g} kn": self.min_dn_kn,
            "downbound at most {:.3g} kn": self.max_dn_kn,
            "no overtaking": self.no_passing,
            "no U-turns": self.no_turning,
            "ships of {:g} m and more": self.min_len_m,
            f"from {self.start_day} to {self.end_day}": self.start_day,
            f"exempt: {', '.join(SHIP_TYPES[key].lower() for key in self.exempt)}": self.exempt,
        }
        if self.berth:
            return "berth area"
        return "; ".join(words.format(value) for words, value in limits.items() if value) or "no rules"

    def as_fields(self) -> dict[str, Any]:
        """The values as a layer stores them."""
        values = vars(self) | {"exempt": ",".join(self.exempt)}
        return {name: None if value == "" else value for name, value in values.items()}


FIELD_TYPES: dict[str, type] = {
    **{field.name: {"float | None": float, "bool": bool}.get(str(field.type), str) for field in fields(Rules)},
    "centreline": str,  # WKT, in longitude and latitude
}

PRESETS = {
    "Wuhan bridge rules": Rules(min_up_kn=2, max_up_kn=10, max_dn_kn=13, no_passing=True, no_turning=True),
    "Seasonal 10 kn, ships of 19.8 m and more": Rules(max_kn=10, min_len_m=19.8, start_day="11-01", end_day="04-30"),
}


def field_key(name: str) -> str:
    """A field's name as `FIELD_TYPES` spells it, whatever its letter case and spacing."""
    key = re.sub(r"[\s-]+", "_", name.strip().lower())
    return "centreline" if key == "centerline" else key


def rules_from(attributes: Mapping[str, Any], unnamed: str) -> Rules:
    """The rules in one feature's attributes. An empty value means no such rule."""
    given = {field_key(key): value for key, value in attributes.items() if not _is_empty(value)}
    values: dict[str, Any] = {"name": str(given.get("name", unnamed)).strip()}
    for key, (parse, remedy) in _PARSERS.items():
        if key in given:
            try:
                values[key] = parse(given[key])
            except (ValueError, KeyError, ZoneInfoNotFoundError, OSError):
                raise UserError(f"Zone '{values['name']}' has {key} = '{given[key]}': {remedy}.") from None
    return Rules(**values)


def _is_empty(value: Any) -> bool:
    return value is None or str(value).strip().lower() in ("", "nan", "null", "none", "n/a", "na", "-", "[]")


def _number(value: Any, low: float, high: float, units: Mapping[str, float]) -> float:
    match = re.fullmatch(r"([-+]?\d*[.,]?\d+)\s*(\D*)", str(value).strip().lower())
    # 1,200 may be a little over one, or over a thousand.
    if not match or re.search(r",\d{3}$", match[1]):
        raise ValueError(value)
    number = float(match[1].replace(",", ".")) * {"": 1.0, **units}[match[2]]
    if not low <= number <= high:
        raise ValueError(value)
    return number


def _speed(value: Any, low: float = 0.0) -> float:
    knots = dict.fromkeys(("kn", "kt", "kts", "knot", "knots", "节"), 1.0)
    return _number(value, low, 100, knots | dict.fromkeys(("km/h", "kmh", "kph"), 1 / KMH_PER_KN))


def _flag(value: Any) -> bool:
    yes = dict.fromkeys(("1", "1.0", "-1", "true", "t", "yes", "y", "x", "是"), True)
    no = dict.fromkeys(("0", "0.0", "false", "f", "no", "n", "否"), False)
    return (yes | no)[str(value).strip().lower()]


_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def _day(value: Any) -> str:
    """MM-DD from that, from an ISO date, or from a day with the month in words. 01/11 could be either order."""
    text = str(value).strip().lower()
    if numbers := re.fullmatch(r"(?:\d{4}[-/](\d\d?)[-/]|-{0,2}(\d\d?)-)(\d\d?)(?:[ t].*)?", text):
        month, day = int(numbers[1] or numbers[2]), int(numbers[3])
    elif (word := re.search(r"[a-z]{3}", text)) and (number := re.search(r"\b\d\d?(?!\d)", text)):
        month, day = _MONTHS.index(word[0]) + 1, int(number[0])
    else:
        raise ValueError(value)
    return date(2000, month, day).strftime("%m-%d")


def _ship_types(value: Any) -> tuple[str, ...]:
    text = ",".join(value).lower() if isinstance(value, list | tuple) else str(value).lower()
    for key, words in SHIP_TYPES.items():
        text = text.replace(words.lower(), key)
    known = {key: key for key in SHIP_TYPES}
    return tuple(known[field_key(word)] for word in re.split("[,;|]", text) if word.strip())


_MAXIMUM = (lambda value: _speed(value, 0.1), "give a speed above 0 in knots, or leave it empty for no limit")
_MINIMUM = (lambda value: _speed(value) or None, "give a speed in knots, or leave it empty for no limit")
_FLAG = (_flag, "give 1 or 0")
_DAY = (_day, "give the month and then the day, as in 11-01, or write 1 November")
_PARSERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "max_kn": _MAXIMUM,
    "up_bearing": (lambda value: _number(value, -360, 360, {"°": 1, "deg": 1}) % 360, "give degrees from north"),
    "max_up_kn": _MAXIMUM,
    "min_up_kn": _MINIMUM,
    "max_dn_kn": _MAXIMUM,
    "min_dn_kn": _MINIMUM,
    "no_passing": _FLAG,
    "no_turning": _FLAG,
    "start_day": _DAY,
    "end_day": _DAY,
    "timezone": (lambda value: ZoneInfo(str(value).strip()).key, "give a name such as America/New_York"),
    "min_len_m": (lambda value: _number(value, 0, 1000, {"m": 1, "ft": 0.3048}) or None, "give a length in metres"),
    "exempt": (_ship_types, f"list any of {', '.join(SHIP_TYPES)}"),
    "tol_kn": (_speed, "give a speed in knots"),
    "min_dur_s": (lambda value: _number(value, 0, 86400, {"s": 1, "min": 60}), "give a number of seconds"),
    "berth": _FLAG,
}
