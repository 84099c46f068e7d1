"""What the methods show of their DBSCAN."""

import numpy as np

from ..base.outcome import Mark, Plot
from ..base.words import Text, say

_POINTS = 150


def k_distance_plot(ascending: np.ndarray, things: str, unit: str, marks: list[Mark]) -> Plot:
    """The last 2% are left off: a few far outliers would flatten the rest of the curve."""
    ranks = np.unique(np.linspace(0, 0.98 * (len(ascending) - 1), _POINTS).round().astype(int))
    return {
        "title": say("k-distance"),
        "x_label": things,
        "y_label": say("Distance (m)") if unit else say("Distance"),
        "x": (ranks + 1).tolist(),
        "y": ascending[ranks].tolist(),
        "marks": marks,
    }


def eps_in_words(eps: str, is_set: bool) -> Text:
    return say(
        "DBSCAN ran with eps {eps}, {how}.", eps=eps, how=say("as set") if is_set else say("chosen from the data")
    )
