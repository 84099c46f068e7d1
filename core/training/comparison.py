"""The paper's comparison: four models taught alike, and how each does on windows that it has not seen."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from sklearn.metrics import precision_recall_curve

from ..base.progress import SILENT, Progress
from ..classifier.network import Network, cnn, dcnn_lstm, lstm
from .examples import Examples
from .fitting import fit
from .svm import Svm

NETWORKS = {"DCNN-LSTM": dcnn_lstm, "CNN": cnn, "LSTM": lstm}
_SPARE = 0.15
_LEAST_POSITIVES = 100


class Contender(NamedTuple):
    name: str
    flags: Callable[[Examples], np.ndarray]  # shape (windows, kinds)
    training_s: float


class Figures(NamedTuple):
    """For "a violation or not", as in the paper. NaN where there is nothing to count."""

    accuracy: float
    precision: float
    recall: float
    f1: float


def contenders(examples: Examples, steps: int, seed: int, progress: Progress = SILENT) -> Iterator[Contender]:
    """Each is trained from nothing, the networks on the same batches, and has its threshold set on spare vessels."""
    vessels, vessel = np.unique(examples.mmsi.astype(str), return_inverse=True)
    is_spare = np.random.default_rng(seed).permutation(len(vessels))[vessel] < int(_SPARE * len(vessels))
    taught, spare = examples[~is_spare], examples[is_spare]
    for index, (name, build) in enumerate(NETWORKS.items()):
        torch.manual_seed(seed)
        network, start = build(), time.perf_counter()
        network.normalise_to(taught.windows)
        fit(network, taught, steps, seed, progress=progress.part(index / 4, (index + 1) / 4), name=name)
        yield _tuned(name, partial(_margins, network), spare, time.perf_counter() - start)
    progress(3 / 4, "Training the SVM")
    start = time.perf_counter()
    yield _tuned("SVM", Svm(taught, seed).margins, spare, time.perf_counter() - start)


def _tuned(name: str, margins: Callable[[Examples], np.ndarray], spare: Examples, training_s: float) -> Contender:
    """Each kind has the threshold with the best F0.5, which weighs a false accusation above a miss."""
    thresholds, scored = np.zeros(spare.labels.shape[1]), margins(spare)
    for kind, judged in enumerate((spare.asked & spare.taught).T):
        if spare.labels[judged, kind].sum() >= _LEAST_POSITIVES:
            precision, recall, cuts = precision_recall_curve(spare.labels[judged, kind], scored[judged, kind])
            thresholds[kind] = cuts[np.argmax((precision * recall / (precision / 4 + recall + 1e-9))[:-1])]
    return Contender(name, lambda unseen: (margins(unseen) >= thresholds) & unseen.asked, training_s)


def _margins(network: Network, examples: Examples) -> np.ndarray:
    return network.scores(examples.windows) - 0.5


def flagged(network: Network, examples: Examples) -> np.ndarray:
    return np.asarray((network.scores(examples.windows) >= 0.5) & examples.asked)


def figures(flags: np.ndarray, labels: np.ndarray) -> Figures:
    said, true = flags.any(axis=1), labels.any(axis=1)
    hits = (said & true).sum()
    with np.errstate(invalid="ignore"):
        shares = (said == true).mean(), hits / said.sum(), hits / true.sum(), 2 * hits / (said.sum() + true.sum())
    return Figures(*map(float, shares))


def confusion(flags: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rows are labels and columns the model's answers: lawful first, then the kinds.

    A window can hold two kinds. Each one found counts on the diagonal; what is left over counts as a mix-up.
    """
    matrix = np.diag([np.sum(~(flags | labels).any(axis=1)), *(flags & labels).sum(axis=0)])
    missed, false = labels & ~flags, flags & ~labels
    wrong = (missed | false).any(axis=1)
    row, column = (np.where(part.any(axis=1), part.argmax(axis=1) + 1, 0)[wrong] for part in (missed, false))
    np.add.at(matrix, (row, column), 1)
    return matrix
