"""Cleaning tracks, and splitting them into voyages and stops."""

from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
import shapely
from ais.ships import START, Ship, changed, positions_only
from fleet import GEOD

both_ways = pytest.mark.parametrize("sent", [list, positions_only], ids=["with speeds", "positions only"])


def moved(row, metres, bearing=0):
    lon, lat, _ = GEOD.fwd(row["LON"], row["LAT"], bearing, metres)
    return row | {"LON": lon, "LAT": lat}


@pytest.mark.parametrize("step_s", [2, 60, 3600])
@pytest.mark.parametrize("wrong", [[0], [1], [6], [10], [11], [5, 6], [0, 1], [2, 9]])
def test_only_the_fix_that_is_600_km_off_goes(load, wrong, step_s):
    rows = Ship(step_s=step_s).sail().rows
    study = load([moved(row, 600_000) if index in wrong else row for index, row in enumerate(rows)])
    study.holds([row for index, row in enumerate(rows) if index not in wrong])
    assert study.dropped == {"position_jump": len(wrong)} and set(study["track"]) == {0}


def test_wrong_fixes_in_a_row_each_somewhere_else(load):
    rows = Ship().sail(20).rows
    study = load([moved(row, 600_000, 90 * index) if 7 <= index <= 10 else row for index, row in enumerate(rows)])
    study.holds(rows[:7] + rows[11:])


@pytest.mark.parametrize(("silence_min", "off_m"), [(20, 20_000), (600, 600_000)])
@pytest.mark.parametrize("wrong", [11, 12])
def test_a_wrong_fix_beside_a_silence(load, silence_min, off_m, wrong):
    rows = Ship().sail().wait(silence_min).sail().rows
    study = load([moved(row, off_m) if index == wrong else row for index, row in enumerate(rows)])
    study.holds(rows[:wrong] + rows[wrong + 1 :])
    assert set(study["track"]) == {0}


@pytest.mark.parametrize("off_m", [600_000, -600_000])
def test_a_wrong_fix_at_the_instant_of_a_right_one(load, off_m):
    rows = Ship().sail().rows
    load([moved(rows[4], off_m), *rows]).holds(rows)


@both_ways
@pytest.mark.parametrize("knots", [0.0, 8.0])
def test_a_fix_that_only_a_much_faster_ship_could_reach(load, sent, knots):
    rows = Ship().sail(knots=knots).rows
    study = load(sent([*rows[:5], moved(rows[5], 1400, 340), *rows[6:]]))
    assert study["time"] == [row["BaseDateTime"] for row in rows[:5] + rows[6:]]


def test_a_fast_boat_may_turn_back(load):
    rows = Ship().sail(5, 25.0).sail(5, 25.0, 250).rows
    assert load(positions_only(rows)).dropped == {}


def test_a_fast_ferry_is_no_jump(load):
    rows = Ship(step_s=2).sail(100, knots=45.0).rows
    load(rows).holds(rows)


@pytest.mark.parametrize("offset_s", [0, 30])
def test_two_ships_sharing_an_id(load, offset_s):
    other = Ship(lat=43.2, start=START + timedelta(seconds=offset_s)).sail(9, course=250)
    study = load(Ship().sail().rows + other.rows)
    assert study["track"] == [0] * 12 + [1] * 9 and study.dropped == {}
    assert [voyage["length_m"] for voyage in study.voyages] == pytest.approx([11 * 1852 / 6, 8 * 1852 / 6], abs=1)


def test_one_that_reports_seldom_is_no_series_of_bad_fixes(load):
    seldom = Ship(lat=42.4, start=START + timedelta(seconds=35), step_s=180).sail(6)
    study = load(Ship(step_s=10).sail(120).rows + seldom.rows)
    assert study["track"] == [0] * 120 + [1] * 6 and study.dropped == {}


@both_ways
def test_move_stop_move(load, sent):
    rows = Ship().sail().lie().sail().rows
    study = load(sent(rows))
    assert study["voyage_id"] == [0] * 12 + [None] * 9 + [1] * 13
    (stop,) = study.stops
    assert (stop["start_time"], stop["end_time"]) == (rows[11]["BaseDateTime"], rows[21]["BaseDateTime"])
    assert shapely.from_wkb(stop["geom"]).coords[0] == pytest.approx((rows[15]["LON"], rows[15]["LAT"]))
    assert [part["n_fixes"] for part in (*study.voyages, stop)] == [12, 13, 9]
    assert study.manifest["fixes"]["in_neither"] == 0
    assert study.voyages[0]["mean_sog"] == pytest.approx(10, abs=0.01)


@pytest.mark.parametrize(
    ("flags", "fixes"),
    [
        ((), [24, 12, 13]),
        (("--gap-min", 10), [12, 12, 12, 13]),
        (("--gap-min", 40), [36, 13]),
        (("--stop-min", 5), [24, 27]),
        (("--stop-kn", 4), [24, 12]),
        (("--min-fixes", 13), [24, 13]),
        (("--min-top-kn", 5), [24, 12]),
        (("--min-extent-m", 5000), [24]),
    ],
)
def test_the_thresholds(load, flags, fixes):
    rows = Ship().sail(12 + 19 + 12 + 34 + 12).lie(3).sail(knots=3.0).rows
    heard = rows[:12] + rows[31:43] + rows[77:]  # silent for 20 minutes, and then for 35
    assert [voyage["n_fixes"] for voyage in load(heard, *flags).voyages] == fixes


def test_a_ferrys_short_crossings_with_one_fix_at_the_dock(load):
    ship = Ship().sail(1)
    for trip in range(6):
        ship.sail(3, 6.0, 180 * (trip % 2)).sail(1, 1.2, 180 * (trip % 2))
    study = load(positions_only(ship.rows))
    assert len(study.voyages) == 6 and len(study.stops) == 5


def test_slowing_down_is_no_stop(load):
    assert len(load(Ship().sail().sail(5, 1.2).sail().rows).voyages) == 1


def test_a_speed_sensor_stuck_at_zero_is_no_stop(load):
    assert len(load(changed(Ship().sail().rows, SOG=0.0)).voyages) == 1


@both_ways
@pytest.mark.parametrize(
    ("jitter_m", "swing_m", "step_s"), [(5, 0, 2), (30, 0, 10), (30, 0, 180), (5, 250, 10), (10, 200, 180)]
)
def test_a_berthed_or_anchored_ship_makes_one_stop(load, sent, jitter_m, swing_m, step_s):
    random, count = np.random.default_rng(1), 20_000
    angle = 2.5 * np.sin(np.arange(count) * step_s / 900)
    east, north = swing_m * np.array([np.sin(angle), np.cos(angle)]) + random.normal(0, jitter_m, (2, count))
    rows = [
        {"MMSI": 1, "Time": 1.6e9 + step_s * n, "LON": 4 + x / 68_700, "LAT": 52 + y / 111_250, "SOG": sog, "COG": 0}
        for n, (x, y, sog) in enumerate(zip(east, north, random.integers(0, 9, count) / 10, strict=True))
    ]
    study = load(sent(rows))
    assert study.voyages == [] and [stop["n_fixes"] for stop in study.stops] == [len(study.table)]
    assert len(study.table) > 0.999 * count


def test_little_to_work_with(load):
    study = load(Ship().sail(1).rows)
    assert study.voyages == study.stops == [] and "more than one fix" in study.summary and study["sog"] == [10]
    assert load(Ship().sail().rows).stops == []
    assert "no voyages" in load(Ship().lie().rows).summary


def test_hourly_positions_say_which_setting_to_raise(load):
    rows = Ship(step_s=3600).sail().rows
    study = load(rows)
    assert study.voyages == [] and "--gap-min 120" in study.summary
    assert len(load(rows, "--gap-min", 120).voyages) == 1


@pytest.mark.parametrize("course", [90, 270])
def test_across_the_date_line(load, course):
    study = load(positions_only(Ship(lon=179.99 if course == 90 else -179.99, lat=52).sail(6, course=course).rows))
    (voyage,) = study.voyages
    assert voyage["length_m"] == pytest.approx(5 * 1852 / 6, abs=0.5) and shapely.from_wkb(voyage["geom"]).length < 0.03
    west, _, east, _ = study.manifest["bbox"]
    assert west > 179.9 and east < -179.9 and study["cog"] == pytest.approx([course] * 6, abs=0.1)


def test_true_metres_everywhere_in_one_file(load):
    places = [(-165, 70), (-66, 18), (0.01, 0.01), (150, -60), (20, 88)]
    rows = [row for n, place in enumerate(places) for row in Ship(str(n), *place).sail().rows]
    assert [voyage["length_m"] for voyage in load(rows).voyages] == pytest.approx([11 * 1852 / 6] * 5, abs=0.5)


def test_observed_time_leaves_out_missing_days(load):
    study = load(Ship(step_s=3600).sail(25).wait(5 * 24 * 60 - 60).sail(13).rows)
    assert study.manifest["observed_days"] == 1.5 and len(study.manifest["observed"]) == 2


def test_staten_island_crossings_are_one_voyage_each(load):
    """A crossing is found from the positions alone: from within 400 m of one terminal to the other."""
    study = load(Path(__file__).parents[2] / "resources" / "sample" / "new-york-week.csv.gz")
    lon, lat, mmsi = (study.table[name].to_numpy() for name in ("lon", "lat", "mmsi"))
    voyage, time = study.table["voyage_id"].fill_null(-1).to_numpy(), study.table["time"].to_numpy()
    terminal = np.zeros(len(lon), int)
    for number, place in enumerate([(-74.0720, 40.6440), (-74.0131, 40.7005)], 1):
        terminal[GEOD.inv(lon, lat, *np.full((len(lon), 2), place).T)[2] < 400] = number
    calls = np.flatnonzero((terminal > 0) & np.isin(mmsi, ["366952790", "367000150"]))
    left, reached = calls[:-1], calls[1:]
    crosses = (mmsi[left] == mmsi[reached]) & (terminal[left] != terminal[reached])
    crosses &= time[reached] - time[left] < np.timedelta64(40, "m")
    whole = []
    for first, last in zip(left[crosses], reached[crosses], strict=True):
        ends = terminal[voyage == voyage[first]]
        one_way = (
            ends[0] == terminal[first]
            and ends[-1] == terminal[last]
            and np.diff(ends[ends > 0]).astype(bool).sum() == 1
        )
        whole.append(voyage[first] == voyage[last] >= 0 and one_way)
    assert len(whole) > 200 and np.mean(whole) >= 0.95
