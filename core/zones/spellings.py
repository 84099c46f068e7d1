"""What the name of a layer's field says about a zone. QGIS may import this."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Literal

from ..base.naming import words_of
from .rules import ZONE_AREAS, ZONE_FIELDS

SHAPEFILE_CHARACTERS = 10


@dataclass(frozen=True)
class Spelling:
    """How a yes or a no is meant: a `subject` such as `overtaking` takes either as leave, a `noun` takes neither."""

    field: str
    unit: str = ""  # that the name gives
    sense: Literal["plain", "allowed", "subject", "noun"] = "plain"
    is_own: bool = False  # Sealane's name for the field
    is_cut: bool = False


def _joined(*choices: str) -> str:
    return " ".join(map("_".join, product(*map(str.split, choices))))


def _by_direction(limits: str, ways: str) -> str:
    return f"{_joined(limits, ways)} {_joined(ways, limits)}"


_MOST = (
    "speed_limit max_speed maximum_speed speed_max max_spd spd_limit speed_lim max_sog vmax "
    "限速 限速值 最高航速 最大航速 航速限制"
)
_LEAST = "min_speed minimum_speed speed_min min_spd min_sog vmin 最低航速 最小航速"
_UP, _DOWN = "up upbound upstream 上行 上水", "dn down downbound downstream 下行 下水"
_AMOUNTS = {
    "max_kn": _MOST,
    "max_up_kn": _by_direction(_MOST, _UP),
    "max_dn_kn": _by_direction(_MOST, _DOWN),
    "min_up_kn": _by_direction(_LEAST, _UP),
    "min_dn_kn": _by_direction(_LEAST, _DOWN),
    "tol_kn": "speed_tolerance 航速容差",
    "min_len_m": "min_length minimum_length min_len min_loa min_ship_length min_vessel_length 最小船长",
    "min_dur_s": "min_duration minimum_duration min_dur 最短持续时间",
    "up_bearing": "upstream_bearing upstream_direction 上游方位 上游方向",
    "lane_deg": "lane_bearing lane_direction lane_dir lane_course lane_heading traffic_bearing "
    "通航方向 交通流向 分道方向",
}
# Without a unit, these could be about anything.
_WITH_UNIT = {
    "max_kn": "max limit",
    "max_up_kn": _by_direction("max limit", _UP),
    "max_dn_kn": _by_direction("max limit", _DOWN),
    "min_up_kn": _by_direction("min", _UP),
    "min_dn_kn": _by_direction("min", _DOWN),
    "tol_kn": "tol tolerance 容差",
    "up_bearing": "up upstream",
    "lane_deg": "lane",
}
_UNITS = {  # by the unit of the field: each that its values may have, and how names spell it
    "kn": {"kn": "kn kt kts knot knots 节", "km/h": "km_h kph 公里_小时 千米_小时", "mph": "mph", "m/s": "m_s mps"},
    "m": {"m": "m metres meters 米", "ft": "ft feet"},
    "s": {"s": "s sec seconds 秒", "min": "min minutes 分钟"},
    "°": {"deg": "deg degrees 度"},
}
_WORDS = {
    "name": "zone_name area_name objnam restr_area nobjnm title 名称 区域名称",
    "basis": "legal_basis citation 法律依据 依据",
    "centreline": "centerline 中心线",
    "start_day": "season_start season_from season_begin start_of_season 季节开始",
    "end_day": "season_end season_to season_until end_of_season 季节结束",
    "timezone": "tz tzid 时区",
    "exempt": "exempt_types exemptions exempt_ship_types 豁免船型",
    "exempt_ids": "exempt_mmsi exempt_mmsis 豁免mmsi",
    "berth": "is_berth 泊位区",
}
_ACTS = {  # those whose bare name is a `subject`, and those whose bare name is a `noun`
    "no_passing": ("overtaking overtake 追越 超越", "passing"),
    "no_turning": ("u_turn u_turns 掉头 调头", "turning turn turns"),
    "no_anchor": ("anchoring 抛锚 锚泊", "anchor"),
    "no_entry": ("", "entry entering access 驶入 进入 通航"),
}
_BANS_BEFORE, _BANS_AFTER = "no forbid prohibit ban 禁止", "prohibited forbidden banned ban not_allowed"
_SHORT_BANS = {"no_anchor": "禁锚 禁锚区", "no_entry": "no_go 禁航 禁航区"}

_RULE_WORD = re.compile(
    r"\b(max|minimum|limit|lim\b|min\b|v?min(len|dur)|forbid|prohib|ban(ned)?\b|restr[ni]|allow|permitted|exempt|season"
    r"|kn\b|kts?\b|knots?\b|km ?h\b|kph\b|mph\b|sog\b|passing|u ?turn|turning|anchor(ing)?\b|entry\b|access\b|closed\b"
    r"|one ?way|wrong ?way|rules?\b|valid (from|to|until)|(start|end) da(te|y)|(lane|traffic) (dir|flow))"
    r"|speed|spd|overtak|wake\b|^no ?(fish|stop|moor|anch|entr|pass|turn|go)|^no (?!of\b)[a-z]"
    r"|限|禁|速|追越|掉头|锚泊|豁免"
)
_PLAIN_WORD = re.compile(
    r"\b(id|name|depth|lat|lon|latitude|longitude|x|y|z|zoom|scale|elev|elevation|mean|avg|average|wind)\b|entry date"
)
_BOOKKEEPING = re.compile(
    r"(ogc|osm|global|object|full)?[fg]?id|osmtype|shape(area|leng|length)|area|perimeter|notes?|comments?|remarks?"
    r"|description|备注"
)


def _key(name: str) -> str:
    return words_of(name).replace(" ", "")


def _names() -> Iterator[tuple[str, Spelling]]:
    """Those that name no unit."""
    for field, names in (*_AMOUNTS.items(), *_WORDS.items(), *_SHORT_BANS.items()):
        yield names, Spelling(field)
    for field, (subjects, nouns) in _ACTS.items():
        acts = f"{subjects} {nouns}"
        yield f"{_joined(_BANS_BEFORE, acts)} {_joined(acts, _BANS_AFTER)}", Spelling(field)
        yield f"{_joined('allow 允许', acts)} {_joined(acts, 'allowed permitted')}", Spelling(field, sense="allowed")
        yield subjects, Spelling(field, sense="subject")
        yield nouns, Spelling(field, sense="noun")


def _whole_names() -> dict[str, Spelling]:
    table = {name.replace("_", ""): spelling for names, spelling in _names() for name in names.split()}
    for one in ZONE_FIELDS:
        stems = f"{_AMOUNTS.get(one.name, '')} {_WITH_UNIT.get(one.name, '')}"
        for unit, endings in _UNITS.get(one.syntax.unit, {}).items():
            table |= dict.fromkeys(_joined(stems, endings).replace("_", "").split(), Spelling(one.name, unit))
        table.setdefault(_key(one.label), Spelling(one.name, one.syntax.unit))
    return table | {_key(one.name): Spelling(one.name, is_own=True) for one in ZONE_AREAS.fields}


def _cut_names() -> dict[str, Spelling]:
    """What a shapefile leaves of the long names, where that can mean only one thing."""
    found: dict[str, set[Spelling]] = {}
    for names, spelling in _names():
        # `speed_limi` is taken for the limit in any direction: two limits by direction would leave a `speed_li_1`.
        if spelling.field not in ("max_up_kn", "max_dn_kn", "min_up_kn", "min_dn_kn"):
            for name in (form for one in names.split() for form in (one, one.replace("_", ""))):
                if len(name) > SHAPEFILE_CHARACTERS:
                    found.setdefault(name[:SHAPEFILE_CHARACTERS], set()).add(replace(spelling, is_cut=True))
    return {name: meanings.pop() for name, meanings in found.items() if len(meanings) == 1}


_WHOLE, _CUT = _whole_names(), _cut_names()


@lru_cache(1024)
def spelling_of(name: str) -> Spelling | None:
    plain = re.sub(r"[ -]", "_", name.lower())
    whole = _WHOLE.get(_key(name))
    # `max_speed_` has lost its unit or its direction.
    if len(name) == SHAPEFILE_CHARACTERS and plain.endswith("_") and not (whole and whole.is_own):
        return None
    return whole or _CUT.get(plain)


@lru_cache(1024)
def looks_like_rule(name: str) -> bool:
    words = words_of(name)
    return bool(_RULE_WORD.search(words)) and not _PLAIN_WORD.search(words)


def is_bookkeeping(name: str) -> bool:
    """Nobody would take such a field for a rule, so nobody need hear that it is none."""
    return bool(_BOOKKEEPING.fullmatch(_key(name)))
