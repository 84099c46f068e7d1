"""A field of a zones layer, and how its values are read as people type them. QGIS may import this."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from ..base.clock import DAY_S, find_zone
from ..base.vessels import SHIP_TYPES
from ..base.words import say

KMH_PER_KN = 1.852


@dataclass(frozen=True)
class Syntax:
    kind: type  # as a layer stores it
    parse: Callable[[Any], Any]
    remedy: str
    unit: str = ""
    high: float = 0  # the most that a form offers
    empty: Any = None


@dataclass(frozen=True)
class ZoneField:
    name: str  # it fits a shapefile's ten characters
    label: str
    syntax: Syntax
    phrase: str = ""  # for the zone's rules in words, with {value}
    directed: bool = False  # it can be judged only where upstream is known


def is_blank(value: Any) -> bool:
    return value is None or str(value).strip().lower() in ("", "nan", "null", "none", "n/a", "na", "-", "[]")


def unread_entry(field: str, value: Any) -> str:
    """A field that was not understood, with the start of its value, as a zone keeps it."""
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"{field}={' '.join(text[:40].split()).removesuffix('.0')}".replace(";", ",")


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
    kmh = dict.fromkeys(("km/h", "kmh", "kph", "公里/小时", "千米/小时"), 1) | {"mph": 1.609344, "m/s": 3.6}
    return _number(value, low, 100, knots | {unit: factor / KMH_PER_KN for unit, factor in kmh.items()})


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
    return tuple(known[re.sub(r"[\s-]+", "_", word.strip())] for word in re.split("[,;|]", text) if word.strip())


def _mmsis(value: Any) -> tuple[str, ...]:
    """A layer may hold a single one as a number."""
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    mmsis = [word.removesuffix(".0") for word in re.findall(r"[^\s,;|，、]+", text)]
    if not all(re.fullmatch(r"[0-9]{9}", mmsi) for mmsi in mmsis):
        raise ValueError(value)
    return tuple(dict.fromkeys(mmsis))


def _entries(value: Any) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in str(value).split(";") if entry.strip())


def _time_zone(value: Any) -> str:
    return str(find_zone(str(value)))


WORDS = Syntax(str, lambda value: str(value).strip(), "", empty="")
MAXIMUM = Syntax(
    float, partial(_speed, low=0.1), say("give a speed above 0 in knots, or leave it empty for no limit"), "kn", 180
)
MINIMUM = Syntax(
    float, lambda value: _speed(value) or None, say("give a speed in knots, or leave it empty for no limit"), "kn", 180
)
TOLERANCE = Syntax(float, _speed, say("give a speed in knots"), "kn", 180)
BEARING = Syntax(
    float, lambda value: _number(value, -360, 360, {"°": 1, "deg": 1}) % 360, say("give degrees from north"), "°", 359
)
METRES = Syntax(
    float,
    lambda value: _number(value, 0, 1000, {"m": 1, "ft": 0.3048}) or None,
    say("give a length in metres"),
    "m",
    1000,
)
SECONDS = Syntax(
    float, lambda value: _number(value, 0, DAY_S, {"s": 1, "min": 60}), say("give a number of seconds"), say("s"), DAY_S
)
YES_NO = Syntax(bool, _flag, say("give 1 or 0"), empty=False)
DAY = Syntax(str, _day, say("give the month and then the day, as in 11-01, or write 1 November"), empty="")
TIME_ZONE = Syntax(str, _time_zone, say("name one such as America/New_York or +08:00"), empty="")
TYPE_LIST = Syntax(str, _ship_types, say("list any of {names}", names=", ".join(SHIP_TYPES)), empty=())
MMSI_LIST = Syntax(str, _mmsis, say("list MMSIs of nine digits, with commas"), empty=())
ENTRIES = Syntax(str, _entries, "", empty=())
