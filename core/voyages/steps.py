from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..base.errors import UserError
from ..base.settings import Settings, setting
from ..base.steps import Port, Step
from ..base.vessels import SHIP_TYPES

ROLES = {
    "mmsi": "Vessel id",
    "time": "Time",
    "date": "Separate date",
    "lon": "Longitude",
    "lat": "Latitude",
    "position": "Point geometry",
    "sog": "Speed",
    "cog": "Course",
    "heading": "Heading",
    "name": "Ship name",
    "ship_type": "Ship type",
    "length": "Ship length",
    "to_bow": "Antenna to bow",
    "to_stern": "Antenna to stern",
    "station": "Station kind",
}
"""What a column can mean."""

SPEED_UNITS = {
    "auto": "From the positions",
    "kn": "Knots",
    "kmh": "km/h",
    "ms": "m/s",
    "mph": "Statute miles per hour",
    "tenths": "Tenths of a knot",
}
DATE_ORDERS = {"auto": "As the rows prove", "dmy": "Day first", "mdy": "Month first"}
COORDINATE_UNITS = {
    "auto": "From the values",
    "degrees": "Degrees",
    "ais": "1/600000°, as AIS sends them",
    "micro": "Millionths of a degree",
}


def corrections(items: Iterable[str]) -> dict[str, str]:
    """The `columns` setting as role -> column. One item may hold several pairs, and a column's name a comma."""
    chosen = {}
    for item in items:
        for pair in re.split(rf"[,;]\s*(?=(?:{'|'.join(ROLES)})\s*=)", item, flags=re.IGNORECASE):
            role, equals, column = (part.strip() for part in pair.partition("="))
            if not equals or role.lower() not in ROLES:
                raise UserError(f"'{pair}' under Columns is no role=column pair: use the roles {', '.join(ROLES)}.")
            chosen[role.lower()] = column
    return chosen


@dataclass(frozen=True)
class ReadSettings(Settings):
    """How the files are to be understood."""

    timezone: str = setting(
        "UTC", "Time zone", "The zone of times that name none, such as Europe/Paris or +08:00.", editor="timezone"
    )
    columns: tuple[str, ...] = setting(
        (),
        "Columns",
        "Corrections, each as role=column; a column is a name or a number from 1, and none switches the role off. "
        f"Roles: {', '.join(ROLES)}.",
        advanced=True,
    )
    speed_unit: str = setting("auto", "Speed unit", "The unit of the speed column.", choices=SPEED_UNITS, advanced=True)
    date_order: str = setting(
        "auto", "Date order", "How to read a date such as 01/02/2023.", choices=DATE_ORDERS, advanced=True
    )
    year: int | None = setting(
        None, "Year", "The year of times that give none; unset, they are refused.", within=(1970, 2100), advanced=True
    )
    coordinate_unit: str = setting(
        "auto", "Coordinate unit", "The unit of longitude and latitude.", choices=COORDINATE_UNITS, advanced=True
    )
    crs: str = setting(
        "", "CRS", "The CRS of projected columns, or of a layer that names none, such as EPSG:32618.", advanced=True
    )
    layer: str = setting("", "Layer or sheet", "The one to read, in a file that holds several.", advanced=True)
    encoding: str = setting("", "Text encoding", "Such as cp1251; detected if left empty.", advanced=True)


@dataclass(frozen=True)
class VoyageSettings(ReadSettings):
    bbox: str = setting("", "Area", "Keep only fixes within west,south,east,north, in degrees.", editor="bbox")
    start: str = setting("", "From", "Keep only fixes from this date or time on (UTC).", editor="datetime")
    end: str = setting(
        "", "Until", "Keep only fixes up to this time, or to the end of this date (UTC).", editor="datetime"
    )
    ship_types: tuple[str, ...] = setting(
        (), "Ship types", "Keep only ships of these types; all if none is chosen.", choices=SHIP_TYPES, advanced=True
    )
    add: bool = setting(False, "Add to the study", "Keep the AIS that the study already holds, and add these files.")
    gap_min: float = setting(30.0, "Longest gap", "A longer silence ends a voyage.", unit="min", within=(0.1, 10_080))
    stop_kn: float = setting(0.5, "Stop speed", "A ship slower than this has stopped.", unit="kn", within=(0, 20))
    stop_min: float = setting(
        0.0,
        "Shortest stop",
        "A shorter halt does not end a voyage. Ferries dock for about 3 minutes.",
        unit="min",
        within=(0, 1440),
        advanced=True,
    )
    min_extent_m: float = setting(
        300.0,
        "Shortest voyage",
        "A ship that stays within this distance makes no voyage.",
        unit="m",
        within=(0, 1_000_000),
        advanced=True,
    )
    min_fixes: int = setting(2, "Fewest fixes", "A voyage needs this many fixes.", within=(2, 100_000), advanced=True)
    min_top_kn: float = setting(
        0.0, "Least top speed", "A voyage must reach this speed.", unit="kn", within=(0, 50), advanced=True
    )
    max_speed_kn: float = setting(
        60.0,
        "Highest possible speed",
        "A fix that a ship could only reach faster than this is a position jump.",
        unit="kn",
        within=(1, 1000),
        advanced=True,
    )
    scheduler: str = setting(
        "",
        "Dask scheduler",
        "The address of a Dask cluster to work on. Its workers need Sealane, the files and the study folder.",
        advanced=True,
    )


FILES = Port("files", "ais", "AIS files", "Tables, NMEA logs or point layers; plain, compressed or in folders.")

STEPS: tuple[Step, ...] = (
    Step(
        "voyages",
        "Load AIS and split it into voyages",
        "Reads AIS, cleans it, splits each ship's track into voyages and stops, and writes a study folder.",
        (
            FILES,
            Port("output", "new_study", "Study", "The study folder to write.", ("-o", "--output")),
            Port("area", "polygons", "Area polygons", "Keep only fixes in these polygons.", ("--area",), optional=True),
        ),
        VoyageSettings,
        "voyages.importing",
    ),
    Step(
        "preview",
        "Preview AIS",
        "Shows the first rows of the first file as they will be read, and what each column is taken to mean.",
        (FILES,),
        ReadSettings,
        "ais.preview",
    ),
)
