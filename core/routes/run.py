"""The `routes` step."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..base.progress import Progress
from ..base.results import provenance
from ..base.steps import Outcome
from ..base.study import Study
from ..files import gis
from ..files.atomic import replacing
from ..tracks.water import Water
from . import corridors, layers, off_route
from .ends import name_ends
from .methods.gru import find as gru
from .methods.md import find as md
from .paths import Found, Paths
from .plots import loss_plot
from .selection import select
from .steps import RouteSettings


def run(study: Path, output: Path, settings: RouteSettings, progress: Progress) -> Outcome:
    source = Study.open(study)
    with replacing(output) as path:
        progress(0.0, "Reading voyages")
        chosen = select(source, settings)
        paths = chosen.paths

        found = find(paths, settings, progress.part(0.03, 0.85), chosen.every, source.models_path)
        progress(0.85, "Measuring corridors")
        sections = [corridors.measure(route, paths) for route in found.routes]
        bands = [corridors.corridor(route, across) for route, across in zip(found.routes, sections, strict=True)]
        ends = name_ends(found.routes)
        progress(0.92, "Finding voyages off route")
        distances_m = off_route.fix_distances_m(paths, found.routes)
        furthest_m = off_route.furthest_m(paths, distances_m)
        limit_m = settings.off_route_m or off_route.usual_limit_m(paths, found.routes, distances_m)

        progress(0.95, "Writing routes")
        result = {
            "routes": layers.routes_layer(found, sections, ends, chosen, settings.method == "gru"),
            "clusters": layers.clusters_layer(found, paths, furthest_m),
            "corridors": layers.per_route_layer("Polygon", bands),
            "off_route": layers.off_route_layer(chosen, furthest_m, limit_m),
            "route_ends": layers.ends_layer(ends),
            "route_points": layers.points_layer(sections, paths),
        }
        if settings.method == "gru":
            result["decoded_routes"] = layers.decoded_layer(found.routes)
        outcome = {
            "summary": _summary(result, paths, settings, limit_m) + found.summary,
            "plots": found.plots,
            "chosen": {**found.chosen, "off_route_m": limit_m},
            "n_voyages": len(paths),
            "observed_days": chosen.observed_days,
        }
        gis.write_geopackage(path, result, provenance("routes", source, settings, **outcome))
    return {**outcome, "output": str(output)}


def find(
    paths: Paths, settings: RouteSettings, progress: Progress, every: Paths | None = None, models: Path | None = None
) -> Found:
    """The routes, busiest first. The default auto-encoder learns from `every` voyage of the study, and is
    kept in `models`, so that another selection or other settings need no new training."""
    every = every or paths
    water = Water(every.xyz)
    if settings.method == "md":
        found = md.find(paths, water, settings, progress)
    else:
        from .methods.gru import embedding as features  # torch takes seconds to load

        examples = paths if settings.preset == "paper" else every
        network, losses = features.trained(examples, settings, models, progress.part(0.0, 0.65))
        found = gru.find(paths, water, features.encode(network, paths), settings, progress.part(0.65, 1.0))
        found = replace(found, plots=[loss_plot(losses), *found.plots])
    return replace(found, routes=sorted(found.routes, key=lambda route: -len(np.unique(route.members.voyage))))


def _summary(result: dict[str, gis.Layer], paths: Paths, settings: RouteSettings, limit_m: float) -> list[str]:
    shares = result["routes"].fields["share"]
    if not len(shares):
        sentences = [
            f"No {settings.min_voyages} of the {len(paths):,} voyages were seen to follow one route: load a longer "
            "period, try the other method, or lower 'Fewest voyages on a route' (--min-voyages)."
        ]
    else:
        whole = "the" if settings.method == "gru" else "the distance sailed on"
        sentences = [
            f"{len(shares):,} {'route carries' if len(shares) == 1 else 'routes carry'} {shares.sum():.0%} of "
            f"{whole} {len(paths):,} voyages.",
            f"{len(result['off_route'].geometries):,} voyages get more than {limit_m:,.0f} m from every route.",
        ]
    if unseen := int((~paths.seen).sum()) - len(paths):
        unseen_km = paths.unseen_m(paths.whole()).sum() / 1000
        effect = "are used as they are" if settings.method == "gru" and settings.preset == "paper" else "shape no route"
        sentences.append(
            f"{unseen:,} unobserved legs ({unseen_km:,.0f} km), over 1 km and {settings.unseen_min:g} min each, "
            f"{effect}; for sparse AIS raise 'Longest trusted leg' (--unseen-min)."
        )
    return sentences
