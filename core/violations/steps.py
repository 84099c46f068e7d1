"""The steps that judge traffic against zones."""

from __future__ import annotations

from dataclasses import dataclass

from ..base.settings import Settings, setting
from ..base.steps import STUDY, Port, Step, output


@dataclass(frozen=True)
class ViolationSettings(Settings):
    detector: str = setting(
        "both",
        "Detector",
        "The rules give evidence. The model scores their events, and adds candidates where fixes are too sparse "
        "for the rules; a candidate counts only once you confirm it.",
        choices={"both": "Rules and model", "rules": "Rules only", "model": "Model only"},
    )
    tolerance_kn: float = setting(
        0.5,
        "Tolerance",
        "How far past a speed limit a ship may be, in zones that set no tolerance of their own.",
        unit="kn",
        within=(0, 10),
    )
    min_duration_s: float = setting(
        30.0,
        "Shortest overspeed",
        "How long a ship must be too fast, in zones that set no minimum duration of their own.",
        unit="s",
        within=(0, 3600),
    )
    min_slow_s: float = setting(
        120.0,
        "Shortest underspeed",
        "How long a ship must be too slow. A zone's own minimum duration applies if it is longer.",
        unit="s",
        within=(0, 3600),
        advanced=True,
    )
    turn_deg: float = setting(
        150.0,
        "U-turn angle",
        "How far the direction of travel must change in a U-turn.",
        unit="°",
        within=(120, 175),
        advanced=True,
    )
    abeam_m: float = setting(
        300.0,
        "Overtaking within",
        "Ships that pass farther apart than this are not overtaking.",
        unit="m",
        within=(20, 2000),
        advanced=True,
    )
    clear_m: float = setting(
        50.0,
        "Clear astern and ahead",
        "An overtaker is seen at least this far astern of the other ship, and then this far ahead.",
        unit="m",
        within=(10, 1000),
        advanced=True,
    )
    under_way_kn: float = setting(
        2.0,
        "Under way from",
        "Both ships of an overtaking make at least this speed.",
        unit="kn",
        within=(0.5, 10),
        advanced=True,
    )
    gap_min: float = setting(
        30.0,
        "Longest gap",
        "Fixes farther apart in time than this are never joined, so nothing is found between them.",
        unit="min",
        within=(1, 60),
        advanced=True,
    )


@dataclass(frozen=True)
class CentrelineSettings(Settings):
    source: str = setting(
        "traffic",
        "Derive from",
        "The traffic gives the path that ships take through the zone. The shape gives the middle of a long zone.",
        choices={"traffic": "The traffic", "shape": "The zone's shape"},
    )


ZONES = Port(
    "zones",
    "polygons",
    "Zones",
    "Polygons in any CRS, with their rules in fields such as max_kn, up_bearing, no_passing and no_turning.",
    ("--zones",),
)

STEPS: tuple[Step, ...] = (
    Step(
        "violations",
        "Detect violations",
        "Finds speeding, going too slowly, U-turns and overtaking inside zones, and lists every transit of them.",
        (
            STUDY,
            ZONES,
            Port(
                "model",
                "file",
                "Model",
                "A model trained on your data. Without it, the model that comes with Sealane is used.",
                ("--model",),
                optional=True,
                suffixes=(".safetensors",),
            ),
            output("Violations", "The GeoPackage to write, with the layers violations and transits.", ".gpkg"),
        ),
        ViolationSettings,
        "violations.run",
    ),
    Step(
        "centreline",
        "Derive centrelines",
        "Gives each zone a centreline, oriented by its up_bearing, so that up and down stay right round a bend.",
        (
            STUDY,
            ZONES,
            Port(
                "output",
                "new_file",
                "Zones with centrelines",
                "The GeoPackage to write. It can be used as zones.",
                ("-o", "--output"),
                optional=True,
                suffixes=(".gpkg",),
            ),
        ),
        CentrelineSettings,
        "violations.centrelines",
    ),
)
