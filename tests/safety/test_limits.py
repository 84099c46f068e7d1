"""Values far beyond real use are refused with their limit. Each of these once crashed the engine or held it up."""

import json

import pytest
import shapely
from fleet import rows_of, sealane, write_layer

from sealane.core.base.errors import UserError

BOX = shapely.box(3.99, 51.99, 4.01, 52.01)
POINT = shapely.Point(4, 52)


def nested_wkt(inner, depth=40_000):
    return "GEOMETRYCOLLECTION(" * depth + inner + ")" * depth


def nested_json(shape, depth):
    inner = '{"type":"GeometryCollection","geometries":[' * depth + shapely.to_geojson(shape) + "]}" * depth
    fields = json.dumps({"max_kn": 10, "mmsi": 1, "time": "2020-09-14T10:00"})
    return f'{{"type":"FeatureCollection","features":[{{"type":"Feature","properties":{fields},"geometry":{inner}}}]}}'


def judge(zones):
    return sealane("violations", "s", "--zones", zones, "--detector", "rules", "-o", "v.gpkg")


@pytest.mark.parametrize(
    ("fields", "shape", "cause"),
    [
        ({"centreline": nested_wkt("LINESTRING(4 51,4 53)")}, BOX, "no WKT line"),
        ({"name": "a" * 300_000}, BOX, "over 2,000 characters in name"),
        ({"max_kn": "1" * 50_000 + "x1"}, BOX, "over 2,000 characters in max_kn"),
        ({"up_bearing": 90}, shapely.box(-180, -90, 180, 90), "over 90°"),
    ],
    ids=range(4),
)
def test_zones(here, fields, shape, cause):
    with pytest.raises(UserError, match=cause):
        judge(write_layer(here / "z.geojson", [(fields, shape)]))


def test_geojson_is_read_up_to_its_depth(here):
    for depth in (500, 1000):
        (here / "z.geojson").write_text(nested_json(BOX, depth))
        with pytest.raises(UserError, match="over 32 levels"):
            judge("z.geojson")
    (here / "z.geojson").write_text(nested_json(POINT, 1000))
    with pytest.raises(UserError, match="over 32 levels"):
        sealane("voyages", "z.geojson", "-o", "t")
    (here / "z.geojson").write_text(nested_json(BOX, 5))
    judge("z.geojson")
    assert len(rows_of("v.gpkg", "transits")) == 8


def test_a_gates_name(here):
    gates = write_layer(here / "g.geojson", [({"name": "g" * 2001}, BOX.boundary)])
    with pytest.raises(UserError, match="over 2,000 characters"):
        sealane("gates", "s", "--gates", gates, "-o", "g.gpkg")


@pytest.mark.parametrize(
    "cell", [nested_wkt(POINT.wkt), "010700000001000000" * 50_000 + POINT.wkb_hex], ids=["WKT", "WKB"]
)
def test_a_cell(here, cell):
    (here / "a.csv").write_text(f"mmsi,time,geometry\n1,2020-09-14T10:00,{cell}\n")
    with pytest.raises(UserError, match="over 2,000 characters in geometry"):
        sealane("voyages", "a.csv", "-o", "t")


def test_junk_beside_good_rows_costs_only_itself(here):
    header, *lines = (here / "w0.csv").read_text().splitlines()
    rows = [f"{header},{'(' * 300_000}", *(f"{line}," for line in lines[:-1]), "\0" * 4096 + f"{lines[-1]},"]
    (here / "a.csv").write_text("\n".join(rows) + "\n")
    assert "kept 168 fixes of 8 vessels" in sealane("voyages", "a.csv", "-o", "t")["summary"][0]
    sentence = "1600000000,!AIVDM,1,1,,A,13u?etPv2;0n:dDPwUM1U1Cb069D,0*24"
    (here / "a.log").write_text(f"{sentence}\n{'$AAAA,' * 100_000}\n")
    assert "1 cut off or malformed" in sealane("voyages", "a.log", "-o", "t")["summary"][2]
