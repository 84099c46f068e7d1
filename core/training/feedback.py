"""What a dismissal says about the events that the analyst has not reviewed."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ..classifier.moments import SCORED
from ..classifier.windows import CHANNELS, MIRROR
from .examples import Examples

# How a ship was heard is no reason to dismiss it, and the few dismissed ships would be known by it.
_HEARING = {"leg_time", "time_from_fix", "derived", "heard", "bow_first", "swing_rate"}
_SHARED = {"in_zone", "reversing", "at_apex", "turned"}  # by all events of a kind, so they only make them look alike
_CONDUCT = [name not in _HEARING | _SHARED for name in CHANNELS]
_ROUNDS = 3
_ALIKE = 0.4  # a lookalike that is left in does more harm than a true event that is left out


def without_lookalikes(examples: Examples) -> Examples:
    """Withdraw each unreviewed label that looks about as much like the dismissed events as like the rest.

    The rules make the same mistake on every ship. Left in, those labels would outvote the dismissals, and the
    network could satisfy both only by learning the dismissed ships by heart.
    """
    kept = np.ones_like(examples.labels)
    for kind in range(len(SCORED)):
        positive, reviewed = examples.labels[:, kind], examples.reviewed[:, kind]
        rows = np.flatnonzero(positive | reviewed)
        if positive.any() and not positive[rows].all():
            kept[rows, kind] = ~_alike(_outline(examples.windows[rows]), ~positive[rows], ~reviewed[rows])
    return replace(examples, asked=examples.asked & kept, taught=examples.taught & kept, labels=examples.labels & kept)


def _alike(outline: np.ndarray, dismissed: np.ndarray, unreviewed: np.ndarray) -> np.ndarray:
    """The lookalikes found in one round no longer stand for the rest in the next, which sharpens the boundary."""
    alike = np.zeros(len(outline), bool)
    for _ in range(_ROUNDS):
        judge = make_pipeline(StandardScaler(), LogisticRegression(C=0.003, class_weight="balanced"))
        found = judge.fit(outline[~alike], dismissed[~alike]).predict_proba(outline)[:, 1] > _ALIKE
        found &= unreviewed
        if (found | dismissed).all():
            break
        alike = found
    return alike


def _outline(windows: np.ndarray) -> np.ndarray:
    """The range of each channel in the window's middle half, the same for a turn to port or to starboard."""
    windows = np.where(MIRROR[:, None] < 0, np.abs(windows), windows)[:, _CONDUCT].astype(np.float32)
    middle = windows[:, :, windows.shape[2] // 4 : -windows.shape[2] // 4]
    return np.hstack([middle.min(axis=2), middle.mean(axis=2), middle.max(axis=2)])
