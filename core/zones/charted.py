"""What an area of an S-57 chart forbids. QGIS may import this.

Only what the chart prohibits outright becomes a rule. A separation zone becomes none: COLREG rule 10(e) lets a ship
enter it to cross, to join or leave a lane, or to fish.
"""

import calendar
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..base.errors import UserError
from ..base.words import Text, say
from .fields import DAY, is_blank, unread_entry

_LANE, _SEPARATION_ZONE, _DEEP_WATER_ROUTE, _FAIRWAY = 148, 150, 41, 51  # OBJL
_ONE_WAY, _ADOPTED_BY_IMO = 3, 1  # TRAFIC and CATTSS
_BANS = {1: "no_anchor", 7: "no_entry"}  # RESTRN
# The other restrictions on how a ship may move. The rest are on fishing, diving and the like.
_CONDITIONS = {
    2: "anchoring restricted",
    8: "entry restricted",
    13: "no wake",
    14: "area to be avoided",
    25: "stopping prohibited",
    27: "speed restricted",
}
_NOT_IN_FORCE = {2, 3, 4, 7, 13, 18}  # STATUS: occasional, recommended, disused, temporary, historic, doubtful
_PERIODIC = 5
_LONGEST_NAME = 60  # of a remark that serves as one


def is_charted(attributes: Mapping[str, Any]) -> bool:
    """Every feature of a cell has its class in OBJL, and keeps it when it is saved in another format."""
    return any(name.upper() == "OBJL" for name in attributes)


def is_chart_attribute(name: str) -> bool:
    """Unlike a field that the analyst has added to a copy of the chart's layer."""
    return bool(re.fullmatch(r"(?i)rcid|prim|grup|objl|rver|agen|fid[ns]|lnam(_refs)?|ffpt_rind|[a-z]{6}", name))


def charted_values(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Values of zone fields. A rule that holds at times which the chart does not give stays `unread`."""
    given = _given(attributes)
    restrictions = _codes(given, "RESTRN")
    values: dict[str, Any] = {field: True for code, field in _BANS.items() if code in restrictions}
    if _is_lane(given) and re.fullmatch(r"\d{1,3}(\.\d*)?", str(given.get("ORIENT"))):
        values["lane_deg"] = float(given["ORIENT"]) % 360
    unread = [unread_entry("RESTRN", words) for code, words in _CONDITIONS.items() if code in restrictions]
    if not values:
        return {"unread": tuple(unread)}
    season = _season(given)
    if doubts := _doubts(given, season):
        return {"unread": (*unread, *(unread_entry(field, given[field]) for field in doubts))}
    if "no_entry" in values:  # those who guard a closed area sail in it
        values["exempt"] = ("authority",)
    return values | season | {"name": _name(given, values), "basis": _basis(given), "unread": tuple(unread)}


def ruled_areas(features: Sequence[Mapping[str, Any]], file: str) -> tuple[list[int], list[Text]]:
    """Which of a cell's areas become zones, and a sentence on those that might be expected to."""
    read = [charted_values(one) for one in features]
    taken = [number for number, values in enumerate(read) if "name" in values]
    if not taken:
        raise UserError(
            "'{file}' has no traffic lane, and no area where entry or anchoring is prohibited: draw the zones.",
            file=file,
        )
    left = [(values, _given(one)) for values, one in zip(read, features, strict=True) if "name" not in values]
    n = sum(bool(values["unread"] or _is_lane(one) or _SEPARATION_ZONE in _codes(one, "OBJL")) for values, one in left)
    sentence = say(
        "Areas of the chart left out: {n}. They restrict without prohibiting, hold only at times, or have no one "
        "direction of traffic.",
        n=n,
    )
    return taken, [sentence] if n else []


def _given(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Inland charts have some attributes in lower case."""
    return {name.upper(): value for name, value in attributes.items() if not is_blank(value)}


def _codes(given: Mapping[str, Any], field: str) -> set[int]:
    """Formats that have no lists get `(2:1,7)` from GDAL, with the length first."""
    return {int(code) for code in re.findall(r"(?<![\d.])\d{1,5}(?![\d:])", str(given.get(field, "")))}


def _is_lane(given: Mapping[str, Any]) -> bool:
    classes = _codes(given, "OBJL")
    return _LANE in classes or bool(classes & {_DEEP_WATER_ROUTE, _FAIRWAY} and _ONE_WAY in _codes(given, "TRAFIC"))


def _season(given: Mapping[str, Any]) -> dict[str, str]:
    """S-57 writes a day of every year as --MMDD, and a whole month as --MM."""
    start, end = (re.fullmatch(r"--(\d\d)(\d\d)?", str(given.get(field)).strip()) for field in ("PERSTA", "PEREND"))
    if not (start and end):
        return {}
    try:
        last = end[2] or calendar.monthrange(2000, int(end[1]))[1]
        return {"start_day": DAY.parse(f"{start[1]}-{start[2] or 1}"), "end_day": DAY.parse(f"{end[1]}-{last}")}
    except ValueError:
        return {}


def _doubts(given: Mapping[str, Any], season: Mapping[str, str]) -> list[str]:
    """The attributes by which a rule may not hold when a ship comes."""
    fields = ["DATSTA", "DATEND", *([] if season else ["PERSTA", "PEREND"])]
    status = _codes(given, "STATUS")
    is_unsure = status & _NOT_IN_FORCE or (_PERIODIC in status and not season)
    return [field for field in fields if field in given] + ["STATUS"] * bool(is_unsure)


def _name(given: Mapping[str, Any], values: Mapping[str, Any]) -> str:
    """In English in any language, since results and verdicts know a zone by its name."""
    remark = re.sub(r"(?i)\(see note[^)]*\)", "", str(given.get("INFORM", ""))).strip(" ;,.")
    if 0 < len(remark) <= _LONGEST_NAME:
        return remark
    if "lane_deg" in values:
        return f"Traffic lane {values['lane_deg']:03.0f}°"
    return "Entry prohibited" if "no_entry" in values else "Anchoring prohibited"


def _basis(given: Mapping[str, Any]) -> str:
    """Rule 10 holds only in the schemes that the IMO has adopted."""
    cited = re.findall(r"\b\d{1,2} CFR \d+(?:\.\d+)?", str(given.get("INFORM", "")))
    return ", ".join(["COLREG rule 10"] * (_ADOPTED_BY_IMO in _codes(given, "CATTSS")) + cited)
