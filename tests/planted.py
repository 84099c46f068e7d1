"""Voyages along planted routes, and measures of the results that use none of the engine's geometry."""

import csv
from datetime import UTC, datetime

import numpy as np
import pyogrio
import pyproj
import shapely

from sealane.core.cli import execute

T = np.linspace(0, 1, 400)
PAPER_SHAPES = {
    "straight": np.stack([9000 * T - 4500, 3000 * T + 3000], axis=1),
    "curve": np.stack([9000 * T - 4500, 1200 * np.sin(2 * np.pi * T)], axis=1),
    "ellipse": np.stack([3000 * np.cos(2 * np.pi * T), 1300 * np.sin(2 * np.pi * T) - 4000], axis=1),
}


class Sea:
    """A plane in metres about one place on Earth."""

    def __init__(self, lon=-70.5, lat=42.3):
        self.plane = pyproj.Proj(proj="aeqd", lon_0=lon, lat_0=lat, ellps="WGS84")
        self.rows, self.planted = [], {}
        self.random = np.random.default_rng(1)

    def sail(self, name, line, count=10, fixes=(50, 101), spread_m=40, noise_m=15, knots=10, lost=(0, 0), kind=70):
        """`count` ships, an hour apart, each unheard over the share `lost` of its way."""
        route = shapely.LineString(line)
        for _ in range(count):
            mmsi = str(367_000_000 + len(self.planted))
            shares = np.linspace(0, 1, self.random.integers(*fixes))
            shares = shares[(shares <= lost[0]) | (shares >= lost[1])]
            xy = shapely.get_coordinates(shapely.line_interpolate_point(route, shares, normalized=True))
            xy += self.random.normal(0, spread_m, 2) + self.random.normal(0, noise_m, xy.shape)
            seconds = 1_600_041_600 + 3600 * len(self.planted) + shares * route.length / (knots * 1852 / 3600)
            for second, lon, lat in zip(seconds, *self.plane(*xy.T, inverse=True), strict=True):
                time = datetime.fromtimestamp(round(second), UTC).isoformat()
                self.rows.append([mmsi, time, lon, lat, knots, kind])
            self.planted[mmsi] = name
        return self

    def study(self, folder):
        with (folder / "ais.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["MMSI", "BaseDateTime", "LON", "LAT", "SOG", "VesselType"], *self.rows])
        execute(["voyages", str(folder / "ais.csv"), "-o", str(folder / "study")])
        return folder / "study"

    def read(self, path, layer):
        """A layer's rows, each with its `shape` in the plane."""
        about, table = pyogrio.read_arrow(path, layer=layer)
        shapes = shapely.from_wkb(table[about["geometry_name"]].to_numpy())
        shapes = shapely.transform(shapes, self.plane, interleaved=False)
        return [{**row, "shape": shape} for row, shape in zip(table.to_pylist(), shapes, strict=True)]

    def members(self, path):
        """For each route id, the planted routes of its members."""
        found = {}
        for row in self.read(path, "clusters"):
            found.setdefault(row["route_id"], []).append(self.planted[row["mmsi"]])
        return found


def routes(study, *flags, name="routes.gpkg"):
    execute(["routes", str(study), "-o", str(study / name), *map(str, flags)])
    return study / name


def widest_gap_m(shape, line):
    """Between a result and a planted line, both followed from start to end."""
    pair = shape, shapely.LineString(line)
    even = (shapely.LineString(shapely.line_interpolate_point(one, T, normalized=True)) for one in pair)
    return shapely.frechet_distance(*even)
