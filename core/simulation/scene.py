"""A scene: scripts played one after another in one waterway, as an AIS receiver would hear them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import shapely
from numpy.random import Generator
from pyarrow import csv
from scipy.ndimage import find_objects, label

from ..geo.geodesy import KNOT_MS, axes, bearing_deg, to_lonlat, to_xyz, wrap_deg
from ..rules.events import Event
from ..tracks.ranges import offsets_of
from ..tracks.table import Tracks
from . import scripts as library
from .plays import Script
from .receiver import Truth, hear
from .sea_scripts import BY_A_CLOSED_AREA, IN_A_LANE
from .waterway import HEARD_M, STEP_S, TIME_S, ZONE_M, Role, Stage, Waterway, harbour, open_sea, river

START_S = 1_717_200_000.0  # 2024-06-01 00:00 UTC
_SLOT_S = 7200.0  # plays do not overlap, so nothing happens that was not planted
Waters = Literal["river", "harbour", "lane", "closed"]
_WATERS = {
    "river": (river, library.PLANTED + library.NEAR_MISSES),
    "harbour": (harbour, library.PLANTED + library.NEAR_MISSES),
    "lane": (open_sea, IN_A_LANE),
    "closed": (open_sea, BY_A_CLOSED_AREA),
}


@dataclass(frozen=True)
class Simulation:
    tracks: Tracks  # one run per ship
    polygon: shapely.Polygon  # the zone, in degrees
    rules: dict[str, Any]  # its fields
    truth: list[Event]
    script_of: dict[str, str]  # by MMSI: the name of the script that the ship played in

    def write(self, folder: Path) -> tuple[Path, Path]:
        """Save as `fixes.csv` and `zones.geojson`, as a user would bring them."""
        folder.mkdir(parents=True, exist_ok=True)
        tracks, fixes_path, zones_path = self.tracks, folder / "fixes.csv", folder / "zones.geojson"
        columns = {
            "MMSI": tracks.mmsi[tracks.run],
            "BaseDateTime": np.datetime_as_string(tracks.time_s.astype("datetime64[s]")),
            "LAT": tracks.lat.round(7),
            "LON": tracks.lon.round(7),
        }
        if not tracks.derived.all():
            columns |= {"SOG": tracks.sog, "COG": tracks.cog, "Heading": np.nan_to_num(tracks.heading, nan=511)}
        csv.write_csv(pa.table(columns), fixes_path)
        zone = {"type": "Feature", "properties": self.rules, "geometry": shapely.geometry.mapping(self.polygon)}
        zones_path.write_text(json.dumps({"type": "FeatureCollection", "features": [zone]}))
        return fixes_path, zones_path


def simulate(
    seed: int = 0,
    *,
    rounds: int = 2,
    waters: Waters = "river",
    interval_s: float = 10,
    rotation_deg: float = 0,
    origin: tuple[float, float] = (114.29, 30.55),
    noise_m: float = 3,
    lost: float = 0.05,
    positions_only: bool = False,
    scripts: Sequence[Script] = (),
) -> Simulation:
    """Play each script `rounds` times, by default all that suit the waters, in one zone.

    The seed, rounds, waters and scripts fix the motion and the truth. The other arguments change only
    how it is heard, and where on Earth: `origin` is a longitude and latitude, rotation is clockwise.
    """
    rng, radio = np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])
    water, usual = _WATERS[waters][0](rng), _WATERS[waters][1]
    playable = [script for script in scripts or usual if script is not library.underspeed or water.min_up_kn]
    heard, truth, script_of = [], [], {}
    for slot, script in enumerate(playable * rounds):
        ships, planted = _rehearse(script, water, rng)
        zero_s = START_S + (slot + 0.5) * _SLOT_S
        names = [str(413_000_000 + 10 * slot + place) for place in range(len(ships))]
        for kind, who, when in planted:
            other = names[1] if kind == "overtaking" else ""
            truth.append(Event(kind, names[who], zero_s + TIME_S[when][0], zero_s + TIME_S[when][-1], other))
        for name, ship in zip(names, ships, strict=True):
            script_of[name] = script.__name__
            heard.append(hear(ship, zero_s, radio, interval_s, noise_m, lost, positions_only))
    tracks = _tracks(list(script_of), heard, origin, rotation_deg, positions_only)
    return Simulation(tracks, *_zone(waters, water, origin, rotation_deg), truth, script_of)


def _rehearse(script: Script, water: Waterway, rng: Generator) -> tuple[list[Truth], list[tuple[str, int, Any]]]:
    """Draw a play until no speed in it is so near a limit that the truth would be a matter of opinion."""
    while True:
        way = 1 if script is library.underspeed else int(rng.choice([-1, 1]))
        stage = Stage(water, rng.uniform(-0.5, 0.5) * ZONE_M, way)
        play = script(stage, rng)
        ships = [_ship(stage, role) for role in play.ships]
        planted: list[tuple[str, int, Any]] = [(kind, 0, when) for kind, when in play.planted.items()]
        clear = True
        for who, ship in enumerate(ships):
            limit_kn = np.where(np.gradient(ship.s) > 0, water.max_up_kn, water.max_dn_kn)
            excess_kn = np.where(np.abs(ship.s) < ZONE_M, np.abs(ship.velocity) / KNOT_MS - limit_kn, -np.inf)
            for (near,) in find_objects(label(excess_kn > -0.12)[0]):
                clear &= bool((excess_kn[near] > 0.8).sum() * STEP_S >= 100)
                planted.append(("overspeed", who, near.start + np.flatnonzero(excess_kn[near] > 0)))
        if clear:
            return ships, planted


def _ship(stage: Stage, role: Role) -> Truth:
    s, place = stage.s + stage.way * role.along, stage.plane(role.along, role.across)
    velocity = np.gradient(place, STEP_S)
    bow = stage.water.upstream(s) + role.bow + (stage.way < 0) * np.pi
    return Truth(s, place, velocity, bow, (np.abs(s) < HEARD_M) & np.isfinite(velocity + bow))


def _tracks(
    names: list[str], heard: list[dict[str, np.ndarray]], origin: tuple[float, float], turn_deg: float, derived: bool
) -> Tracks:
    counts = np.array([len(reports["time_s"]) for reports in heard])
    offsets = offsets_of(counts[counts > 0])
    fixes = {name: np.concatenate([reports[name] for reports in heard]) for name in heard[0]}
    lon, lat = _on_earth(fixes["place"], origin, turn_deg)
    # North in the scene's plane is not quite north on the Earth, away from the origin.
    north_deg = bearing_deg(lon, lat, *_on_earth(fixes["place"] + 10j, origin, turn_deg))
    cog, heading = (((fixes[name] + north_deg).round(1) % 360).astype(np.float32) for name in ("cog", "heading"))
    sets_off = np.diff(fixes["sailing"].astype(int), prepend=0) > 0
    sets_off[offsets[:-1]] = True
    voyage_id = np.where(fixes["sailing"], np.cumsum(sets_off), -1)
    mmsi, sog = np.array(names, dtype=object)[counts > 0], fixes["sog"].astype(np.float32)
    return Tracks(mmsi, offsets, fixes["time_s"], lon, lat, sog, cog, heading, np.full(len(lon), derived), voyage_id)


def _zone(
    waters: Waters, water: Waterway, origin: tuple[float, float], turn_deg: float
) -> tuple[shapely.Polygon, dict[str, Any]]:
    s, width_m = np.linspace(-ZONE_M, ZONE_M, 141), water.zone_width_m
    lon, lat = _on_earth(np.concatenate([water.plane(s, -width_m), water.plane(s[::-1], width_m)]), origin, turn_deg)
    limits: dict[str, Any] = {"max_kn": water.max_up_kn}
    if water.min_up_kn:
        limits = {"up_bearing": turn_deg % 360} | {
            name: getattr(water, name) for name in ("max_up_kn", "min_up_kn", "max_dn_kn")
        }
    polygon = shapely.Polygon(np.column_stack([origin[0] + wrap_deg(lon - origin[0]), lat]))
    at_sea: dict[str, dict[str, Any]] = {
        "lane": {"lane_deg": turn_deg % 360, "no_anchor": 1},
        "closed": {"no_entry": 1},
    }
    return polygon, {"name": "Simulated reach"} | at_sea.get(waters, limits | {"no_passing": 1, "no_turning": 1})


def _on_earth(place: np.ndarray, origin: tuple[float, float], turn_deg: float) -> tuple[np.ndarray, np.ndarray]:
    east, north = axes(*origin)
    place = place * np.exp(-1j * np.radians(turn_deg))
    return to_lonlat(to_xyz(*origin) + place.real[:, None] * east + place.imag[:, None] * north)
