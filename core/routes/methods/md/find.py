"""Lanes from parts of voyages: DBSCAN on sub-trajectories, by the TRACLUS and merge distances."""

from dataclasses import asdict, dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.cluster import DBSCAN

from ....base.progress import Progress
from ....base.words import say
from ....geo import distances
from ....tracks.ranges import groups, sample
from ...paths import Found, Paths, Route, Search, Stretches
from ...plots import eps_in_words, k_distance_plot
from ...settings import MdSettings
from . import lanes, pieces

COARSE = 3
"""Points per sub-trajectory. With more, the merge distance finds neighbours in a lane unlike each other."""

_CANDIDATES = 32  # the nearest pieces that are tested; more cannot change which are cores
_CORE_SHARE = 0.9
_ENOUGH = 0.75  # of the pieces in clusters
_ACROSS = 0.6  # of eps: how far to its side a lane takes pieces from. The rest of eps allows for the cutting.


@dataclass(frozen=True)
class _Clustering:
    every: Stretches
    cutting: pieces.Cutting
    sampled: np.ndarray  # the rows of `every` that were clustered
    clusters: np.ndarray
    crowding: np.ndarray
    k_distance: np.ndarray
    eps_m: float

    @property
    def share(self) -> float:
        return float(np.mean(self.clusters >= 0))


def find(search: Search, settings: MdSettings, progress: Progress) -> Found:
    paths, water = search.paths, search.water
    progress(0.0, "Clustering sub-trajectories")
    chosen = _cluster(paths, settings, 1)
    if settings.eps_m is None and not (chosen and chosen.share >= _ENOUGH):
        # In a wide, thinly sailed lane, short pieces lie too far apart to look alike.
        coarser = (_cluster(paths, settings, coarseness) for coarseness in (2, 4))
        chosen = next((other for other in coarser if other and other.share >= _ENOUGH), chosen)
    if chosen is None:
        return Found([], pieces.cut(paths, settings, 1)[0])

    every, cutting, eps_m, reach_m = chosen.every, chosen.cutting, chosen.eps_m, _ACROSS * chosen.eps_m
    tracing = chosen.clusters, chosen.crowding, reach_m, settings.min_voyages
    lines = lanes.trace(paths, water, every[chosen.sampled], *tracing, progress.part(0.3, 0.95))

    every_shape, noise = paths.shapes(every, COARSE), chosen.sampled[chosen.clusters < 0]

    def share_out(lines: list[np.ndarray]) -> tuple[list[Route], Stretches]:
        labels = lanes.assign(lines, every_shape, reach_m)
        labels[noise] = -1
        kept = [rows for rows in groups(labels) if len(np.unique(every.voyage[rows])) >= settings.min_voyages]
        left = ~np.isin(labels, [labels[rows[0]] for rows in kept])
        return [Route(lines[labels[rows[0]]], every[rows]) for rows in kept], every[left]

    linked = lanes.link(share_out(lines)[0], paths, water, reach_m)
    routes, left = share_out([route.line for route in lanes.without_stubs(linked, paths, reach_m)])
    cuts = say(
        "Turns over {turn_deg_min:.3g}°/min and speed changes over {speed_kn_min:.2g} kn/min cut "
        "the voyages into {n:,} sub-trajectories of up to {longest_m:,.0f} m.",
        n=len(every),
        **asdict(cutting),
    )
    summary: list[str] = [cuts, eps_in_words(f"{eps_m:,.0f} m", bool(settings.eps_m))]
    plot = k_distance_plot(chosen.k_distance, say("Sub-trajectories"), "m", [{"label": "eps", "y": eps_m}])
    return Found(routes, left, summary, [plot], {"eps_m": eps_m, **asdict(cutting)})


def _cluster(paths: Paths, settings: MdSettings, coarseness: int) -> _Clustering | None:
    """None where no piece has enough neighbours at any eps."""
    every, cutting = pieces.cut(paths, settings, coarseness)
    sampled = np.flatnonzero(np.isin(every.voyage, sample(np.arange(len(paths)), settings.max_sample, settings.seed)))
    if len(sampled) <= settings.min_lns:
        return None
    neighbours, gaps_m = _neighbours(every[sampled], paths.shapes(every[sampled], COARSE), settings)
    k_distance = np.sort(gaps_m, axis=1)[:, settings.min_lns - 2]
    k_distance = np.sort(k_distance[np.isfinite(k_distance)])
    if not len(k_distance):
        return None
    # Two pieces of one lane can be half a length out of step, merely by where they were cut.
    usual_m = float(np.clip(np.quantile(k_distance, _CORE_SHARE), 0.55 * cutting.longest_m, cutting.longest_m))
    eps_m = settings.eps_m or usual_m
    clusters = _dbscan(neighbours, gaps_m, eps_m, settings.min_lns)
    crowding = 1 / (10.0 + np.minimum(gaps_m, 2 * eps_m).mean(axis=1))
    return _Clustering(every, cutting, sampled, clusters, crowding, k_distance, eps_m)


def _neighbours(some: Stretches, shapes: np.ndarray, settings: MdSettings) -> tuple[np.ndarray, np.ndarray]:
    """Each piece's nearest others and their TRACLUS distances: infinite where they can be no neighbours."""
    count = min(max(_CANDIDATES, 3 * settings.min_lns) + 1, len(some))
    ends = shapes[:, [0, -1]].reshape(len(shapes), -1)
    neighbours = KDTree(ends).query(ends, count, workers=-1)[1]
    rows, columns = np.repeat(np.arange(len(some)), count), neighbours.ravel()
    gaps_m = distances.pairs(distances.TRACLUS, shapes, rows, shapes, columns)

    chords = shapes[:, -1] - shapes[:, 0]
    alike = (some.voyage[rows] != some.voyage[columns]) & (
        np.einsum("ij,ikj->ik", chords, chords[neighbours]).ravel() > 0
    )
    if settings.similarity != "none":
        kind = {"md": distances.MERGE, "dtw": distances.DTW, "lcss": distances.LCSS}[settings.similarity]
        unlike = distances.pairs(kind, shapes, rows, shapes, columns, np.median(some.length_m) / 2)
        if kind == distances.DTW:
            unlike /= COARSE * (some.length_m[rows] + some.length_m[columns]) / 2
        alike &= unlike <= settings.similarity_limit
    return neighbours, np.where(alike, gaps_m, np.inf).reshape(neighbours.shape)


def _dbscan(neighbours: np.ndarray, gaps_m: np.ndarray, eps_m: float, min_lns: int) -> np.ndarray:
    rows, ranks = np.nonzero(gaps_m <= eps_m)
    graph = sparse.csr_array((np.ones(len(rows)), (rows, neighbours[rows, ranks])), shape=(len(gaps_m),) * 2)
    # Every stored pair is within eps, so each counts as 1. DBSCAN counts a piece as its own neighbour.
    graph = graph.maximum(graph.T).maximum(sparse.eye_array(len(gaps_m))).tocsr()
    return np.asarray(DBSCAN(1.0, min_samples=min_lns, metric="precomputed").fit_predict(graph))
