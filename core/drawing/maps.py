"""The parts of every map in a report: its frame, the chart, the traffic and shapes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..base.palette import BRIDGE, INK, LAND, MAGENTA, SHORE
from ..files.chart import Chart
from ..geo.area import brought_near
from ..geo.dateline import near
from ..geo.geodesy import DEGREE_M, degree_sides_m

PIXELS = 1300  # across a page
PAGE_SHAPES = (0.45, 1.0)  # a map's height over its width
ZONE_STYLE: Any = {"facecolor": MAGENTA + "0c", "edgecolor": MAGENTA, "linewidth": 0.7, "linestyle": "--", "zorder": 2}
_WATER = "#e8f3fa"


@dataclass(frozen=True)
class Window:
    """In degrees; `east` goes on past 180° over the date line."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, bounds: Any, shapes: tuple[float, float], least_m: float = 400) -> Window:
        """With a margin, and widened until its height over its width on paper lies within `shapes`."""
        west, south, east, north = bounds
        x, y = (west + east) / 2, (south + north) / 2
        squeeze = degree_sides_m(y)[0] / DEGREE_M
        width, height = (max(1.14 * side, least_m / DEGREE_M) for side in ((east - west) * squeeze, north - south))
        width, height = max(width, height / shapes[1]), max(height, width * shapes[0])
        return cls(x - width / squeeze / 2, y - height / 2, x + width / squeeze / 2, y + height / 2)

    @property
    def middle(self) -> float:
        return (self.west + self.east) / 2

    @property
    def squeeze(self) -> float:
        return float(degree_sides_m((self.south + self.north) / 2)[0] / DEGREE_M)

    @property
    def shape(self) -> float:
        return (self.north - self.south) / (self.east - self.west) / self.squeeze

    @property
    def extent(self) -> tuple[float, float, float, float]:
        return self.west, self.east, self.south, self.north


def frame_map(axes: Axes, window: Window, chart: Chart) -> None:
    """North is up, and the scale is true at the middle latitude."""
    axes.set(xlim=(window.west, window.east), ylim=(window.south, window.north), aspect=1 / window.squeeze)
    for axis, sides in ((axes.xaxis, "EW"), (axes.yaxis, "NS")):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _, sides=sides: degrees(value, sides)))
    axes.tick_params(labelsize=7, length=2, colors="#55616c")
    axes.tick_params(axis="y", labelrotation=90)
    for label in axes.get_yticklabels():
        label.set_verticalalignment("center")
    waters = [*chart.depth_areas, *chart.dredged_areas]
    draw_shapes(axes, window, waters, facecolor=_WATER, edgecolor=_WATER, linewidth=0.3, zorder=-1)
    draw_shapes(axes, window, chart.land, facecolor=LAND, edgecolor=SHORE, linewidth=0.3, zorder=0)
    draw_shapes(axes, window, chart.bridges, facecolor=BRIDGE, edgecolor=BRIDGE, linewidth=0.8, zorder=0.5)
    scale_bar(axes, (window.east - window.west) * window.squeeze * DEGREE_M)


def degrees(value: float, sides: str, digits: str = ".8g") -> str:
    value = round(float(near(value, 0)), 7)
    return f"{abs(value):{digits}}°{sides[value < 0] if value % 180 else ''}"


def position(lon: float, lat: float) -> str:
    return f"{degrees(lat, 'NS', '.5f')} {degrees(lon, 'EW', '.5f')}"


def scale_bar(axes: Axes, width_m: float) -> None:
    power = 10 ** math.floor(math.log10(width_m / 4))
    bar_m = max(step * power for step in (1, 2, 5) if step * power <= width_m / 4)
    style: Any = {"transform": axes.transAxes, "color": INK, "zorder": 20}
    axes.plot([0.03, 0.03 + bar_m / width_m], [0.03, 0.03], linewidth=2, solid_capstyle="butt", **style)
    words = f"{bar_m / 1000:,g} km" if bar_m >= 1000 else f"{bar_m:g} m"
    axes.annotate(words, (0.03, 0.03), (0, 4), "axes fraction", "offset points", color=INK, fontsize=7, zorder=20)


def draw_shapes(axes: Axes, window: Window, shapes: Any, **style: Any) -> None:
    """Areas and lines, cut to the window and thinned to what shows on paper."""
    margin = (window.east - window.west) / 20
    box = window.west - margin, window.south - margin, window.east + margin, window.north + margin
    moved = [brought_near(shape, window.middle) for shape in shapes if shape is not None and not shape.is_empty]
    if not moved:
        return
    parts = shapely.get_parts(shapely.simplify(shapely.clip_by_rect(moved, *box), margin / 100))
    parts = parts[~shapely.is_empty(parts)]
    areas, lines = (parts[shapely.get_dimensions(parts) == dimension] for dimension in (2, 1))
    rings = [Outline(ring.coords, closed=True) for ring in shapely.get_rings(shapely.orient_polygons(areas))]
    if rings:
        axes.add_artist(PathPatch(Outline.make_compound_path(*rings), **style))
    style["facecolor"] = "none"
    strokes = LineCollection([shapely.get_coordinates(line) for line in lines], **style)
    axes.add_collection(strokes, autolim=False)


def draw_arrow(axes: Axes, start: Any, end: Any, colour: str, size: float = 9) -> None:
    """A head at `end` that points away from `start`."""
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": 0, "mutation_scale": size, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tuple(end), tuple(start), arrowprops=style, zorder=6)
