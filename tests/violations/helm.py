"""Steer ships about a plane in metres, and judge them."""

import csv
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np
import pyproj
import shapely

from sealane.core.cli import execute
from sealane.core.tracks import Tracks, offsets_of
from sealane.core.violations.detect import find_events
from sealane.core.violations.layers import findings
from sealane.core.violations.rules import Rules
from sealane.core.violations.scene import scene_of
from sealane.core.violations.steps import ViolationSettings
from sealane.core.violations.zones import Zone

KNOT = 1852 / 3600
NOON = datetime(2024, 6, 1, 12, tzinfo=UTC).timestamp()
WUHAN = {"up_bearing": 0, "min_up_kn": 2, "max_up_kn": 10, "max_dn_kn": 13, "no_passing": True, "no_turning": True}
SQUARE = shapely.box(-5000, -5000, 5000, 5000)


@dataclass
class Waters:
    lon: float = 4.0
    lat: float = 52.0
    turned: float = 0.0
    start_s: float = NOON
    ships: dict = field(default_factory=dict)

    def sail(self, mmsi, legs, at=(0, -2000), course=0, after_s=0, every_s=10, heading=False):
        """A leg is (seconds, knots) or (seconds, knots, degrees turned). Knots below 0 go astern."""
        knots = np.concatenate([np.full(leg[0], float(leg[1])) for leg in legs])
        bow = course + np.cumsum(np.concatenate([np.full(leg[0], sum(leg[2:]) / leg[0]) for leg in legs]))
        step = knots * KNOT * np.exp(1j * np.radians(90 - bow))
        columns = {
            "time_s": self.start_s + after_s + np.arange(len(knots)),
            "place": complex(*at) + np.cumsum(step) - step,
            "sog": np.abs(knots),
            "cog": bow + 180 * (knots < 0),
            "heading": bow if heading else bow * np.nan,
        }
        self.ships[mmsi] = {name: values[::every_s].copy() for name, values in columns.items()}
        return self

    def degrees(self, east, north):
        place = (np.asarray(east) + 1j * np.asarray(north)) * np.exp(-1j * np.radians(self.turned))
        plane = pyproj.Proj(proj="aeqd", lon_0=self.lon, lat_0=self.lat, ellps="WGS84", over=True)
        return plane(place.real, place.imag, inverse=True)

    def tracks(self, derived=False):
        fixes = {
            name: np.concatenate([ship[name] for ship in self.ships.values()])
            for name in ("time_s", "place", "sog", "cog", "heading")
        }
        lon, lat = self.degrees(fixes["place"].real, fixes["place"].imag)
        sog, cog, heading = fixes["sog"], (fixes["cog"] + self.turned) % 360, (fixes["heading"] + self.turned) % 360
        motion = (np.where(derived, np.nan, column).astype(np.float32) for column in (sog, cog, heading))
        offsets = offsets_of(np.array([len(ship["sog"]) for ship in self.ships.values()]))
        flags = np.full(len(lon), derived), np.full(len(lon), -1)
        return Tracks(
            np.array(list(self.ships), object), offsets, fixes["time_s"], (lon + 180) % 360 - 180, lat, *motion, *flags
        )

    def shape(self, metres):
        return shapely.transform(metres, self.degrees, interleaved=False)

    def zone(self, area=SQUARE, centreline=None, berth=None, **rules):
        rules = rules or WUHAN
        if "up_bearing" in rules:
            rules = rules | {"up_bearing": (rules["up_bearing"] + self.turned) % 360}
        berths = (Zone(self.shape(berth), Rules(berth=True)),) if berth else ()
        return Zone(self.shape(area), Rules("Reach", **rules), self.shape(centreline), berths)

    def scene(self, fleet=None, derived=False, settings=None, **zone):
        return scene_of(self.tracks(derived), self.zone(**zone), fleet, settings or ViolationSettings())

    def events(self, **options):
        return find_events(self.scene(**options))

    def kinds(self, **options):
        return [(event.kind, event.mmsi) for event in self.events(**options)]

    def transits(self, **options):
        scene = self.scene(**options)
        fields = findings(scene, find_events(scene)).transits.fields
        columns = [values.tolist() for values in fields.values()]
        return [dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True)]

    def write(self, path, names=None):
        tracks = self.tracks()
        with path.open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["MMSI", "BaseDateTime", "LON", "LAT", "SOG", "COG", "VesselName"])
            for mmsi, time_s, *values in zip(
                tracks.mmsi[tracks.run], tracks.time_s, tracks.lon, tracks.lat, tracks.sog, tracks.cog, strict=True
            ):
                table.writerow(
                    [mmsi, datetime.fromtimestamp(time_s, UTC).isoformat(), *values, (names or {}).get(mmsi)]
                )
        return path

    def write_zones(self, path, *zones):
        """Each zone is its properties, with its polygon in metres as `area`."""
        features = [
            {
                "type": "Feature",
                "properties": {name: value for name, value in zone.items() if name != "area"},
                "geometry": shapely.geometry.mapping(self.shape(zone.get("area", SQUARE))),
            }
            for zone in zones
        ]
        path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        return path


def sealane(*words):
    return execute([str(word) for word in words])
