"""Sixteen minutes of a ship's motion round a moment, in terms that mean the same anywhere on Earth."""

from __future__ import annotations

import numpy as np

from ..geo.geodesy import KNOT_MS
from .moments import Moments
from .motion import Motion, State, metres, unit

STEPS, STEP_S = 32, 30.0
_MIDDLE = STEPS // 2
_OFFSETS_S = (np.arange(STEPS) - _MIDDLE) * STEP_S

CHANNELS = (
    *("speed", "made_good", "over_limit", "made_good_over_limit", "held_over_limit", "over_least"),
    *("course_ahead", "course_aside", "turn_rate", "ahead", "aside", "bow_first", "swing_rate"),
    *("leg_time", "time_from_fix", "derived", "near_dock", "heard"),
    *("other_astern", "other_ahead", "other_abeam", "other_speed", "other_gain", "other_course", "other_heard"),
)
_OWN = CHANNELS.index("other_astern")
MIRROR = np.array([-1 if name in ("course_aside", "turn_rate", "aside") else 1 for name in CHANNELS], np.float32)
"""Multiplying by this swaps port and starboard."""


def windows(motion: Motion, moments: Moments) -> np.ndarray:
    """Shape (moments, channels, steps). The steps are even in time, so any reporting rate looks alike."""
    time_s = moments.time_s[:, None] + _OFFSETS_S
    own = motion.at(moments.run[:, None], time_s)
    result = np.zeros((len(moments), len(CHANNELS), STEPS), np.float32)
    for channel, values in enumerate(_own_channels(motion, own)):
        result[:, channel] = values * own.heard
    paired = np.flatnonzero(moments.other >= 0)
    own = State(*(values[paired] for values in vars(own).values()))
    other = motion.at(moments.other[paired, None], time_s[paired])
    for channel, values in enumerate(_other_channels(own, other), _OWN):
        result[paired, channel] = values * (own.heard & other.heard)
    return result


def _own_channels(motion: Motion, own: State) -> list[np.ndarray]:
    scene, leg_s = motion.scene, motion.leg_s[own.leg]
    path = metres(own.place, own.place[:, _MIDDLE, None])
    # A short leg's speed is mostly GPS noise.
    smoothed_kn = np.abs(np.gradient(path, STEP_S * KNOT_MS, axis=1))
    made_good = np.where(leg_s < STEP_S, smoothed_kn, np.abs(motion.leg_velocity[own.leg]))
    # "Ahead" is the way the ship came.
    ahead = unit(-path[:, _MIDDLE - 8 : _MIDDLE].sum(axis=1, keepdims=True)).conj()
    course, bow = unit(own.velocity, least=1.0), motion.bow[own.fix]
    path, relative = path * ahead, course * ahead
    ends = (own.leg, motion.next[own.leg])
    max_kn = np.fmax(*(scene.max_kn[end] for end in ends)) + scene.tolerance_kn
    min_kn = np.fmin(*(scene.min_kn[end] for end in ends)) - scene.tolerance_kn
    held_kn = np.minimum(*(motion.speed[end] - scene.max_kn[end] for end in ends)) - scene.tolerance_kn
    return [
        np.log1p(own.speed),
        np.log1p(made_good),
        _margin(own.speed - max_kn, unbound=-1),
        _margin(made_good - max_kn, unbound=-1),
        _margin(4 * held_kn, unbound=-1),
        _margin(own.speed - min_kn, unbound=1),
        relative.real,
        relative.imag,
        _turn(course).imag,
        np.arcsinh(path.real / 100),
        np.arcsinh(path.imag / 100),
        (course * bow.conj()).real,
        np.abs(_turn(bow).imag),
        np.log1p(leg_s / STEP_S),
        np.log1p(own.from_fix_s / STEP_S),
        scene.tracks.derived[own.fix],
        1 - motion.from_dock[own.fix],
        own.heard,
    ]


def _other_channels(own: State, other: State) -> list[np.ndarray]:
    own_course, other_course = unit(own.velocity, least=1.0), unit(other.velocity, least=1.0)
    offset = metres(other.place, own.place) * unit(own_course + other_course).conj()
    return [
        _margin(-offset.real / 40),
        np.arcsinh(offset.real / 100),
        np.minimum(np.abs(offset.imag) / 200, 4),
        np.log1p(other.speed),
        _margin((own.speed - other.speed) / 2),
        (own_course * other_course.conj()).real,
        1 / (1 + other.from_fix_s / 60),
    ]


def _margin(excess: np.ndarray, unbound: float = 0) -> np.ndarray:
    """Steep at zero, where the judgement is made, and within ±1."""
    return np.where(np.isnan(excess), np.float32(unbound), excess / (np.abs(excess) + 1)).astype(np.float32)


def _turn(direction: np.ndarray) -> np.ndarray:
    """The rotation from each step to the next."""
    return np.asarray(np.concatenate([direction[:, 1:], direction[:, -1:]], axis=1) * direction.conj())
