import pyarrow.parquet
import pyogrio.raw
import shapely
from fleet import rows_of, sealane

from sealane.core.zones.attributes import understand
from sealane.core.zones.reading import read_zones
from sealane.core.zones.whales import WHALE_AREAS

NOAA = "official/right-whale-zones/right_whale_SMA_all_po.shp"
SEASONS = {  # 50 CFR 224.105(a), by the ID in NOAA's layer
    1: ("11-15", "04-15"),
    **dict.fromkeys(range(2, 8), ("11-01", "04-30")),
    8: ("01-01", "05-15"),
    9: ("03-01", "04-30"),
    10: ("04-01", "07-31"),
}


def test_the_rule_binds_ships_of_65_feet_and_marks_those_of_unknown_type():
    rules = understand({"RESTR_AREA": "NE U.S. Cape Cod Bay", "exempt_ids": "366999000"}, "").rules
    assert rules.describe() == (
        "at most 10 kn; ships of 19.8 m and more; from 01-01 to 05-15; exempt: rescue, police or military; "
        "ships exempt by MMSI: 1; under 50 CFR 224.105"
    )
    for mmsi, ship_type, length_m, meant in (
        ("1", "cargo", 19.8, ("", False)),
        ("1", "pilot", 30, ("", False)),
        ("1", "unknown", 30, ("", True)),
        ("1", "unknown", 19, ("below the minimum length", False)),
        ("1", "authority", 30, ("exempt type", False)),
        ("366999000", "unknown", 200, ("exempt ship", False)),
    ):
        ship = {"mmsi": mmsi, "ship_type": ship_type, "length_m": length_m}
        assert (rules.excuse(ship), rules.may_be_exempt(ship)) == meant


def test_a_us_warship_of_no_stated_type_is_known_by_its_name():
    rules = understand({"Restr_Area": "Southeast U.S."}, "").rules
    warship = {"name": "USS EXAMPLE", "flag": "US", "ship_type": "other", "length_m": 110}
    assert rules.excuse(warship) and not rules.but(exempt=("pilot",)).excuse(warship)
    for change in ({"name": "USSURI"}, {"name": None}, {"flag": "PA"}, {"ship_type": "cargo"}):
        assert not rules.excuse(warship | change)


def test_a_name_alone_makes_no_rule():
    for given in ({"name": "NE U.S. Cape Cod Bay"}, {"Restr_Area": "Naval range"}):
        assert not understand(given, "").rules.kinds


def test_noaas_polygons_bring_their_seasons_and_lie_within_the_outlines(real_data):
    ids, names = pyogrio.raw.read(real_data / NOAA)[3]
    zones = read_zones(real_data / NOAA)
    found = [(zone.rules.name, (zone.rules.start_day, zone.rules.end_day), zone.rules.timezone) for zone in zones]
    assert found == [(name, SEASONS[id_], "America/New_York") for id_, name in zip(ids, names, strict=True)]
    outlines = {area.name: shapely.Polygon(area.outline) for area in WHALE_AREAS}
    assert all(zone.area.intersection(outlines[zone.rules.name]).area > 0.97 * zone.area.area for zone in zones)


def test_the_accused_in_january_are_those_that_a_plain_count_finds(real_data, tmp_path):
    traffic = real_data / "noaa" / "us-east-coast-2020-01.parquet"
    _, _, wkb, (ids, _) = pyogrio.raw.read(real_data / NOAA)
    in_season = shapely.union_all(shapely.make_valid(shapely.from_wkb(wkb[ids <= 8])))
    fixes = pyarrow.parquet.read_table(traffic).to_pydict()
    inside = shapely.contains_xy(in_season, fixes["LON"], fixes["LAT"])
    fast = {}
    columns = map(fixes.get, ("MMSI", "SOG", "Length", "VesselType", "VesselName"))
    for is_in, mmsi, sog, length, code, name in zip(inside, *columns, strict=True):
        is_federal = code in (35, 51, 55) or str(name).startswith(("USS ", "CG "))
        if is_in and 10 < sog < 102.3 and (length or 0) >= 19.8 and not is_federal:
            fast.setdefault(str(mmsi), []).append(sog)
    sealane("voyages", traffic, "-o", tmp_path / "study")
    output = tmp_path / "violations.gpkg"
    sealane("violations", tmp_path / "study", "--zones", real_data / NOAA, "-o", output, "--detector", "rules")
    accused = {row["mmsi"] for row in rows_of(output, "violations")}
    plainly = {mmsi for mmsi, speeds in fast.items() if sum(speed >= 12 for speed in speeds) >= 3}
    assert plainly and plainly <= accused <= fast.keys()
