from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from sealane.core.geo import distances
from sealane.core.geo.matrices import matrix
from sealane.core.routes.compare.baselines import dbscan_sweep

points = st.tuples(st.integers(-50, 50), st.integers(-50, 50), st.integers(-5, 5))
lines = st.lists(points, min_size=1, max_size=5).map(lambda rows: np.array(rows, float))


def length(line):
    return np.linalg.norm(np.diff(line, axis=0), axis=1).sum()


def straight(start, stop, y=0.0, count=2):
    return np.linspace([start, y, 0], [stop, y, 0], count)


def warpings(n, m):
    if n == 0 or m == 0:
        return [[]] if n == m else []
    return [[*path, (n - 1, m - 1)] for i, j in ((n - 1, m), (n, m - 1), (n - 1, m - 1)) for path in warpings(i, j)]


@given(lines, lines)
def test_merge_distance_equals_exhaustive_search(a, b):
    assume(length(a) + length(b) > 0)
    shortest = np.inf
    for slots in combinations(range(len(a) + len(b)), len(a)):
        from_a = np.isin(np.arange(len(a) + len(b)), slots)
        merged = np.empty((len(from_a), 3))
        merged[from_a], merged[~from_a] = a, b
        shortest = min(shortest, length(merged))
    assert distances.merge(a, b) == pytest.approx(2 * shortest / (length(a) + length(b)) - 1)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (straight(0, 10), straight(0, 10), 0),
        (straight(0, 10), straight(0, 5), 1 / 3),
        (straight(0, 10), straight(10, 0), 1),
        (straight(0, 10), straight(0, 10, 0.5), 0.10),
        (straight(0, 10, count=11), straight(0, 10, 0.5, 11), 0.55),
        (straight(3, 3), straight(4, 4), np.nan),
    ],
)
def test_merge_distance_of_known_lines(a, b, expected):
    assert distances.merge(a, b) == pytest.approx(expected, nan_ok=True)


@given(lines, lines)
def test_dtw_and_frechet_equal_exhaustive_search(a, b):
    gaps = [[np.linalg.norm(a[i] - b[j]) for i, j in path] for path in warpings(len(a), len(b))]
    assert distances.to_one(distances.DTW, a[None], b)[0] == pytest.approx(min(map(sum, gaps)))
    assert matrix("dtw", a[None], b[None])[0, 0] == pytest.approx(min(map(sum, gaps)), rel=1e-6)
    assert distances.to_one(distances.FRECHET, a[None], b)[0] == pytest.approx(min(map(max, gaps)))


def test_hausdorff_matrix_agrees_with_geos():
    flat = np.random.default_rng(0).normal(0, 500, (70, 9, 2)).cumsum(axis=1)
    geos = shapely.linestrings(flat)
    found = matrix("hausdorff", np.pad(flat, ((0, 0), (0, 0), (0, 1))))
    assert found == pytest.approx(shapely.hausdorff_distance(geos[:, None].copy(), geos), rel=1e-6)


def test_traclus_adds_its_three_parts():
    slanted = np.array([[2.0, 3, 0], [6, 6, 0]])
    assert distances.traclus(straight(0, 10), slanted) == pytest.approx((9 + 36) / 9 + 2 + 3)
    assert distances.traclus(slanted[::-1].copy(), straight(0, 10)) == pytest.approx(5 + 2 + 5)


def test_lcss_counts_unmatched_points():
    assert distances.lcss(straight(0, 30, count=4), straight(10, 40, 1, 4), 2.0) == pytest.approx(0.25)


def test_the_sweep_equals_scikit_learns_dbscan():
    gaps = squareform(pdist(np.random.default_rng(0).normal(size=(300, 2))))
    scales = np.geomspace(0.05, 1, 8)
    for eps, labels in zip(scales, dbscan_sweep(gaps, scales, 5), strict=True):
        expected = DBSCAN(eps, min_samples=5, metric="precomputed").fit(gaps)
        core = expected.core_sample_indices_
        assert list(labels < 0) == list(expected.labels_ < 0)
        assert adjusted_rand_score(labels[core], expected.labels_[core]) == 1
