"""Gates in a report."""

import shapely
from matplotlib.lines import Line2D

from ..drawing.figures import bar_plot
from ..drawing.maps import draw_shapes
from ..drawing.sheet import MapSheet, Section
from ..geo.area import brought_near
from .figures import histogram
from .steps import GateCount


class GatesSection(Section):
    def read(self) -> None:
        self.shapes = [row["shape"] for row in self.rows("gates")]
        self.headline = {"Gate crossings": sum(count["n_crossings"] for count in self.record["gates"])}

    def draw(self, sheet: MapSheet, alone: bool) -> None:
        draw_shapes(sheet.axes, sheet.window, self.shapes, edgecolor="black", linewidth=1.8, zorder=8)
        for number, line in enumerate(self.shapes, 1):
            sheet.label(f"G{number}", shapely.get_coordinates(brought_near(line, sheet.window.middle)), "black")
        sheet.key.append(Line2D([], [], color="black", linewidth=1.8, label="Gate (G)"))

    def bars(self, count: GateCount) -> str:
        return bar_plot(histogram(count))


section = GatesSection
