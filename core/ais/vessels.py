"""What is known of each vessel: the value of each attribute that its rows give most often."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..base.vessels import UNKNOWN_VESSEL, Vessel

Votes = Counter[tuple[str, str, Any]]
"""How many rows give each (mmsi, field, value). Sums do not depend on how the rows are split into files."""


def count_votes(field: str, ids: list[str], vessel: np.ndarray, values: list[Any], value: np.ndarray) -> Votes:
    """`vessel` and `value` index `ids` and `values`; an empty value is no vote."""
    votes: Votes = Counter()
    pairs, counts = np.unique(vessel.astype(np.int64) * len(values) + value, return_counts=True)
    for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
        if said := values[pair % len(values)]:
            votes[ids[pair // len(values)], field, said] += count
    return votes


def elect(votes: Votes, ids: Iterable[str]) -> dict[str, Vessel]:
    known = {mmsi: {"mmsi": mmsi, **UNKNOWN_VESSEL} for mmsi in ids}
    for (mmsi, field, value), _ in sorted(votes.items(), key=lambda vote: (vote[1], vote[0])):
        if mmsi in known:
            known[mmsi][field] = value
    return dict(known)
