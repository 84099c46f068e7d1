"""What the shipped model learns from real traffic, and how that is split for measuring it."""

import numpy as np
import shapely
from numpy.random import Generator

from sealane.core.rules.detect import find_events
from sealane.core.rules.scene import scene_of
from sealane.core.tracks.table import Tracks
from sealane.core.training.copies import keep
from sealane.core.training.examples import Examples, Labels, lessons, passing_lessons, pool
from sealane.core.zones.reading import Zone
from sealane.core.zones.rules import PRESETS


def harbour_lessons(tracks: Tracks, rounds: int, limit: int, rng: Generator) -> Examples:
    """Real traffic brings docks, ferries and crowds that no script has. Each round has another speed limit."""
    parts = []
    for _ in range(rounds):
        scene = scene_of(tracks, harbour_zone(tracks, rng.uniform(-2, 12)))
        parts += [lessons(scene, Labels(find_events(scene)), 2, limit, rng), passing_lessons(scene, limit // 2, rng)]
    return pool(parts)


def harbour_zone(tracks: Tracks, more_kn: float = 0) -> Zone:
    """The whole area, under the Wuhan bridge rules with their speed limits raised. North counts as upstream."""
    west, south, east, north = tracks.lon.min(), tracks.lat.min(), tracks.lon.max(), tracks.lat.max()
    wuhan = PRESETS["Wuhan bridge rules"]
    rules = wuhan.but(**{name: getattr(wuhan, name) + more_kn for name in ("max_up_kn", "max_dn_kn")})
    return Zone(shapely.box(west, south, east, north), rules, shapely.LineString([(west, south), (west, north)]))


def split(tracks: Tracks, rng: Generator, share: float = 0.35) -> tuple[Tracks, Tracks]:
    """Tracks to train on and to test on, with no vessel and no day in common. The rest is left out."""
    held = []
    for groups in (tracks.mmsi[tracks.run], tracks.time_s // 86_400):
        names, group = np.unique(groups, return_inverse=True)
        held.append(rng.permutation(len(names))[group] < round(share * len(names)))
    return keep(tracks, ~held[0] & ~held[1]), keep(tracks, held[0] & held[1])
