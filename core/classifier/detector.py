"""The model at work: it scores the rules' events, and its windows merge into events of its own."""

from __future__ import annotations

import numpy as np

from ..violations.events import Event
from ..violations.scene import Scene
from .model_file import Model, load_model
from .moments import KINDS, OVERTAKING, STRIDE_S, Moments, join, of_events, screen
from .motion import Motion
from .windows import windows

__all__ = ["judge", "load_model"]

LIKELY = 0.5
_GOES_ON = 0.3  # an event needs one likely window, and lasts as long as the score stays above this
_LAPSE_S = 2 * STRIDE_S
_BATCH = 1024


def judge(model: Model, scene: Scene, events: list[Event]) -> tuple[list[float], list[Event]]:
    """A score from 0 to 1 for each of the events, and all the events that the model itself sees."""
    if len(scene.tracks) == 0:
        return [0.0] * len(events), []
    motion = Motion(scene)
    screened, (given, owner) = screen(motion), of_events(motion, events)
    moments = join([screened, given])
    batches = (moments[start : start + _BATCH] for start in range(0, len(moments) + 1, _BATCH))
    scores = np.concatenate([model.network.scores(windows(motion, batch)) for batch in batches]) * moments.asked
    best = np.zeros(len(events))
    np.maximum.at(best, owner, scores[len(screened) :].max(axis=1))
    seen = [event for kind in range(len(KINDS)) for event in _merge(motion, screened, scores[: len(screened)], kind)]
    return best.round(3).tolist(), seen


def _merge(motion: Motion, moments: Moments, scores: np.ndarray, kind: int) -> list[Event]:
    rows = np.flatnonzero(scores[:, kind] >= _GOES_ON)
    if len(rows) == 0:
        return []
    other = moments.other[rows] if kind == OVERTAKING else np.full(len(rows), -1)
    order = np.lexsort([moments.time_s[rows], other, moments.run[rows]])
    rows, other = rows[order], other[order]
    run, time_s, mmsi = moments.run[rows], moments.time_s[rows], np.append(motion.scene.tracks.mmsi, "")
    starts = np.flatnonzero(np.append(True, (np.diff(run) != 0) | (np.diff(other) != 0) | (np.diff(time_s) > _LAPSE_S)))
    peaks, lasts = np.maximum.reduceat(scores[rows, kind], starts), np.append(starts[1:], len(rows)) - 1
    start_s = np.maximum(time_s[starts] - STRIDE_S / 2, motion.time_s[motion.first[run[starts]]])
    end_s = np.minimum(time_s[lasts] + STRIDE_S / 2, motion.time_s[motion.last[run[starts]]])
    return [
        Event(KINDS[kind], mmsi[run[row]], start, end, mmsi[other[row]], detector="model", score=round(float(peak), 3))
        for row, start, end, peak in zip(starts, start_s, end_s, peaks, strict=True)
        if peak >= LIKELY
    ]
