"""Lessons from simulated traffic."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..rules.detect import find_events
from ..rules.events import Event
from ..rules.scene import Scene, scene_of
from ..simulation import scripts
from ..simulation.agreement import match
from ..simulation.scene import simulate
from ..zones.reading import Zone
from ..zones.rules import Rules
from .examples import Examples, Labels, lessons, pool

FIRST_SEED = 1_000_000
"""Lessons use simulator seeds from here up; lower ones are left for measuring."""
_SCRIPTS = (*scripts.PLANTED, *scripts.NEAR_MISSES, scripts.u_turn, scripts.swing, scripts.overtaking)


def simulated_lessons(seeds: Iterable[int]) -> Examples:
    parts = []
    for seed in seeds:
        rng = np.random.default_rng([FIRST_SEED + seed, 2])
        scene, truth = _simulated_scene(FIRST_SEED + seed, rng)
        made = lessons(scene, Labels(_corrected(find_events(scene), truth)), 2, 2000, rng)
        parts.append(replace(made, mmsi=made.mmsi + f" of scene {seed}"))
    return pool(parts)


def _corrected(events: list[Event], truth: list[Event]) -> list[Event]:
    """The rules' events, less their few mistakes about turns and passes, which the model need not inherit."""
    manoeuvres = match(events, truth).of("u_turn", "overtaking")
    return [event for event in events if event not in manoeuvres.false] + list(manoeuvres.missed)


def _simulated_scene(seed: int, rng: Generator) -> tuple[Scene, list[Event]]:
    traffic = simulate(
        seed,
        rounds=1,
        waters="harbour" if rng.random() < 0.25 else "river",
        interval_s=rng.uniform(5, 15),
        noise_m=rng.uniform(1, 5),
        scripts=_SCRIPTS,
    )
    rules = Rules(**traffic.rules)
    # The simulator keeps clear of its limits. Moving them gives the borderline cases too.
    if rng.random() < 0.4:
        lower = rng.uniform(0, 3)
        highs = {name: limit - lower for name, limit in traffic.rules.items() if name.startswith("max")}
        rules = rules.but(**highs, min_up_kn=rules.min_up_kn and rng.uniform(1.6, 3.5))
    return scene_of(traffic.tracks, Zone(traffic.polygon, rules)), traffic.truth
