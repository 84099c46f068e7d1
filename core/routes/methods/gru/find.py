"""Routes of whole voyages: GRU features, DBSCAN, and each cluster's centre decoded."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from ....base.progress import Progress
from ....geo import distances
from ....tracks.water import Water
from ...matching import closest, pair_off
from ...paths import Found, Paths, Route, groups, resample, sample
from ...plots import k_distance_plot
from ...refine import refine
from ...steps import RouteSettings
from . import clustering as density
from .clustering import Cluster

if TYPE_CHECKING:
    from .embedding import Encoded

_MOST_UNSEEN = 0.3  # a voyage with more of its length unobserved may join a route, but founds none
_JOIN = 0.15  # the tolerance within which a left-over voyage joins a route
NEAR_COPY = 0.04  # the tolerance within which two routes are one


@dataclass(frozen=True)
class _Draft:
    cluster: Cluster
    decoded: np.ndarray
    line: np.ndarray


def find(paths: Paths, water: Water, encoded: Encoded, settings: RouteSettings, progress: Progress) -> Found:
    voyages = paths.whole()
    shapes = paths.shapes(voyages)
    published = settings.preset == "paper"
    plain = published or settings.clustering == "plain" or settings.eps is not None
    observed = np.flatnonzero(published | (paths.unseen_m(voyages) <= _MOST_UNSEEN * voyages.length_m))
    if len(observed) < settings.min_voyages:
        return Found([], voyages)

    def draw(cluster: Cluster) -> list[_Draft]:
        decoded = encoded.decode(cluster.core)
        line = refine(decoded, paths, voyages[cluster.members], water) if settings.refine and not published else decoded
        return [] if line is None else [_Draft(cluster, decoded, line)]

    progress(0.0, "Clustering voyages")
    rows = sample(observed, settings.max_sample, settings.seed)
    k_distance = density.k_distances(encoded.features[rows], min(settings.min_voyages, len(rows)))
    if plain:
        clusters = _plain_clusters(encoded.features, shapes, rows, k_distance, settings)
    else:
        clusters = scale_clusters(encoded.features, shapes, observed, settings)

    drafts: list[_Draft] = []
    for done, cluster in enumerate(clusters):
        progress(0.4 + 0.5 * done / len(clusters), "Drawing routes")
        drafts += draw(cluster)
    if not plain:
        while copies := _near_copies(drafts):
            merged = [new for pair in copies for new in draw(_union(*(drafts[index].cluster for index in pair)))]
            taken = {index for pair in copies for index in pair}
            drafts = [draft for index, draft in enumerate(drafts) if index not in taken] + merged
    labels = _labels([draft.cluster for draft in drafts], len(paths))
    if not plain:
        lines = np.array([resample(draft.line) for draft in drafts])
        _join(labels, shapes, lines)
        _expel(labels, shapes, lines, settings.min_voyages)

    routes = [Route(d.line, voyages[rows], d.decoded) for d, rows in zip(drafts, groups(labels), strict=True)]
    scales = sorted({draft.cluster.eps for draft in drafts})
    return _report(Found(routes, voyages[labels < 0]), scales, k_distance, encoded.rebuild_error_m(shapes), settings)


def scale_clusters(
    features: np.ndarray, shapes: np.ndarray, rows: np.ndarray, settings: RouteSettings
) -> list[Cluster]:
    """Cluster a sample; the voyages that fit none of its clusters are sampled again, to find the rare routes."""
    clusters: list[Cluster] = []
    for _ in range(3):
        some = sample(rows, settings.max_sample, settings.seed)
        if len(some) < settings.min_voyages:
            break
        scales = density.ladder(density.k_distances(features[some], settings.min_voyages))
        clusters += _among(some, density.at_several_scales(features[some], shapes[some], scales, settings.min_voyages))
        all_tried = len(some) == len(rows)
        labels = _labels(clusters, len(shapes))
        _join(labels, shapes, np.array([shapes[cluster.members].mean(axis=0) for cluster in clusters]))
        rows = rows[labels[rows] < 0]
        if all_tried:
            break
    some = sample(rows, settings.max_sample, settings.seed)
    centres = np.array([features[cluster.core].mean(axis=0) for cluster in clusters])
    return clusters + _among(some, density.thin_traffic(features[some], shapes[some], centres, settings.min_voyages))


def _plain_clusters(
    features: np.ndarray, shapes: np.ndarray, rows: np.ndarray, k_distance: np.ndarray, settings: RouteSettings
) -> list[Cluster]:
    if settings.eps is None:
        scales = density.ladder(k_distance)
        clusters = _among(rows, density.at_one_scale(features[rows], shapes[rows], scales, settings.min_voyages))
    else:
        clusters = density.dbscan(features, rows, settings.eps, settings.min_voyages)
    rest = np.setdiff1d(np.arange(len(features)), rows)
    if not clusters or not len(rest):
        return clusters
    # Outside the sample, a voyage is a border point of the nearest core within eps.
    core = np.concatenate([cluster.core for cluster in clusters])
    gap, nearest = NearestNeighbors(n_neighbors=1).fit(features[core]).kneighbors(features[rest])
    joins = np.where(gap[:, 0] <= clusters[0].eps, _labels(clusters, len(features))[core[nearest[:, 0]]], -1)
    return [replace(c, members=np.union1d(c.members, rest[joins == label])) for label, c in enumerate(clusters)]


def _among(rows: np.ndarray, clusters: list[Cluster]) -> list[Cluster]:
    return [Cluster(rows[cluster.members], rows[cluster.core], cluster.eps) for cluster in clusters]


def _labels(clusters: list[Cluster], voyages: int) -> np.ndarray:
    labels = np.full(voyages, -1)
    for label, cluster in enumerate(clusters):
        labels[cluster.members] = label
    return labels


def _union(one: Cluster, other: Cluster) -> Cluster:
    return Cluster(np.union1d(one.members, other.members), np.union1d(one.core, other.core), max(one.eps, other.eps))


def _near_copies(drafts: list[_Draft]) -> list[tuple[int, int]]:
    if len(drafts) < 2:
        return []
    lines = np.array([resample(draft.line) for draft in drafts])
    return pair_off(lines, lines, density.tolerance_m(lines, NEAR_COPY))


def _join(labels: np.ndarray, shapes: np.ndarray, lines: np.ndarray) -> None:
    """Give each unlabelled voyage the label of the nearest line, if it keeps close to it all the way."""
    left = np.flatnonzero(labels < 0)
    if len(lines) and len(left):
        candidates, gaps_m = closest(shapes[left], lines)
        close = gaps_m[:, 0] <= density.tolerance_m(lines, _JOIN)[candidates[:, 0]]
        labels[left[close]] = candidates[close, 0]


def _expel(labels: np.ndarray, shapes: np.ndarray, lines: np.ndarray, min_voyages: int) -> None:
    """A voyage that strays far more than its route's others is bound elsewhere, and must not swell the count."""
    for line, rows in zip(lines, groups(labels), strict=True):
        gaps_m = distances.to_one(distances.FRECHET, shapes[rows], line)
        usual_m = max(3 * np.median(gaps_m), np.sort(gaps_m)[min_voyages - 1])
        labels[rows[gaps_m > max(usual_m, density.tolerance_m(line, density.TIGHT))]] = -1


def _report(
    found: Found, scales: list[float], k_distance: np.ndarray, error_m: float, settings: RouteSettings
) -> Found:
    unit = "" if settings.preset == "paper" else " m"
    summary = [f"The auto-encoder rebuilds the median voyage to within {error_m:,.0f} m."]
    low, high = (
        f"{eps:,.0f}" if eps >= 100 else f"{eps:.3g}" for eps in (min(scales, default=0), max(scales, default=0))
    )
    if len(scales) > 1:
        summary.append(f"DBSCAN found the routes at eps from {low} to {high}{unit}, chosen from the data.")
    elif scales:
        summary.append(f"DBSCAN ran with eps {low}{unit}, {'as set' if settings.eps else 'chosen from the data'}.")
    marks = [{"label": "eps", "y": eps} for eps in sorted({*scales[:1], *scales[-1:]})]
    chosen: dict[str, Any] = {"eps": scales, "rebuild_error_m": error_m}
    plot = k_distance_plot(k_distance, "Voyages", unit.strip(), marks)
    return replace(found, summary=summary, plots=[plot], chosen=chosen)
