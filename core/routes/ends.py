"""Name the places where routes end, so that a route and its return read as a pair."""

from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from ..geo.polylines import resample
from ..tracks.ranges import groups
from .matching import LOOSE, pair_off, tolerance_m
from .paths import Route

_PLACE_M = 500.0  # the widest that one place may be: a terminal with its berths


@dataclass(frozen=True)
class Ends:
    names: list[str]  # A, B, … by the traffic that starts or ends there
    xyz: np.ndarray
    of_route: np.ndarray  # (routes, 2): the places it runs from and to
    back: np.ndarray  # each route's return, or -1


def name_ends(routes: list[Route]) -> Ends:
    if not routes:
        return Ends([], np.empty((0, 3)), np.empty((0, 2), int), np.empty(0, int))
    lines = np.array([resample(route.line) for route in routes])
    tips, back = lines[:, [0, -1]], np.full(len(routes), -1)
    for out, home in pair_off(lines, lines[:, ::-1], tolerance_m(lines, LOOSE / 2)):
        back[out], back[home] = home, out
        tips[out] = (tips[out] + tips[home, ::-1]) / 2
        tips[home] = tips[out, ::-1]

    tips = tips.reshape(-1, 3)
    places = groups(AgglomerativeClustering(None, linkage="complete", distance_threshold=_PLACE_M).fit_predict(tips))
    traffic = np.repeat([len(np.unique(route.members.voyage)) for route in routes], 2)
    places.sort(key=lambda rows: -traffic[rows].sum())
    place_of = np.empty(len(tips), int)
    for place, rows in enumerate(places):
        place_of[rows] = place
    of_route = place_of.reshape(-1, 2)
    # A return may take another way: what is still unpaired pairs up by its places alone, busiest first.
    waiting: dict[tuple[int, int], list[int]] = {}
    for route in np.flatnonzero(back < 0).tolist():
        start, stop = of_route[route]
        if start != stop and waiting.get((stop, start)):
            back[route] = waiting[stop, start].pop(0)
            back[back[route]] = route
        else:
            waiting.setdefault((start, stop), []).append(route)
    letters = ("".join(word) for size in count(1) for word in product(ascii_uppercase, repeat=size))
    xyz = np.array([np.average(tips[rows], axis=0, weights=traffic[rows]) for rows in places])
    return Ends([next(letters) for _ in places], xyz, of_route, back)
