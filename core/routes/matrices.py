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
    above, row = np.full((points + 1, _BLOCK), _FAR), np.full((points + 1, _BLOCK), _FAR)
    above[0] = 0.0
    for i in range(len(a)):
        x, y, z = a[i, 0], a[i, 1], a[i, 2]
        for j in range(points):
            bx, by, bz = block[j, 0], block[j, 1], block[j, 2]
            corner, up, left, here = above[j], above[j + 1], row[j], row[j + 1]
            for k in range(len(here)):
                gap = np.sqrt((bx[k] - x) ** 2 + (by[k] - y) ** 2 + (bz[k] - z) ** 2)
                here[k] = gap + min(corner[k], up[k], left[k])
        above, row = row, above
        row[0] = _FAR
    return above[points]


@njit(cache=True, fastmath=True, error_model="numpy")
def _reach(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """For each pair in two blocks, how far the points of the first get from the segments of the second."""
    nearest = np.full((len(a), _BLOCK), _FAR)
    step, inverse = np.empty((3, _BLOCK)), np.empty(_BLOCK)
    sx, sy, sz = step[0], step[1], step[2]
    for j in range(len(b) - 1):
        bx, by, bz = b[j, 0], b[j, 1], b[j, 2]
        for k in range(_BLOCK):
            sx[k], sy[k], sz[k] = b[j + 1, 0, k] - bx[k], b[j + 1, 1, k] - by[k], b[j + 1, 2, k] - bz[k]
            inverse[k] = 1 / max(sx[k] ** 2 + sy[k] ** 2 + sz[k] ** 2, 1e-18)
        for i in range(len(a)):
            ax, ay, az, best = a[i, 0], a[i, 1], a[i, 2], nearest[i]
            for k in range(len(best)):
                x, y, z = ax[k] - bx[k], ay[k] - by[k], az[k] - bz[k]
                t = min(max((x * sx[k] + y * sy[k] + z * sz[k]) * inverse[k], 0.0), 1.0)
                best[k] = min(best[k], (x - t * sx[k]) ** 2 + (y - t * sy[k]) ** 2 + (z - t * sz[k]) ** 2)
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
