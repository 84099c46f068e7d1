"""The support vector baseline: one RBF machine per kind, on the same windows as the networks."""

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ..classifier.network import normalisation
from ..tracks.ranges import sample
from .examples import Examples

_MOST = 4000  # windows of each label: the kernel matrix grows with their square


class Svm:
    def __init__(self, examples: Examples, seed: int) -> None:
        self._mean, self._scale = normalisation(examples.windows)
        self._machines: list[SVC | bool] = []  # a bool where all windows have one label
        for taught, labels in zip(examples.taught.T, examples.labels.T, strict=True):
            sides = [np.flatnonzero(taught & (labels == label)) for label in (False, True)]
            rows = np.concatenate([sample(side, _MOST, seed) for side in sides])
            # The function's matrix product is many times as fast as the solver's own kernel. Its gamma is 1 / inputs.
            machine = SVC(C=50, kernel=rbf_kernel)
            self._machines.append(
                machine.fit(self._flat(examples.windows[rows]), labels[rows])
                if all(map(len, sides))
                else len(sides[1]) > 0
            )

    def margins(self, examples: Examples) -> np.ndarray:
        """Shape (windows, kinds); positive for a violation."""
        margins = np.full(examples.asked.shape, -np.inf)
        for kind, machine in enumerate(self._machines):
            asked = np.flatnonzero(examples.asked[:, kind])
            for rows in (asked[start : start + _MOST] for start in range(0, len(asked), _MOST)):
                flat = self._flat(examples.windows[rows])
                margins[rows, kind] = 2 * machine - 1 if isinstance(machine, bool) else machine.decision_function(flat)
        return margins

    def _flat(self, windows: np.ndarray) -> np.ndarray:
        return np.asarray((windows - self._mean) / self._scale).reshape(len(windows), -1)
