"""The layers of a violations result. QGIS may import this."""

from dataclasses import replace
from typing import Any

from ..base.results import Record
from ..base.schema import LENGTH, MEAN_SOG, MMSI, N_FIXES, TIMES, Field, Layout, Result
from ..base.vessels import ATTRIBUTES, SHIP_FIELDS
from ..base.words import say
from ..rules.events import DOUBTS, WAYS
from ..zones.kinds import KINDS
from ..zones.rules import ZONE_AREAS
from .steps import DETECT

STATUSES = {"complete": say("Complete"), "partial": say("Partial"), "not_judged": say("Not judged")}
VERDICTS = {"": say("Not reviewed"), "confirmed": say("Confirmed"), "dismissed": say("Dismissed")}
DETECTORS = {"rules": say("The rules"), "both": say("The rules, and the model agrees"), "model": say("The model alone")}
_ZONE, _TRANSIT_ID = Field("zone", str, "Zone"), Field("transit_id", int, "Transit")

VERDICT_FIELDS = [
    Field("verdict", str, "Verdict", choices=VERDICTS),
    Field("note", str, "Note"),
    Field("counts", bool, "Counts against compliance"),
    Field("reviewer", str, "Reviewer"),
    Field("reviewed", str, "Reviewed (UTC)"),
    Field("changed", bool, "Changed since review"),
    Field("old_verdict", str, "Verdict on the old charge", "old_verd", VERDICTS),
    Field("old_charge", str, "Old charge"),
]
DOUBT_FIELDS = [
    Field("value_low", float, "Measured, at least"),
    Field("value_high", float, "Measured, at most"),
    Field("doubt", str, "Candidate because", choices=DOUBTS),
    Field("type_unknown", bool, "Judged though its type is unknown", "type_unkn"),
]
BREACH_FIELDS = [
    Field("n_events", int, "Violations"),
    Field("breach_m", float, "Distance in violation (m)"),
    Field("compliant", bool, "Lawful"),
]
_EVENT_FIELDS = [
    Field("event_id", int, "Event"),
    Field("kind", str, "Kind", choices={key: kind.words for key, kind in KINDS.items()}),
    *(MMSI, *SHIP_FIELDS),
    Field("other_mmsi", str, "Overtaken MMSI"),
    Field("other_name", str, "Overtaken ship"),
    *(_ZONE, *TIMES),
    Field("value", float, "Measured"),
    *DOUBT_FIELDS,
    Field("limit", float, "Limit"),
    Field("unit", str, "Unit"),
    N_FIXES,
    Field("speed_from", str, "Speed is"),
    Field("closest_m", float, "Closest distance (m)"),
    Field("berthing", bool, "Berthing"),
    Field("why", str, "Why"),
    Field("detector", str, "Found by", choices=DETECTORS),
    Field("score", float, "Model's score (0 to 1)"),
    *(*VERDICT_FIELDS, _TRANSIT_ID),
    Field("from_m", float, "From, along the transit (m)"),
    Field("to_m", float, "To, along the transit (m)"),
    Field("lon", float, "Longitude"),
    Field("lat", float, "Latitude"),
]
_TRANSIT_FIELDS = [
    *(_TRANSIT_ID, _ZONE, MMSI, *SHIP_FIELDS),
    Field("direction", str, "Direction", choices={words: words for words in WAYS.values()}),
    *(*TIMES, N_FIXES, LENGTH),
    Field("judged_m", float, "Judged distance (m)"),
    MEAN_SOG,
    Field("max_sog", float, "Highest speed (kn)"),
    Field("status", str, "Judged", choices=STATUSES),
    Field("reason", str, "Why not complete"),
    *BREACH_FIELDS,
]
EVENTS = Layout("violations", "LineString", "Violations", _EVENT_FIELDS)
TRANSITS = Layout("transits", "LineString", "Transits", _TRANSIT_FIELDS)
JUDGED_ZONES = replace(ZONE_AREAS, fields=[*ZONE_AREAS.fields, Field("rules", str, "Rules")])
CENTRELINES = Layout("centrelines", "LineString", "Centrelines as judged", [Field("name", str, "Zone")])
UNLOCATED = Layout(
    "no_position",
    "Point",
    "Heard without a position",
    [MMSI, *(replace(one.field, name=one.key) for one in ATTRIBUTES)],
)
VIOLATIONS = Result(
    "violations",
    "Violations",
    "violations.gpkg",
    [EVENTS, TRANSITS, JUDGED_ZONES, CENTRELINES, UNLOCATED],
    DETECT,
    made_from="zones",
    section="violations.report",
    export="violations.export",
    keeps_to_land=True,
)
WITH_VERDICTS = (EVENTS.name, TRANSITS.name)


class ViolationsRecord(Record, total=False):
    zones: dict[str, dict[str, Any]]  # the fields of each, by name
    timezones: dict[str, str]  # of each zone's waters; read it through `Review.timezone`
    model: str | None
    transits: list[tuple[str, str, str | None, int, float]]  # zone, status, reason, their number and judged metres
    problems: list[str]
