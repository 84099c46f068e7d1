"""No two steps contradict each other on one study. tests/plugin/test_dock_agreement.py adds the map and the dock."""

import gzip
import re
import shutil
from datetime import UTC, datetime

import numpy as np
import pytest
import shapely
from fleet import GEOD, KNOT, OPEN_SEA, Fleet, rows_of, sealane, straight, write, write_layer
from page import Page

from sealane.core.base.errors import UserError
from sealane.core.base.sample import SAMPLE_AIS, SAMPLE_ZONES, is_sample
from sealane.core.base.study import Study
from sealane.core.drawing.maps import position
from sealane.core.violations.review.result import Review, event_of

SEA = shapely.box(-5000, -150_000, 5000, 150_000)
GATE = [(-3000, 100), (3000, 100)]
JUNE = datetime(2024, 6, 1, tzinfo=UTC).timestamp()


def northbound(fleet, knots, every_min, fixes=10):
    half_m = knots * KNOT * 60 * every_min * (fixes - 1) / 2
    return fleet.ship(straight((0, -half_m), (0, half_m), fixes), every_s=60 * every_min, knots=knots)


def judged(fleet, *flags, **rules):
    """The events and the transits in a zone of 10 kn."""
    zones = fleet.write_zones(fleet.folder / "zones.geojson", {"area": SEA, "max_kn": 10} | rules)
    fleet.run("violations", "violations.gpkg", "--zones", zones, "--detector", "rules", *flags)
    return [rows_of(fleet.study / "violations.gpkg", layer) for layer in ("violations", "transits")]


def voyages(fleet):
    return rows_of(fleet.study / "voyages.gpkg", "voyages")


def test_a_gap_that_the_import_bridges_is_bridged_by_every_step(tmp_path):
    fleet = northbound(Fleet(tmp_path, *OPEN_SEA), 15, 45)
    zones = fleet.write_zones(tmp_path / "zones.geojson", {"area": SEA, "max_kn": 10})
    flags = "--gap-min", 60, "--unseen-min", 60, "--zones", zones
    sealane("analyse", fleet.write(tmp_path / "ais.csv"), "-o", fleet.study, *flags)
    (voyage,), (transit,) = voyages(fleet), rows_of(fleet.study / "violations.gpkg", "transits")
    assert voyage["length_m"] == pytest.approx(9 * 45 * 60 * 15 * KNOT, rel=1e-3)
    assert transit["judged_m"] == pytest.approx(voyage["length_m"], rel=1e-3)
    assert [event["kind"] for event in rows_of(fleet.study / "export" / "violations.shp")] == ["overspeed"]
    assert [row["observed"] for row in fleet.crossings(GATE)] == [True]
    assert fleet.run("density", "density.tif")["hours"] == pytest.approx(9 * 45 / 60)


def test_a_ship_that_is_bridged_but_unobserved_has_a_transit_all_the_same(tmp_path):
    fleet = northbound(Fleet(tmp_path), 15, 45).load("--gap-min", 60)
    assert len(judged(fleet)[1]) == len(voyages(fleet)) == 1
    assert "No ship sailed through" not in " ".join(fleet.outcome["summary"])


def test_a_gap_that_the_import_does_not_bridge_accuses_no_ship(tmp_path):
    fleet = northbound(Fleet(tmp_path), 15, 10).load("--gap-min", 5)
    assert voyages(fleet) == fleet.crossings(GATE) == judged(fleet)[0] == []
    assert len(fleet.crossings(GATE, "--gap-min", 30)) == len(judged(fleet, "--gap-min", 30)[0]) == 1


@pytest.mark.parametrize(
    ("on_import", "on_step", "is_seen"),
    [((), (), False), ((), ("--unseen-min", 10), True), (("--unseen-min", 10), (), True)],
)
def test_a_leg_is_observed_for_every_step_or_for_none(tmp_path, on_import, on_step, is_seen):
    """The ship reports 12 kn and makes good 9, so only the analyst can vouch for its long legs."""
    fleet = northbound(Fleet(tmp_path, *OPEN_SEA), 9, 6, 90)
    fleet.ships["244000001"]["sog"][:] = 12
    fleet.load("--speed-unit", "kn", *on_import)
    (crossing,), (transit,) = fleet.crossings(GATE, *on_step), judged(fleet, *on_step)[1]
    unseen_hours = fleet.run("density", "density.tif", *on_step)["unseen_hours"]
    assert (crossing["observed"], transit["status"] != "not_judged", unseen_hours == 0) == (is_seen,) * 3


def test_a_long_leg_that_fits_counts_as_traffic_but_is_no_evidence(tmp_path):
    fleet = northbound(Fleet(tmp_path, *OPEN_SEA), 9, 6, 40).load()
    (crossing,), (events, (transit,)) = fleet.crossings(GATE), judged(fleet)
    assert crossing["observed"] and fleet.run("density", "density.tif")["unseen_hours"] == 0
    assert (events, transit["status"]) == ([], "not_judged")


def test_added_ais_is_split_as_the_study_was(tmp_path):
    fleet = northbound(Fleet(tmp_path), 15, 45).load("--gap-min", 60)
    more = Fleet(tmp_path).ship(straight((0, 0), (0, 3000)), mmsi=244_000_009).write(tmp_path / "more.csv")
    sealane("voyages", more, "-o", fleet.study, "--add")
    assert sorted(round(voyage["length_m"] / 1000) for voyage in voyages(fleet)) == [3, 188]
    sealane("voyages", more, "-o", fleet.study)
    assert Study(fleet.study).manifest()["settings"]["gap_min"] == 30, "a study that is replaced starts afresh"


@pytest.mark.parametrize("method", ["md", "gru"])
def test_mean_speed_is_length_over_duration_for_voyages_transits_and_routes(tmp_path, method):
    """The ships report 4 kn, and make 6 and then 18 kn over equal distances: 9 kn in all."""
    fleet = Fleet(tmp_path)
    for number in range(12):
        legs_s = np.repeat([60, 20], 20)
        track = straight((5 * number, 0), (5 * number, 40 * 60 * 6 * KNOT), 41)
        fleet.ship(track, every_s=legs_s, start_s=3600 * number, knots=4)
    fleet.load("--speed-unit", "kn").run("routes", "routes.gpkg", "--method", method, "--training-steps", 50)
    routes = rows_of(fleet.study / "routes.gpkg", "routes")
    assert routes
    for row in voyages(fleet) + judged(fleet)[1] + routes:
        assert row["mean_sog"] == pytest.approx(9, rel=0.01)


@pytest.mark.parametrize("east", [-179.9, 180.1])
def test_a_shape_across_the_date_line_holds_the_same_ship_as_area_zone_and_gate(tmp_path, east):
    fleet = Fleet(tmp_path)
    for mmsi, lon in (("244000001", 179.99), ("244000002", 100)):
        fleet.ship(straight((lon, -0.02), (lon, 0.021)), mmsi, in_degrees=True)
    ring = shapely.Polygon([(179.9, -0.1), (east, -0.1), (east, 0.1), (179.9, 0.1)])
    box = write_layer(tmp_path / "box.geojson", [({"max_kn": 5}, ring)])
    fleet.load().run("violations", "violations.gpkg", "--zones", box, "--detector", "rules")
    found = [
        rows_of(fleet.study / "violations.gpkg", "violations"),
        fleet.crossings([(179.9, 0), (east, 0)], in_degrees=True),
        voyages(fleet.load("--area", box)),
        voyages(fleet.load("--bbox", "179.9,-0.1,-179.9,0.1")),
    ]
    assert [[row["mmsi"] for row in rows] for rows in found] == [["244000001"]] * 4


@pytest.fixture(scope="module")
def hourly(tmp_path_factory):
    """Three days of one speeding ship an hour, from five past. In turn: cargo in the west, a tanker in the east."""
    fleet = Fleet(tmp_path_factory.mktemp("hourly"), start_s=JUNE)
    for hour in range(72):
        east = (-1000, 1000)[hour % 2] + hour
        track = straight((east, -3000), (east, 3000), 21)
        fleet.ship(track, every_s=45, start_s=3600 * hour + 300, knots=13, kind=(70, 80)[hour % 2])
    west = fleet.shape(shapely.box(-4000, -4000, 0, 4000))
    fleet.scopes = {"BOX": ",".join(map(str, west.bounds)), "WEST": write_layer(fleet.folder / "w.json", [({}, west)])}
    return fleet.load()


@pytest.mark.parametrize(
    ("flags", "ships"),
    [
        *((f"--end {end}", 24) for end in ("2024-06-02T00:00", "2024-06-02T00", "2024-06-02T08:00+08:00")),
        *((f"--end {end}", 48) for end in ("20240602", "2024-6-2", "2024/06/02")),
        ("--end 2024-06-02T00:05", 24),  # the instant of the next ship's first fix
        ("--start 2024-06-03", 24),
        ("--ship-types tanker", 36),
        ("--bbox BOX", 36),
        ("--area WEST", 36),
        ("--area WEST --start 2024-06-02 --ship-types cargo,tug", 24),
    ],
)
def test_one_scope_gives_the_same_ships_in_every_step(hourly, tmp_path, flags, ships):
    flags = [hourly.scopes.get(word, word) for word in flags.split()]
    sealane("voyages", hourly.folder / "ais.csv", "-o", tmp_path / "part", *flags)
    sealane("export", hourly.study / "voyages.gpkg", "--layer", "voyages", "-o", tmp_path / "out.csv", *flags)
    hourly.run("routes", "routes.gpkg", "--method", "md", *flags)
    events, transits = judged(hourly, *flags)
    found = {
        "import": rows_of(tmp_path / "part" / "voyages.gpkg", "voyages"),
        "export": rows_of(tmp_path / "out.csv"),
        "routes": rows_of(hourly.study / "routes.gpkg", "clusters"),
        "gates": hourly.crossings(GATE, *flags),
        "events": events,
        "transits": transits,
    }
    wanted = {row["mmsi"] for row in found["import"]}
    assert len(wanted) == ships
    assert {step: {row["mmsi"] for row in rows} for step, rows in found.items()} == dict.fromkeys(found, wanted)
    assert hourly.run("density", "density.tif", *flags)["hours"] == pytest.approx(ships / 4, rel=1e-3)


@pytest.mark.parametrize("step", ["routes", "compare", "gates", "density", "violations", "centreline", "train"])
def test_every_step_refuses_an_empty_scope_in_the_same_words(hourly, tmp_path, step):
    gate = write_layer(tmp_path / "gate.json", [({}, hourly.shape(shapely.LineString(GATE)))])
    zones = "--zones", hourly.write_zones(tmp_path / "zones.json", {"max_kn": 10, "up_bearing": 0})
    ports = {
        "compare": ("-o", tmp_path / "out.csv"),
        "gates": ("--gates", gate, "-o", tmp_path / "out.gpkg"),
        "density": ("-o", tmp_path / "out.tif"),
        "routes": ("-o", tmp_path / "out.gpkg"),
        "train": zones,
    }.get(step, (*zones, "-o", tmp_path / "out.gpkg"))
    for flags, cause in {
        ("--start", "2025-01-01"): "no AIS in that period",
        ("--end", "2 June"): "write it as 2024-06-13",
        ("--ship-types", "tug"): "no ship of the chosen types",
    }.items():
        with pytest.raises(UserError, match=cause):
            sealane(step, hourly.study, *ports, *flags)


def test_a_centreline_follows_only_the_traffic_in_scope(hourly):
    strip = {"area": shapely.box(-1300, -2900, 1300, 2900), "up_bearing": 0}
    zones = hourly.write_zones(hourly.folder / "strip.json", strip)
    for ship_type, east_m in (("cargo", -965), ("tanker", 1036)):
        (line,) = sealane("centreline", hourly.study, "--zones", zones, "--ship-types", ship_type)["centrelines"]
        assert hourly.plane(*shapely.from_wkt(line).centroid.coords[0])[0] == pytest.approx(east_m, abs=100)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """The sample, with the default detector."""
    fleet = Fleet(tmp_path_factory.mktemp("sample"))
    sealane("voyages", SAMPLE_AIS, "-o", fleet.study)
    fleet.run("violations", "violations.gpkg", "--zones", SAMPLE_ZONES)
    fleet.events = rows_of(fleet.study / "violations.gpkg", "violations")
    return fleet


def test_a_candidate_is_held_to_the_same_limits_as_the_rules_events(sample):
    assert {row["kind"] for row in sample.events if row["detector"] == "model"} >= {"u_turn", "overtaking"}
    for row in sample.events:
        is_least = row["kind"] in ("overtaking", "underspeed")
        assert row["value"] <= row["limit"] if is_least else row["value"] >= row["limit"], row
    assert {row["berthing"] for row in sample.events if (row["kind"], row["detector"]) == ("u_turn", "model")} == {
        True,
        False,
    }


def test_the_command_and_the_report_count_and_place_events_as_the_layer_does(sample, tmp_path):
    study = shutil.copytree(sample.study, tmp_path / "study")
    review = Review.open(study / "violations.gpkg")

    def offset_m(row):
        return GEOD.inv(row["lon"], row["lat"], *shapely.from_wkb(row["geom"]).coords[0])[2]

    case = max((row for row in sample.events if not row["doubt"]), key=offset_m)
    assert offset_m(case) > 500
    review.give(event_of(next(row for row in review.events if row["event_id"] == case["event_id"])), "confirmed", "")
    said = " ".join(sealane("report", study, "-o", tmp_path / "report.html")["summary"])
    page, candidates = Page(tmp_path / "report.html"), sum(bool(row["doubt"]) for row in sample.events)
    start = next(number for number, row in enumerate(page.rows) if row[:1] == ["Too fast"] and len(row) == 5)
    states = np.array([row[1:] for row in page.rows[start : start + 4]], int).sum(axis=0)
    unreviewed = len(sample.events) - candidates - 1
    assert re.findall(r"Not yet reviewed: (\d+)", said) == [str(unreviewed)]
    assert sorted(states) == sorted([1, unreviewed, candidates, 0])
    assert position(case["lon"], case["lat"], 6) in page.text.partition("Position")[2][:60]


def refusals(fleet, file):
    """What `export` and `report` say of a result; nothing if they take it."""
    causes = []
    for words in (
        ("export", fleet.study / file, "-o", fleet.folder / "out.shp"),
        ("report", fleet.study, f"--{file.partition('.')[0]}", fleet.study / file, "-o", fleet.folder / "out.html"),
    ):
        try:
            sealane(*words)
        except UserError as error:
            causes.append(str(error))
    return causes


@pytest.mark.parametrize("file", ["violations.gpkg", "gates.gpkg"])
def test_export_and_report_refuse_the_same_stale_results(tmp_path, file):
    fleet = northbound(Fleet(tmp_path), 15, 1).load()
    judged(fleet)
    fleet.crossings(GATE)
    assert refusals(fleet, file) == []

    layer = tmp_path / ("zones.geojson" if file == "violations.gpkg" else "gate.geojson")
    as_judged = layer.read_text()
    layer.write_text(
        as_judged.replace('"properties": {', '"properties": {"name": "B"' + ", " * ("max_kn" in as_judged))
    )
    assert refusals(fleet, file) == [f"{file} was made before {layer.name} changed: run its step again."] * 2
    layer.write_text(as_judged)
    assert refusals(fleet, file) == []

    northbound(fleet, 8, 1).load()
    assert (
        refusals(fleet, file) == [f"{file} was made from other AIS than the study now holds: run its step again."] * 2
    )


@pytest.mark.parametrize("clock", ["+08:00", "asia/shanghai", "UTC+8", "Asia/Shanghai"])
def test_a_time_zone_is_spelt_alike_for_the_import_and_for_a_season(tmp_path, clock):
    """At one in the morning of 1 June in Shanghai, it is still May in UTC."""
    fleet = northbound(Fleet(tmp_path, start_s=JUNE + 3600), 15, 1).load("--timezone", clock)
    assert voyages(fleet)[0]["start_time"] == datetime(2024, 5, 31, 17, tzinfo=UTC)
    june = {"start_day": "06-01", "end_day": "06-30"}
    assert [len(judged(fleet, timezone=zone, **june)[0]) for zone in (clock, "UTC")] == [1, 0]


@pytest.mark.parametrize("name", ["my-new-york-week.csv.gz", "new-york-week.csv.gz"])
def test_only_the_sample_is_taken_for_the_sample(sample, tmp_path, name):
    fleet = northbound(Fleet(tmp_path), 8, 1)
    (tmp_path / name).write_bytes(gzip.compress(write(tmp_path / "ais.csv", fleet.rows).read_bytes()))
    sealane("voyages", tmp_path / name, "-o", fleet.study)
    fleet.run("report", "report.html")
    assert is_sample(Study(sample.study)) and not is_sample(Study(fleet.study))
    assert "Sandia" not in Page(fleet.study / "report.html").text
