"""Whether an event makes the charge that a reviewer saw. Figures decide, and never the wording."""

import re
from dataclasses import replace

from ...rules.events import Event
from ...zones.kinds import KINDS

_CLOCK_S = 1  # files keep times less finely than floats do
_MODEL_S = 120  # training the model again moves its events by a minute or so
_SLACK = {"kn": (0.05, 0.5), "°": (5, 20), "m": (5, 25)}  # by unit: for a measured value, and for an estimate
_ROUNDING = 1e-6
_NUMBER = r"\d+(?:\.\d+)?"
# The sentences of release 0.1.0: for each, that of the rules and then that of the model.
_RELEASED_FIGURES = [
    re.compile(pattern)
    for pattern in (
        rf"of (?P<limit>{_NUMBER}) kn for .* to (?P<value>{_NUMBER}) kn",
        rf"view \((?P<value>{_NUMBER}) kn against (?P<limit>{_NUMBER}) kn",
        rf"Turned about by (?P<value>{_NUMBER})°",
        rf"the course changes by (?P<value>{_NUMBER})°",
        rf", (?P<value>{_NUMBER}) m apart at the closest",
        rf"view \(about (?P<value>{_NUMBER}) m from",
    )
]


def with_released_figures(event: Event) -> Event:
    """A verdict of format 1 kept its limit and value only in its sentence."""
    found = next(filter(None, (pattern.search(event.why) for pattern in _RELEASED_FIGURES)), None)
    figures = {name: float(text) for name, text in found.groupdict().items()} if found else {}
    derived = "derived from positions" in event.why
    return replace(event, value=figures.get("value"), limit=figures.get("limit"), derived=derived)


def is_same_episode(seen: Event, now: Event) -> bool:
    return seen.subject == now.subject and seen.overlap_s(now) >= -_slack_s(seen, now)


def is_same_charge(seen: Event, now: Event, is_released: bool = False) -> bool:
    """`is_released` if `seen` comes from release 0.1.0, whose derived speeds were defined otherwise."""
    kind = KINDS.get(seen.kind)
    if kind is None or not is_same_episode(seen, now):
        return False
    slack_s = _slack_s(seen, now)
    if kind.is_manoeuvre:  # it may begin and end elsewhere, but must not be the ship's next one
        shorter_s = min(seen.end_s - seen.start_s, now.end_s - now.start_s)
        is_then = seen.overlap_s(now) >= (shorter_s - slack_s) / 2
    else:
        is_then = max(abs(seen.start_s - now.start_s), abs(seen.end_s - now.end_s)) <= slack_s
    if kind.unit != "kn":
        return is_then and _is_same_value(seen, now)
    is_redefined = is_released and (seen.derived or now.derived)
    return is_then and _is_same_limit(seen, now, is_released) and (is_redefined or _is_same_value(seen, now))


def _slack_s(seen: Event, now: Event) -> float:
    return _MODEL_S if "model" in (seen.detector, now.detector) else _CLOCK_S


def _is_same_limit(seen: Event, now: Event, is_released: bool) -> bool:
    if seen.limit is None or now.limit is None:
        return seen.limit == now.limit
    is_rounded = is_released and seen.detector == "model"  # its sentence gave three digits
    return abs(seen.limit - (float(f"{now.limit:.3g}") if is_rounded else now.limit)) < 0.005


def _is_same_value(seen: Event, now: Event) -> bool:
    """Where either has a range, it is enough that it holds the other's value."""
    if seen.value is None or now.value is None:
        return seen.value == now.value
    unit = KINDS[seen.kind].unit
    is_estimate = (seen.derived or now.derived) if unit == "kn" else "model" in (seen.detector, now.detector)
    if abs(seen.value - now.value) <= _SLACK.get(unit, (0, 0))[is_estimate] + _ROUNDING:
        return True
    held = [
        one.value_low <= value <= one.value_high
        for one, value in ((seen, now.value), (now, seen.value))
        if one.value_low is not None and one.value_high is not None
    ]
    return bool(held) and all(held)
