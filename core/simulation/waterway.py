"""A made-up river or harbour fairway, and how a ship moves in it.

A place is `s` metres upstream along the centreline and `n` metres to the left of it. Plane
coordinates are complex numbers, east + i north, before the scene is turned and put on the Earth.
"""

from dataclasses import dataclass

import numpy as np

from ..geo.geodesy import KNOT_MS

STEP_S = 2.0
TIME_S = np.arange(-3600.0, 3600.0, STEP_S)
"""Every script runs on this clock, with its manoeuvre at time 0."""
ZONE_M = 3500.0  # the zone reaches this far up and down from s = 0
HEARD_M = 4200.0  # and the receiver this far
REACH_M = 16_000.0
_S = np.arange(-REACH_M - ZONE_M, REACH_M + ZONE_M, 10.0)


@dataclass(frozen=True)
class Waterway:
    centre: np.ndarray
    angle: np.ndarray  # of the upstream direction, in radians anticlockwise from east
    half_width_m: float
    max_up_kn: float
    max_dn_kn: float
    min_up_kn: float | None

    @property
    def zone_width_m(self) -> float:
        """From the centreline to the zone's edge."""
        return self.half_width_m + 30

    def limit_kn(self, way: int) -> float:
        return self.max_up_kn if way > 0 else self.max_dn_kn

    def upstream(self, s: np.ndarray) -> np.ndarray:
        return np.asarray(np.interp(s, _S, self.angle))

    def plane(self, s: np.ndarray, n: np.ndarray | float) -> np.ndarray:
        return np.asarray(np.interp(s, _S, self.centre) + 1j * n * np.exp(1j * self.upstream(s)))


def river(rng: np.random.Generator) -> Waterway:
    """Meanders of up to 190°, under the Wuhan bridge limits or others near them."""
    swing = np.radians(rng.choice([rng.uniform(15, 70), rng.uniform(88, 95)]))
    wavelength_m = max(2 * np.pi * swing * rng.uniform(400, 650), rng.uniform(3500, 6000))
    max_up_kn = float(rng.choice([8, 10, 10, 12]))
    return Waterway(*_meander(rng, swing, wavelength_m), rng.uniform(90, 170), max_up_kn, max_up_kn + 3, 2.0)


def harbour(rng: np.random.Generator) -> Waterway:
    """A wide fairway with one limit for both ways and no least speed."""
    max_kn = float(rng.choice([10, 12, 15, 20]))
    return Waterway(*_meander(rng, rng.uniform(0.1, 0.5), 12_000), rng.uniform(350, 600), max_kn, max_kn, None)


def open_sea(rng: np.random.Generator) -> Waterway:
    """A straight strip of it. No ship there goes as fast as the limit."""
    return Waterway(*_meander(rng, 0, 12_000), rng.uniform(500, 900), 16, 16, None)


def _meander(rng: np.random.Generator, swing: float, wavelength_m: float) -> tuple[np.ndarray, np.ndarray]:
    """A sine-generated curve, the classic model of a meander, that runs north on the whole."""
    angle = np.pi / 2 + swing * np.sin(2 * np.pi * (_S / wavelength_m + rng.uniform()))
    centre = np.cumsum(np.exp(1j * angle)) * (_S[1] - _S[0])
    return centre - np.interp(0, _S, centre), angle


@dataclass(frozen=True)
class Role:
    """One ship at each instant of `TIME_S`, seen from its stage."""

    along: np.ndarray  # metres ahead of the stage's centre; NaN where the ship is not in the scene
    across: np.ndarray  # metres to port of the centreline
    bow: np.ndarray  # radians to port of straight ahead


@dataclass(frozen=True)
class Stage:
    """Where a script plays: centred at `s`, with "ahead" upstream (`way` 1) or downstream (-1)."""

    water: Waterway
    s: float
    way: int

    def plane(self, along: np.ndarray, across: np.ndarray) -> np.ndarray:
        return self.water.plane(self.s + self.way * along, self.way * across)

    def sail(self, along: np.ndarray, across: np.ndarray, speed_kn: np.ndarray) -> Role:
        """Follow a path at exactly this speed over ground, to be at its middle at time 0. Below 0 it goes astern."""
        path_m = np.concatenate([[0], np.cumsum(np.abs(np.diff(self.plane(along, across))))])
        sailed_m = np.cumsum(speed_kn) * KNOT_MS * STEP_S
        sailed_m += path_m[len(path_m) // 2] - sailed_m[len(TIME_S) // 2]
        bow = np.unwrap(np.arctan2(np.gradient(across), np.gradient(along)))
        return Role(*(np.interp(sailed_m, path_m, column, np.nan, np.nan) for column in (along, across, bow)))
