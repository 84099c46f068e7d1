"""The classical ways to extract routes, which "Compare methods" sets beside ours."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import HDBSCAN

from ...geo.matrices import matrix
from ...tracks.ranges import groups
from ..paths import Found, Paths, Route

_SWEEP = 24


def medoid_sweep(paths: Paths, metric: str, min_voyages: int) -> list[Found]:
    """DBSCAN on the full matrix at each eps, from where a twentieth of the voyages are cores to where
    nearly all are. Each cluster's route is its most central voyage."""
    shapes = paths.shapes(paths.whole())
    gaps = matrix(metric, shapes)
    k_distance = np.partition(gaps, min_voyages - 1, axis=1)[:, min_voyages - 1]
    low, high = np.maximum(np.quantile(k_distance, [0.05, 0.99]), 1e-3)
    scales = np.geomspace(low, high, _SWEEP)
    runs = []
    for labels in dbscan_sweep(gaps, scales, min_voyages):
        clusters = [rows for rows in groups(labels) if len(rows) >= min_voyages]
        runs.append(
            _found(paths, clusters, [shapes[rows[gaps[np.ix_(rows, rows)].sum(1).argmin()]] for rows in clusters])
        )
    return runs


def dbscan_sweep(gaps: np.ndarray, scales: np.ndarray, min_samples: int) -> Iterator[np.ndarray]:
    """DBSCAN's labels at each eps, for the price of one run: its cores are linked exactly where the
    single-linkage tree of the mutual reachability distances links them."""
    nearest = np.argpartition(gaps, np.arange(min_samples), axis=1)[:, :min_samples]
    near = np.take_along_axis(gaps, nearest, axis=1)
    reach = np.maximum(np.maximum(gaps, near[:, -1]), near[:, -1:])
    tree = linkage(squareform(reach, checks=False), "single")
    for eps in scales:
        core = near[:, -1] <= eps
        labels = fcluster(tree, eps, "distance")
        reached = core[nearest] & (near <= eps)
        border = labels[nearest[np.arange(len(gaps)), reached.argmax(axis=1)]]
        yield np.where(core, labels, np.where(reached.any(axis=1), border, -1))


def coordinate_routes(paths: Paths, min_voyages: int, min_samples: int | None = None) -> Found:
    """HDBSCAN on the resampled coordinates, with no learning; each cluster's route is its mean."""
    shapes = paths.shapes(paths.whole())
    clustering = HDBSCAN(min_voyages, min_samples, copy=True)
    clusters = groups(clustering.fit_predict((shapes - shapes.mean(axis=(0, 1))).reshape(len(shapes), -1)))
    return _found(paths, clusters, [shapes[rows].mean(axis=0) for rows in clusters])


def _found(paths: Paths, clusters: list[np.ndarray], lines: list[np.ndarray]) -> Found:
    voyages, noise = paths.whole(), np.ones(len(paths), bool)
    for rows in clusters:
        noise[rows] = False
    return Found([Route(line, voyages[rows]) for rows, line in zip(clusters, lines, strict=True)], voyages[noise])
