"""What ships do in a scene: the violations to plant, and the lawful manoeuvres that look like them."""

import numpy as np
from numpy.random import Generator

from ..geo.geodesy import KNOT_MS
from .plays import (
    AHEAD,
    Play,
    Script,
    abeam_m,
    cruise_kn,
    ease,
    gain_kn,
    hinge,
    limit_of,
    speed_curve,
    usual_line,
    wander,
    without_jerks,
)
from .waterway import REACH_M, STEP_S, TIME_S, Role, Stage


def overspeed(stage: Stage, rng: Generator) -> Play:
    """A burst of 2 to 12 minutes, or the whole way."""
    cruise, fast = cruise_kn(stage, rng), limit_of(stage) + rng.uniform(1, 4)
    half, ramp = (
        rng.choice([rng.uniform(60, 150), rng.uniform(150, 360), 4000]),
        rng.uniform(40, 150) + 4 * (fast - cruise),
    )
    speed = speed_curve(rng, [-half - ramp, -half, half, half + ramp], [cruise, fast, fast, cruise])
    return Play([stage.sail(AHEAD, usual_line(stage, rng), speed)])


def underspeed(stage: Stage, rng: Generator) -> Play:
    """Creeping upstream in the fairway for 6 to 20 minutes, without stopping."""
    cruise, half, ramp = cruise_kn(stage, rng), rng.uniform(180, 600), rng.uniform(90, 240)
    slow = rng.uniform(0.9, 1.3)
    speed = speed_curve(rng, [-half - ramp, -half, half, half + ramp], [cruise, slow, slow, cruise])
    return Play(
        [stage.sail(AHEAD, usual_line(stage, rng), speed)], {"underspeed": speed < (stage.water.min_up_kn or 0)}
    )


def u_turn(stage: Stage, rng: Generator) -> Play:
    """Slow down, go about in a half circle and return."""
    radius = rng.uniform(25, min(0.7 * stage.water.half_width_m, 160))
    arc, leg = np.linspace(-np.pi / 2, np.pi / 2, 41), np.linspace(-REACH_M, -8, 1000)
    along = np.concatenate([leg, radius * np.cos(arc), leg[::-1]])
    across = rng.choice([-1, 1]) * radius * np.concatenate([-np.ones(1000), np.sin(arc), np.ones(1000)])
    turn_kn = np.clip(np.pi * radius / rng.uniform(70, 300) / KNOT_MS, 0.8, 5.5)
    half, cruise = np.pi * radius / (turn_kn * KNOT_MS) / 2, max(cruise_kn(stage, rng), turn_kn + 1)
    times = [-half - rng.uniform(60, 240), -half, half, half + rng.uniform(60, 240)]
    ship = stage.sail(along, across, speed_curve(rng, times, [cruise, turn_kn, turn_kn, cruise]))
    return Play([ship], {"u_turn": ship.along > 0})


def swing(stage: Stage, rng: Generator) -> Play:
    """Stop, turn on the spot and return, perhaps from or to a berth nearby. The aerial sweeps an arc."""
    half, berth = rng.uniform(60, 200), rng.choice([-1, 0, 1])
    ahead_kn, bank = np.zeros_like(TIME_S), np.zeros_like(TIME_S)
    for side in (-1, 1):
        if side == berth:
            top, hop_m = rng.uniform(2.2, 4), rng.uniform(200, 600)
            took = hop_m / (0.65 * top * KNOT_MS)
            knots = np.interp(side * TIME_S - half, np.array([0, 0.3, 0.6, 1]) * took, [0, top, top, 0])
            bank = min(0.85 * stage.water.half_width_m, 0.35 * hop_m) * ease((side * TIME_S - half) / took)
        else:
            knots = np.interp(side * TIME_S - half, [0, rng.uniform(120, 400)], [0, cruise_kn(stage, rng)])
        ahead_kn -= side * knots
    turning = np.abs(TIME_S) < half
    along = np.cumsum(without_jerks(ahead_kn + turning * rng.uniform(-0.4, 0.4))) * KNOT_MS * STEP_S
    bow = rng.choice([-1, 1]) * np.pi * ease(TIME_S / (2 * half + 40) + 0.5)
    aerial = rng.uniform(-40, 40) * np.exp(1j * bow)
    across = aerial.imag + bank * rng.choice([-1, 1])
    return Play([Role(along - along[len(along) // 2] + aerial.real, across, bow)], {"u_turn": turning})


def overtaking(stage: Stage, rng: Generator) -> Play:
    """The faster ship pulls out and passes; one in five speeds to do so."""
    limit = limit_of(stage)
    slow = rng.uniform(3.2, 0.72 * limit)
    fast = limit + rng.uniform(1, 3) if rng.random() < 0.2 else slow + gain_kn(limit - slow, rng)
    lane, abeam = usual_line(stage, rng), abeam_m(stage, rng)
    out = abeam * np.exp(-((AHEAD * (1 - slow / fast) / rng.uniform(400, 1500)) ** 2))
    first = stage.sail(AHEAD, lane + out, speed_curve(rng, [0], [fast]))
    # Some are caught up with, followed for a while, and only then passed.
    wait_m = rng.choice([0, rng.uniform(500, 2500)])
    lead = first.along * (1 - slow / fast)
    if fast < 0.85 * limit:
        closing_m, soft_m = -lead - rng.uniform(120, 250), 6 * (fast - slow) ** 2 + 5
        lead += hinge(closing_m, soft_m) - hinge(closing_m - wait_m * (1 - slow / fast), soft_m)
    along = first.along - lead
    second = Role(along, np.interp(along, AHEAD, lane), np.zeros_like(along))
    return Play([first, second], {"overtaking": np.abs(lead) < 50})


def transit(stage: Stage, rng: Generator) -> Play:
    """Round the bends at changing, lawful speeds."""
    times = np.cumsum(rng.uniform(200, 900, 12)) - 3300
    return Play(
        [stage.sail(AHEAD, usual_line(stage, rng), speed_curve(rng, times, [cruise_kn(stage, rng) for _ in times]))]
    )


def near_limit(stage: Stage, rng: Generator) -> Play:
    """Just under the limit or, where there is one, just over the least speed."""
    least = stage.water.min_up_kn
    creeping = least is not None and stage.way > 0 and rng.random() < 0.4
    knots = (least or 0) + rng.uniform(0.4, 0.9) if creeping else limit_of(stage) - rng.uniform(0.25, 0.6)
    return Play([stage.sail(AHEAD, usual_line(stage, rng), speed_curve(rng, [0], [knots]))])


def meeting(stage: Stage, rng: Generator) -> Play:
    ships = [
        (way * AHEAD, way * usual_line(stage, rng), speed_curve(rng, [0], [cruise_kn(stage, rng)])) for way in (1, -1)
    ]
    return Play([stage.sail(*ship) for ship in ships])


def following(stage: Stage, rng: Generator) -> Play:
    gap = rng.uniform(90, 400) * (1 + 0.3 * wander(rng, TIME_S, 1500))
    return _in_company(stage, rng, -gap, rng.uniform(-15, 30))


def falling_back(stage: Stage, rng: Generator) -> Play:
    """Close in as if to pass, get almost abeam, and give up."""
    closest, far = rng.uniform(10, 120), rng.uniform(300, 600)
    close = np.exp(-((TIME_S / rng.uniform(500, 800)) ** 2))
    return _in_company(stage, rng, (far - closest) * close - far, abeam_m(stage, rng) * close)


def lashed_tug(stage: Stage, rng: Generator) -> Play:
    """Two aerials side by side, whose order flips with the noise."""
    return _in_company(stage, rng, rng.uniform(-8, 8) + 5 * wander(rng, TIME_S, 600), rng.uniform(10, 20))


def passing_moored(stage: Stage, rng: Generator) -> Play:
    """One ship lies at the bank, or swings at anchor, while another goes by."""
    cable_m = rng.choice([0, rng.uniform(10, 30)])
    bow = rng.choice([0, np.pi]) + (cable_m > 0) * np.pi * wander(rng, TIME_S, 3000)
    place = -1j * (0.9 * stage.water.half_width_m - cable_m) - cable_m * np.exp(1j * bow)
    along = np.where(np.abs(TIME_S) < 1200, place.real, np.nan)
    return Play([*transit(stage, rng).ships, Role(along, place.imag, bow)])


def berthing(stage: Stage, rng: Generator) -> Play:
    """Creep up to the bank, lie there and go on the same way, while another ship passes."""
    cruise, half = cruise_kn(stage, rng), rng.uniform(90, 700)
    rise = np.cumsum([0, 40, rng.uniform(20, 200), rng.uniform(90, 300)])
    knots = np.array([0, rng.uniform(0.7, 1.2), rng.uniform(1.2, 1.9), cruise])
    speed = speed_curve(rng, [*(-half - rise[::-1]), *(half + rise)], [*knots[::-1], *knots])
    lane, bank = usual_line(stage, rng), np.exp(-((AHEAD / rng.uniform(200, 500)) ** 2))
    ship = stage.sail(AHEAD, lane * (1 - bank) - 0.9 * stage.water.half_width_m * bank, speed)
    passer = stage.sail(AHEAD, usual_line(stage, rng), speed_curve(rng, [0], [cruise]))
    return Play([ship, passer] if half > 300 else [ship])


def backing_off(stage: Stage, rng: Generator) -> Play:
    """Put the bow to the dock, wait, go astern into the fairway, then ahead and on."""
    cruise, width = cruise_kn(stage, rng), stage.water.half_width_m
    approach_m = 2.5 * width
    back_m, back_kn, dwell = rng.uniform(50, 130), rng.uniform(1.2, 2.5), rng.uniform(150, 700)
    back_s, lane = back_m / (back_kn * KNOT_MS), usual_line(stage, rng)
    times = np.cumsum([-dwell - back_s - 220, 200, dwell, 20, back_s - 20, 20, 150])
    speed = speed_curve(rng, times, [cruise, 0, 0, -back_kn, -back_kn, 0, cruise])
    inward = stage.sail(AHEAD, lane + (-0.9 * width - lane) * ease((AHEAD - back_m) / approach_m + 1), speed)
    # From the end of the sternway it makes for the lane, not for the dock again.
    docked = ease(1 - inward.along / approach_m) * inward.across[len(TIME_S) // 2]
    away = docked + ease(inward.along / approach_m) * np.interp(inward.along, AHEAD, lane)
    return Play([Role(inward.along, np.where(TIME_S > 0, away, inward.across), inward.bow * ease(1 - TIME_S / 60))])


def crossing(stage: Stage, rng: Generator) -> Play:
    """A double-ended ferry shuttles from bank to bank across a passing ship's way."""
    span_m, knots = 1.7 * stage.water.half_width_m, rng.uniform(3.5, 6)
    trip_s, dwell_s = 1.5 * span_m / (knots * KNOT_MS), rng.uniform(300, 600)
    phase = (TIME_S + rng.uniform(0, 2000)) % (2 * (trip_s + dwell_s))
    across = span_m * (ease(phase / trip_s) - ease((phase - trip_s - dwell_s) / trip_s) - 0.5)
    ferry = Role(np.where(np.abs(TIME_S) < 1800, 0.0, np.nan), across, np.full_like(across, np.pi / 2))
    return Play([*transit(stage, rng).ships, ferry])


def short_call(stage: Stage, rng: Generator) -> Play:
    """Run in to a landing, lie there for a minute or two, and go back the same way."""
    cruise, half = cruise_kn(stage, rng), rng.uniform(35, 60)
    rise = half + np.cumsum([0, 15, rng.uniform(40, 90)])
    knots = speed_curve(rng, [*-rise[::-1], *rise], [cruise, 2, 0, 0, -2, -cruise])
    bank = 0.9 * stage.water.half_width_m * ease(1 + AHEAD / rng.uniform(300, 700))
    return Play([stage.sail(AHEAD, -bank, knots)])


def passing_a_landing(stage: Stage, rng: Generator) -> Play:
    """A ship goes by a ferry as that slows for its landing, or gathers way from it."""
    fast, side, half = limit_of(stage) - rng.uniform(0.5, 1.5), rng.choice([-1, 1]), rng.uniform(60, 150)
    slow, ramp = rng.uniform(0.45, 0.7) * fast, rng.uniform(40, 100)
    knots = speed_curve(rng, [-half - ramp, -half, half, half + ramp], [slow, 0, 0, slow])
    line, bank = usual_line(stage, rng), np.exp(-((AHEAD / 400) ** 2))
    ferry = stage.sail(AHEAD, line * (1 - bank) - 0.9 * stage.water.half_width_m * bank, knots)
    passer = stage.sail(AHEAD, line + abeam_m(stage, rng), speed_curve(rng, [0], [fast]))
    abeam = int(np.nanargmin(np.abs(ferry.along - side * rng.uniform(60, 350))))
    late = abeam - int(np.nanargmin(np.abs(passer.along - ferry.along[abeam])))
    heard = np.where(np.abs(TIME_S) < 2400, 0, np.nan)
    return Play([Role(*(np.roll(column, late) + heard for column in vars(passer).values())), ferry])


PLANTED: tuple[Script, ...] = (overspeed, underspeed, u_turn, swing, overtaking)
NEAR_MISSES: tuple[Script, ...] = (
    *(transit, near_limit, meeting, following, falling_back),
    *(lashed_tug, passing_moored, berthing, backing_off, crossing, short_call, passing_a_landing),
)


def _in_company(stage: Stage, rng: Generator, ahead_m: np.ndarray, to_port_m: np.ndarray | float) -> Play:
    knots = rng.uniform(4.5, 0.75 * limit_of(stage))
    leader = stage.sail(AHEAD, usual_line(stage, rng), speed_curve(rng, [0], [knots]))
    return Play([leader, Role(leader.along + ahead_m, leader.across + to_port_m, leader.bow)])
