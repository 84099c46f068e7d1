"""The fixes behind an event, as the dock and the report both show them."""

import re
from bisect import bisect_right
from typing import TypedDict

from ...base.clock import utc_text
from ...base.outcome import Plot
from ...base.words import say
from ...geo.dateline import near
from .tally import EventRow

AROUND_S = 600  # the ships are shown this long before and after an event
REACH_S = 1800  # no sentence names a fix that is further from its event


class Witness(TypedDict, total=False):
    """One ship about the time of an event. Each list has a value for each fix."""

    mmsi: str
    time_s: list[float]
    lon: list[float]
    lat: list[float]
    speed: list[float | None]
    course: list[float | None]
    heading: list[float | None]  # not in a result of release 0.1.0
    limit: list[float | None]  # the accused ship's, for a speed kind
    gap_m: list[float | None]  # the accused ship's, where there is another


def fixes_named(why: str, time_s: list[float]) -> list[int]:
    """The fixes whose times a sentence gives. It gives the date too where an event takes over a day."""
    named = {date + clock for date, clock in re.findall(r"(\d{4}-\d\d-\d\d )?(\d\d:\d\d:\d\d)", why)}
    written = (utc_text(one, with_seconds=True) for one in time_s) if named else ()
    return [fix for fix, text in enumerate(written) if text in named or text[11:] in named]


def position_at(ship: Witness, time_s: float) -> tuple[float, float]:
    """On the chord, as `tracks.positions` has it: QGIS may lack numpy."""
    times, lon, lat = ship["time_s"], ship["lon"], ship["lat"]
    after = min(bisect_right(times, time_s), len(times) - 1)
    before = max(after - 1, 0)
    share = min(max((time_s - times[before]) / (times[after] - times[before] or 1), 0), 1)
    return lon[before] + share * (lon[after] - lon[before]), lat[before] + share * (lat[after] - lat[before])


def stretch(ship: Witness, start_s: float, end_s: float) -> list[tuple[float, float]]:
    fixes = zip(ship["time_s"], ship["lon"], ship["lat"], strict=True)
    within = [(lon, lat) for time_s, lon, lat in fixes if start_s < time_s < end_s]
    return [position_at(ship, start_s), *within, position_at(ship, end_s)]


def event_plots(row: EventRow, ships: list[Witness]) -> dict[str, Plot]:
    """Speed, course and, for two ships, the gap, under the keys of `Kind.plot`."""
    named, first = (
        list(zip([row["name"] or row["mmsi"], row["other_name"] or row["other_mmsi"] or ""], ships, strict=False)),
        ships[0],
    )

    def plot(title: str, unit: str, series: list[tuple[str, Witness, list[float | None]]]) -> Plot:
        return {
            "title": title,
            "y_label": unit,
            "x_time": True,
            "y_compass": unit == "°",
            "series": [{"label": label, "x": ship["time_s"], "y": y} for label, ship, y in series],
            "marks": [{"x": row["start_s"]}, {"x": row["end_s"]}],
        }

    speeds = [(label, ship, ship["speed"]) for label, ship in named]
    speeds += [(say("Limit"), first, first["limit"])] if "limit" in first else []
    courses = [(label, ship, _unwrapped(ship["course"], first["course"])) for label, ship in named]
    gap = {"gap_m": plot(say("Gap"), say("m"), [("", first, first["gap_m"])])} if "gap_m" in first else {}
    return {"speed": plot(say("Speed"), say("kn"), speeds), "course": plot(say("Course"), "°", courses), **gap}


def _unwrapped(courses: list[float | None], like: list[float | None]) -> list[float | None]:
    """A turn through north goes on past 360° or below 0°, so that it does not look like a reversal."""
    last = next((course for course in like if course is not None), 0.0)
    return [None if course is None else (last := near(course, last)) for course in courses]
