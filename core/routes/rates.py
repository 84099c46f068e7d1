"""Voyages per day."""

from pathlib import Path
from typing import Any

import numpy as np

from ..base.clock import Period
from ..base.study import Manifest
from ..files import gis
from ..tracks.ranges import groups
from ..tracks.rates import Rate
from .steps import ROUTES


def voyages_per_day(clusters: gis.Layer, rate: Rate) -> list[float]:
    """For each route. A voyage counts once, at the time when it first comes onto the route."""
    route_id, voyage_id = (np.asarray(clusters.fields[name]) for name in ("route_id", "voyage_id"))
    time_s, found = clusters.seconds("start_time"), [0.0] * (route_id.max(initial=-1) + 1)
    for rows in groups(route_id):
        rows = rows[np.argsort(time_s[rows])]
        found[route_id[rows[0]]] = rate.per_day(time_s[rows[np.unique(voyage_id[rows], return_index=True)[1]]]) or 0.0
    return found


def recount(path: Path, record: Any, manifest: Manifest, period: Period) -> None:
    rate = Rate(manifest, period, of_voyages=True)
    record["observed_days"] = rate.days
    gis.write_values(path, ROUTES.layer("routes"), "per_day", voyages_per_day(gis.read_layer(path, "clusters"), rate))
