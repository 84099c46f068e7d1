"""The classical ways to extract routes, which "Compare methods" sets beside ours."""

from __future__ import annotations

import numpy as np
from sklearn.cluster import DBSCAN, HDBSCAN

from .paths import Found, Paths, Route, groups


def medoid_routes(paths: Paths, matrix: np.ndarray, eps: float, min_voyages: int) -> Found:
    """DBSCAN on a distance matrix; each cluster's route is its most central voyage."""
    labels = DBSCAN(eps, min_samples=min_voyages, metric="precomputed").fit_predict(matrix)
    clusters = [rows for rows in groups(labels) if len(rows) >= min_voyages]
    medoids = np.array([rows[matrix[np.ix_(rows, rows)].sum(axis=1).argmin()] for rows in clusters], int)
    return _found(paths, clusters, list(paths.shapes(paths.whole()[medoids])))


def eps_sweep(matrix: np.ndarray, min_voyages: int, count: int = 16) -> np.ndarray:
    """Values of eps from where a twentieth of the voyages are cores to where nearly all are."""
    k_distance = np.partition(matrix, min_voyages - 1, axis=1)[:, min_voyages - 1]
    return np.geomspace(*np.maximum(np.quantile(k_distance, [0.05, 0.99]), 1e-3), count)


def coordinate_routes(paths: Paths, min_voyages: int, min_samples: int | None = None, leaves: bool = False) -> Found:
    """HDBSCAN on the resampled coordinates, with no learning; each cluster's route is its mean."""
    shapes = paths.shapes(paths.whole())
    clustering = HDBSCAN(min_voyages, min_samples, cluster_selection_method="leaf" if leaves else "eom", copy=True)
    clusters = groups(clustering.fit_predict((shapes - shapes.mean(axis=(0, 1))).reshape(len(shapes), -1)))
    return _found(paths, clusters, [shapes[rows].mean(axis=0) for rows in clusters])


def _found(paths: Paths, clusters: list[np.ndarray], lines: list[np.ndarray]) -> Found:
    voyages, noise = paths.whole(), np.ones(len(paths), bool)
    for rows in clusters:
        noise[rows] = False
    return Found([Route(line, voyages[rows]) for rows, line in zip(clusters, lines, strict=True)], voyages[noise])
