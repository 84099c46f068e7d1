"""Which routes are the main ones, and the colour of each, for the map, the report and exports. QGIS may import this."""

import math
import struct
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypedDict, cast

from ..base.palette import COLOURS
from ..base.results import query
from ..base.settings import Settings, setting
from ..base.words import say


@dataclass(frozen=True)
class RankSettings(Settings):
    rank_by: str = setting(
        "n_voyages",
        "Rank by",
        "Voyages favour short ferry lines; the others favour the long lanes that many or large ships use.",
        choices={
            "n_voyages": say("Voyages"),
            "n_vessels": say("Vessels"),
            "ship_length_m": say("Ship length"),
            "sailed_m": say("Distance sailed"),
        },
    )


class RankedRoute(TypedDict):
    """A row of `routes`, as far as code reads it by name, and what ranking adds."""

    route_id: int
    name: str
    from_end: str
    to_end: str
    return_id: int | None
    n_voyages: int
    share: float
    points: list[tuple[float, float]]
    rank: int
    colour: str


def ranked(path: Path, rank_by: str) -> list[RankedRoute]:
    return _ranked(path, path.stat().st_mtime_ns, rank_by)


@lru_cache(maxsize=2)
def _ranked(path: Path, _modified: int, rank_by: str) -> list[RankedRoute]:
    rows = [dict(row) for row in query(path, "SELECT *, n_voyages * length_m AS sailed_m FROM routes")]
    rows.sort(key=lambda row: (-(row[rank_by] or 0), row["route_id"]))
    routes = [
        cast(RankedRoute, row | {"rank": rank, "points": _points(row["geom"])}) for rank, row in enumerate(rows, 1)
    ]
    _colour(routes)
    return routes


def _points(line: bytes) -> list[tuple[float, float]]:
    """A GeoPackage line is a header with a bounding box, and then WKB, which ends with its points."""
    return list(struct.iter_unpack("<2d", line[8 + 32 + 9 :]))


def _colour(routes: list[RankedRoute]) -> None:
    """A route shares its colour with its return. Otherwise it takes the one seen least along its way."""
    lengths = sorted(_length(route["points"]) for route in routes)
    cell = max(lengths[len(lengths) // 2] / 8, 1e-5) if routes else 1
    seen: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    colours: dict[int | None, str] = {}
    for route in routes:
        cells = _cells(route["points"], cell)
        clash = Counter(dict.fromkeys(COLOURS, 0))
        for place in cells:
            clash.update(seen[place])
        used = Counter(colours.values())
        colour = colours.get(route["return_id"]) or min(COLOURS, key=lambda option: (clash[option], used[option]))
        route["colour"] = colours[route["route_id"]] = colour
        for place in cells:
            seen[place][colour] += route["n_voyages"]


def _length(points: list[tuple[float, float]]) -> float:
    return sum(map(math.dist, points, points[1:]))


def _cells(points: list[tuple[float, float]], cell: float) -> set[tuple[int, int]]:
    """A route's points lie tens of metres apart, so they meet every cell on its way."""
    return {(math.floor(x / cell), math.floor(y / cell)) for x, y in points}
