"""Gates, and reading them from any line layer."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely

from ..base.errors import UserError
from ..base.words import say
from ..files.limits import refuse_long_text
from ..files.shapes import read_shapes
from ..geo.area import brought_near
from ..geo.geodesy import bearing_deg, distance_m
from ..tracks.cuts import segments_of
from .steps import COMPASS, INBOUND, OUTBOUND

MAX_GATES = 1000
_MAX_VERTICES = 200_000
_NAME_FIELDS = ("name", "gate", "label", "名称")


@dataclass(frozen=True, eq=False)
class Gate:
    """A segment is straight in longitude and latitude. A gate over the date line goes on past 180°."""

    name: str
    line: shapely.MultiLineString

    @cached_property
    def segments(self) -> np.ndarray:
        return segments_of(shapely.get_parts(self.line))

    @cached_property
    def along_m(self) -> np.ndarray:
        """From the gate's start to that of each segment, and last to its end."""
        return np.append(0, np.cumsum(distance_m(*self.segments[:, 0].T, *self.segments[:, 1].T)))

    @property
    def length_m(self) -> float:
        return float(self.along_m[-1])

    @cached_property
    def directions(self) -> dict[int, str]:
        """The words for crossing from left to right (1), as seen from the gate's start, and back (-1)."""
        start, end = self.segments[0, 0], self.segments[-1, 1]
        if (start == end).all():
            outwards = 1 if shapely.is_ccw(shapely.LineString([*self.segments[:, 0], end])) else -1
            return {outwards: OUTBOUND, -outwards: INBOUND}
        quarter = round(float(bearing_deg(*start, *end)) / 90) + 1
        return {1: COMPASS[quarter % 4], -1: COMPASS[(quarter + 2) % 4]}

    def place(self, offset_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points at these distances from the start, and the segment of each."""
        segment = np.searchsorted(self.along_m[1:-1], offset_m)
        share = (offset_m - self.along_m[segment]) / np.diff(self.along_m)[segment]
        start, end = self.segments[segment, 0], self.segments[segment, 1]
        return start + share[:, None] * (end - start), segment


def read_gates(path: Path) -> list[Gate]:
    layer = read_shapes(path, "gates", say("gates"), "line", MAX_GATES, _MAX_VERTICES)
    labels = [column for wanted in _NAME_FIELDS for name, column in layer.fields if name.strip().lower() == wanted]
    gates: dict[str, Gate] = {}
    for row, shape in enumerate(layer.geometries):
        values = (column[row] for column in labels)
        given = (str(value).strip() for value in values if value is not None and value == value)
        name = next(filter(None, given), "")
        refuse_long_text(len(name), path.name, "name")
        if shape is None or not shape.length:
            if name:
                raise UserError("The gate '{name}' has no length: draw its line, or delete it.", name=name)
            continue
        name = name or f"Gate {row + 1}"
        while name in gates:
            name = f"{name} ({row + 1})"
        line = shapely.MultiLineString([part for part in shapely.get_parts(shapely.get_parts(shape)) if part.length])
        if line.bounds[2] - line.bounds[0] > 90:
            raise UserError(
                "A gate in '{file}' spans more than 90° of longitude: cut it into shorter gates.", file=path.name
            )
        gates[name] = Gate(name, brought_near(line, 0))
    return list(gates.values())
