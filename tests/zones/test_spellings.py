import numpy as np
import pyogrio.raw
import pytest
import shapely

from sealane.core.base.errors import UserError
from sealane.core.zones.attributes import understand
from sealane.core.zones.problems import problems
from sealane.core.zones.reading import read_zones
from sealane.core.zones.rules import Rules


def written(path, **fields):
    wkb, columns = np.array([shapely.box(4, 52, 5, 53).wkb], object), [np.array([one]) for one in fields.values()]
    pyogrio.raw.write(path, wkb, columns, list(fields), geometry_type="Polygon", crs="EPSG:4326")
    return read_zones(path)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        *(
            ({name: 10}, {"max_kn": 10})
            for name in ("speed_limit", "SpeedLimit", "Speed limit (kn)", "SPEED_LIMI", "maxSpeed", "限速", "maxKn")
        ),
        *(
            ({name: 18.52}, {"max_kn": 10})
            for name in ("speed_limit_kmh", "Max speed (km/h)", "limit_kph", "限速（公里/小时）", "maxspeed_kmh")
        ),
        ({"speed_limit_mph": 11.50779448}, {"max_kn": 10}),
        ({"maxspeed": "5 knots"}, {"max_kn": 5}),
        ({"maxspeed": "18.52", "osm_id": 7}, {"max_kn": 10}),
        ({"max_kn": 10, "speed_limit_kmh": 18.5}, {"max_kn": 10}),
        (
            {"upstream_speed_limit": 8, "下行限速": 12, "MinSpeedUp": 2},
            {"max_up_kn": 8, "max_dn_kn": 12, "min_up_kn": 2},
        ),
        *(
            (given, {"no_passing": True})
            for given in (
                {"no_overtaking": 1},
                {"NO_OVERTAK": "T"},
                {"overtaking": "no"},
                {"passing": "Prohibited"},
                {"overtakingAllowed": False},
                {"禁止追越": "是"},
            )
        ),
        *((given, {}) for given in ({"overtaking": "yes"}, {"allow_anchoring": 1}, {"no_fishing": 0}, {"speed": None})),
        ({"No U-turns": "x", "anchoring": "no", "禁航": 1}, {"no_turning": True, "no_anchor": True, "no_entry": True}),
        ({"Lane Direction": "50°", "min_length_ft": 65}, {"lane_deg": 50, "min_len_m": 19.812}),
        ({"seasonStart": "1 Nov", "SEASON_END": "04-30"}, {"start_day": "11-01", "end_day": "04-30"}),
        ({"OBJNAM": "Other", "Name": "Ours", "legal_basis": "Act 5"}, {"name": "Ours", "basis": "Act 5"}),
        ({"exempt_mmsi": 369970000.0}, {"exempt_ids": ("369970000",)}),
    ],
    ids=str,
)
def test_the_usual_spellings_are_read(given, meant):
    assert understand(given, "").rules.as_fields() == pytest.approx(Rules(**meant).as_fields())


@pytest.mark.parametrize(
    "given",
    [
        {"speed": 10},
        {"limit": 10},
        {"speed_kn": 10},
        {"maxspeed": 10},
        {"max_speed_": 10},
        {"speed_limit": "see notice 4"},
        {"speed_limi": 8, "speed_li_1": 12},
        {"overtaking": 1},
        {"anchoring_": "no"},
        {"entry": "no"},
        {"no_wake": 1},
        {"max_draught": 9.5},
        {"start_date": "2020-11-01"},
        {"禁止捕捞": 1},
        {"rules": "slow down"},
    ],
    ids=str,
)
def test_what_may_be_a_rule_is_neither_guessed_at_nor_passed_over(given):
    assert understand(given, "").rules == Rules(unread=tuple(f"{name}={value}" for name, value in given.items()))


def test_ordinary_attributes_make_no_rule_and_no_doubt():
    names = "No zone_no no_of_berths length ORIENT direction flow_direction max_depth SCAMAX min_x anchorage ministry"
    read = understand(dict.fromkeys([*names.split(), "Shape_Area", "OBJECTID"], 1) | {"berth_area": 5200}, "")
    assert (read.rules, read.ignored) == (Rules(), (*names.split(), "berth_area"))


@pytest.mark.parametrize(
    "given", [{"max_kn": 10, "speed_limit": 12}, {"max_kn": 10, "max_kmh": 10}, {"no_passing": 1, "overtaking": "yes"}]
)
def test_two_spellings_that_disagree_are_refused_by_name(given):
    with pytest.raises(
        UserError, match="'Reach' has two fields for one rule that disagree, {}=.* and {}=".format(*given)
    ):
        understand({"name": "Reach", **given}, "")


@pytest.mark.filterwarnings("ignore:Normalized/laundered")
def test_a_shapefile_cuts_names_and_a_cut_that_hides_the_sense_is_not_read(tmp_path):
    (zone,) = written(tmp_path / "z.shp", speed_limit=10, no_anchoring=1, overtaking_prohibited="no")
    assert (zone.rules.max_kn, zone.rules.no_anchor, zone.rules.no_passing) == (10, True, False)
    assert zone.unread == ("overtaking",)


def test_the_problems_name_the_fields_and_a_copy_of_the_zone_keeps_its_doubt(tmp_path):
    (zone,) = written(tmp_path / "z.gpkg", speed_limit=10, no_wake=1, owner="Port")
    unread, knots, ignored = problems([zone])
    assert "no_wake=1" in unread and knots.endswith("knots: speed_limit.") and ignored.endswith("rules: owner.")
    copy = understand(zone.rules.as_fields() | {"rules": zone.rules.describe()}, "")
    assert (copy.rules, copy.ignored) == (zone.rules, ())
