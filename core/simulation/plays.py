"""What a script is, and the curves of speed and path that scripts are made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d

from .waterway import REACH_M, TIME_S, Role, Stage

AHEAD = np.linspace(-REACH_M, REACH_M, 2001)


@dataclass(frozen=True)
class Play:
    """Ships, and when the first of them commits each kind of violation; it overtakes the second.

    Overspeeds are not listed: the scene reads them off every ship's true speed.
    """

    ships: list[Role]
    planted: dict[str, np.ndarray] = field(default_factory=dict)


Script = Callable[[Stage, Generator], Play]


def limit_of(stage: Stage) -> float:
    return stage.water.limit_kn(stage.way)


def cruise_kn(stage: Stage, rng: Generator) -> float:
    """A speed that is lawful in both directions."""
    return rng.uniform(3.5, stage.water.max_up_kn - 0.8)


def gain_kn(room_kn: float, rng: Generator) -> float:
    """Laden barges often pass each other at barely a knot."""
    return float(np.exp(rng.uniform(np.log(0.6), np.log(room_kn - 0.4))))


def abeam_m(stage: Stage, rng: Generator) -> float:
    return rng.uniform(25, 0.42 * stage.water.half_width_m)


def usual_line(stage: Stage, rng: Generator) -> np.ndarray:
    """Somewhat to starboard of the centreline."""
    return stage.water.half_width_m * (0.08 * wander(rng, AHEAD, 2500) - rng.uniform(0.15, 0.4))


def speed_curve(rng: Generator, times_s: Sequence[float] | np.ndarray, knots: Sequence[float]) -> np.ndarray:
    speed = without_jerks(np.interp(TIME_S, times_s, knots))
    return speed + 0.1 * wander(rng, TIME_S, 400) * np.clip(speed / 3, 0, 1)


def wander(rng: Generator, x: np.ndarray, period: float) -> np.ndarray:
    """A smooth random curve within ±1."""
    waves = np.sin(2 * np.pi * (x[:, None] / (period * rng.uniform(0.6, 1.8, 2)) + rng.random(2)))
    return np.asarray(waves.mean(axis=1))


def without_jerks(values: np.ndarray) -> np.ndarray:
    return np.asarray(uniform_filter1d(values, 11, mode="nearest"))


def hinge(x: np.ndarray, soft: float) -> np.ndarray:
    """max(x, 0) with its corner rounded."""
    return np.asarray(soft * np.logaddexp(0, np.nan_to_num(x) / soft))


def ease(share: np.ndarray) -> np.ndarray:
    share = np.clip(share, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))
