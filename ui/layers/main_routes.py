"""The routes that the analyst has chosen for the map. The engine ranks and colours them."""

from dataclasses import dataclass
from pathlib import Path

from qgis.core import QgsGeometry, QgsPointXY, QgsRectangle

from ...core.base.settings import setting
from ...core.routes.ranking import RankedRoute, RankSettings, ranked
from ..base.project import recall
from ..base.words import tr

RANKING_KEY = "main_routes"


@dataclass(frozen=True)
class Ranking(RankSettings):
    count: int = setting(50, "Routes on the map", "The others stay in the layer, switched off.", within=(1, 100_000))


def chosen_ranking() -> Ranking:
    return Ranking(**recall(RANKING_KEY, {}))


def all_routes(path: Path) -> list[RankedRoute]:
    return ranked(path, chosen_ranking().rank_by)


def main_routes(path: Path) -> list[RankedRoute]:
    return all_routes(path)[: chosen_ranking().count]


def extent_of(routes: list[RankedRoute]) -> QgsRectangle:
    """Null where there is no route."""
    return QgsGeometry.fromMultiPointXY([QgsPointXY(*at) for route in routes for at in route["points"]]).boundingBox()


def share_in_words(path: Path) -> str:
    main, count = main_routes(path), len(all_routes(path))
    share = sum(route["share"] for route in main)
    return tr("{shown} of {count} routes, {share:.0%} of the traffic", shown=len(main), count=count, share=share)
