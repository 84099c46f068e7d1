"""DBSCAN on voyage features, at one scale or several, with eps chosen by what the clusters look like."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.neighbors import NearestNeighbors

from ....geo import distances
from ....tracks.ranges import groups, sample
from ...matching import LOOSE, TIGHT, lengths_m, tolerance_m

_LADDER_STEP = 1.25
# Voyages in remote waters make a rough route if they lie this near each other, and twice as near
# as to any route.
_ROUGH_M = 2000.0
_WINDING = 3.0  # and if they sail less than this times the direct way: boats that mill about make none


@dataclass(frozen=True)
class Cluster:
    members: np.ndarray
    core: np.ndarray
    eps: float


def is_one_route(shapes: np.ndarray, share: float) -> bool:
    """Whether nine in ten of the voyages keep within the tolerance of their mean line, all the way."""
    shapes = shapes[sample(np.arange(len(shapes)), 200)]
    centre = shapes.mean(axis=0)
    return bool(np.quantile(distances.to_one(distances.FRECHET, shapes, centre), 0.9) <= tolerance_m(centre, share))


def k_distances(features: np.ndarray, k: int) -> np.ndarray:
    """Each voyage's distance to its k-th nearest, itself included as in DBSCAN; ascending."""
    return np.sort(NearestNeighbors(n_neighbors=k).fit(features).kneighbors(features)[0][:, -1])


def dbscan(features: np.ndarray, rows: np.ndarray, eps: float, min_samples: int) -> list[Cluster]:
    if len(rows) < min_samples:
        return []
    fitted = DBSCAN(eps, min_samples=min_samples).fit(features[rows])
    core = np.isin(np.arange(len(rows)), fitted.core_sample_indices_)
    found = (group for group in groups(fitted.labels_) if len(group) >= min_samples)
    return [Cluster(rows[group], rows[group[core[group]]], eps) for group in found]


def ladder(k_distance: np.ndarray) -> np.ndarray:
    """The values of eps worth trying: from where the densest voyages link up to where all do."""
    top = max(2 * k_distance[-1], 1e-5)
    bottom = max(np.quantile(k_distance, 0.1), top * 1e-6)
    return np.geomspace(bottom, top, int(np.log(top / bottom) / np.log(_LADDER_STEP)) + 2)


def at_one_scale(features: np.ndarray, shapes: np.ndarray, scales: np.ndarray, min_samples: int) -> list[Cluster]:
    """Plain DBSCAN, with the largest eps that puts the most voyages in clusters that are one route each."""
    best: list[Cluster] = []
    most = 1
    for eps in scales:
        clusters = dbscan(features, np.arange(len(features)), eps, min_samples)
        sound = sum(len(cluster.members) for cluster in clusters if is_one_route(shapes[cluster.members], LOOSE))
        if sound >= most:
            best, most = clusters, sound
        elif sound < most / 2:
            break
    return best


def at_several_scales(features: np.ndarray, shapes: np.ndarray, scales: np.ndarray, min_samples: int) -> list[Cluster]:
    """Raise eps step by step. A cluster grows for as long as it stays one tight route; then it is set
    aside as it last was, so that sparser traffic beside it can form clusters of its own at a larger eps."""
    done: list[Cluster] = []
    growing: list[Cluster] = []
    free = np.ones(len(features), bool)
    for eps in scales:
        while True:
            clusters = dbscan(features, np.flatnonzero(free), eps, min_samples)
            spoilt = np.zeros(len(features), bool)
            for cluster in clusters:
                spoilt[cluster.members] = not is_one_route(shapes[cluster.members], TIGHT)
            outgrown = [cluster for cluster in growing if spoilt[cluster.core[0]]]
            if not outgrown:
                break
            growing = [cluster for cluster in growing if not spoilt[cluster.core[0]]]
            done += outgrown
            for cluster in outgrown:
                free[cluster.members] = False
        growing = [c for c in clusters if not spoilt[c.members[0]] or is_one_route(shapes[c.members], LOOSE)]
    return done + growing


def thin_traffic(features: np.ndarray, shapes: np.ndarray, centres: np.ndarray, min_samples: int) -> list[Cluster]:
    """Clusters among the voyages that are left, where stray ones chain to a lane at any eps that would
    find it. Each voyage is tried as a core with its nearest neighbours, and nothing chains on."""
    if len(features) < min_samples:
        return []
    search = NearestNeighbors(n_neighbors=min(8 * min_samples, len(features))).fit(features)
    gaps_m, neighbours = search.kneighbors(features)
    chords = shapes[:, -1] - shapes[:, 0]
    same_way = np.einsum("ij,ikj->ik", chords, chords[neighbours]) >= 0
    winding = lengths_m(shapes) / np.maximum(np.linalg.norm(chords, axis=1), 1.0)
    away_m = pairwise_distances_argmin_min(features, centres)[1] if len(centres) else np.zeros(len(features))
    free, clusters = np.ones(len(features), bool), []
    for core in np.argsort(np.sort(np.where(same_way, gaps_m, np.inf))[:, min_samples - 1]):
        near = np.flatnonzero(free[neighbours[core]] & same_way[core])[:min_samples]
        if not free[core] or len(near) < min_samples:
            continue
        members = neighbours[core, near]
        remote = gaps_m[core, near].mean() < min(_ROUGH_M, away_m[members].min() / 2)
        if (remote and np.median(winding[members]) < _WINDING) or is_one_route(shapes[members], LOOSE):
            clusters.append(Cluster(members, members, float(gaps_m[core, near[-1]])))
            free[members] = False
            away_m = np.minimum(away_m, np.linalg.norm(features - features[core], axis=1))
    return clusters
