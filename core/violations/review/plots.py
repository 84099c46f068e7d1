"""An event's evidence as plots. Needs only the standard library."""

from __future__ import annotations

from typing import Any

from .tally import Row


def event_plots(row: Row, ships: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Speed, course and, for two ships, the gap, laid out as an Outcome's plots; `ships` is `Review.evidence`."""
    labels = [row["name"] or row["mmsi"], row["other_name"] or row["other_mmsi"]]
    first = ships[0]

    def plot(title: str, unit: str, series: list[tuple[str, list[float], list[Any]]]) -> dict[str, Any]:
        return {
            "title": title,
            "x_label": "",
            "y_label": unit,
            "kind": "line",
            "x_time": True,
            "series": [{"label": label, "x": x, "y": y} for label, x, y in series],
            "marks": [{"label": "", "x": row[end]} for end in ("start_s", "end_s")],
        }

    named = list(zip(labels, ships, strict=False))
    speeds = [(label, ship["time_s"], ship["speed"]) for label, ship in named]
    limit = [("Limit", first["time_s"], first["limit"])] if "limit" in first else []
    courses = [(label, ship["time_s"], _unwrapped(ship["course"], first["course"])) for label, ship in named]
    gap = [plot("Gap", "m", [("Gap", first["time_s"], first["gap_m"])])] if "gap_m" in first else []
    return [plot("Speed", "kn", speeds + limit), plot("Course", "°", courses), *gap]


def _unwrapped(courses: list[float | None], like: list[float | None]) -> list[float | None]:
    """A turn through north goes on past 360° or below 0°, so that it does not look like a reversal."""
    last = next((course for course in like if course is not None), 0.0)
    return [None if course is None else (last := last + (course - last + 180) % 360 - 180) for course in courses]
