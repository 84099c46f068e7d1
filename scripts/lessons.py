"""What the shipped model learns from real traffic, and how that is split for measuring it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from numpy.random import Generator

from sealane.core.base.study import Study
from sealane.core.cli import execute
from sealane.core.land.making import land_of
from sealane.core.rules.scene import Scene, scene_of
from sealane.core.tracks.table import concatenate, read_tracks
from sealane.core.training.copies import keep, retimed, shadowed
from sealane.core.training.examples import Examples, Labels, lessons, passing_lessons, pool, with_tracks
from sealane.core.zones.reading import Zone, read_zones
from sealane.core.zones.rules import PRESETS

SAMPLE = Path(__file__).resolve().parents[1] / "resources" / "sample" / "new-york-week.csv.gz"


def harbour(folder: Path) -> Scene:
    """The sample as one zone, under the Wuhan bridge rules. North counts as upstream."""
    execute(["voyages", str(SAMPLE), "-o", str(folder)])
    west, south, east, north = Study.open(folder).manifest()["bbox"]
    upstream = shapely.LineString([(west, south), (west, north)])
    return _scene(folder, Zone(shapely.box(west, south, east, north), PRESETS["Wuhan bridge rules"], upstream))


def river(folder: Path, logs: Path) -> Scene:
    """The Seine at Vernon, from the folder that has its logs and its zone."""
    files = map(str, sorted(logs.glob("*.log.gz")))
    execute(["voyages", *files, "--timezone", "Europe/Paris", "-o", str(folder)])
    return _scene(folder, read_zones(logs / "zone.geojson")[0])


def _scene(folder: Path, zone: Zone) -> Scene:
    study = Study.open(folder)
    return scene_of(concatenate(list(read_tracks(study))), zone, land=land_of(study))


def harbour_lessons(scene: Scene, rounds: int, limit: int, rng: Generator) -> Examples:
    """Real traffic brings docks, ferries and crowds that no script has. Each round has another speed limit."""
    parts = []
    for _ in range(rounds):
        own = _with_limits(scene, rng.uniform(-2, 12))
        parts += [lessons(own, Labels.of(own), 1, limit, rng), passing_lessons(own, limit, rng)]
        parts.append(_turns(scene, 2 * limit, rng))
    return pool(parts)


def river_lessons(scene: Scene, rounds: int, limit: int, rng: Generator) -> Examples:
    """Its fixes are dense enough to label thinned copies with what really happened."""
    parts = []
    for _ in range(rounds):
        own = _with_limits(scene, rng.uniform(-4, 0))
        parts += [lessons(own, Labels.of(own), 2, limit, rng), passing_lessons(own, limit, rng)]
        parts += [passing_lessons(with_tracks(own, shadowed(own.tracks, rng)), limit, rng) for _ in range(3)]
    return pool(parts)


def _turns(scene: Scene, limit: int, rng: Generator) -> Examples:
    """A week has few turns, among thousands of calls that look like them. At another pace each is a new one."""
    zone = replace(scene.zone, rules=scene.zone.rules.but(max_up_kn=None, max_dn_kn=None, no_passing=False))
    paced = scene_of(retimed(scene.tracks, rng), zone, land=scene.land)
    return lessons(paced, Labels.of(paced), 0, limit, rng)


def _with_limits(scene: Scene, more_kn: float) -> Scene:
    rules = scene.zone.rules
    rules = rules.but(**{name: getattr(rules, name) + more_kn for name in ("max_up_kn", "max_dn_kn")})
    return scene_of(scene.tracks, replace(scene.zone, rules=rules), land=scene.land)


def halves(scene: Scene, rng: Generator) -> list[tuple[Scene, np.ndarray]]:
    """Twice: the scene without half of its vessels, to train on, and those vessels."""
    vessels = np.array_split(rng.permutation(np.unique(scene.tracks.mmsi)), 2)
    return [
        (with_tracks(scene, keep(scene.tracks, ~np.isin(scene.tracks.mmsi, half)[scene.run])), half) for half in vessels
    ]
