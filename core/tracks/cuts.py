"""Where legs cut a line: a gate, or the edge of a zone. Both are straight in longitude and latitude."""

from typing import NamedTuple

import numpy as np
import shapely

from ..geo.dateline import near
from .ranges import expand
from .table import Tracks

_BLOCK = 32  # legs that are tested against the line together
_BATCH = 100_000


class Cuts(NamedTuple):
    """In order of track and time."""

    leg: np.ndarray
    segment: np.ndarray
    share: np.ndarray  # of the leg
    way: np.ndarray  # 1 from left to right as seen along the segment, else -1


def segments_of(lines: np.ndarray) -> np.ndarray:
    """Indexed by segment, by its start or end, and by longitude or latitude."""
    points, part = shapely.get_coordinates(lines, return_index=True)
    real = (np.diff(part) == 0) & np.diff(points, axis=0).any(axis=1)
    return np.stack([points[:-1][real], points[1:][real]], axis=1)


def edge_of(area: shapely.Geometry) -> np.ndarray:
    return segments_of(shapely.get_rings(shapely.get_parts(area)))


def find_cuts(tracks: Tracks, wanted: np.ndarray, segments: np.ndarray) -> Cuts:
    """`wanted` marks the legs to test."""
    (west, south), (east, north) = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    x, y, close = near(tracks.lon, (west + east) / 2), tracks.lat, wanted[:-1].copy()
    jumps = np.abs(np.diff(x)) > 180
    for beyond in (x < west, x > east, y < south, y > north):
        close &= ~(beyond[:-1] & beyond[1:])
    leg = np.flatnonzero(close)
    ends = np.column_stack([x[leg], y[leg], x[leg + 1], y[leg + 1]]).reshape(-1, 2, 2)
    ends[jumps[leg], 1, 0] = near(ends[jumps[leg], 1, 0], ends[jumps[leg], 0, 0])
    row, segment = _candidates(ends, segments)
    p, q, a, b = ends[row, 0], ends[row, 1], segments[segment, 0], segments[segment, 1]
    way = side_of(a, b, p)
    cut = (way != side_of(a, b, q)) & (side_of(p, q, a, -1) != side_of(p, q, b, -1))
    from_p, from_q = _area(a, b, p)[cut], _area(a, b, q)[cut]
    leg, share = leg[row[cut]], from_p / (from_p - from_q)
    order = np.lexsort((share, leg))
    return Cuts(leg[order], segment[cut][order], share[order], way[cut][order])


def side_of(a: np.ndarray, b: np.ndarray, point: np.ndarray, nudge: int = 1) -> np.ndarray:
    """1 left of the line from a to b, -1 right of it, and never 0.

    Ties go as if every fix lay a hair east and a finer hair north (Edelsbrunner and Mücke's simulation of
    simplicity), so a fix on the line, or a leg through a bend, makes exactly one cut. `nudge` is 1 where the
    point is a fix and -1 where the line is a leg.
    """
    area, along = _area(a, b, point), b - a
    tie = nudge * np.where(along[:, 1] != 0, -along[:, 1], along[:, 0])
    return np.where(np.where(area != 0, area, tie) > 0, 1, -1)


def _area(a: np.ndarray, b: np.ndarray, point: np.ndarray) -> np.ndarray:
    along, to_point = b - a, point - a
    return np.asarray(along[:, 0] * to_point[:, 1] - along[:, 1] * to_point[:, 0])


def _candidates(ends: np.ndarray, segments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The legs and segments whose boxes meet. Whole blocks of legs are ruled out first."""
    index, blocks = shapely.STRtree(shapely.linestrings(segments)), np.arange(0, len(ends), _BLOCK)
    low, high = (extreme.reduceat(ends.reshape(-1, 2), 2 * blocks) for extreme in (np.minimum, np.maximum))
    boxes = shapely.box(*low.T, *high.T)
    blocks = blocks[np.unique(index.query(boxes, "intersects")[0])]
    batches = np.array_split(
        expand(blocks, np.minimum(blocks + _BLOCK, len(ends)))[0], len(blocks) * _BLOCK // _BATCH + 1
    )
    found = [(rows, *index.query(shapely.linestrings(ends[rows]))) for rows in batches]
    return np.concatenate([rows[at] for rows, at, _ in found]), np.concatenate([segment for *_, segment in found])
