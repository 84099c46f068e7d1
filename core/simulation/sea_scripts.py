"""What ships do in and about a traffic lane where they may not anchor, and a closed area."""

import numpy as np
from numpy.random import Generator

from ..geo.geodesy import KNOT_MS
from .plays import AHEAD, Play, Script, cruise_kn, ease, speed_curve, usual_line, wander
from .waterway import STEP_S, TIME_S, ZONE_M, Role, Stage


def wrong_way(stage: Stage, rng: Generator) -> Play:
    """Down the whole lane, or slantwise into it and on against the flow."""
    outside = (1 - ease(AHEAD / 3000 + 1)) * rng.choice([0, 1.3 * stage.water.half_width_m])
    ship = _sail(stage, rng, -1, usual_line(stage, rng) + outside)
    return Play([ship], {"wrong_way": _is_inside(stage, ship)})


def with_the_flow(stage: Stage, rng: Generator) -> Play:
    """Along the lane, or joining it from the side."""
    outside = (1 - ease(AHEAD / 2500 + 0.5)) * rng.choice([-2, 0, 2]) * stage.water.half_width_m
    return Play([_sail(stage, rng, 1, usual_line(stage, rng) + outside)])


def crossing_the_lane(stage: Stage, rng: Generator) -> Play:
    """At up to 50° from a right angle, with the flow or against it."""
    way = np.exp(1j * np.radians(rng.uniform(40, 140) * rng.choice([-1, 1])))
    return Play([stage.sail(AHEAD * way.real, AHEAD * way.imag, speed_curve(rng, [0], [cruise_kn(stage, rng)]))])


def turning_to_join(stage: Stage, rng: Generator) -> Play:
    """Come the other way outside the lane, turn into it, and go with the flow."""
    radius, arc, leg = rng.uniform(0.5, 0.7) * stage.water.half_width_m, np.linspace(0, np.pi, 41), AHEAD[1001:]
    along = np.concatenate([leg[::-1], -radius * np.sin(arc), leg])
    across = radius * np.concatenate([np.full(len(leg), 2), 1 + np.cos(arc), np.zeros(len(leg))]) + 0.3 * radius
    return Play([stage.sail(stage.way * along, across, speed_curve(rng, [0], [cruise_kn(stage, rng)]))])


def skirting(stage: Stage, rng: Generator) -> Play:
    """Against the flow, just outside the edge."""
    return Play([_sail(stage, rng, -1, np.full_like(AHEAD, stage.water.zone_width_m + rng.uniform(3, 60)))])


def anchoring(stage: Stage, rng: Generator) -> Play:
    ship, at_rest = _stop(stage, rng, rng.uniform(1500, 2700), rng.uniform(-0.4, 0.4) * stage.water.half_width_m)
    return Play([_swinging(ship, rng)], {"anchoring": at_rest})


def anchoring_outside(stage: Stage, rng: Generator) -> Play:
    return Play([_swinging(_stop(stage, rng, 2000, stage.water.zone_width_m + rng.uniform(350, 800))[0], rng)])


def waiting(stage: Stage, rng: Generator) -> Play:
    """Stopped for up to a quarter of an hour, as for a pilot."""
    return Play([_stop(stage, rng, rng.uniform(120, 420), 0)[0]])


def drifting(stage: Stage, rng: Generator) -> Play:
    ship, at_rest = _stop(stage, rng, rng.uniform(1200, 2400), 0)
    set_m = np.cumsum(at_rest) * STEP_S * rng.uniform(0.15, 0.6) * KNOT_MS * np.exp(1j * rng.uniform(-0.4, 0.4))
    bow = ship.bow + at_rest * wander(rng, TIME_S, 3000)
    return Play([Role(ship.along + stage.way * set_m.real, ship.across + set_m.imag, bow)])


def entering(stage: Stage, rng: Generator) -> Play:
    """Right across, or in over the edge and out again."""
    depth_m = rng.uniform(80, 400) + 600
    dip = stage.water.zone_width_m + 600 - depth_m * np.exp(-((AHEAD / rng.uniform(1000, 2000)) ** 2))
    ship = _sail(stage, rng, 1, dip) if rng.random() < 0.5 else crossing_the_lane(stage, rng).ships[0]
    return Play([ship], {"entry": _is_inside(stage, ship)})


def turning_away(stage: Stage, rng: Generator) -> Play:
    off_m = rng.uniform(5, 100) + 900 * (1 - np.exp(-((AHEAD / rng.uniform(700, 1500)) ** 2)))
    return Play([_sail(stage, rng, 1, stage.water.zone_width_m + off_m)])


IN_A_LANE: tuple[Script, ...] = (
    *(wrong_way, with_the_flow, crossing_the_lane, turning_to_join, skirting),
    *(anchoring, anchoring_outside, waiting, drifting),
)
BY_A_CLOSED_AREA: tuple[Script, ...] = (entering, turning_away, skirting, anchoring_outside)


def _sail(stage: Stage, rng: Generator, flow: int, across: np.ndarray) -> Role:
    """`flow` is 1 with it, -1 against it."""
    return stage.sail(flow * stage.way * AHEAD, across, speed_curve(rng, [0], [cruise_kn(stage, rng)]))


def _is_inside(stage: Stage, ship: Role) -> np.ndarray:
    return (np.abs(stage.s + stage.way * ship.along) < ZONE_M) & (np.abs(ship.across) < stage.water.zone_width_m)


def _stop(stage: Stage, rng: Generator, half_s: float, across_m: float) -> tuple[Role, np.ndarray]:
    """A ship that goes with the flow, and when it is at rest."""
    cruise, ramp = cruise_kn(stage, rng), rng.uniform(200, 400)
    knots = speed_curve(rng, [-half_s - ramp, -half_s, half_s, half_s + ramp], [cruise, 0, 0, cruise])
    return stage.sail(stage.way * AHEAD, np.full_like(AHEAD, across_m), knots), np.abs(TIME_S) < half_s


def _swinging(ship: Role, rng: Generator) -> Role:
    """It lies back on its cable, and sheers to and fro with its bow to the anchor."""
    settled = ease(4 - np.abs(np.nan_to_num(ship.along, nan=1e9) - ship.along[len(TIME_S) // 2]) / 20)
    swing = rng.uniform(0.7, 1.1) * np.sin(2 * np.pi * (TIME_S / rng.uniform(1500, 3000) + rng.random()))
    swing *= ease(np.convolve(settled, np.full(301, 1 / 301), "same") * 2 - 1)
    aerial = rng.uniform(90, 150) * (1 - np.exp(1j * swing)) * np.exp(1j * ship.bow)
    return Role(ship.along + aerial.real, ship.across + aerial.imag, ship.bow + swing)
