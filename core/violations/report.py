"""Violations in a report: the state of the review, and a sheet for each confirmed one."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..base.vessels import SHIP_TYPES
from ..drawing import maps
from ..drawing.figures import BLUE, INK, RED, WIDTH_IN, as_times, clock_axis, open_frame, picture
from ..drawing.maps import Chart, Window
from ..rules.events import KINDS, duration_text
from .review.result import Review, event_of

Row = dict[str, Any]

_MEASURES = {
    "overspeed": "Speed held",
    "underspeed": "Speed held",
    "u_turn": "Angle turned",
    "overtaking": "Closest distance",
}
_DETECTORS = {"rules": "The rules", "both": "The rules, and the model agrees", "model": "The model alone"}
_MOST_FIXES = 10
_MAP_AROUND_S = 180


def confirmed(review: Review, shapes: dict[int, Any]) -> list[Row]:
    """In order of time, each with its label, its place and the time of its verdict."""
    rows = [row for row in review.events if row["verdict"] == "confirmed"]
    given = review.verdicts.match([event_of(row) for row in rows]) if review.verdicts else [None] * len(rows)
    cases = []
    for number, (row, verdict) in enumerate(zip(rows, given, strict=True), 1):
        shape = shapes[row["event_id"]]
        lon, lat = shape.coords[0]
        place = {"shape": shape, "lon": lon, "lat": lat}
        cases.append(row | place | {"label": f"V{number}", "confirmed": verdict.made if verdict else None})
    return cases


def review_table(review: Review) -> dict[str, Any]:
    def state(row: Row) -> str:
        return row["verdict"] or ("candidate" if row["detector"] == "model" else "open")

    counts = Counter((row["kind"], state(row)) for row in review.events)
    states = {"confirmed": "Confirmed", "open": "Not reviewed", "dismissed": "Dismissed", "candidate": "Candidates"}
    rows = [[words, *(counts[kind, one] for one in states)] for kind, words in KINDS.items()]
    return {"title": "State of the review", "columns": ["Kind", *states.values()], "rows": rows}


def repeat_offenders(cases: list[Row]) -> dict[str, Any]:
    """Only confirmed violations put a ship's name in the report."""
    by_ship: dict[str, list[Row]] = {}
    for case in cases:
        by_ship.setdefault(case["mmsi"], []).append(case)
    rows = [
        [ship_words(own[0]["name"], mmsi), len(own), ", ".join(case["label"] for case in own)]
        for mmsi, own in sorted(by_ship.items(), key=lambda item: -len(item[1]))
        if len(own) > 1
    ]
    return {"title": "Ships with several confirmed violations", "columns": ["Ship", "Count", "Sheets"], "rows": rows}


def ship_words(name: str | None, mmsi: str) -> str:
    return f"{name} (MMSI {mmsi})" if name else f"MMSI {mmsi}"


def sheet(case: Row, ships: list[Row], zone: Row, chart: Chart) -> Row:
    """`ships` is the event's evidence."""
    start, end = (_clock(case[key]) for key in ("start_s", "end_s"))
    detector = _DETECTORS[case["detector"]] + ("" if case["score"] is None else f" (model score {case['score']:.2f})")
    source = "reported by the ship" if case["speed_from"] == "reported" else "derived from its positions"
    facts = {
        "Ship": ship_words(case["name"], case["mmsi"]),
        "Ship type": SHIP_TYPES[case["ship_type"]],
        "Ship overtaken": case["other_mmsi"] and ship_words(case["other_name"], case["other_mmsi"]),
        "Time (UTC)": f"{start} to {end.removeprefix(start[:11])}",
        "Duration": duration_text(case["end_s"] - case["start_s"]),
        "Position at start": maps.position(case["lon"], case["lat"]),
        _MEASURES[case["kind"]]: _amount(case["value"], case["unit"]),
        "Limit": case["unit"] == "kn" and case["limit"] is not None and f"{case['limit']:.3g} kn",
        "Evidence": f"Fixes: {case['n_fixes']:,}; speeds {source}",
        "Circumstance": case["berthing"] and "Next to where the ship moors",
        "Found by": detector,
    }
    return case | {
        "heading": f"{KINDS[case['kind']]}: {ship_words(case['name'], case['mmsi'])}",
        "rules": zone["rules"],
        "facts": [(name, words) for name, words in facts.items() if words],
        "picture": _picture(case, ships, zone, chart),
        "fixes": _fixes(case, ships[0]),
    }


def _clock(time_s: float) -> str:
    return str(as_times(time_s).astype("datetime64[s]")).replace("T", " ")


def _amount(value: float | None, unit: str) -> str:
    return "" if value is None else f"{value:.{int(unit == 'kn')}f} {unit}".replace(" °", "°")


def _fixes(case: Row, ship: Row) -> dict[str, Any]:
    during = np.flatnonzero(_during(case, ship, 0.001))
    shown = during[np.unique(np.linspace(0, len(during) - 1, min(len(during), _MOST_FIXES)).round().astype(int))]
    measures = {"speed": ("Speed (kn)", 1), "course": ("Course (°)", 0), "gap_m": ("To the other ship (m)", 0)}
    measures = {key: about for key, about in measures.items() if key in ship}
    rows = [
        [_clock(ship["time_s"][fix]), maps.position(ship["lon"][fix], ship["lat"][fix])]
        + ["" if ship[key][fix] is None else f"{ship[key][fix]:.{digits}f}" for key, (_, digits) in measures.items()]
        for fix in shown
    ]
    which = "Fixes" if len(shown) == len(during) else f"{len(shown)} of the fixes"
    columns = ["Time (UTC)", "Position", *(words for words, _ in measures.values())]
    return {"title": f"{which} of MMSI {ship['mmsi']} during the violation", "columns": columns, "rows": rows}


def _during(case: Row, ship: Row, around_s: float) -> np.ndarray:
    time_s = np.array(ship["time_s"])
    return np.asarray((time_s >= case["start_s"] - around_s) & (time_s <= case["end_s"] + around_s))


def _picture(case: Row, ships: list[Row], zone: Row, chart: Chart) -> str:
    figure = Figure((WIDTH_IN, 3.7))
    _map(figure.add_axes((0.035, 0.135, 0.445, 0.842)), case, ships, zone, chart)
    second = "gap_m" if "gap_m" in ships[0] else "course"
    titles = {"speed": "Speed (kn)", "course": "Course (°)", "gap_m": "Distance between the ships (m)"}
    for key, bottom in (("speed", 0.62), (second, 0.135)):
        axes = figure.add_axes((0.56, bottom, 0.41, 0.32), title=titles[key])
        _plot(axes, case, ships, key)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="lower center", ncols=4, borderaxespad=0)
    return picture(figure)


def _map(axes: Axes, case: Row, ships: list[Row], zone: Row, chart: Chart) -> None:
    tracks = [np.column_stack([ship["lon"], ship["lat"]]) for ship in ships]
    close = np.concatenate([t[_during(case, ship, _MAP_AROUND_S)] for t, ship in zip(tracks, ships, strict=True)])
    window = Window.around((*close.min(axis=0), *close.max(axis=0)), (1, 1))
    maps.frame(axes, window, chart)
    maps.draw_zones(axes, window, [zone])
    for track, ship, colour in zip(tracks, ships, (RED, BLUE), strict=False):
        axes.plot(*track.T, ".-", color=colour, linewidth=0.6, markersize=2.5, label=f"MMSI {ship['mmsi']}", zorder=4)
        time_s = np.array(ship["time_s"])
        moments = np.concatenate([[case["start_s"]], time_s[_during(case, ship, 0)], [case["end_s"]]])
        stretch = np.column_stack([np.interp(moments, time_s, axis) for axis in track.T])
        axes.plot(*stretch.T, color=colour, linewidth=4, alpha=0.35, solid_capstyle="butt", zorder=3)
        for end, marker in ((0, "o"), (-1, "s")):
            axes.plot(*stretch[end], marker, color="white", markeredgecolor=colour, markersize=5, zorder=7)
    for marker, words in (("o", "Start"), ("s", "End of the violation (shaded)")):
        axes.plot([], [], marker, color="white", markeredgecolor=INK, markersize=5, label=words)


def _plot(axes: Axes, case: Row, ships: list[Row], key: str) -> None:
    axes.axvspan(*as_times([case["start_s"], case["end_s"]]), color=RED, alpha=0.12, linewidth=0)
    for ship, colour in zip(ships, (RED, BLUE), strict=False):
        if key in ship:
            times, values = as_times(ship["time_s"]), np.array(ship[key], float)
            # Courses are dots alone: a line would run across the plot each time the ship passes north.
            axes.plot(times, values, "." if key == "course" else ".-", color=colour, linewidth=0.7, markersize=2.5)
    if key == "speed" and "limit" in ships[0]:
        limit = np.array(ships[0]["limit"], float)
        axes.plot(as_times(ships[0]["time_s"]), limit, "--", color=INK, linewidth=0.9, label="Limit")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, borderpad=0)
    if key == "course":
        axes.set(ylim=(-10, 370), yticks=range(0, 361, 90))
    else:
        axes.set_ylim(0, 1.08 * axes.get_ylim()[1])
    clock_axis(axes)
    open_frame(axes)
