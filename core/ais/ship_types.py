"""Ship types and kinds of station, from AIS codes or suppliers' words."""

import re

# ITU-R M.1371, message 5; from 1001 on, the codes in NOAA's files of 2015 to 2017.
_CODES = {
    "cargo": [*range(70, 80), 1003, 1004, 1016],
    "tanker": [*range(80, 90), 1017, 1024],
    "passenger": [*range(60, 70), 1012, 1013, 1014, 1015],
    "high_speed": [*range(40, 50)],
    "tug": [31, 32, 52, 1023, 1025],
    "fishing": [30, 1001, 1002],
    "pleasure": [36, 37, 1019],
    "pilot": [50],
    "authority": [35, 51, 55, 1021],
}
_BY_CODE = {code: kind for kind, codes in _CODES.items() for code in codes}
_WORDS = {
    "unknown": r"^$|unknown|undefined|unspecified|not available|^n/?a$|^nan$|^null$|^none$|^-+$|未知",
    "tanker": r"tanker|\bl[np]g\b|油轮|油船|液货|化学品",
    "tug": r"\btug|\btow|pusher|拖轮|拖船|顶推",
    "fishing": r"fish|trawl|渔|围网|拖网|刺网",
    "high_speed": r"high.?speed|\bhsc\b|高速",
    "passenger": r"passenger|ferry|cruise|客|渡",
    "cargo": r"cargo|container|bulk|carrier|freight|ro.?ro|reefer|货|集装箱",
    "pleasure": r"pleasure|sail|yacht|recreation|游艇|帆船",
    "pilot": r"pilot|引航",
    "authority": r"authority|military|naval|law enf|police|rescue|\bsar\b|patrol|coast ?guard|执法|搜救|军",
}
_NO_SHIP = re.compile(r"^(4|9|21)(\.0*)?$|base.?station|aton|aids?.to.nav|buoy|airborne|aircraft", re.IGNORECASE)


def ship_type(cell: str) -> str:
    """A key of `SHIP_TYPES`, or empty if the cell does not tell."""
    if code := re.fullmatch(r"(\d{1,4})([.,]0*)?", cell):
        number = int(code[1])
        return _BY_CODE.get(number, "other" if 20 <= number <= 99 or 1000 < number < 1026 else "")
    kind = next((kind for kind, words in _WORDS.items() if re.search(words, cell.lower())), "other")
    return "" if kind == "unknown" else kind


def is_no_ship(station: str) -> bool:
    """Whether a message number or a station's description means a base station, a buoy or an aircraft."""
    return bool(_NO_SHIP.search(station))
