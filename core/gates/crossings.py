"""Where tracks cross a gate. docs/traffic.md gives the rules and their reasons."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import shapely

from ..geo.geodesy import KNOT_MS, RADIUS_M, bearing_deg, distance_m
from ..tracks.reading import Legs, near
from ..tracks.table import gather, run_index
from .reading import Gate

_DEGREE_M = np.radians(RADIUS_M)
_UNDER_WAY_KN = 2.0  # about the least speed at which a ship steers
_DERIVED_KN = 4.0  # more than the jitter of a berthed ship makes of a speed taken from positions
_SWING_M = 1000.0  # wider than any ship's circle at anchor


def find_crossings(legs: Legs, gate: Gate, clear_m: float) -> pa.Table:
    """One row for each passage. `way` is 1 from left to right as seen from the gate's start, else -1."""
    tracks = legs.tracks
    x = near(tracks.lon, gate.middle)
    leg, segment, share, way = _cuts(legs, x, gate)
    counted = _passages(legs, x, gate, clear_m, leg, segment, way)
    leg, segment, share, way = (values[counted] for values in (leg, segment, share, way))

    def between(values: np.ndarray) -> np.ndarray:
        return np.asarray(values[leg] + share * (values[leg + 1] - values[leg]))

    ends = x[leg], tracks.lat[leg], x[leg + 1], tracks.lat[leg + 1]
    lon, lat, sog, observed = between(x), between(tracks.lat), between(tracks.sog), legs.observed(leg)
    leg_s = tracks.time_s[leg + 1] - tracks.time_s[leg]
    made_good_kn = distance_m(*ends) / np.maximum(leg_s, 1e-3) / KNOT_MS
    return pa.table(
        {
            "mmsi": pa.array(tracks.mmsi[np.searchsorted(tracks.offsets, leg, side="right") - 1], pa.string()),
            "voyage_id": pa.array(tracks.voyage_id[leg], mask=~legs.sailing[leg]),
            "time_s": between(tracks.time_s),
            "lon": lon,
            "lat": lat,
            "way": way,
            "sog": np.where(observed & np.isfinite(sog), sog, made_good_kn),
            "cog": bearing_deg(*ends),
            "offset_m": gate.along_m[segment] + distance_m(lon, lat, *gate.segments[segment, 0].T),
            "observed": observed,
            "leg_s": leg_s,
        }
    )


def _cuts(legs: Legs, x: np.ndarray, gate: Gate) -> tuple[np.ndarray, ...]:
    """Every cut of a leg with a segment, in order of track and time: leg, segment, share of the leg, and way."""
    y, (west, south, east, north) = legs.tracks.lat, gate.line.bounds
    close = legs.joined[:-1] & (np.abs(np.diff(x)) < 180)
    for beyond in (x < west, x > east, y < south, y > north):
        close &= ~(beyond[:-1] & beyond[1:])
    leg = np.flatnonzero(close)
    ends = np.column_stack([x[leg], y[leg], x[leg + 1], y[leg + 1]]).reshape(-1, 2, 2)
    row, segment = shapely.STRtree(shapely.linestrings(gate.segments)).query(shapely.linestrings(ends))
    p, q, a, b = ends[row, 0], ends[row, 1], gate.segments[segment, 0], gate.segments[segment, 1]
    way = _side(a, b, p, 1)
    cut = (way != _side(a, b, q, 1)) & (_side(p, q, a, -1) != _side(p, q, b, -1))
    from_p, from_q = _area(a, b, p)[cut], _area(a, b, q)[cut]
    leg, share = leg[row[cut]], from_p / (from_p - from_q)
    order = np.lexsort((share, leg))
    return leg[order], segment[cut][order], share[order], way[cut][order]


def _area(a: np.ndarray, b: np.ndarray, point: np.ndarray) -> np.ndarray:
    along, to_point = b - a, point - a
    return np.asarray(along[:, 0] * to_point[:, 1] - along[:, 1] * to_point[:, 0])


def _side(a: np.ndarray, b: np.ndarray, point: np.ndarray, nudge: int) -> np.ndarray:
    """1 left of the line from a to b, -1 right of it, and never 0.

    Ties go as if every fix lay a hair east and a finer hair north (Edelsbrunner and Mücke's simulation of
    simplicity), so a fix on the gate, or a leg through a bend, makes exactly one cut. `nudge` is 1 where the
    point is a fix and -1 where the line is a leg.
    """
    area, along = _area(a, b, point), b - a
    tie = nudge * np.where(along[:, 1] != 0, -along[:, 1], along[:, 0])
    return np.where(np.where(area != 0, area, tie) > 0, 1, -1)


def _passages(
    legs: Legs, x: np.ndarray, gate: Gate, clear_m: float, leg: np.ndarray, segment: np.ndarray, way: np.ndarray
) -> np.ndarray:
    """The cuts that count. Those between which the ship never gets clear are one visit, and count at most once."""
    if len(leg) == 0 or clear_m == 0:
        return np.arange(len(leg))
    tracks = legs.tracks
    under_way = (tracks.voyage_id >= 0) | (tracks.sog >= np.where(tracks.derived, _DERIVED_KN, _UNDER_WAY_KN))
    # Runs of joined legs; only the fixes of those that cut the gate are measured.
    bounds = np.append(0, np.flatnonzero(~legs.joined) + 1)
    run = np.searchsorted(bounds, leg, side="right") - 1
    fixes, _ = gather(bounds[np.unique(run)], bounds[np.unique(run) + 1])
    clear = fixes[_is_clear(gate, x[fixes], tracks.lat[fixes], np.where(under_way[fixes], clear_m, _SWING_M))]
    n_clear = np.searchsorted(clear, leg, side="right")
    # A single leg that cuts a bent gate twice has really passed it twice, if it sets out and ends clear.
    padded = np.concatenate([[-1], clear, [len(x)]])
    before, after = padded[n_clear], padded[n_clear + 1]
    first = np.flatnonzero(
        (np.diff(n_clear, prepend=-1) != 0) | (np.diff(run, prepend=-1) != 0) | (after - before == 1)
    )
    offsets = np.append(first, len(leg))
    last, net = offsets[1:] - 1, np.sign(np.add.reduceat(way, first))

    sailed = np.logical_and.reduceat(under_way[leg] & under_way[leg + 1], first)
    seen_clear = (before[first] >= bounds[run[first]]) & (after[last] < bounds[run[first] + 1])
    # Jitter round the end of a gate can add up to a crossing, but leaves the ship on the side it came from.
    came, went = (
        _side(
            gate.segments[segment[cut], 0],
            gate.segments[segment[cut], 1],
            np.column_stack([x[fix], tracks.lat[fix]]),
            1,
        )
        for cut, fix in ((first, before[first].clip(0)), (last, after[last].clip(0, len(x) - 1)))
    )
    passed = (net != 0) & (sailed | (seen_clear & (came == net) & (went == -net)))
    with_the_visit = way == net[run_index(offsets)]
    return np.asarray(np.maximum.reduceat(np.where(with_the_visit, np.arange(len(leg)), -1), first)[passed])


def _is_clear(gate: Gate, x: np.ndarray, y: np.ndarray, clear_m: np.ndarray) -> np.ndarray:
    scale = _DEGREE_M * np.array([np.cos(np.radians(gate.line.centroid.y)), 1])
    line, points = shapely.transform(gate.line, lambda degrees: degrees * scale), np.column_stack([x, y]) * scale
    low, high = np.reshape(line.bounds, (2, 2))
    clear = np.asarray((np.maximum(low - points, points - high) > clear_m[:, None]).any(axis=1))
    shapely.prepare(line)
    clear[~clear] = ~shapely.dwithin(line, shapely.points(points[~clear]), clear_m[~clear])
    return clear
