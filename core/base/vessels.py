"""What can be known of a vessel. An attribute listed here is read from AIS, and goes with the ship everywhere."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .schema import Field
from .words import say

SHIP_TYPES = {
    "cargo": say("Cargo"),
    "tanker": say("Tanker"),
    "passenger": say("Passenger"),
    "high_speed": say("High-speed craft"),
    "tug": say("Tug or tow"),
    "fishing": say("Fishing"),
    "pleasure": say("Pleasure or sailing"),
    "pilot": say("Pilot"),
    "authority": say("Rescue, police or military"),
    "other": say("Other"),
    "unknown": say("Unknown"),
}
"""The values of every `ship_type` field."""


@dataclass(frozen=True)
class Attribute:
    """A vessel has the value that most of its rows give."""

    key: str  # in vessels.parquet
    field: Field  # in layers; str or float
    role: str  # of its column in AIS files
    words: str  # for that role
    spellings: str  # of that column's name, best first, as `ais.columns.key` writes them
    nmea: tuple[str, ...] = ()  # pyais's fields, which are summed
    below: float = math.inf  # a number is valid above 0 and below this
    parts: Mapping[str, tuple[str, str]] = dataclasses.field(
        default_factory=dict
    )  # roles that sum to it: words and spellings
    missing: str | None = None


ATTRIBUTES = [
    Attribute(
        "name",
        Field("name", str, "Ship"),
        "name",
        "Ship name",
        "vesselname shipname name 船名 船舶名称 nom schiffsname",
        ("shipname",),
    ),
    Attribute(
        "ship_type",
        Field("ship_type", str, "Ship type", choices=SHIP_TYPES),
        "ship_type",
        "Ship type",
        "vesseltypecode shiptypecode shiptype vesseltype shipandcargotype typeofshipandcargo aistype "
        "船舶类型 船型 typename type 类型",
        ("ship_type",),
        missing="unknown",
    ),
    Attribute(
        "length_m",
        Field("ship_length_m", float, "Ship length (m)", "ship_len_m"),
        "length",
        "Ship length",
        "length shiplength vessellength loa lengthoverall 船长 船舶长度",
        ("to_bow", "to_stern"),
        below=1022,  # the most that AIS can send; tows are long
        parts={
            "to_bow": (say("Antenna to bow"), "dimensiontobow tobow dimbow dima sizea a"),
            "to_stern": (say("Antenna to stern"), "dimensiontostern tostern dimstern dimb sizeb b"),
        },
    ),
]
SHIP_FIELDS = [attribute.field for attribute in ATTRIBUTES]
SHIP_MEASURES = [one for one in SHIP_FIELDS if one.kind is float]

Vessel = Mapping[str, Any]
"""The value of each attribute, by its key."""
UNKNOWN_VESSEL: Vessel = {attribute.key: attribute.missing for attribute in ATTRIBUTES}
