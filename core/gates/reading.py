"""Gates, and reading them from any line layer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..ais.positions import to_degrees
from ..base.errors import UserError
from ..files.shapes import read_shapes
from ..geo.geodesy import bearing_deg, distance_m
from ..tracks.reading import near

MAX_GATES = 1000
MAX_VERTICES = 200_000
_NAME_FIELDS = ("name", "gate", "label", "名称")
_COMPASS = ("northbound", "eastbound", "southbound", "westbound")


@dataclass(frozen=True, eq=False)
class Gate:
    """A segment is straight in longitude and latitude. A gate over the date line goes on past 180°."""

    name: str
    line: shapely.MultiLineString

    @cached_property
    def segments(self) -> np.ndarray:
        """Indexed by segment, by its start or end, and by longitude or latitude."""
        points, part = shapely.get_coordinates(shapely.get_parts(self.line), return_index=True)
        real = (np.diff(part) == 0) & np.diff(points, axis=0).any(axis=1)
        return np.stack([points[:-1][real], points[1:][real]], axis=1)

    @cached_property
    def along_m(self) -> np.ndarray:
        """From the gate's start to that of each segment, and last to its end."""
        return np.append(0, np.cumsum(distance_m(*self.segments[:, 0].T, *self.segments[:, 1].T)))

    @property
    def length_m(self) -> float:
        return float(self.along_m[-1])

    @property
    def middle(self) -> float:
        west, _, east, _ = self.line.bounds
        return float(west + east) / 2

    @cached_property
    def directions(self) -> dict[int, str]:
        """The words for crossing from left to right (1), as seen from the gate's start, and back (-1)."""
        start, end = self.segments[0, 0], self.segments[-1, 1]
        if (start == end).all():
            outwards = 1 if shapely.is_ccw(shapely.LineString([*self.segments[:, 0], end])) else -1
            return {outwards: "outbound", -outwards: "inbound"}
        quarter = round(float(bearing_deg(*start, *end)) / 90) + 1
        return {1: _COMPASS[quarter % 4], -1: _COMPASS[(quarter + 2) % 4]}

    def place(self, offset_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points at these distances from the start, and the segment of each."""
        segment = np.searchsorted(self.along_m[1:-1], offset_m)
        share = (offset_m - self.along_m[segment]) / np.diff(self.along_m)[segment]
        start, end = self.segments[segment, 0], self.segments[segment, 1]
        return start + share[:, None] * (end - start), segment


def read_gates(path: Path) -> list[Gate]:
    layer = read_shapes(path, "gate", "line", MAX_GATES, MAX_VERTICES)
    transformer = to_degrees(layer.crs, path.name)
    labels = [column for wanted in _NAME_FIELDS for name, column in layer.fields if name.strip().lower() == wanted]
    gates: dict[str, Gate] = {}
    for row, shape in enumerate(layer.geometries):
        values = (column[row] for column in labels)
        given = (str(value).strip() for value in values if value is not None and value == value)
        name = next(filter(None, given), "")
        if shape is None or not shape.length:
            if name:
                raise UserError(f"The gate '{name}' has no length: draw its line, or delete it.")
            continue
        name = name or f"Gate {row + 1}"
        while name in gates:
            name = f"{name} ({row + 1})"
        gates[name] = Gate(name, _in_degrees(shape, transformer, path))
    return list(gates.values())


def _in_degrees(shape: shapely.Geometry, transformer: Any, path: Path) -> shapely.MultiLineString:
    parts = []
    for part in shapely.get_parts(shapely.get_parts(shape)):
        if not part.length:
            continue
        points = shapely.get_coordinates(part)
        if transformer:
            points = np.column_stack(transformer.transform(*points.T))
        if not (np.abs(points) <= (540, 90)).all():
            raise UserError(f"'{path.name}' lies off the Earth in its coordinate system: assign the right one.")
        if transformer and transformer.source_crs.is_projected:
            # A line that is straight on the layer's map is curved in degrees, unless it jumps the map's edge.
            dense = shapely.get_coordinates(shapely.segmentize(part, max(part.length / 200, 500)))
            curve = np.column_stack(transformer.transform(*dense.T))
            points = curve if np.ptp(np.unwrap(curve[:, 0], period=360)) < 180 else points
        parts.append(points)
    start = float(near(parts[0][0, 0], 0))
    line = shapely.MultiLineString([np.column_stack([near(part[:, 0], start), part[:, 1]]) for part in parts])
    if line.bounds[2] - line.bounds[0] > 90:
        raise UserError(f"A gate in '{path.name}' spans more than 90° of longitude: cut it into shorter gates.")
    return line
