"""What a column's name says: one table, whatever the supplier."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ...base.naming import NAME_CHARACTERS, words_of
from ...base.vessels import PARTICULARS
from ...base.words import say
from ..times import STEADY_ZONES, ZONE_HOURS

# Best first, as `key` spells them.
_NAMES = {
    "mmsi": "mmsi mmsinumber mmsino mmsinr sourcemmsi shipmmsi vesselmmsi ssvid userid 水上移动业务标识码 船舶mmsi "
    "vesselid shipid craftid boatid vid 船舶id 渔船id 船id 船舶编号 선박id trackid trajectoryid trajid id vessel ship",
    "time": "basedatetime timestamp datetime dtpos tspos positiontimestamp positiontime timeposition timeoffix fixtime "
    "postime msgtime messagetime datetimestamp dateandtime 定位时间 时间 时间戳 日期时间 time ts t epoch unixtime "
    "unixtimestamp timeepoch tstamp utc rxtime reporttime reportedat receivetime receivedtime receivedat received "
    "movementdatetime lastupdate updatetime 更新时间 接收时间 dtg horodatage dateheure zeitstempel zeit uhrzeit heure "
    "fechahora hora 일시 日時 時刻",
    "date": "date 日期 日付 날짜 datum fecha dato",
    "lon": "longitude lon long lng 经度 經度 経度 경도 longitud längengrad x xcoord easting",
    "lat": "latitude lat 纬度 緯度 위도 latitud breitengrad y ycoord northing",
    "position": "geometry geom thegeom wkt wkb geometrywkt point position",
    "sog": "sog speedoverground speed 航速 对地航速 速度 船速 対地速度 対地速力 速力 속력 속도 spd velocity knots "
    "vitesse geschwindigkeit velocidad fart",
    "cog": "cog courseoverground courseovergroundtrue course "
    "航向 对地航向 航迹向 方向 対地針路 針路 침로 crs kurs rumbo",
    "heading": "heading trueheading hdg 船首向 船艏向 艏向 船首方位 선수방위",
    "status": "navigationalstatus navigationstatus navstatus navstat navistat movestatus status "
    "航行状态 航行状態 항해상태",
    **{one.role: one.spellings for one in PARTICULARS},
    **{role: spellings for one in PARTICULARS for role, (_, spellings) in one.parts.items()},
    "station": "typeofmobile messagetype msgtype messageid messagenr msgid mobiletype",
}
_RANKS = {role: {name: rank for rank, name in enumerate(names.split())} for role, names in _NAMES.items()}
_KNOWN = {name for names in _RANKS.values() for name in names}
_LOOSE = {*"abcdtxy", "ts", "id", "vessel", "ship", "trackid", "trajectoryid", "trajid", "type", "class", "status"}
_LOOSE |= {"point", "position", "bow", "stern", "received", "crs", "messageid", "msgid", "vesselclass"}
"""Names that often mean something else."""
_FILLERS = {"ais", "ship", "vessel", "value", "reported", "code", "number", "num", "no", "nr", "id", "ft", "feet"}
_FILLERS |= {
    "cm",
    "dm",
    "mm",
    "gfw",
    "registry",
    "moulded",
    "extreme",
    "text",
    "decimal",
    "dec",
    "gps",
    "current",
    "present",
    "in",
}
_HINTS = {
    "mmsi": r"mmsi|\b(ssv)?id\b|\bident|\buu?id\b|(vessel|ship|boat|craft|trip|track|voyage)(id|no|\b)|编号|번호|番号",
    "time": r"time|stamp|date|\bdttm\b|\b(dt|ts|utc|epoch|when|at|tid)\b|zeit|时间|時刻|日時|일시|시각|시간",
    "lon": r"\b(lon|lng|long|longitude|x)\b|经度|経度|경도",
    "lat": r"\b(lat|latitude|y)\b|纬度|緯度|위도",
    "sog": r"\b(sog|speed|spd)\b|速度|航速|속력",
    "cog": r"\b(cog|course|bearing|direction)\b|航向|針路|침로",
    "heading": r"\b(heading|hdg)\b",
}
# Words that make a column be about another time, place or thing.
_FOREIGN = re.compile(
    r"\b(et[ad]|at[ad]|dest|destination|origin|arrival|departure|port|ports|station|receiver|wind|water|owner|author|"
    r"prev|previous|next|predicted|other|start|end|first|min|max|sin|cos|diff|delta|avg|mean|flag|country|wpt|rte)\b"
)
_METRES = {"ft": 0.3048, "feet": 0.3048, "dm": 0.1, "cm": 0.01, "mm": 0.001}
_SPEED_UNITS = {
    "kmh": r"km[/_ ]?p?h|kph|公里|千米",
    "mms": r"mm/s",
    "ms": r"m/s|mps|_ms$|米/秒",
    "mph": "mph",
    "tenths": r"x ?10|1/10|0\.1",
}
_UNIT_SUFFIX = re.compile(r"(utc|gmt|local|degrees|deg|dd|wgs84|knots|kts|kt|kn|kmh|kph|mph|mps|ms|metres|meters|m|s)$")


def key(name: str) -> str:
    """A column's name without letter case, punctuation or its unit."""
    name = re.sub(r"[(\[].*[)\]]", "", unicodedata.normalize("NFKC", name[:NAME_CHARACTERS]).casefold())
    name = re.sub(r"[\W_]", "", name)
    bare = _UNIT_SUFFIX.sub("", name)
    return bare if name not in _KNOWN and len(bare) > 1 else name


def known_names(cells: Sequence[str]) -> int:
    """How many of the cells are names in the table; a header row has several."""
    if any(re.search(r"\d\.\d{3}", cell[:NAME_CHARACTERS]) for cell in cells):  # a row of data
        return 0
    keys = {key(cell) for cell in cells if len(cell) < 100 and not cell.lstrip("-")[:1].isdigit()}
    return len(keys & _KNOWN - {*"abcd"})


@lru_cache(maxsize=10_000)
def meaning_of(name: str) -> tuple[str, float, bool]:
    """The role that the table gives this name, or none; its rank among that role's names; and whether it is loose.

    Of a nested name the last part counts, and words such as `AIS` or `code` may be added to a name.
    """
    *above, last = (
        re.sub(r"\.value\b|\.\$\w+", "", name).split(".") if not re.search(r"\.[\s\d]*$|\. ", name) else [name]
    )
    words = words_of(re.sub(r"[(\[].*[)\]]", "", last[:NAME_CHARACTERS])).split()
    spellings = ["" if above and key(last) == "type" else key(name)]  # `Message.Type` is the ship's
    if not _FOREIGN.search(words_of(" ".join(above))):
        spellings += [key(last), key("".join(word for word in words if word not in _FILLERS - {"ship", "vessel"}))]
        spellings += [key("".join(word for word in words if word not in _FILLERS))]
    for tried, spelling in enumerate(spellings):
        for role, ranks in _RANKS.items():
            if spelling in ranks and (tried < 2 or len(spelling) > 1):
                return role, ranks[spelling] + (tried > 1) / 2, spelling in _LOOSE
    return "", 0, False


def role_named(name: str) -> str:
    return meaning_of(name)[0]


def is_foreign(name: str) -> bool:
    """Such as `eta`, `start_time` or `port.lat`."""
    return not role_named(name) and bool(_FOREIGN.search(words_of(name)))


def says_nothing(name: str) -> bool:
    """Such as `field_3`, `V3`, or the number that a column without a header is given."""
    return bool(
        re.fullmatch(r"[^\W\d]{0,7}[\W_]{0,2}\d+( \(.*\))?|\w?", name.rpartition(".")[2] if " (" not in name else name)
    )


def hints_at(role: str, name: str) -> bool:
    return bool(re.search(_HINTS[role], words_of(name)))


def speed_unit_in(name: str) -> str | None:
    return next((unit for unit, pattern in _SPEED_UNITS.items() if re.search(pattern, name.lower())), None)


def metres_per_unit(name: str) -> float:
    return next((_METRES[word] for word in words_of(name).split() if word in _METRES), 1.0)


def zone_in(name: str) -> str:
    """As `find_zone` takes it; or an abbreviation that people also write in the other half of the year."""
    if offset := re.search(r"(?:UTC|GMT)\s*([-+]\s*(?:0?\d|1[0-4])(?::?[0-5]\d)?)(?!\d)", name.upper()):
        return "UTC" + offset[1].replace(" ", "")
    for word in words_of(name.replace("北京", " HKT ")).upper().split():
        if word in ZONE_HOURS and word not in ("WEST", "WET"):
            return f"UTC{ZONE_HOURS[word]:+d}" if word in STEADY_ZONES else word
    return "UTC" if re.search("UTC|GMT", name.upper()) else ""


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(" ".join(name.split())[:40] for name in names[:40])
    return say("{names} and {count} more", names=shown, count=len(names) - 40) if len(names) > 40 else shown
