"""The `centreline` step: give each zone a centreline from its traffic or its shape."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from ..base.errors import UserError
from ..base.progress import Progress
from ..base.results import provenance
from ..base.steps import Outcome
from ..base.study import Study
from ..files.atomic import replacing
from ..files.gis import write_geopackage
from ..geo.geodesy import to_lonlat
from ..rules.reading import read_scenes
from ..rules.scene import DEFAULTS, Scene
from ..rules.transits import at, find_transits
from ..zones.reading import Zone, read_zones
from ..zones.upstream import from_shape, upstream_of
from .layers import zone_layers
from .steps import CentrelineSettings

_POINTS = 60
_SAMPLE = 200


def run(
    study: Path, zones: Path, settings: CentrelineSettings, progress: Progress, output: Path | None = None
) -> Outcome:
    opened, areas = Study.open(study), read_zones(zones)
    if settings.source == "shape":
        lines = {zone: from_shape(zone.area) for zone in areas}
    else:
        paths: dict[Zone, list[np.ndarray]] = {zone: [] for zone in areas}
        for scene in read_scenes(opened, areas, DEFAULTS, progress):
            paths[scene.zone] += _paths(scene)
        lines = {zone: from_traffic(zone, np.array(paths[zone])) if paths[zone] else None for zone in areas}
    done = [_with_line(zone, line, settings.source) for zone, line in lines.items()]
    outcome = {"summary": [f"Zones given a centreline: {len(done)}. Check that the arrows point upstream."]}
    if output:
        with replacing(output) as path:
            write_geopackage(path, zone_layers(done), provenance("centreline", opened, settings, **outcome))
    wkt = [shapely.to_wkt(zone.centreline, rounding_precision=6) for zone in done]
    return {**outcome, "output": str(output or ""), "centrelines": wkt}


def from_traffic(zone: Zone, paths: np.ndarray) -> shapely.LineString:
    """The median of the paths, shaped (transit, point, xyz), that resemble the most typical of the long ones."""
    reach_m = np.linalg.norm(np.ptp(paths, axis=1), axis=1)
    paths = paths[reach_m >= 0.8 * np.percentile(reach_m, 90)]
    paths = paths[:: len(paths) // _SAMPLE + 1]
    both_ways = np.concatenate([paths, paths[:, ::-1]])
    apart_m = np.array([np.linalg.norm(both_ways - path, axis=2).mean(axis=1) for path in paths])
    typical = np.argmin(np.quantile(apart_m, 0.25, axis=1, method="lower"))
    alike = apart_m[typical] <= np.quantile(apart_m[typical], 0.4, method="lower")
    lon, lat = to_lonlat(np.median(both_ways[alike], axis=0))
    return shapely.LineString(np.column_stack([zone.unwrap(lon), lat]))


def _paths(scene: Scene) -> list[np.ndarray]:
    """Each transit as points at even distances."""
    transits = find_transits(scene)
    along_m = np.linspace(at(scene.sailed_m, transits.start), at(scene.sailed_m, transits.end), _POINTS + 2).T[:, 1:-1]
    if len(along_m) == 0:
        return []
    return list(np.stack([np.interp(along_m, scene.sailed_m, axis) for axis in scene.xyz.T], axis=-1))


def _with_line(zone: Zone, line: shapely.LineString | None, source: str) -> Zone:
    name = zone.rules.name
    if line is None and source == "shape":
        raise UserError(f"Zone '{name}' is not one long strip: derive its centreline from the traffic, or draw it.")
    if line is None:
        raise UserError(f"No ship sails through zone '{name}': derive its centreline from its shape, or draw it.")
    if zone.rules.up_bearing is None:
        raise UserError(f"Zone '{name}' has no upstream direction to orient a centreline: set up_bearing first.")
    upstream = upstream_of(zone.area, zone.rules.up_bearing, line)
    if upstream.problem:
        raise UserError(f"In zone '{name}', {upstream.problem}: correct the bearing, or draw the centreline.")
    return replace(zone, centreline=upstream.line)
