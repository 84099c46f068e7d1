"""The support vector baseline: one RBF machine per kind, on the same windows as the networks."""

from __future__ import annotations

import numpy as np
from sklearn.svm import SVC

from ..classifier.moments import KINDS
from ..classifier.network import normalisation
from .examples import Examples

_C = 50
_CHUNK = 2000
_ROUNDS = 8


class Svm:
    def __init__(self, examples: Examples, seed: int) -> None:
        self._mean, self._scale = normalisation(examples.windows)
        rng = np.random.default_rng(seed)
        self._machines = []
        for kind in range(len(KINDS)):
            rows = rng.permutation(np.flatnonzero(examples.taught[:, kind]))
            self._machines.append(_solve(self._flat(examples.windows[rows]), examples.labels[rows, kind]))

    def margins(self, examples: Examples) -> np.ndarray:
        """Shape (windows, kinds); positive for a violation."""
        margins = np.full(examples.asked.shape, -np.inf)
        for kind, machine in enumerate(self._machines):
            rows = examples.asked[:, kind]
            margins[rows, kind] = _decide(self._flat(examples.windows[rows]), *machine)
        return margins

    def _flat(self, windows: np.ndarray) -> np.ndarray:
        return np.asarray((windows - self._mean) / self._scale).reshape(len(windows), np.prod(windows.shape[1:]))


def _solve(points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Support vectors, their weights and the offset.

    The whole kernel matrix would not fit in memory. So solve for a chunk, keep its support vectors, add the
    points that lie worst within the margin, and repeat (Vapnik's chunking).
    """
    if labels.all() or not labels.any():
        return points[:0], np.empty(0), 1.0 if labels.any() else -1.0
    working = np.union1d(np.arange(min(_CHUNK, len(labels))), [labels.argmin(), labels.argmax()])
    for _ in range(_ROUNDS):
        solved = SVC(C=_C, kernel="precomputed").fit(_kernel(points[working], points[working]), labels[working])
        support = working[solved.support_]
        machine = points[support], solved.dual_coef_[0], float(solved.intercept_[0])
        margin = _decide(points, *machine) * np.where(labels, 1, -1)
        margin[working] = 1
        worst = np.argsort(margin)[: min(_CHUNK, np.count_nonzero(margin < 0.95))]
        if len(worst) == 0:
            break
        working = np.union1d(support, worst)
    return machine


def _kernel(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """RBF with gamma = 1 / inputs. scikit-learn's works in double precision, which is much slower."""
    squared = (one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T
    return np.asarray(np.exp(-squared / one.shape[1]))


def _decide(points: np.ndarray, vectors: np.ndarray, weights: np.ndarray, offset: float) -> np.ndarray:
    values = np.full(len(points), offset)
    for start in range(0, len(points) if len(vectors) else 0, _CHUNK):
        values[start : start + _CHUNK] += _kernel(points[start : start + _CHUNK], vectors) @ weights.astype("f4")
    return values
