"""Too fast."""

import numpy as np

from ...base.words import say
from ...tracks.motion import WINDOW_S
from ..events import Event
from ..scene import Scene
from .episodes import episodes, speed_candidate, speed_event, spent_on

_AGREEMENT = 0.7  # positions must bear out this share of a reported speed; bends and clock errors explain the rest
_WHY = say("Above the {way}limit of {limit:g} kn for {time}, at up to {value:g} kn ({n} fixes, speed {source}).")


def detect(scene: Scene) -> list[Event]:
    excess = scene.speed - scene.max_kn
    events = []
    for legs in episodes(scene, excess, scene.legs.knots > scene.max_kn, scene.min_duration_s):
        over_s, made_good = spent_on(scene, legs)
        limit = scene.max_kn[legs].max()
        if scene.tracks.derived[legs].any():
            proven = over_s >= WINDOW_S and made_good > scene.max_kn[legs].min() + scene.tolerance_kn
        else:
            proven = made_good > min(limit, _AGREEMENT * scene.speed[legs].mean())
        if proven:
            events.append(speed_event(scene, "overspeed", legs, excess, scene.max_kn, _WHY))
    return events


def limits(scene: Scene) -> np.ndarray:
    return scene.max_kn


def measure(scene: Scene, event: Event, fixes: slice) -> Event | None:
    return speed_candidate(scene, event, fixes, scene.speed[fixes] - scene.max_kn[fixes], scene.max_kn)
