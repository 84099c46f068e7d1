"""The study as a whole: its fixes over time, its map, and its density."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np
import rasterio
import shapely
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from rasterio.warp import Resampling, reproject, transform_bounds

from ..base.progress import Progress
from ..base.study import Study
from ..drawing import maps
from ..drawing.figures import COLOURS, INK, RED, WIDTH_IN, coverage_plot, picture
from ..drawing.maps import Chart, Window
from ..gates.steps import TrafficSettings
from ..geo.grid import spread
from ..tracks.reading import Traffic, near, unwrapped
from .sources import Source

Rows = list[dict[str, Any]]

_PIXELS = 1300
_SHAPES = (0.45, 1.0)  # a map's height over its width
_PERIODS_S = {"minute": 60, "10 min": 600, "hour": 3600, "day": 86_400, "week": 604_800}
_MOST_BARS = 400


@dataclass(frozen=True)
class Subjects:
    """What the map shows: rows with a `shape`."""

    routes: Rows = field(default_factory=list)
    gates: Rows = field(default_factory=list)
    zones: Rows = field(default_factory=list)
    cases: Rows = field(default_factory=list)
    ends: Rows = field(default_factory=list)


def window_of(study: Study, subjects: Subjects) -> Window:
    """About the results, but no wider than the AIS; about all the AIS where there are none."""
    west, south, east, north = box = unwrapped(study.manifest()["bbox"])
    rows = subjects.routes + subjects.gates + subjects.zones + subjects.cases
    shapes = [maps.brought_near(row["shape"], (west + east) / 2) for row in rows if not row["shape"].is_empty]
    if shapes:
        bounds = shapely.total_bounds(shapes).reshape(2, 2).clip((west, south), (east, north))
        box = tuple(bounds.ravel()) if np.diff(bounds, axis=0).all() else box
    return Window.around(box, _SHAPES)


def survey(study: Study, windows: list[Window], progress: Progress) -> tuple[str, list[np.ndarray]]:
    """In one pass over the fixes: the plot of their number over time, and the length of track in each pixel."""
    start_s, end_s = (datetime.fromisoformat(end).timestamp() for end in study.manifest()["period"])
    fitting = (per for per, seconds in _PERIODS_S.items() if (end_s - start_s) / seconds <= _MOST_BARS)
    per = next(fitting, "week")
    edges_s = np.arange(start_s // _PERIODS_S[per], end_s // _PERIODS_S[per] + 2) * _PERIODS_S[per]
    fixes, grids = np.zeros(len(edges_s) - 1), [np.zeros((round(_PIXELS * one.shape), _PIXELS)) for one in windows]
    for legs in Traffic(study, TrafficSettings()).parts(progress, "Drawing the traffic"):
        fixes += np.histogram(legs.tracks.time_s, len(fixes), (edges_s[0], edges_s[-1]))[0]
        sailing = np.flatnonzero(legs.sailing)
        observed = sailing[legs.observed(sailing)]
        for window, grid in zip(windows, grids, strict=True):
            lon, pixel = near(legs.tracks.lon, window.middle), (window.east - window.west) / _PIXELS
            leg = observed[np.abs(lon[observed + 1] - lon[observed]) < 180]
            points = np.column_stack([lon - window.west, (window.north - legs.tracks.lat) / window.squeeze]) / pixel
            spread(grid, points[leg], points[leg + 1], np.linalg.norm(points[leg + 1] - points[leg], axis=1))
    return coverage_plot(edges_s, fixes, per), grids


def study_map(window: Window, chart: Chart, tracks: np.ndarray, subjects: Subjects) -> str:
    figure, axes = _page(window, chart)
    ink = np.zeros((*tracks.shape, 4), np.uint8)
    busy = np.quantile(tracks[tracks > 0], 0.9) if tracks.any() else 1
    # Few shades make a small file. Under routes the voyages are fainter.
    shades = np.ceil(np.tanh(np.sqrt(tracks / busy)) * 10)
    ink[..., :3], ink[..., 3] = (70, 88, 106), shades * (12 if subjects.routes else 25)
    axes.imshow(ink, extent=window.extent, aspect=axes.get_aspect(), interpolation="none", zorder=1)
    maps.draw_zones(axes, window, subjects.zones)
    label = _labeller(axes, window)
    for case in subjects.cases:
        place = near(np.array(case["lon"]), window.middle), case["lat"]
        axes.plot(*place, "^", color=RED, markeredgecolor="white", markeredgewidth=0.6, markersize=7, zorder=9)
        label(case["label"], [place], RED)
    for gate in subjects.gates:
        maps.draw_shapes(axes, window, [gate["shape"]], edgecolor="black", linewidth=1.8, zorder=8)
        label(gate["label"], shapely.get_coordinates(maps.brought_near(gate["shape"], window.middle)), "black")
    most = max((route["n_voyages"] for route in subjects.routes), default=1)
    for route in subjects.routes:
        line, colour = maps.brought_near(route["shape"], window.middle), route["colour"]
        width = 0.5 + 1.7 * np.sqrt(route["n_voyages"] / most)
        axes.plot(*shapely.get_coordinates(line).T, color=colour, linewidth=width, solid_capstyle="round", zorder=4)
        if line.length > (window.north - window.south) / 25:
            start, end = shapely.get_coordinates(shapely.line_interpolate_point(line, [0.69, 0.7], normalized=True))
            maps.draw_arrow(axes, start, end, colour, 8 + 3 * width)
    for end in subjects.ends:
        place = near(np.array(end["shape"].x), window.middle), end["shape"].y
        axes.plot(*place, "o", color="white", markeredgecolor=INK, markeredgewidth=0.7, markersize=3, zorder=9)
        label(end["name"], [place], "none")
    key = [
        (True, Line2D([], [], color="#aab3bc", linewidth=1, label="Voyages")),
        (subjects.routes, Line2D([], [], color=COLOURS[0], linewidth=2, label="Route; width follows traffic")),
        (subjects.gates, Line2D([], [], color="black", linewidth=1.8, label="Gate")),
        (subjects.zones, Patch(facecolor=maps.ZONE + "0c", edgecolor=maps.ZONE, linestyle="--", label="Zone")),
        (subjects.cases, Line2D([], [], color=RED, marker="^", linestyle="", label="Confirmed violation")),
    ]
    figure.legend(handles=[handle for shown, handle in key if shown], loc="outside lower center", ncols=5)
    return picture(figure)


def density_map(source: Source, window: Window, chart: Chart) -> str | None:
    """The window of the study's map, or the raster's own where that is smaller. None if no leg was observed."""
    limits = source.info["classes"]
    if not limits:
        return None
    with rasterio.open(source.path) as raster:
        west, south, east, north = unwrapped(transform_bounds(raster.crs, "EPSG:4326", *raster.bounds))
        own = Window.around((west, south, east, north), _SHAPES)
        if source.info["settings"]["bbox"] or own.east - own.west < window.east - window.west:
            window = own
        density = np.zeros((round(_PIXELS * window.shape), _PIXELS), np.float32)
        # About the window's own meridian, so that the date line is no edge.
        half, crs = (window.east - window.west) / 2, f"+proj=longlat +datum=WGS84 +pm={window.middle}"
        grid = rasterio.Affine(
            2 * half / _PIXELS, 0, -half, 0, (window.south - window.north) / len(density), window.north
        )
        is_finer = raster.res[0] < 111_000 * abs(grid.e)
        resampling = Resampling.average if is_finer else Resampling.nearest
        empty_cells_count = {"src_nodata": -1, "dst_nodata": -1}
        target = {"dst_transform": grid, "dst_crs": crs, "resampling": resampling}
        reproject(rasterio.band(raster, 2), density, **target, **empty_cells_count)
    figure, axes = _page(window, chart)
    colours = ListedColormap(colormaps["magma_r"](np.linspace(0.06, 0.92, len(limits) + 1)))
    style: Any = {"extent": window.extent, "aspect": axes.get_aspect(), "interpolation": "none"}

    norm = BoundaryNorm([0, *limits, 2 * limits[-1]], colours.N)
    image = axes.imshow(np.ma.masked_less_equal(density, 0), colours, norm, **style)
    bar: Any = {"location": "bottom", "shrink": 0.6, "aspect": 40, "pad": 0.01, "format": "{x:,g}"}
    figure.colorbar(image, ticks=limits, label="Ship-hours per km²", **bar)
    return picture(figure)


def _page(window: Window, chart: Chart) -> tuple[Figure, Axes]:
    figure = Figure((WIDTH_IN, (WIDTH_IN - 0.3) * window.shape + 0.6), layout="constrained")
    axes = figure.subplots()
    maps.frame(axes, window, chart)
    return figure, axes


def _labeller(axes: Axes, window: Window) -> Callable[[str, Any, str], None]:
    """Puts each label at the one of its places that is furthest from earlier labels; with no room, it is left off."""
    inches = WIDTH_IN / (window.east - window.west) * np.array([1, 1 / window.squeeze])
    taken = [np.full(2, np.inf)]

    def label(text: str, places: Any, colour: str) -> None:
        shifts = np.array([(-1, 0.6), (1, -0.6), (1, 0.6), (-1, -0.6)]) * (0.06 + 0.045 * len(text))
        options = (np.array(places, float)[:, None] * inches + shifts).reshape(-1, 2)
        room = np.linalg.norm((options[:, None] - taken) * (0.65, 1), axis=2).min(axis=1)
        best = int(np.argmax(np.minimum(room, 0.2)))
        if room[best] < 0.13:
            return
        taken.append(options[best])
        box = {"boxstyle": "round,pad=0.15", "facecolor": "#ffffffdd", "edgecolor": colour, "linewidth": 0.6}
        x, y = options[best] / inches
        axes.text(x, y, text, color=INK, fontsize=6.5, ha="center", va="center", bbox=box, zorder=10, clip_on=True)

    return label
