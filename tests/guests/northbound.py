"""A throwaway violation kind, for core/rules/kinds."""

import numpy as np

from sealane.core.tracks.ranges import chains


def detect(scene):
    north_kn = scene.speed * np.cos(np.radians(scene.course))
    starts, stops = chains(scene.binding & (north_kn > 1), scene.legs.joined)
    return [
        scene.event("northbound", slice(start, stop), start, round(float(north_kn[start])), 1, "Sailed north.")
        for start, stop in zip(starts, stops, strict=True)
    ]
