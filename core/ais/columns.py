"""Which column means what: one table of names, whatever the supplier."""

import re
import unicodedata
from collections.abc import Sequence

from ..base.errors import UserError
from ..base.vessels import ATTRIBUTES
from ..base.words import joined, say
from .steps import ROLES

# Best first, as `key` spells them.
_NAMES = {
    "mmsi": "mmsi mmsinumber mmsino mmsinr sourcemmsi shipmmsi vesselmmsi ssvid userid 水上移动业务标识码 船舶mmsi "
    "vesselid shipid craftid boatid 船舶id 渔船id 船id 船舶编号 trackid trajectoryid trajid id vessel ship",
    "time": "basedatetime timestamp datetime dtpos tspos positiontimestamp positiontime timeposition timeoffix fixtime "
    "postime msgtime messagetime datetimestamp dateandtime 定位时间 时间 时间戳 日期时间 time ts t epoch unixtime "
    "unixtimestamp timeepoch tstamp utc reporttime reportedat receivetime receivedtime receivedat received "
    "movementdatetime lastupdate updatetime 更新时间 接收时间 dtg horodatage dateheure zeitstempel zeit uhrzeit heure "
    "fechahora hora",
    "date": "date 日期 datum fecha",
    "lon": "longitude lon long lng 经度 longitud längengrad x xcoord easting",
    "lat": "latitude lat 纬度 latitud breitengrad y ycoord northing",
    "position": "geometry geom thegeom wkt wkb geometrywkt point position",
    "sog": "sog speedoverground speed 航速 对地航速 速度 船速 spd velocity knots vitesse geschwindigkeit velocidad",
    "cog": "cog courseoverground course 航向 对地航向 航迹向 方向 crs kurs rumbo",
    "heading": "heading trueheading hdg 船首向 船艏向 艏向",
    **{one.role: one.spellings for one in ATTRIBUTES},
    **{role: spellings for one in ATTRIBUTES for role, (_, spellings) in one.parts.items()},
    "station": "typeofmobile messagetype msgtype messageid",
}
_SPEED_UNITS = {
    "kmh": r"km[/_ ]?p?h|kph|公里|千米",
    "ms": r"m/s|mps|_ms$|米/秒",
    "mph": "mph",
    "tenths": r"x ?10|1/10|0\.1",
}
_UNIT_SUFFIX = re.compile(r"(utc|gmt|local|degrees|deg|dd|wgs84|knots|kts|kt|kn|kmh|kph|mph|mps|ms|metres|meters|m|s)$")
_NAME_CHARACTERS = 200  # the rest of a longer one is ignored
_KNOWN = {name for names in _NAMES.values() for name in names.split()}


def key(name: str) -> str:
    """A column's name without letter case, punctuation or its unit."""
    name = re.sub(r"[(\[].*[)\]]", "", unicodedata.normalize("NFKC", name[:_NAME_CHARACTERS]).casefold())
    name = re.sub(r"[\W_]", "", name)
    bare = _UNIT_SUFFIX.sub("", name)
    return bare if name not in _KNOWN and len(bare) > 1 else name


def known_names(cells: Sequence[str]) -> int:
    """How many of the cells are names in the table; a header row has several."""
    return len(
        {key(cell) for cell in cells if len(cell) < 100 and not cell.lstrip("-")[:1].isdigit()} & (_KNOWN - {"a", "b"})
    )


def speed_unit_in(name: str) -> str | None:
    return next((unit for unit, pattern in _SPEED_UNITS.items() if re.search(pattern, name.lower())), None)


def assign_roles(names: Sequence[str], corrections: dict[str, str], file: str) -> dict[str, int]:
    """Each role's column, as an index into `names`."""
    chosen = {role: _column(column, names, file) for role, column in corrections.items()}
    keys = [None if index in chosen.values() else key(name) for index, name in enumerate(names)]
    roles = {}
    for role, spellings in _NAMES.items():
        index = chosen.get(role, next((keys.index(name) for name in spellings.split() if name in keys), None))
        if index is not None:
            roles[role] = index
    if "time" not in roles and "time" not in chosen and "date" in roles:
        roles["time"] = roles.pop("date")
    if "position" in roles and "lon" in roles and "lat" in roles:
        for role in ("lon", "lat") if "position" in chosen else ("position",):
            del roles[role]
    return roles


def missing_roles(roles: dict[str, int]) -> list[str]:
    needed = ("mmsi", "time") if "position" in roles else ("mmsi", "time", "lon", "lat")
    return [role for role in needed if role not in roles]


def require_roles(roles: dict[str, int], names: Sequence[str], file: str, headerless: bool) -> None:
    if not (missing := missing_roles(roles)):
        return
    words = {"file": file, "roles": joined(say(ROLES[role]) for role in missing), "names": listed(names)}
    words["pairs"] = ",".join(f"{role}={'NUMBER' if headerless else 'NAME'}" for role in missing)
    if headerless:
        raise UserError(
            "'{file}' has no header, so no column is known for {roles}: "
            "choose from {names} under 'Columns' (--columns {pairs}).",
            **words,
        )
    raise UserError(
        "'{file}' has no column for {roles}: choose from {names} under 'Columns' (--columns {pairs}).", **words
    )


def _column(column: str, names: Sequence[str], file: str) -> int | None:
    folded = [name.strip().casefold() for name in names]
    if column.lower() in ("", "none"):
        return None
    if column in names:
        return names.index(column)
    if column.casefold() in folded:
        return folded.index(column.casefold())
    if column.isdecimal() and 1 <= int(column) <= len(names):
        return int(column) - 1
    raise UserError(
        "'{file}' has no column '{column}': choose from {names}.", file=file, column=column, names=listed(names)
    )


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(" ".join(name.split())[:40] for name in names[:40])
    return say("{names} and {count} more", names=shown, count=len(names) - 40) if len(names) > 40 else shown
