"""The paper's comparison: four models taught alike, and how each does on windows that it has not seen."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from ..progress import SILENT, Progress
from .examples import Examples
from .fitting import fit
from .network import Network, cnn, dcnn_lstm, lstm
from .svm import Svm

NETWORKS = {"DCNN-LSTM": dcnn_lstm, "CNN": cnn, "LSTM": lstm}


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
    """Each is trained from nothing. The networks get the same batches in the same order."""
    for index, (name, build) in enumerate(NETWORKS.items()):
        torch.manual_seed(seed)
        network, start = build(), time.perf_counter()
        network.normalise_to(examples.windows)
        fit(network, examples, steps, seed, progress=progress.part(index / 4, (index + 1) / 4), name=name)
        yield Contender(name, partial(flagged, network), time.perf_counter() - start)
    progress(3 / 4, "Training the SVM")
    start = time.perf_counter()
    svm = Svm(examples, seed)
    yield Contender("SVM", lambda unseen: svm.margins(unseen) > 0, time.perf_counter() - start)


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
