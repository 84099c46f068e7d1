"""What a ship does while it is not on passage: it lies at a berth, lies at anchor, or drifts and mills about."""

from typing import Literal, NamedTuple

import numpy as np

from ..geo.geodesy import KNOT_MS, east_north, wrap_deg
from ..geo.land import Land
from .certainty import slack_m
from .legs import Legs
from .ranges import chains, expand
from .rests import DOCK_M, SWING_M, passages
from .table import NO_STATUS

AT_ANCHOR, _MOORED = 1, 5  # keys of `NAVIGATIONAL_STATUSES`
_SWING_M, _SWING_DEG = 40.0, 45.0  # more than a ship moves on its mooring lines, or its fixes wander
_DRIFT_KN = 0.08
_SHEERING_KN = 0.75, 1.5  # that a ship at anchor exceeds for less than half, and a tenth, of the time


class Stay(NamedTuple):
    kind: Literal["berth", "anchor", "drifting"]
    swings: bool
    status: int  # the one reported at most of its fixes


def find_stays(legs: Legs, speed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranges of fixes between passages."""
    starts, stops = passages(legs, speed)
    resting = legs.joined.copy()
    resting[expand(starts, stops - 1)[0]] = False
    return chains(resting | np.roll(resting, 1), resting)


def stay_of(legs: Legs, speed: np.ndarray, fixes: slice, land: Land) -> Stay:
    """The motion and the shore come first: crews often forget to set the status."""
    tracks = legs.tracks
    place, time_s = _places(legs, fixes), tracks.time_s[fixes]
    status = int(np.bincount(tracks.status[fixes], minlength=NO_STATUS + 1).argmax())
    # The first and last fixes show the ship arrive and leave.
    settled = slice(*np.searchsorted(time_s, time_s[0] + np.ptp(time_s) * np.array([0.15, 0.85]), "right"))
    settled = settled if settled.stop - settled.start > 2 else slice(None)
    width_m = _width_m(place[settled])
    swings = width_m > _SWING_M + 2 * slack_m(tracks, fixes) or _swung_deg(tracks.heading[fixes][settled]) > _SWING_DEG
    # A boat that works one spot keeps within a circle too, but under power.
    mills = (np.nanpercentile(np.append(speed[fixes][settled], 0), [50, 90]) > _SHEERING_KN).any()
    if width_m > SWING_M or (status != AT_ANCHOR and (mills or _is_drifting(place, time_s, slack_m(tracks, fixes)))):
        return Stay("drifting", False, status)
    middle = fixes.start + int(np.abs(place - np.median(place.real) - 1j * np.median(place.imag)).argmin())
    by_shore = land.is_near(tracks.lon[[middle]], tracks.lat[[middle]], DOCK_M)[0]
    is_fast = not swings and (status == _MOORED or by_shore)
    return Stay("berth" if is_fast else "anchor", bool(swings), status)


def _places(legs: Legs, fixes: slice) -> np.ndarray:
    east, north = east_north(legs.xyz[fixes], legs.tracks.lon[fixes.start], legs.tracks.lat[fixes.start])
    return np.asarray(east + 1j * north)


def _width_m(place: np.ndarray) -> float:
    """Across all but the wildest fixes, in the direction in which they spread most."""
    along = (place[:, None] * np.exp(1j * np.linspace(0, np.pi, 8, endpoint=False))).real
    return float(np.ptp(np.percentile(along, [10, 90], axis=0), axis=0).max())


def _swung_deg(heading: np.ndarray) -> float:
    known = heading[~np.isnan(heading)]
    return float(np.ptp(np.percentile(wrap_deg(known - known[len(known) // 2]), [10, 90]))) if len(known) else 0.0


def _is_drifting(place: np.ndarray, time_s: np.ndarray, slack_m: float) -> bool:
    """It gets on in each third of the time, and much the same way. A swing ends, or comes round."""
    steps = np.diff(np.interp(np.linspace(time_s[0], time_s[-1], 4), time_s, place))
    least_m = max(2 * slack_m, _DRIFT_KN * KNOT_MS * np.ptp(time_s) / 3)
    return bool(np.abs(steps).min() > least_m and abs(steps.sum()) > 0.9 * np.abs(steps).sum())
