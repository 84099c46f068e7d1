import json

import numpy as np
import pyogrio
import pyogrio.raw
import pyproj
import pytest
import shapely
from fleet import WUHAN, sealane
from rules.judged import Waters

from sealane.core.base.errors import UserError
from sealane.core.zones import reading as reader
from sealane.core.zones.reading import read_zones
from sealane.core.zones.rules import Rules


def read(tmp_path, *zones):
    return read_zones(Waters().write_zones(tmp_path / "zones.geojson", *zones))


def save(path, shape, crs, layer=None, **fields):
    columns = [np.array([value]) for value in fields.values()]
    wkb = np.array([shape.wkb], object)
    pyogrio.raw.write(path, wkb, columns, list(fields), geometry_type=shape.geom_type, crs=crs, layer=layer)
    return path


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"MAX_KN": 10, "No Passing": "Yes", "no_turning": "0"}, Rules(max_kn=10, no_passing=True)),
        ({"max_kn": "18,52 km/h", "min_up_kn": 0, "max_up_kn": " ", "max_dn_kn": None}, Rules(max_kn=10)),
        ({"up_bearing": -90, "no_turning": True, "tol_kn": 0}, Rules(up_bearing=270, no_turning=True, tol_kn=0)),
        ({"start_day": "1 November", "end_day": "2021-04-30"}, Rules(start_day="11-01", end_day="04-30")),
        ({"exempt": "Pilot; Rescue, police or military"}, Rules(exempt=("pilot", "authority"))),
        (
            {"exempt": ["tug", "high speed"], "min_len_m": "65 ft"},
            Rules(exempt=("tug", "high_speed"), min_len_m=19.812),
        ),
    ],
)
def test_fields_are_read_as_people_type_them(tmp_path, given, meant):
    (zone,) = read(tmp_path, given)
    assert zone.rules.as_fields() == pytest.approx(meant.as_fields() | {"name": "Zone 1"})


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"max_kn": "fast"}, "max_kn = 'fast'"),
        ({"max_kn": 0}, "leave it empty"),
        ({"max_kn": "10 furlongs"}, "in knots"),
        ({"min_dur_s": "1,200"}, "min_dur_s"),
        ({"no_passing": "maybe"}, "1 or 0"),
        ({"start_day": "01/11", "end_day": "30/04"}, "month and then the day"),
        ({"start_day": "11-01"}, "half a season"),
        ({"min_up_kn": 12, "max_up_kn": 10}, "min_up_kn at or above max_up_kn"),
        ({"exempt": "submarine"}, "cargo, tanker"),
        ({"timezone": "Mars/Olympus"}, "America/New_York"),
        ({"centreline": "LINESTRING (4 52, 4."}, "centreline"),
        ({"max_kn": 10, "MAX_KN": 12}, "disagree"),
        ({"berth": 1}, "holds no zone"),
    ],
)
def test_a_value_that_cannot_be_understood_is_refused_by_name(tmp_path, given, words):
    with pytest.raises(UserError, match=words):
        read(tmp_path, given)


def test_zones_get_distinct_names_and_the_berth_areas_that_touch_them(tmp_path):
    far = shapely.box(9000, 0, 9900, 900)
    zones = read(tmp_path, {"name": "A"}, {"name": "A", "area": far}, {"name": "A (2)"}, {"berth": 1, "area": far})
    assert [(zone.rules.name, len(zone.berths)) for zone in zones] == [("A", 0), ("A (3)", 1), ("A (2)", 0)]


@pytest.mark.parametrize(
    ("crs", "lon", "lat", "name"),
    [("EPSG:3857", 10, 60, "z.gpkg"), ("EPSG:2263", -74, 40.7, "z.shp"), ("EPSG:3832", 180, -17, "z.gpkg")],
)
def test_any_crs_gives_the_same_area(tmp_path, crs, lon, lat, name):
    waters, to_crs = Waters(lon, lat), pyproj.Proj(crs)
    area = shapely.transform(waters.shape(shapely.box(-900, -900, 900, 900)), to_crs, interleaved=False)
    (zone,) = read_zones(save(tmp_path / name, area, crs, MAX_KN=8.0))
    east, north = waters.degrees([(x, 0) for x in (-905, -895, 895, 905)]).T
    assert zone.contains((east + 180) % 360 - 180, north).tolist() == [False, True, True, False]
    assert zone.rules.max_kn == 8


def test_a_polygon_that_crosses_itself_keeps_both_halves(tmp_path):
    (zone,) = read(tmp_path, {"area": shapely.Polygon([(0, 0), (900, 900), (900, 0), (0, 900)])})
    assert zone.contains(*Waters().degrees([(100, 450), (450, 100), (800, 450)]).T).tolist() == [True, False, True]


@pytest.mark.filterwarnings("ignore:'crs' was not provided")
def test_files_that_hold_no_usable_zones_are_refused(tmp_path, monkeypatch):
    box = shapely.box(4, 52, 5, 53)
    (tmp_path / "text.geojson").write_text("no map")
    (tmp_path / "empty.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": []}))
    save(tmp_path / "two.gpkg", box, "EPSG:4326", "a")
    typed = Waters().write_zones(tmp_path / "typed.geojson", {}, {})
    typed.write_text(typed.read_text().replace('"Feature"', '"feature"', 1))
    for path, words in (
        (typed, "features that cannot be read"),
        (tmp_path / "missing.gpkg", "does not exist"),
        (tmp_path / "text.geojson", "no readable layer of polygons"),
        (tmp_path / "empty.geojson", "holds no zone"),
        (save(tmp_path / "bare.shp", box, None), "no coordinate system"),
        (save(tmp_path / "line.gpkg", box.boundary, "EPSG:4326"), "must be polygons"),
        (save(tmp_path / "metres.gpkg", shapely.box(4e5, 5e6, 5e5, 6e6), "EPSG:4326"), "off the Earth"),
        (save(tmp_path / "two.gpkg", box, "EPSG:4326", "b"), "several layers"),
    ):
        with pytest.raises(UserError, match=words):
            read_zones(path)
    monkeypatch.setattr(reader, "MAX_VERTICES", 9)
    with pytest.raises(UserError, match="more than 9 vertices"):
        read(tmp_path, {}, {})
    monkeypatch.setattr(reader, "MAX_ZONES", 1)
    with pytest.raises(UserError, match="more than 1 zones"):
        read(tmp_path, {}, {})


def test_a_zone_across_the_river_takes_its_bearing_as_it_is():
    zone = Waters().zone(shapely.box(-2000, -100, 2000, 100), **WUHAN)
    assert (zone.upstream.line, zone.upstream.bearing) == (None, 0)


def test_a_bearing_across_a_bent_zone_is_reported_and_not_guessed_at():
    horseshoe = shapely.LineString([(0, 0), (0, 3000), (900, 3000), (900, 0)]).buffer(100)
    assert "points across the zone" in Waters().zone(horseshoe, **WUHAN).upstream.problem


def test_a_centreline_from_the_traffic_follows_the_bend_upstream(tmp_path):
    waters = Waters()
    for ship in range(3):
        waters.sail(f"up{ship}", [(600, 8), (400, 8, 180), (600, 8)], (10 * ship, -2000), after_s=900 * ship)
    place = waters.ships["up1"]["place"]
    waters.sail("down", [(600, 8), (400, 8, -180), (600, 8)], (place[-1].real, -2000)).sail(
        "ferry", [(200, 8)], (0, 0), 90
    )
    sealane("voyages", waters.write(tmp_path / "ais.csv"), "-o", tmp_path / "study")
    zones = waters.write_zones(tmp_path / "zones.geojson", {"up_bearing": 270})
    sealane("centreline", tmp_path / "study", "--zones", zones, "-o", tmp_path / "lined.gpkg")
    line = read_zones(tmp_path / "lined.gpkg")[0].centreline
    lane = shapely.LineString(waters.degrees(np.column_stack([place.real, place.imag])))
    assert shapely.frechet_distance(line, lane.reverse()) < 0.002
    with pytest.raises(UserError, match="not one long strip"):
        sealane("centreline", tmp_path / "study", "--zones", zones, "--source", "shape")
