import numpy as np
import pytest
import shapely
from fleet import Fleet
from routes.planted import PAPER_SHAPES, T, routes, widest_gap_m

from sealane.core.cli import execute

# An S of two 180° bends: a straight sweep line would cut across both.
MEANDER = np.stack([1500 * np.sin(3 * np.pi * T), 5000 * T], axis=1)


@pytest.fixture(scope="module")
def river(tmp_path_factory):
    sea = Fleet(tmp_path_factory.mktemp("river")).ply("up", MEANDER, 30, noise_m=5)
    sea.ply("down", MEANDER[::-1], 20, noise_m=5, knots=13)
    return sea, sea.load().study


@pytest.mark.parametrize("similarity", ["md", "dtw", "lcss", "none"])
def test_a_river_gives_one_lane_each_way_that_follows_its_bends(river, similarity):
    sea, study = river
    result = routes(study, "--method", "md", "--similarity", similarity)
    members = sea.members(result)
    assert (set(members[0]), set(members[1])) == ({"up"}, {"down"})
    up, down = sea.read(result, "routes")
    assert widest_gap_m(up["shape"], MEANDER) < 200
    assert widest_gap_m(down["shape"], MEANDER[::-1]) < 200
    assert (up["n_voyages"], down["n_voyages"], up["return_id"]) == (30, 20, 1)
    assert (up["mean_sog"], down["mean_sog"]) == pytest.approx((10, 13), rel=2e-3)


def test_the_typical_track_has_the_local_course_and_speed(river):
    sea, study = river
    points = [row for row in sea.read(routes(study, "--method", "md"), "route_points") if row["route_id"] == 0]
    middle = min(points, key=lambda row: row["shape"].distance(shapely.Point(0, 5000 / 3)))
    assert middle["mean_cog"] == pytest.approx(360 + np.degrees(np.arctan2(-1500 * 3 * np.pi, 5000)), abs=3)
    assert middle["mean_sog"] == pytest.approx(10)


@pytest.mark.parametrize("method", ["gru", "md"])
def test_corridors_hold_nine_in_ten_crossings(tmp_path, method):
    sea = Fleet(tmp_path).ply("east", np.stack([9000 * T, 0 * T], axis=1), 80, spread_m=70)
    result = routes(sea.load().study, "--method", method, "--training-steps", 100)
    (corridor,) = sea.read(result, "corridors")
    tracks = [row["shape"] for row in sea.read(result, "clusters") if row["route_id"] == 0]
    gates = [shapely.LineString([(x, -2000), (x, 2000)]) for x in range(1000, 8000, 250)]
    crossings = shapely.get_parts(shapely.intersection(np.array(tracks)[:, None], gates).ravel())
    assert 0.86 < shapely.contains(corridor["shape"], crossings[~shapely.is_empty(crossings)]).mean() < 0.94


def test_the_papers_three_shapes(tmp_path):
    sea = Fleet(tmp_path)
    for name, line in PAPER_SHAPES.items():
        sea.ply(name, line)
    result = routes(sea.load().study, "--method", "md")
    members = sea.members(result)
    assert len(sea.read(result, "routes")) == 3
    for row in sea.read(result, "routes"):
        (name,) = set(members[row["route_id"]])
        assert row["shape"].hausdorff_distance(shapely.LineString(PAPER_SHAPES[name])) < 400


def test_out_and_back_without_a_stop_is_two_lanes(tmp_path):
    turn = np.linspace(-np.pi / 2, np.pi / 2, 20)
    hairpin = [(0, -100), *zip(5000 + 100 * np.cos(turn), 100 * np.sin(turn), strict=True), (0, 100)]
    sea = Fleet(tmp_path).ply("tour", hairpin, 25, spread_m=20, noise_m=5)
    result = routes(sea.load().study, "--method", "md")
    assert sorted(round(row["mean_cog"], -1) for row in sea.read(result, "routes")) == [90, 270]


def test_one_ship_lapping_is_no_lane(tmp_path):
    laps = np.linspace(0, 30 * np.pi, 3000)
    sea = Fleet(tmp_path).ply("survey", 1500 * np.stack([np.cos(laps), np.sin(laps)], axis=1), 1, (1500, 1501))
    for heading in range(5):
        sea.ply("lone", np.outer(9000 + 4000 * T, [np.cos(heading), np.sin(heading)]), 1)
    assert sea.read(routes(sea.load().study, "--method", "md"), "routes") == []


def test_compare_scores_every_method(river, tmp_path):
    outcome = execute(["compare", str(river[1]), "-o", str(tmp_path / "methods.csv")])
    (table,) = outcome["tables"]
    rows = {row[0]: dict(zip(table["columns"], row, strict=True)) for row in table["rows"]}
    assert len(rows) == 8 == len((tmp_path / "methods.csv").read_text().splitlines()) - 1
    assert rows["GRU auto-encoder"]["Routes"] == rows["MD-DBSCAN"]["Routes"] == "2"
    # Ships lie a Rayleigh-distributed 40 m from the planted line: 50 m on average.
    assert float(rows["GRU auto-encoder"]["D_avg DTW (m)"]) == pytest.approx(50, abs=15)
    assert rows["MD-DBSCAN"]["D_avg DTW (m)"] == ""


def test_a_wide_thinly_sailed_lane(tmp_path):
    line = np.stack([20_000 * T, 1500 * np.sin(np.pi * T)], axis=1)
    sea = Fleet(tmp_path).ply("sea", line, 12, spread_m=150)
    (lane,) = sea.read(routes(sea.load().study, "--method", "md"), "routes")
    assert widest_gap_m(lane["shape"], line) < 400
