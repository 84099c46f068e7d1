"""DTW and Hausdorff distances between all lines of two sets.

One line is measured against a block of others at once, with the block as the innermost loop, which
the compiler turns into vector instructions.
"""

import numpy as np
from numba import njit, prange

_BLOCK = 64
_FAR = 1e300  # infinity is undefined under fastmath


@njit(cache=True, fastmath=True, error_model="numpy")
def _dtw(a: np.ndarray, block: np.ndarray) -> np.ndarray:
    """The sum of the gaps along the best warping."""
    points = block.shape[0]
    above, row, left = np.full((points + 1, _BLOCK), _FAR), np.full((points + 1, _BLOCK), _FAR), np.empty(_BLOCK)
    above[0] = 0.0
    for i in range(len(a)):
        x, y, z = a[i, 0], a[i, 1], a[i, 2]
        left[:] = _FAR
        for j in range(points):
            for k in range(block.shape[2]):
                gap = np.sqrt((block[j, 0, k] - x) ** 2 + (block[j, 1, k] - y) ** 2 + (block[j, 2, k] - z) ** 2)
                left[k] = gap + min(above[j, k], above[j + 1, k], left[k])
            for k in range(block.shape[2]):
                row[j + 1, k] = left[k]
        above, row = row, above
        row[0] = _FAR
    return above[points]


@njit(cache=True, fastmath=True, error_model="numpy")
def _reach(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """For each pair in two blocks, how far the points of the first get from the segments of the second."""
    nearest, step = np.full((len(a), _BLOCK), _FAR), np.empty((4, _BLOCK))
    for j in range(len(b) - 1):
        for k in range(b.shape[2]):
            sx, sy, sz = b[j + 1, 0, k] - b[j, 0, k], b[j + 1, 1, k] - b[j, 1, k], b[j + 1, 2, k] - b[j, 2, k]
            step[0, k], step[1, k], step[2, k], step[3, k] = sx, sy, sz, 1 / max(sx * sx + sy * sy + sz * sz, 1e-18)
        for i in range(len(a)):
            for k in range(b.shape[2]):
                x, y, z = a[i, 0, k] - b[j, 0, k], a[i, 1, k] - b[j, 1, k], a[i, 2, k] - b[j, 2, k]
                t = min(max((x * step[0, k] + y * step[1, k] + z * step[2, k]) * step[3, k], 0.0), 1.0)
                x, y, z = x - t * step[0, k], y - t * step[1, k], z - t * step[2, k]
                nearest[i, k] = min(nearest[i, k], x * x + y * y + z * z)
    furthest = np.zeros(_BLOCK)
    for i in range(len(a)):
        for k in range(_BLOCK):
            furthest[k] = max(furthest[k], nearest[i, k])
    return np.sqrt(furthest)


@njit(cache=True)
def _row(a: np.ndarray, blocks: np.ndarray, hausdorff: bool, out: np.ndarray) -> None:
    repeated = np.repeat(a, _BLOCK).reshape(len(a), 3, _BLOCK)
    for index in range(len(blocks)):
        block = blocks[index]
        found = np.maximum(_reach(repeated, block), _reach(block, repeated)) if hausdorff else _dtw(a, block)
        for k in range(_BLOCK):
            out[index * _BLOCK + k] = found[k]


@njit(cache=True, parallel=True)
def _rows(a: np.ndarray, blocks: np.ndarray, hausdorff: bool, lower_half: bool, order: np.ndarray) -> np.ndarray:
    out = np.zeros((len(a), len(blocks) * _BLOCK), np.float32)
    for turn in prange(len(a)):
        i = order[turn]
        _row(a[i], blocks[: i // _BLOCK + 1 if lower_half else len(blocks)], hausdorff, out[i])
    return out


def matrix(metric: str, a: np.ndarray, b: np.ndarray | None = None) -> np.ndarray:
    """The "dtw" or "hausdorff" distance from each line of `a` to each of `b`, or of `a` itself."""
    others = a if b is None else b
    padded = np.pad(others, ((0, -len(others) % _BLOCK), (0, 0), (0, 0)), mode="edge")
    blocks = np.ascontiguousarray(padded.reshape(-1, _BLOCK, *others.shape[1:]).transpose(0, 2, 3, 1))
    # Later rows of a half matrix are longer: shuffled, each core gets an equal share.
    order = np.random.default_rng(0).permutation(len(a))
    out = _rows(np.ascontiguousarray(a), blocks, metric == "hausdorff", b is None, order)[:, : len(others)]
    if b is None:
        out = np.tril(out, -1)
        return np.asarray(out + out.T)
    return np.asarray(out)
