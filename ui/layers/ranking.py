"""Which routes are the main ones, and the colour of each."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from qgis.core import QgsGeometry, QgsRectangle, QgsVariantUtils, QgsVectorLayer

from ...core.base.settings import Settings, setting
from ..base.project import recall
from ..base.words import tr
from .look import COLOURS

KEY = "main_routes"
Route = dict[str, Any]
"""The fields of a row of `routes`, with `sailed_m`, `colour` and `geometry`."""


@dataclass(frozen=True)
class Ranking(Settings):
    rank_by: str = setting(
        "n_voyages",
        "Rank by",
        "Voyages favour short ferry lines; the others favour the long lanes that many or large ships use.",
        choices={
            "n_voyages": "Voyages",
            "n_vessels": "Vessels",
            "ship_length_m": "Ship length",
            "sailed_m": "Distance sailed",
        },
    )
    count: int = setting(50, "Routes on the map", "The others stay in the layer, switched off.", within=(1, 100_000))


def ranked(path: Path) -> list[Route]:
    """Every route in the file, in the order that the analyst chose."""
    return _read(path, path.stat().st_mtime_ns, _ranking().rank_by)


def main_routes(path: Path) -> list[Route]:
    return ranked(path)[: _ranking().count]


def main_extent(path: Path) -> QgsRectangle:
    """Null where there is no route."""
    return QgsGeometry.collectGeometry([route["geometry"] for route in main_routes(path)]).boundingBox()


def share_in_words(path: Path) -> str:
    main, count = main_routes(path), len(ranked(path))
    share = f"{sum(route['share'] for route in main):.0%}"
    return tr("{shown} of {count} routes, {share} of the traffic").format(shown=len(main), count=count, share=share)


def _ranking() -> Ranking:
    return Ranking(**recall(KEY, {}))


@lru_cache(maxsize=2)
def _read(path: Path, _modified: int, rank_by: str) -> list[Route]:
    options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
    options.forceReadOnly = True
    layer = QgsVectorLayer(f"{path}|layername=routes", "", "ogr", options)
    routes: list[Route] = [
        {name: None if QgsVariantUtils.isNull(value) else value for name, value in feature.attributeMap().items()}
        | {"geometry": feature.geometry(), "sailed_m": feature["n_voyages"] * feature["length_m"]}
        for feature in layer.getFeatures()
    ]
    routes.sort(key=lambda route: (-(route[rank_by] or 0), route["route_id"]))
    _colour(routes)
    return routes


def _colour(routes: list[Route]) -> None:
    """A route shares its colour with its return. Otherwise it takes the one seen least along its way."""
    lengths = sorted(route["geometry"].length() for route in routes)
    cell = max(lengths[len(lengths) // 2] / 8, 1e-5) if routes else 1
    seen: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    colours: dict[int, str] = {}
    for route in routes:
        cells = _cells(route["geometry"], cell)
        clash = Counter(dict.fromkeys(COLOURS, 0))
        for place in cells:
            clash.update(seen[place])
        used = Counter(colours.values())
        colour = colours.get(route["return_id"]) or min(COLOURS, key=lambda option: (clash[option], used[option]))
        route["colour"] = colours[route["route_id"]] = colour
        for place in cells:
            seen[place][colour] += route["n_voyages"]


def _cells(line: QgsGeometry, cell: float) -> set[tuple[int, int]]:
    points = line.densifyByDistance(max(cell, line.length() / 200)).asPolyline()
    return {(math.floor(point.x() / cell), math.floor(point.y() / cell)) for point in points}
