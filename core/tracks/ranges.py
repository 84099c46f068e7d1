"""Ranges and groups of rows, as arrays of their numbers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


def run_index(offsets: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def offsets_of(counts: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def expand(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of all the ranges `start:stop` in one array, and the offsets that part them."""
    offsets = offsets_of(stops - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts), offsets


def true_runs(mask: np.ndarray) -> np.ndarray:
    """The (start, stop) of each run of True."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def chains(member: np.ndarray, joined: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and stops of the ranges of members in which each is `joined` to the next."""
    goes_on = member & joined & np.append(member[1:], False)
    return np.flatnonzero(member & ~np.roll(goes_on, 1)), np.flatnonzero(member & ~goes_on) + 1


@dataclass(frozen=True)
class Spans:
    """Runs of legs, each from its `first` fix to its `last`."""

    first: np.ndarray
    last: np.ndarray

    @classmethod
    def of(cls, legs: np.ndarray) -> Spans:
        return cls(*true_runs(legs).T)

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, which: np.ndarray) -> Spans:
        return Spans(self.first[which], self.last[which])

    def legs(self) -> np.ndarray:
        return expand(self.first, self.last)[0]

    def fixes(self) -> tuple[np.ndarray, np.ndarray]:
        return expand(self.first, self.last + 1)

    def over_legs(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        bounds = np.column_stack([self.first, self.last]).ravel()
        return np.asarray(operation.reduceat(np.append(values, 0), bounds)[::2]) if len(self) else np.empty(0)


def groups(labels: np.ndarray) -> list[np.ndarray]:
    """The indices that carry each label, in the order of the labels; -1 is left out."""
    order = np.argsort(labels, kind="stable")
    order = order[labels[order] >= 0]
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []


def sample(indices: np.ndarray, most: int, seed: int = 0) -> np.ndarray:
    """All of `indices`, or `most` of them at random, in their order."""
    if len(indices) <= most:
        return indices
    return indices[np.sort(np.random.default_rng(seed).choice(len(indices), most, replace=False))]
