"""The model at work: it scores the rules' events, and its windows merge into events of its own."""

import numpy as np

from ..rules.events import Event
from ..rules.scene import Scene
from .model_file import Model
from .moments import OVERTAKING, SCORED, STRIDE_S, U_TURN, Moments, Sight, of_events, screen
from .windows import windows

_PEAK = 0.6  # the best mean event F1 over simulated traffic and the sample
_GOES_ON = 0.3  # an event needs one window at the peak, and lasts as long as the score stays above this
_LAPSE_S = 2 * STRIDE_S
_DOUBT = 0.1
_BATCH = 1024


def judge(model: Model, scene: Scene, events: list[Event]) -> tuple[list[float | None], list[Event]]:
    """A score from 0 to 1 for each event of a kind that it knows, and all the events that the model itself sees."""
    if len(scene.tracks) == 0:
        return [0.0] * len(events), []
    sight = Sight(scene)
    given, owner = of_events(sight, events)
    best = np.zeros(len(events))
    np.maximum.at(best, owner, _scores(model, sight, given).max(axis=1))
    moments = screen(sight)
    moments = moments[np.lexsort([moments.time_s, moments.other, moments.run])]
    scores = _scores_coarse_to_fine(model, sight, moments)
    pairs = np.flatnonzero(moments.other >= 0)
    speeds = sight.at(np.stack([moments.run[pairs], moments.other[pairs]]), moments.time_s[pairs]).speed
    scores[pairs, OVERTAKING] *= speeds.min(axis=0) >= scene.settings.under_way_kn
    known = [
        score if event.kind in SCORED else None for event, score in zip(events, best.round(3).tolist(), strict=True)
    ]
    return known, [e for kind in range(len(SCORED)) for e in _merge(sight, moments, scores, kind)]


def _scores(model: Model, sight: Sight, moments: Moments) -> np.ndarray:
    batches = (moments[start : start + _BATCH] for start in range(0, len(moments) + 1, _BATCH))
    scores = np.concatenate([model.network.scores(windows(sight, batch)) for batch in batches])
    return np.asarray(scores * moments.asked)


def _scores_coarse_to_fine(model: Model, sight: Sight, moments: Moments) -> np.ndarray:
    """Score every other minute, and those between only where their neighbours leave any doubt."""
    follows = (np.diff(moments.run) == 0) & (np.diff(moments.other) == 0) & (np.diff(moments.time_s) == STRIDE_S)
    follows &= (moments.asked[1:] == moments.asked[:-1]).all(axis=1)
    between = 1 + np.flatnonzero(follows[:-1] & follows[1:] & (moments.time_s[1:-1] // STRIDE_S % 2 == 1))
    coarse, scores = np.delete(np.arange(len(moments)), between), np.zeros(moments.asked.shape, np.float32)
    scores[coarse] = _scores(model, sight, moments[coarse])
    around = np.stack([scores[between - 1], scores[between + 1]])
    scores[between] = around.min(axis=0)
    # Only a turn lasts too long to hide between two windows that see nothing.
    plain = (around > 1 - _DOUBT).all(axis=0) | (around < _DOUBT).all(axis=0) & (np.arange(len(SCORED)) == U_TURN)
    fine = between[(moments.asked[between] & ~plain).any(axis=1)]
    scores[fine] = _scores(model, sight, moments[fine])
    return scores


def _merge(sight: Sight, moments: Moments, scores: np.ndarray, kind: int) -> list[Event]:
    rows = np.flatnonzero(scores[:, kind] >= _GOES_ON)
    if len(rows) == 0:
        return []
    other = moments.other[rows] if kind == OVERTAKING else np.full(len(rows), -1)
    order = np.lexsort([moments.time_s[rows], other, moments.run[rows]])
    rows, other = rows[order], other[order]
    run, time_s, mmsi = moments.run[rows], moments.time_s[rows], np.append(sight.scene.tracks.mmsi, "")
    starts = np.flatnonzero(np.append(True, (np.diff(run) != 0) | (np.diff(other) != 0) | (np.diff(time_s) > _LAPSE_S)))
    peaks, lasts = np.maximum.reduceat(scores[rows, kind], starts), np.append(starts[1:], len(rows)) - 1
    start_s = np.maximum(time_s[starts] - STRIDE_S / 2, sight.time_s[sight.first[run[starts]]])
    end_s = np.minimum(time_s[lasts] + STRIDE_S / 2, sight.time_s[sight.last[run[starts]]])
    if kind == OVERTAKING:
        # When the pass happened is known no better than from the fixes of both ships on either side of it.
        ships = np.stack([run[starts], other[starts]])
        start_s = sight.time_s[sight.at(ships, start_s).leg].min(axis=0)
        end_s = sight.time_s[sight.next[sight.at(ships, end_s).leg]].max(axis=0)
    return [
        Event(SCORED[kind], mmsi[run[row]], start, end, mmsi[other[row]], detector="model", score=round(float(peak), 3))
        for row, start, end, peak in zip(starts, start_s, end_s, peaks, strict=True)
        if peak >= _PEAK
    ]
