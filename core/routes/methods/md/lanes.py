"""Part DBSCAN's clusters of sub-trajectories into lanes.

Density links pieces through every junction and round every berth, so one cluster can hold a whole
harbour, with ships heading every way. A lane is traced along the busiest sailed run of a cluster, takes
the pieces that go its way, and ends where its traffic does; then the next is traced in what is left.
"""

import heapq
import math

import numpy as np
from scipy.spatial import KDTree

from ....base.progress import Progress
from ....geo.polylines import arc_m, headings, stations, unit
from ....tracks.ranges import true_runs
from ....tracks.water import Water
from ...paths import Paths, Route, Stretches
from ...refine import STEP_M, settle

_SAME_WAY = np.cos(np.radians(35))
_THINNEST = 0.2  # of its busiest point's traffic: where less goes on, a lane ends
_SHORTEST = 2.5  # times a lane's reach
_STUB = 7.0  # likewise


def trace(
    paths: Paths,
    water: Water,
    pieces: Stretches,
    clusters: np.ndarray,
    crowding: np.ndarray,
    reach_m: float,
    min_voyages: int,
    progress: Progress,
) -> list[np.ndarray]:
    """The line of each lane, busiest first."""
    shapes = paths.shapes(pieces, 3)
    middles = KDTree(shapes[:, 1])
    free, untried = clusters >= 0, clusters >= 0
    worth = np.concatenate([[0.0], np.cumsum(crowding * pieces.length_m)])
    # A run follows one voyage through clustered pieces; a single noise piece does not end it.
    touching = np.isclose(pieces.start[1:], pieces.stop[:-1], rtol=0, atol=0.01)
    bridged = np.zeros(len(pieces), bool)
    bridged[1:-1] = ~free[1:-1] & free[:-2] & free[2:]
    untried |= bridged
    queue: list[tuple[float, int, int]] = []

    def offer(first: int, last: int) -> None:
        linked = untried[first : last - 1] & untried[first + 1 : last] & touching[first : last - 1]
        for start, stop in true_runs(linked) + first:
            if pieces.stop[stop] - pieces.start[start] >= _SHORTEST * reach_m:
                heapq.heappush(queue, (worth[start] - worth[stop + 1], start, stop + 1))

    def following(line: np.ndarray) -> np.ndarray:
        near = np.unique(np.concatenate(middles.query_ball_point(stations(line, reach_m), 1.2 * reach_m))).astype(int)
        near = near[free[near] | untried[near]]
        return near[assign([line], shapes[near], reach_m) == 0]

    offer(0, len(pieces))
    lines = []
    while queue:
        _, first, last = heapq.heappop(queue)
        if not untried[first:last].all():
            offer(first, last)
            continue
        places = stations(np.array([[pieces.start[first]], [pieces.stop[last - 1]]]), STEP_M)[:, 0]
        places = places[: _until_it_doubles_back(paths.at(places), reach_m)]
        along = following(paths.at(places))
        along = along[free[along]]
        start, stop = _carried(paths.at(places), shapes[along], pieces.voyage[along], reach_m, min_voyages)
        if stop > start and places[stop - 1] - places[start] >= _SHORTEST * reach_m:
            places = places[start:stop]
            line = settle(paths.at(places), paths, pieces[along], water, rounds=6)
            if line is not None and arc_m(line)[-1] >= _SHORTEST * reach_m:
                lines.append(line)
                taken = following(line)
                free[taken] = untried[taken] = False
                progress(1 - untried.sum() / (clusters >= 0).sum(), "Tracing lanes")
        untried[first:last] &= (pieces.stop[first:last] <= places[0]) | (pieces.start[first:last] >= places[-1])
        offer(first, last)
    return lines


def link(routes: list[Route], paths: Paths, water: Water, reach_m: float) -> list[Route]:
    """Make one lane of two where one ends at the other's start and much the same ships sail on."""
    routes = list(routes)
    index = 0
    while index < len(routes):
        one = routes[index]
        for other_index, other in enumerate(routes):
            joined = other is not one and (
                _joined(one, other, paths, water, reach_m) or _joined(other, one, paths, water, reach_m)
            )
            if joined:
                routes[index] = joined
                del routes[other_index]
                index -= other_index < index
                break
        else:
            index += 1
    return routes


def _joined(first: Route, second: Route, paths: Paths, water: Water, reach_m: float) -> Route | None:
    tip = first.line[-1]
    if math.dist(tip, second.line[0]) > 4 * reach_m:
        return None
    onward = second.line[np.linalg.norm(second.line[:40] - tip, axis=1).argmin() + 1 :]
    voyages = [np.unique(route.members.voyage) for route in (first, second)]
    shared = np.intersect1d(voyages[0], voyages[1])
    fewer, more = sorted(map(len, voyages))
    if len(onward) < 2 or len(shared) < max(0.7 * fewer, 0.4 * more):
        return None
    members = Stretches.join([first.members, second.members])
    # Their whole voyages, because the pieces in the gap between the two belong to neither.
    line = settle(np.vstack([first.line, onward]), paths, paths.whole()[shared], water, rounds=3)
    if line is None or _until_it_doubles_back(line, reach_m) < len(line):
        return None
    return Route(line, members) if arc_m(line)[-1] >= arc_m(first.line)[-1] + arc_m(onward)[-1] - reach_m else None


def without_stubs(routes: list[Route], paths: Paths, reach_m: float) -> list[Route]:
    """A short lane stays if it is a good part of its ships' voyages, as a ferry line is; else it is a fringe."""
    voyage_m = paths.whole().length_m
    return [
        route
        for route in routes
        if arc_m(route.line)[-1] >= min(_STUB * reach_m, np.median(voyage_m[route.members.voyage]) / 3)
    ]


def assign(lines: list[np.ndarray], shapes: np.ndarray, reach_m: float) -> np.ndarray:
    """For each piece the nearest line that it runs along, within reach and going its way; else -1."""
    if not lines or not len(shapes):
        return np.full(len(shapes), -1)
    points, ahead = np.concatenate(lines), np.concatenate([headings(line) for line in lines])
    owner = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    middle, course = shapes[:, 1], unit(shapes[:, -1] - shapes[:, 0])
    # Scaled so that the widest allowed difference of course weighs as much as the reach.
    turn_m = reach_m / np.sqrt(2 - 2 * _SAME_WAY)
    tree = KDTree(np.hstack([points, turn_m * ahead]))
    gap_m, nearest = tree.query(np.hstack([middle, turn_m * course]), distance_upper_bound=reach_m)
    return np.where(np.isfinite(gap_m), owner[nearest % len(points)], -1)


def _until_it_doubles_back(line: np.ndarray, reach_m: float) -> int:
    """How many points of the line come before it meets itself: out and back are two lanes."""
    along, ahead = arc_m(line), headings(line)
    earlier, later = KDTree(line).query_pairs(2 * reach_m, output_type="ndarray").T
    against = (ahead[earlier] * ahead[later]).sum(axis=1) < -0.5
    # Noisy fixes make small loops too, but only a real turn goes on for some way.
    turned = against & (along[later] - along[earlier] > 2 * reach_m)
    lapped = ~against & (along[later] - along[earlier] > 8 * reach_m)
    ends = np.concatenate([(earlier + later)[turned] // 2, later[lapped]])
    return int(max(ends.min(initial=len(line)), 8))


def _carried(
    line: np.ndarray, shapes: np.ndarray, voyage: np.ndarray, reach_m: float, min_voyages: int
) -> tuple[int, int]:
    """The busiest range of the line's points that enough voyages sail right through."""
    voyages, column = np.unique(voyage, return_inverse=True)
    if len(voyages) < min_voyages:
        return 0, 0
    first, last = np.sort(KDTree(line).query(shapes[:, [0, -1]])[1], axis=1).T
    steps = np.zeros((len(line) + 1, len(voyages)), np.int32)
    np.add.at(steps, (first, column), 1)
    np.add.at(steps, (last + 1, column), -1)
    present = steps.cumsum(axis=0)[:-1] > 0
    span = max(1, round(reach_m / 2 / arc_m(line)[-1] * len(line)))
    index = np.arange(len(line))
    through = (present[np.maximum(index - span, 0)] & present[np.minimum(index + span, len(line) - 1)]).sum(axis=1)
    runs = true_runs(through >= max(min_voyages, _THINNEST * through.max()))
    start, stop = max(runs, key=lambda run: through[run[0] : run[1]].sum(), default=(0, 0))
    return (max(start - span, 0), min(stop + span, len(line))) if stop else (0, 0)
