"""A feature's attributes as a zone's rules, for the engine and the dock alike. QGIS may import this."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..base.errors import UserError
from ..base.naming import words_of
from .charted import charted_values, is_chart_attribute, is_charted
from .fields import WORDS, YES_NO, ZoneField, is_blank, unread_entry
from .rules import ZONE_FIELDS, Rules
from .spellings import SHAPEFILE_CHARACTERS, Spelling, is_bookkeeping, looks_like_rule, spelling_of
from .whales import noaa_values

_FIELDS = {one.name: one for one in (*ZONE_FIELDS, ZoneField("centreline", "Centreline (WKT)", WORDS))}
_IS_BANNED = dict.fromkeys(("prohibited", "forbidden", "banned", "not allowed", "禁止"), True)
_IS_BANNED |= dict.fromkeys(("allowed", "permitted", "允许"), False)
_OSM_FIELDS = {"osm_id", "osm_way_id", "@id", "seamark:type"}


@dataclass(frozen=True)
class Understood:
    rules: Rules
    centreline: str
    ignored: tuple[str, ...]  # the fields that have a value, and neither are nor resemble a rule
    in_knots: tuple[str, ...]  # the speeds for which neither name nor value gives a unit


def understand(attributes: Mapping[str, Any], unnamed: str, is_shapefile: bool = False) -> Understood:
    """An empty value means no such rule. What may be a rule, but is not certain, goes into the rules' `unread`."""
    is_chart = is_charted(attributes)
    given = {name: value for name, value in attributes.items() if not is_blank(value)}
    if "min_dur_s" in attributes:  # a result's copy of the zones has their rules in words too
        given.pop("rules", None)
    spelt = {name: how for name in given if (how := spelling_of(name)) and not _has_twin(name, how, attributes)}
    implied = charted_values(attributes) if is_chart else noaa_values(attributes)
    # Sealane's own name comes first, and of two texts the first is taken.
    order = sorted(spelt, key=lambda name: not spelt[name].is_own)
    titles = (str(given[name]).strip() for name in order if spelt[name].field == "name")
    zone = next(titles, implied.get("name", unnamed))
    values: dict[str, Any] = {}
    sources: dict[str, str] = {}
    for name in order:
        one = _FIELDS[spelt[name].field]
        try:
            value = _parse(name, spelt[name], attributes, is_shapefile)
        except (ValueError, KeyError, UserError):
            if spelt[name].is_own:
                words = {"zone": zone, "field": name, "value": given[name], "remedy": one.syntax.remedy}
                raise UserError("Zone '{zone}' has {field} = '{value}': {remedy}.", **words) from None
            continue
        if not _agree(values.setdefault(one.name, value), value) and one.name not in ("name", "basis"):
            first = next(other for other, field in sources.items() if field == one.name)
            raise UserError(
                "Zone '{zone}' has two fields for one rule that disagree, {one} and {other}: delete one of them.",
                zone=zone,
                one=unread_entry(first, given[first]),
                other=unread_entry(name, given[name]),
            )
        sources[name] = one.name
    rest = [name for name in given if name not in sources and not (is_chart and name.upper() == "RESTRN")]
    doubtful = [name for name in rest if _may_be_rule(name, given[name])]
    unread = (
        *implied.get("unread", ()),
        *values.get("unread", ()),
        *(unread_entry(one, given[one]) for one in doubtful),
    )
    plain = (name for name in rest if name not in doubtful and not (is_chart and is_chart_attribute(name)))
    centreline = values.pop("centreline", "")
    values |= {"name": zone, "unread": tuple(dict.fromkeys(unread))}
    return Understood(
        Rules(**implied | values),
        centreline,
        tuple(name for name in plain if not is_bookkeeping(name)),
        tuple(name for name in sources if _is_bare_speed(spelt[name], given[name]) and not _is_osm_speed(name)),
    )


def _parse(name: str, spelling: Spelling, attributes: Mapping[str, Any], is_shapefile: bool) -> Any:
    """Raises ValueError or KeyError where the meaning is in doubt."""
    syntax, value = _FIELDS[spelling.field].syntax, attributes[name]
    text = str(value).strip().lower()
    if syntax is YES_NO and not spelling.is_own:
        if text in _IS_BANNED and spelling.field != "berth":
            return _IS_BANNED[text]
        if spelling.sense in ("plain", "allowed"):
            return syntax.parse(value) == (spelling.sense == "plain")
        # In a shapefile, `overtaking` is also what is left of `overtaking_prohibited`.
        if spelling.sense == "noun" or (is_shapefile and len(name) == SHAPEFILE_CHARACTERS):
            raise ValueError(value)
        return {"no": True, "否": True, "yes": False, "是": False}[text]
    unit = spelling.unit
    if _is_osm_speed(name) and _is_number(value):
        # OpenStreetMap means km/h by a bare number, and a mariner means knots.
        if _OSM_FIELDS.isdisjoint(attributes):
            raise ValueError(value)
        unit = "km/h"
    return syntax.parse(f"{value} {unit}" if unit and _is_number(value) else value)


def _has_twin(name: str, spelling: Spelling, attributes: Mapping[str, Any]) -> bool:
    """Whether a shapefile has cut two names to the same letters, so that what told them apart is lost."""
    return spelling.is_cut and f"{name[: SHAPEFILE_CHARACTERS - 2]}_1" in attributes


def _may_be_rule(name: str, value: Any) -> bool:
    """A ban that is switched off forbids nothing, whatever it is about."""
    is_ban = re.match("no |forbid|prohibit|禁", words_of(name))
    if is_ban and str(value).strip().lower() in ("0", "0.0", "false", "no", "否"):
        return False
    spelling = spelling_of(name)
    # `Berth area` and `tz` may well be about something else, and neither forbids anything.
    return looks_like_rule(name) or (spelling is not None and spelling.field not in ("berth", "timezone"))


def _agree(one: Any, other: Any) -> bool:
    """10 kn is 18.5 km/h, as people round it."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=0.005)
    return bool(set(one) == set(other) if isinstance(one, tuple) else one == other)


def _is_number(value: Any) -> bool:
    return bool(re.fullmatch(r"[-+\d.,]+", str(value).strip()))


def _is_osm_speed(name: str) -> bool:
    return words_of(name).split()[0] == "maxspeed" and not getattr(spelling_of(name), "unit", "")


def _is_bare_speed(spelling: Spelling, value: Any) -> bool:
    is_speed = _FIELDS[spelling.field].syntax.unit == "kn"
    return is_speed and not (spelling.is_own or spelling.unit) and _is_number(value)
