"""Reports heard twice, bad fixes and coarse ones change no count; real manoeuvres stay."""

import random
from datetime import timedelta

import numpy as np
import pyais
import pytest
from ais.ships import START, Loaded, Ship, changed, positions_only
from fleet import GEOD, HEADER, Fleet, sealane, write

GATE = [(-3000, 0), (3000, 0)]
both_ways = pytest.mark.parametrize("sent", [list, positions_only], ids=["with speeds", "positions only"])


def river(folder, seed, every_s):
    """Six ships that each cross the gate once, on gentle curves, and one that is moored on it."""
    fleet, chance = Fleet(folder), np.random.default_rng(seed)
    for number in range(6):
        knots, north = round(chance.uniform(6, 12), 1), 1 - 2 * (number % 2)
        legs = [(900, knots, chance.uniform(-15, 15)) for _ in range(3)]
        start = (chance.uniform(-300, 300), -north * knots * chance.uniform(500, 800))
        fleet.sail(f"22700000{number}", legs, start, 90 - 90 * north, int(chance.integers(3000)), every_s)
    fleet.sail("227000009", [(6000, 0)], (700, 0), every_s=180)
    for ship in fleet.ships.values():
        ship["place"] += chance.normal(0, 2, (len(ship["place"]), 2)) @ [1, 1j]
    return fleet, changed(fleet.rows, LON=lambda lon: round(lon, 6), LAT=lambda lat: round(lat, 6))


def counts(fleet, *files):
    """Crossings, voyages and kilometres."""
    sealane("voyages", *(write(fleet.folder / f"{n}.csv", rows) for n, rows in enumerate(files)), "-o", fleet.study)
    fleet.loaded = Loaded(fleet.study)
    manifest = fleet.loaded.manifest
    return len(fleet.crossings(GATE)), manifest["n_voyages"], manifest["distance_m"]["in_voyages"] / 1000


def later(rows, seconds):
    return changed(rows, BaseDateTime=lambda time: time + timedelta(seconds=seconds()))


def moved(row, metres, bearing):
    lon, lat, _ = GEOD.fwd(row["LON"], row["LAT"], bearing, metres)
    return row | {"LON": lon, "LAT": lat}


@both_ways
@pytest.mark.parametrize("in_one_file", [False, True])
@pytest.mark.parametrize(("late_s", "every_s"), [(1, 5), (7, 3), (18, 10), (30, 10), (61, 60), (120, 10), (120, 70)])
def test_a_file_doubled_with_a_clock_offset_gives_the_same_fixes(tmp_path, sent, in_one_file, late_s, every_s):
    fleet, rows = river(tmp_path, late_s, every_s)
    rows, copy = sent(rows), later(sent(rows), lambda: late_s)
    assert counts(fleet, *([rows + copy] if in_one_file else [copy, rows]))[:2] == (6, 6)
    fleet.loaded.holds(rows, HEADER[:4])
    assert (
        f"clocks {late_s} s apart" in fleet.loaded.summary
        if in_one_file
        else f"+{late_s} s off" in fleet.loaded.summary
    )


@both_ways
@pytest.mark.parametrize("in_one_file", [False, True])
@pytest.mark.parametrize("seed", [0, 3, 6, 14])
def test_two_receivers_that_each_miss_reports(tmp_path, sent, in_one_file, seed):
    chance = random.Random(seed)
    fleet, rows = river(tmp_path, seed, chance.choice([4, 10, 30]))
    late_s, true = chance.randint(1, 120), counts(fleet, sent(rows))
    north = [row for row in rows if chance.random() < 0.7 and row["LAT"] > 51.99]
    south = [row for row in rows if chance.random() < 0.7 and row["LAT"] < 52.01]
    south = later(south, lambda: late_s + chance.choice([0, 0, 1]))
    if not in_one_file:  # another supplier's rounding
        south = changed(south, LON=lambda lon: round(lon, 5), LAT=lambda lat: round(lat, 5))
    files = [sent(north + south)] if in_one_file else [sent(north), sent(south)]
    assert counts(fleet, *files) == pytest.approx(true, rel=0.03)


@pytest.mark.parametrize("late_s", [17, 60, 100])
def test_late_copies_do_not_mislead_the_search_for_the_speed_unit(load, late_s):
    rows = Ship(step_s=30).sail(80).rows
    load(rows + later(rows, lambda: late_s)).holds(rows)


@pytest.mark.parametrize("in_one_file", [False, True])
def test_a_crawling_ship_is_heard_twice_too(load, in_one_file):
    rows = Ship(step_s=10).sail(300, 1.0).rows
    copy = later(rows, lambda: 47)
    (load(rows + copy) if in_one_file else load(rows, load.file(copy, "b.csv"))).holds(rows)


def test_message_27_is_known_by_its_grid_at_four_decimals(load):
    rows = Ship(lat=42.31234, step_s=10).sail(400, 5.0).rows
    mixed = [row if n % 9 else long_range(row) for n, row in enumerate(rows)]
    study = load(changed(mixed, LON=lambda x: round(x, 4), LAT=lambda y: round(y, 4)))
    assert study.voyages[0]["length_m"] == pytest.approx(3990 * 5 * 1852 / 3600, rel=0.03)


def test_two_bad_fixes_round_a_good_one(load):
    rows = Ship(step_s=30).sail(80, 3.0).rows
    study = load(positions_only([moved(row, 300, 70) if n in (39, 41) else row for n, row in enumerate(rows)]))
    study.holds(rows[:39] + rows[40:41] + rows[42:], HEADER[:4])


def test_three_receivers_and_delays_that_vary(tmp_path):
    fleet, rows = river(tmp_path, 1, 10)
    true, chance = counts(fleet, rows), random.Random(1)
    assert counts(fleet, rows + later(rows, lambda: 14) + later(rows, lambda: 45)) == pytest.approx(true)
    lossy = [row for late_s in (0, 14, 45) for row in later(rows, lambda s=late_s: s) if chance.random() < 0.6]
    assert counts(fleet, lossy) == pytest.approx(true, rel=0.02)
    assert counts(fleet, rows + later(rows, lambda: chance.randint(1, 120))) == pytest.approx(true, rel=0.001)


def test_a_copy_without_seconds_yields_to_the_exact_times(tmp_path):
    fleet, rows = river(tmp_path, 1, 70)
    rows = [row for row in positions_only(rows) if row["MMSI"] != "227000009"]
    counts(fleet, changed(rows, BaseDateTime=lambda time: time.replace(second=0)), rows)
    fleet.loaded.holds(rows, HEADER[:4])
    assert [one["resolution_s"] for one in fleet.loaded.manifest["inputs"]] == [60, 1]


def test_what_the_study_holds_keeps_its_clock(load):
    rows = Ship(step_s=10).sail(100).rows
    load(rows[:70])
    load(later(rows[30:], lambda: -40), "--add", name="early.csv").holds(rows)


@both_ways
def test_a_shuttle_that_repeats_its_positions_exactly_is_not_heard_twice(load, sent):
    ship = Ship(step_s=20).sail(1)
    for trip in range(8):
        ship.sail(12, 6.0, 180 * (trip % 2))
    assert load(sent(ship.rows)).dropped == {}


def test_one_ships_slow_gps_is_no_second_receiver(load, real_data):
    study = load(real_data / "seine" / "vernon-20160331.log.gz")
    assert "clocks" not in study.summary and 100 < study.dropped["heard_twice"] < 300


def test_a_seine_day_and_the_same_log_18_s_late(load, real_data):
    import gzip
    from datetime import datetime

    log = real_data / "seine" / "vernon-20160401.log.gz"
    lines = gzip.decompress(log.read_bytes()).decode(errors="replace").splitlines()[:15_000]
    late = [
        f"{datetime.fromisoformat(line[:19]) + timedelta(seconds=18)}{line[19:]}" for line in lines if line[:2] == "20"
    ]
    once = load("\n".join(lines), name="a.log").manifest
    for twice in (load(load.folder / "a.log", load.file("\n".join(late), "b.log")), load("\n".join(lines + late))):
        assert twice.manifest["n_voyages"] == once["n_voyages"] > 5
        assert twice.manifest["distance_m"] == pytest.approx(once["distance_m"], rel=0.002, abs=100)


@both_ways
@pytest.mark.parametrize("seed", range(8))
def test_bad_fixes_change_no_count(tmp_path, sent, seed):
    chance = random.Random(seed)
    fleet, rows = river(tmp_path, seed, [5, 10, 30, 60][seed % 4])
    true, spoilt = counts(fleet, sent(rows)), list(rows)
    for mmsi in fleet.ships:
        own = [index for index, row in enumerate(rows) if row["MMSI"] == mmsi]
        at_gate = (
            len(own) // 2 if mmsi.endswith("9") else min(range(len(own)), key=lambda n: abs(rows[own[n]]["LAT"] - 52))
        )
        size = 1 if mmsi.endswith("9") or seed < 4 else chance.randint(2, 3)
        for start in (at_gate + chance.randint(-1, 1), chance.randint(3, 6)):
            off = chance.uniform(300, 900), chance.choice([0, 180]) + chance.uniform(-60, 60)
            for index in own[start : start + size]:
                spoilt[index] = moved(rows[index], *off)
    found = counts(fleet, sent(spoilt))
    assert found[:2] == true[:2] == (6, 6) and found[2] == pytest.approx(true[2], rel=0.01)
    assert len(fleet.loaded.table) >= len(rows) - sum(a is not b for a, b in zip(rows, spoilt, strict=True))


@pytest.mark.parametrize("knots", [0.0, 8.0])
@pytest.mark.parametrize("wrong", [0, 1, 18, 19])
def test_a_bad_fix_at_the_end_of_a_track(load, knots, wrong):
    rows = Ship().sail(20, knots).rows
    load([moved(row, 400, 340) if n == wrong else row for n, row in enumerate(rows)]).holds(
        rows[:wrong] + rows[wrong + 1 :]
    )


@pytest.mark.parametrize(("step_s", "knots"), [(30, 8.0), (180, 3.0)])
def test_a_fix_thrown_back_by_one_leg_is_no_stop(load, step_s, knots):
    rows = Ship(step_s=step_s).sail(60, knots).rows
    study = load(positions_only([*rows[:30], moved(rows[30], knots * step_s * 0.51, 250), *rows[31:]]))
    assert len(study.voyages) == 1 and study.dropped == {"position_jump": 1}


def test_a_bad_fix_in_a_turn_is_told_by_the_reported_courses(tmp_path):
    fleet = Fleet(tmp_path).sail("1", [(300, 10), (240, 10, 170), (300, 10)], every_s=30)
    rows = fleet.rows
    counts(fleet, [moved(row, 200, 10) if n == 14 else row for n, row in enumerate(rows)])
    fleet.loaded.holds(rows[:14] + rows[15:], HEADER[:4])


@both_ways
@pytest.mark.parametrize("every_s", [3, 10, 30, 70, 180])
def test_real_manoeuvres_keep_every_fix(tmp_path, sent, every_s):
    fleet, go = Fleet(tmp_path), (600, 18)
    manoeuvres = [
        [go, (40, 18, 180), go],
        [go, (20, 18, 60), (40, 18), (40, 18, -120), (40, 18), (20, 18, 60), go],
        [go, (30, 9), (90, 0), (30, 9), go],
        [(1200, 0), (30, 6), (90, 15), (30, 6), (150, 0, 180), (30, 6), (90, 15), (30, 6), (400, 0), go],
        [(600, 6), (60, 3), (120, -3), (60, 3), (600, 6)],
        [go, (100, 18, 360), go],
    ]
    for number, legs in enumerate(manoeuvres):
        fleet.sail(str(number), legs, every_s=every_s)
    counts(fleet, sent(fleet.rows))
    assert fleet.loaded.dropped == {}


@both_ways
def test_a_craft_whose_fixes_agree_on_70_kn_is_kept(load, sent):
    rows = Ship().sail(13, 70.0).rows
    study = load(sent([*rows[:6], moved(rows[6], 30_000, 0), *rows[7:]]))
    study.holds(rows[:6] + rows[7:], HEADER[:4])
    assert len(study.voyages) == 1 and study.voyages[0]["mean_sog"] == pytest.approx(70, abs=0.1)
    assert load(positions_only(Ship().sail(13, 300.0).rows)).voyages == []


def long_range(row):
    return row | {"LON": round(round(row["LON"] * 600) / 600, 6), "LAT": round(round(row["LAT"] * 600) / 600, 6)}


@pytest.mark.parametrize("how", ["NMEA", "a column", "unnamed", "a file of its own"])
def test_coarse_fixes_are_used_only_where_there_is_nothing_better(load, how):
    rows = Ship(lat=42.31234, step_s=10).sail(400, 5.0).rows
    exact, coarse = [row for n, row in enumerate(rows[:200]) if n % 18], [long_range(row) for row in rows[::18]]
    if how == "NMEA":
        lines = [
            f"{row['BaseDateTime'].timestamp():.0f},{pyais.encode_dict(message)[0]}"
            for kind, some in ((1, exact), (27, coarse))
            for row in some
            for message in [
                {"type": kind, "mmsi": row["MMSI"], "lon": row["LON"], "lat": row["LAT"], "speed": 5, "course": 70}
            ]
        ]
        study = load("\n".join(lines))
    elif how == "a file of its own":
        study = load(
            exact, load.file(changed(rows[::18], LON=lambda x: round(x, 3), LAT=lambda y: round(y, 3)), "b.csv")
        )
    else:
        kinds = ({"MessageType": kind if how == "a column" else None} for kind in (1, 27))
        study = load(changed(exact, **next(kinds)) + changed(coarse, **next(kinds)))
    # The last exact fix is at 1,990 s, so the coarse one at 2,160 s goes too.
    step_m = 111 if how == "a file of its own" else 185
    assert study["resolution_m"] == [0] * len(exact) + [step_m] * 10 and study.dropped == {"coarse_position": 13}
    assert [voyage["length_m"] for voyage in study.voyages] == [pytest.approx(3960 * 5 * 1852 / 3600, rel=0.03)]


@pytest.mark.parametrize(("decimals", "metres"), [(6, 0), (5, 1), (4, 11), (2, 1112)])
def test_each_input_records_its_resolution(load, decimals, metres):
    rows = Ship(start=START.replace(microsecond=1000 * decimals * (decimals > 4))).sail(60).rows
    study = load(changed(positions_only(rows), LON=lambda x: round(x, decimals), LAT=lambda y: round(y, decimals)))
    (record,) = study.manifest["inputs"]
    assert (record["resolution_s"], record["resolution_m"]) == (int(decimals <= 4), metres)
    assert set(study["resolution_m"]) == {metres} and study.dropped == {}
