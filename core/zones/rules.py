"""The rules of a zone, and the study's own layer of zones. QGIS may import this."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from ..base.errors import UserError
from ..base.schema import Field, Layout, Result
from ..base.steps import Port
from ..base.vessels import SHIP_TYPES, Vessel
from ..base.words import say
from .fields import (
    BEARING,
    DAY,
    ENTRIES,
    METRES,
    MMSI_LIST,
    SECONDS,
    TIME_ZONE,
    TOLERANCE,
    TYPE_LIST,
    WORDS,
    YES_NO,
    ZoneField,
)
from .kinds import KINDS, Kind

RULE_FIELDS = [one for kind in KINDS.values() for one in kind.fields]
ZONE_FIELDS = [
    ZoneField("name", "Name", WORDS),
    *RULE_FIELDS,
    ZoneField("up_bearing", "Upstream bearing (°)", BEARING),
    ZoneField("min_len_m", "Ships from (m)", METRES, "ships of {value:g} m and more"),
    ZoneField("start_day", "Season from (MM-DD)", DAY, "from {value} to {end_day}"),
    ZoneField("end_day", "Season to (MM-DD)", DAY),
    ZoneField("timezone", "Time zone of the season", TIME_ZONE),
    ZoneField("exempt", "Exempt ship types", TYPE_LIST, "exempt: {exempt}"),
    ZoneField("exempt_ids", "Exempt ships (MMSI)", MMSI_LIST, "ships exempt by MMSI: {exempt_ids}"),
    ZoneField("tol_kn", "Tolerance (kn)", TOLERANCE),
    ZoneField("min_dur_s", "Minimum duration (s)", SECONDS),
    ZoneField("berth", "Berth area", YES_NO),  # not a zone, but an area in which no zone's rules apply
    ZoneField("basis", "Legal basis", WORDS, "under {value}"),
    ZoneField("unread", "Fields not understood", ENTRIES, "not understood: {unread}"),  # which may be rules
]
ZONE_AREAS = Layout(
    "zones",
    "MultiPolygon",
    "Zones",
    [
        *(Field(one.name, one.syntax.kind, one.label) for one in ZONE_FIELDS),
        Field("centreline", str, "Centreline (WKT)"),
    ],
)
OWN_ZONES = Result("zones", "Zones", "zones.gpkg", [ZONE_AREAS])
ZONES = Port(
    "zones",
    "polygons",
    "Zones",
    "Polygons in any CRS, with their rules in fields such as max_kn, up_bearing, no_passing and no_turning.",
    ("--zones",),
)


class Rules(SimpleNamespace):
    """An attribute for each of `ZONE_FIELDS`. A season includes both its days."""

    def __init__(self, name: str = "", **values: Any) -> None:
        super().__init__(**{one.name: one.syntax.empty for one in ZONE_FIELDS} | {"name": name, **values})
        if bool(self.start_day) != bool(self.end_day):
            raise UserError(
                "Zone '{zone}' has half a season: fill in both start_day and end_day, or neither.", zone=self.name
            )
        for low, highs in (("min_up_kn", ("max_up_kn", "max_kn")), ("min_dn_kn", ("max_dn_kn", "max_kn"))):
            for high in highs:
                if (getattr(self, low) or 0) >= (getattr(self, high) or math.inf):
                    raise UserError(
                        "Zone '{zone}' has {low} at or above {high}: correct one of them.",
                        zone=self.name,
                        low=low,
                        high=high,
                    )

    def but(self, **changes: Any) -> Rules:
        return Rules(**vars(self) | changes)

    def sets(self, one: ZoneField) -> bool:
        return bool(getattr(self, one.name) != one.syntax.empty)

    @property
    def kinds(self) -> list[Kind]:
        """Those that the zone forbids."""
        return [kind for kind in KINDS.values() if any(map(self.sets, kind.fields))]

    @property
    def directional(self) -> bool:
        return any(one.directed and self.sets(one) for one in RULE_FIELDS)

    @property
    def undirected(self) -> bool:
        """Whether any rule can be judged without knowing which way is upstream."""
        return any(not one.directed and self.sets(one) for one in RULE_FIELDS)

    def excuse(self, ship: Vessel) -> str:
        """Why these rules cannot be held against a ship; empty if they can."""
        if ship["ship_type"] in self.exempt:
            return say("exempt type")
        if ship.get("mmsi") in self.exempt_ids:
            return say("exempt ship")
        if "authority" in self.exempt and _is_named_as_authority(ship):
            return say("exempt by its name")
        if self.min_len_m and not ship["length_m"]:
            return say("ship length unknown")
        # Lengths come as float32, in which 19.8 is a little less than 19.8.
        if self.min_len_m and round(ship["length_m"], 3) < self.min_len_m:
            return say("below the minimum length")
        return ""

    def may_be_exempt(self, ship: Vessel) -> bool:
        """Whether a ship is judged only because its type is unknown."""
        return bool(self.exempt) and ship["ship_type"] == "unknown" and not self.excuse(ship)

    def phrase(self, one: ZoneField) -> str:
        """A number has the digits that an event's sentence gives it."""
        words = {
            "end_day": self.end_day,
            "exempt": ", ".join(SHIP_TYPES[key].lower() for key in self.exempt),
            "exempt_ids": len(self.exempt_ids),
            "unread": ", ".join(self.unread),
        }
        value = getattr(self, one.name)
        return one.phrase.format(value=round(value, 2) if isinstance(value, float) else value, **words)

    def describe(self) -> str:
        phrases = (self.phrase(one) for one in ZONE_FIELDS if self.sets(one))
        return "berth area" if self.berth else "; ".join(filter(None, phrases)) or "no rules"

    def as_fields(self) -> dict[str, Any]:
        """The values as a layer stores them."""
        lists = {"exempt": ",".join(self.exempt), "exempt_ids": ",".join(self.exempt_ids)}
        values = vars(self) | lists | {"unread": "; ".join(self.unread)}
        return {name: None if value == "" else value for name, value in values.items()}


def _is_named_as_authority(ship: Vessel) -> bool:
    """NOAA's files give ships of the US Navy and Coast Guard the type `other`, or none."""
    is_named = re.match(r"(?i)(USS|USNS|USAV|USCGC?|CGC?|US GOV\w*|(US )?WARSHIP) ", ship.get("name") or "")
    return bool(is_named) and ship.get("flag") == "US" and ship["ship_type"] in ("other", "unknown")


WHALE_PRESET = say("Right whales: seasonal 10 kn, ships of 19.8 m and more")
PRESETS: dict[str, Rules] = {
    say("Wuhan bridge rules"): Rules(min_up_kn=2, max_up_kn=10, max_dn_kn=13, no_passing=True, no_turning=True),
    # With the Mid-Atlantic season. `whales.py` gives each area its own.
    WHALE_PRESET: Rules(max_kn=10, min_len_m=19.8, start_day="11-01", end_day="04-30", exempt=("authority",)),
}


def rules_from(stored: Mapping[str, Any], name: str) -> Rules:
    """The way back from `as_fields`. `attributes.py` reads the layers that people make."""
    given = (one for one in ZONE_FIELDS if stored.get(one.name) is not None)
    return Rules(**{one.name: one.syntax.parse(stored[one.name]) for one in given} | {"name": name})


def distinct_names(names: list[str]) -> list[str]:
    """Results and verdicts know a zone by its name."""
    taken, seen = set(names), Counter[str]()
    distinct = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
