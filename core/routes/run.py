"""The `routes` step."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..base.progress import Progress
from ..base.schema import provenance
from ..base.steps import engine_module
from ..base.study import Study
from ..base.words import counted, say
from ..files import gis
from ..files.atomic import replacing
from ..files.gis import as_declared
from ..tracks.legs import unobserved_advice
from ..tracks.water import Water
from . import corridors, layers, off_route
from .ends import name_ends
from .paths import Found, Paths, Search
from .rates import voyages_per_day
from .selection import select_voyages
from .settings import SearchSettings
from .steps import METHODS, ROUTES, Method, RouteSettings, RoutesOutcome


def run(study: Path, area: Path | None, output: Path, settings: RouteSettings, progress: Progress) -> RoutesOutcome:
    source, method = Study.open(study), METHODS[settings.method]
    with replacing(output, [layout.name for layout in ROUTES.layers]) as path:
        progress(0.0, "Reading voyages")
        chosen = select_voyages(source, settings, area)
        paths = chosen.paths

        search = Search(paths, chosen.every, Water(chosen.every.xyz), source.models_path)
        found = find_routes(method, search, settings, progress.part(0.03, 0.85))
        progress(0.85, "Measuring corridors")
        sections = [corridors.sections_of(route, paths) for route in found.routes]
        bands = [corridors.corridor(route, across) for route, across in zip(found.routes, sections, strict=True)]
        ends = name_ends(found.routes)
        progress(0.92, "Finding voyages off route")
        distances_m = off_route.fix_distances_m(paths, found.routes)
        furthest_m = off_route.furthest_m(paths, distances_m)
        limit_m = settings.off_route_m or off_route.usual_limit_m(paths, found.routes, distances_m)

        progress(0.95, "Writing routes")
        result = {
            "routes": layers.routes_layer(found, sections, ends, chosen, method.whole_voyages),
            "clusters": layers.clusters_layer(found, paths, furthest_m),
            "corridors": layers.per_route(bands),
            "off_route": layers.off_route_layer(chosen, furthest_m, limit_m),
            "route_ends": layers.ends_layer(ends),
            "route_points": layers.points_layer(sections, paths),
        }
        if method.refines:
            result["decoded_routes"] = layers.decoded_layer(found.routes)
        clusters = as_declared(ROUTES.layer("clusters"), *result["clusters"])
        result["routes"][1]["per_day"] = np.array(voyages_per_day(clusters, chosen.rate))
        written = {name: as_declared(ROUTES.layer(name), *features) for name, features in result.items()}
        shares, n_off = result["routes"][1]["share"], len(result["off_route"][0])
        outcome: RoutesOutcome = {
            "summary": [
                *_carried(shares, n_off, limit_m, len(paths), settings),
                *_unobserved(found, paths, settings),
                *found.summary,
            ],
            "plots": found.plots,
            "chosen": {**found.chosen, "off_route_m": limit_m},
            "n_voyages": len(paths),
            "observed_days": chosen.rate.days,
        }
        gis.write_geopackage(path, written, {**provenance(ROUTES, source, output, settings, area), **outcome})
    return {**outcome, "output": str(output)}


def find_routes(method: Method, search: Search, settings: SearchSettings, progress: Progress) -> Found:
    """Busiest first."""
    found: Found = engine_module(method.module).find(search, settings, progress)
    return replace(found, routes=sorted(found.routes, key=lambda route: -len(np.unique(route.members.voyage))))


def _carried(shares: np.ndarray, n_off: int, limit_m: float, voyages: int, settings: RouteSettings) -> list[str]:
    if not len(shares):
        sentence = say(
            "No {least} of the {voyages:,} voyages were seen to follow one route: load a longer period, "
            "try another method, or lower 'Fewest voyages on a route' (--min-voyages).",
            least=settings.min_voyages,
            voyages=voyages,
        )
        return [sentence]
    whole, routes = (
        METHODS[settings.method].whole_voyages,
        counted("{n:,} route carries", "{n:,} routes carry", len(shares)),
    )
    of = say("the {n:,} voyages", n=voyages) if whole else say("the distance sailed on {n:,} voyages", n=voyages)
    return [
        say("{routes} {share:.0%} of {traffic}.", routes=routes, share=shares.sum(), traffic=of),
        say("{n:,} voyages get more than {m:,.0f} m from every route.", n=n_off, m=limit_m),
    ]


def _unobserved(found: Found, paths: Paths, settings: RouteSettings) -> list[str]:
    count, km = (~paths.observed).sum() - len(paths), paths.unseen_m(paths.whole()).sum() / 1000
    effect = say("are used as they are") if found.uses_unobserved else say("shape no route")
    sentence = say("{n:,} unobserved legs ({km:,.0f} km) {effect}.", n=count, km=km, effect=effect)
    return [sentence, unobserved_advice(settings)] if count else []
