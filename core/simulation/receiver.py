"""From a ship's true motion to its AIS reports: uneven times, noise and lost messages."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..geo.geodesy import KNOT_MS
from .waterway import TIME_S


@dataclass(frozen=True)
class Truth:
    """The truth at each instant of `TIME_S`, in the scene's plane."""

    s: np.ndarray
    place: np.ndarray
    velocity: np.ndarray
    bow: np.ndarray
    in_range: np.ndarray


def hear(
    ship: Truth, zero_s: float, rng: Generator, interval_s: float, noise_m: float, lost: float, positions_only: bool
) -> dict[str, np.ndarray]:
    """The reports, as columns. Angles are in degrees clockwise from the plane's north."""
    time_s = np.arange(TIME_S[0] + rng.uniform(0, interval_s), TIME_S[-1], interval_s)
    time_s = np.unique((time_s + rng.uniform(-0.1, 0.1, len(time_s)) * min(interval_s, 60)).round())
    # Messages go missing singly, and for up to a minute together behind a bridge or a hill.
    shadow_s = rng.uniform(-1800, 1800, rng.poisson(20 * lost))
    shadowed = (np.abs(time_s[:, None] - shadow_s) < rng.uniform(10, 30, len(shadow_s))).any(axis=1)
    time_s = time_s[(np.interp(time_s, TIME_S, ship.in_range) == 1) & (rng.random(len(time_s)) >= lost) & ~shadowed]
    count = len(time_s)

    drift = np.interp(time_s, TIME_S[::60], _scatter(rng, len(TIME_S[::60])))
    place = np.interp(time_s, TIME_S, ship.place) + noise_m * (0.9 * drift + 0.5 * _scatter(rng, count))
    velocity = np.interp(time_s, TIME_S, ship.velocity)
    sailing = np.abs(velocity) > 0.5 * KNOT_MS
    velocity = velocity + 0.012 * noise_m * _scatter(rng, count)
    sog = np.abs(velocity) / KNOT_MS + (rng.random(count) < 0.003) * rng.uniform(0.1, 0.25, count) * noise_m
    heading = 90 - np.degrees(np.interp(time_s, TIME_S, ship.bow)) + rng.normal(0, 0.7, count)
    if positions_only or rng.random() < 0.4:
        heading[:] = np.nan
    if positions_only:
        velocity = np.gradient(place, time_s) if count > 1 else np.full(count, np.nan)
        sog = np.abs(velocity) / KNOT_MS
    motion = {"sog": sog.round(1), "cog": 90 - np.degrees(np.angle(velocity)), "heading": heading}
    return {"time_s": zero_s + time_s, "place": place, "sailing": sailing, **motion}


def _scatter(rng: Generator, count: int) -> np.ndarray:
    return rng.normal(size=count) + 1j * rng.normal(size=count)
