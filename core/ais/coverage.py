"""The time that the AIS really covers, as spans in milliseconds."""

import numpy as np

# A quiet night is observed time; a missing day is not.
SILENCE_MS = 12 * 3_600_000


def spans_of(time_ms: np.ndarray) -> list[list[int]]:
    if len(time_ms) == 0:
        return []
    time_ms = np.sort(time_ms)
    ends = np.flatnonzero(np.diff(time_ms) > SILENCE_MS)
    return [list(span) for span in zip(time_ms[[0, *ends + 1]].tolist(), time_ms[[*ends, -1]].tolist(), strict=True)]


def merge_spans(spans: list[list[int]]) -> list[list[int]]:
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start - merged[-1][1] <= SILENCE_MS:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged
