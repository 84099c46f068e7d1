"""The page of one confirmed violation."""

from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..base.clock import duration_text, utc_text
from ..base.outcome import Plot, Table, figure
from ..base.palette import COLOURS, INK, RED
from ..base.vessels import SHIP_FIELDS
from ..base.words import Text
from ..drawing.figures import WIDTH_IN, as_times, clock_axis, open_frame, picture
from ..drawing.maps import ZONE_STYLE, Window, draw_shapes, frame_map, position
from ..files.chart import Chart
from ..zones.kinds import KINDS
from .layout import DETECTORS
from .review.tally import EventRow
from .review.witness import Witness, event_plots, stretch

_MOST_FIXES = 10
_MAP_AROUND_S = 180


def ship_words(name: str | None, mmsi: str | None) -> str:
    return f"{name} (MMSI {mmsi})" if name else f"MMSI {mmsi}"


def facts(case: EventRow) -> dict[str, str]:
    start, end = utc_text(case["start_s"], True), utc_text(case["end_s"], True)
    score = "" if case["score"] is None else f" (model score {case['score']:.2f})"
    source = "reported by the ship" if case["speed_from"] == "reported" else "derived from its positions"
    stated = {
        "Ship": ship_words(case["name"], case["mmsi"]),
        **{one.label: one.shown(case.get(one.name)) for one in SHIP_FIELDS if one.name != "name"},
        "Ship overtaken": case["other_mmsi"] and ship_words(case["other_name"], case["other_mmsi"]),
        "Time (UTC)": f"{start} to {end.removeprefix(start[:11])}",
        "Duration": duration_text(case["end_s"] - case["start_s"]),
        "Position": position(case["lon"], case["lat"]),
        KINDS[case["kind"]].measure: f"{case['value']:.{int(case['unit'] == 'kn')}f} {case['unit']}".replace(" °", "°"),
        "Limit": f"{case['limit']:.3g} kn" if case["unit"] == "kn" else "",
        "Evidence": f"Fixes: {case['n_fixes']:,}; speeds {source}",
        "Circumstance": "Next to where the ship moors" * case["berthing"],
        "Found by": DETECTORS[case["detector"]] + score,
    }
    return {name: words for name, words in stated.items() if words}


def fixes_table(case: EventRow, ship: Any) -> Table:
    during = np.flatnonzero(_during(case, ship, 0.001))
    shown = during[np.unique(np.linspace(0, len(during) - 1, min(len(during), _MOST_FIXES)).round().astype(int))]
    measures = {"speed": ("Speed (kn)", 1), "course": ("Course (°)", 0), "gap_m": ("To the other ship (m)", 0)}
    measures = {key: about for key, about in measures.items() if key in ship}
    rows = [
        [utc_text(ship["time_s"][fix], True), position(ship["lon"][fix], ship["lat"][fix])]
        + [figure(ship[key][fix], digits) for key, (_, digits) in measures.items()]
        for fix in shown
    ]
    which = "Fixes" if len(shown) == len(during) else f"{len(shown)} of the fixes"
    columns = ["Time (UTC)", "Position", *(words for words, _ in measures.values())]
    return {"title": f"{which} of MMSI {ship['mmsi']} during the violation", "columns": columns, "rows": rows}


def case_picture(case: EventRow, ships: list[Witness], zone: shapely.Geometry, chart: Chart) -> str:
    drawn, plots = Figure((WIDTH_IN, 3.7)), event_plots(case, ships)
    _map(drawn.add_axes((0.035, 0.135, 0.445, 0.842)), case, ships, zone, chart)
    for key, bottom in (("speed", 0.62), ("gap_m" if "gap_m" in plots else "course", 0.135)):
        _plot(drawn.add_axes((0.56, bottom, 0.41, 0.32)), plots[key], from_zero=key != "course")
    drawn.legend(*drawn.axes[0].get_legend_handles_labels(), loc="lower center", ncols=4, borderaxespad=0)
    return picture(drawn)


def _during(case: EventRow, ship: Witness, around_s: float) -> np.ndarray:
    time_s = np.array(ship["time_s"])
    return np.asarray((time_s >= case["start_s"] - around_s) & (time_s <= case["end_s"] + around_s))


def _map(axes: Axes, case: EventRow, ships: list[Witness], zone: shapely.Geometry, chart: Chart) -> None:
    tracks = [np.column_stack([ship["lon"], ship["lat"]]) for ship in ships]
    close = np.concatenate([t[_during(case, ship, _MAP_AROUND_S)] for t, ship in zip(tracks, ships, strict=True)])
    window = Window.around((*close.min(axis=0), *close.max(axis=0)), (1, 1))
    frame_map(axes, window, chart)
    draw_shapes(axes, window, [zone], **ZONE_STYLE)
    for track, ship, colour in zip(tracks, ships, COLOURS, strict=False):
        axes.plot(*track.T, ".-", color=colour, linewidth=0.6, markersize=2.5, label=f"MMSI {ship['mmsi']}", zorder=4)
        during = np.array(stretch(ship, case["start_s"], case["end_s"]))
        axes.plot(*during.T, color=colour, linewidth=4, alpha=0.35, solid_capstyle="butt", zorder=3)
        for end, marker in ((0, "o"), (-1, "s")):
            axes.plot(*during[end], marker, color="white", markeredgecolor=colour, markersize=5, zorder=7)
    for marker, words in (("o", "Start"), ("s", "End of the violation (shaded)")):
        axes.plot([], [], marker, color="white", markeredgecolor=INK, markersize=5, label=words)


def _plot(axes: Axes, plot: Plot, from_zero: bool) -> None:
    axes.set_title(f"{plot['title']} ({plot['y_label']})")
    axes.axvspan(*as_times([mark["x"] for mark in plot["marks"]]), color=RED, alpha=0.12, linewidth=0)
    for series, colour in zip(plot["series"], COLOURS, strict=False):
        times, values = as_times(series["x"]), np.array(series["y"], float)
        if isinstance(series["label"], Text):  # the limit, and no ship
            axes.plot(times, values, "--", color=INK, linewidth=0.9, label=series["label"])
            axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, borderpad=0)
        else:
            axes.plot(times, values, ".-", color=colour, linewidth=0.7, markersize=2.5)
    if from_zero:
        axes.set_ylim(0, 1.08 * axes.get_ylim()[1])
    if plot["y_compass"]:
        axes.yaxis.set_major_formatter(lambda course, _: f"{course % 360:g}")
    clock_axis(axes)
    open_frame(axes)
