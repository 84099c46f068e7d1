"""Small studies whose every fix is given in metres, for the tests of gates, density and the report."""

import csv
import json
from datetime import UTC, datetime

import numpy as np
import pyogrio
import pyproj

from sealane.core.cli import execute

START_S = 1_600_041_600  # 2020-09-14 00:00 UTC


class Waters:
    def __init__(self, folder, lon=4.0, lat=52.0):
        self.folder, self.study, self.rows = folder, folder / "study", []
        self.plane = pyproj.Proj(proj="aeqd", lon_0=lon, lat_0=lat, ellps="WGS84")

    def degrees(self, points):
        return np.column_stack(self.plane(*np.array(points, float).T, inverse=True))

    def ship(self, points, mmsi=None, every_s=60, start_s=0, knots="", kind=70, name="", in_degrees=False):
        """`every_s` and `knots` are one value, or one for each leg and fix."""
        mmsi = mmsi or 244_000_001 + len({row[0] for row in self.rows})
        seconds = START_S + start_s + np.append(0, np.cumsum(np.broadcast_to(every_s, len(points) - 1)))
        places = points if in_degrees else self.degrees(points)
        for second, (lon, lat), sog in zip(seconds, places, np.broadcast_to(knots, len(points)), strict=True):
            self.rows.append([mmsi, datetime.fromtimestamp(second, UTC).isoformat(), lon, lat, sog, kind, name])
        return self

    def load(self, *flags):
        with (self.folder / "ais.csv").open("w", newline="", encoding="utf-8") as file:
            header = ["MMSI", "BaseDateTime", "LON", "LAT", "SOG", "VesselType", "VesselName"]
            csv.writer(file).writerows([header, *self.rows])
        execute(["voyages", str(self.folder / "ais.csv"), "-o", str(self.study), *flags])
        return self

    def layer(self, name, kind, shapes):
        """A GeoJSON file from (properties, coordinates in degrees) pairs."""
        features = [
            {"type": "Feature", "properties": fields, "geometry": {"type": kind, "coordinates": np.array(xy).tolist()}}
            for fields, xy in shapes
        ]
        (path := self.folder / name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        return path

    def run(self, step, file, *flags):
        return execute([step, str(self.study), "-o", str(self.study / file), *map(str, flags)])

    def crossings(self, gate, *flags, in_degrees=False):
        """`gate` is a file, or the points of one line."""
        if isinstance(gate, list):
            gate = self.layer("gate.geojson", "LineString", [({}, gate if in_degrees else self.degrees(gate))])
        self.outcome = self.run("gates", "gates.gpkg", "--gates", gate, *flags)
        return rows_of(self.study / "gates.gpkg", "crossings")


def rows_of(path, layer):
    return pyogrio.read_arrow(path, layer=layer)[1].to_pylist()


def straight(start, end, fixes=11):
    return np.linspace(start, end, fixes).tolist()
