"""Files that are added to a study inherit its settings, keep their own, and can be loaded again from the report."""

import shlex
from datetime import timedelta
from zoneinfo import ZoneInfo

import shapely
from ais.ships import START, Loaded, Ship, changed
from fleet import HEADER, sealane, write_layer
from page import Page


def day(number, mmsi="1", **others):
    return Ship(mmsi, start=START + timedelta(number), **others).sail().rows


def in_paris(rows, spelling="%Y-%m-%d %H:%M:%S"):
    return changed(rows, BaseDateTime=lambda time: time.astimezone(ZoneInfo("Europe/Paris")).strftime(spelling))


def unnamed(rows):
    """Another supplier: its own names, and km/h."""
    return [
        {"boat": row["MMSI"], "when": row["BaseDateTime"], "x": row["LON"], "y": row["LAT"], "v": row["SOG"] * 1.852}
        for row in rows
    ]


SUPPLIER = "--columns", "mmsi=boat,time=when,sog=v", "--speed-unit", "kmh", "--timezone", "UTC"


def test_the_time_zone_and_the_gap_are_inherited(load):
    first, second = day(0, step_s=3000), day(1, "2", step_s=3000)
    load(in_paris(first), "--timezone", "Europe/Paris", "--gap-min", 60)
    study = load(changed(in_paris(second), Other=1), "--add", name="b.csv")
    study.holds(first + second)
    assert len(study.voyages) == 2 and "read as Europe/Paris" in study.summary


def test_each_file_is_read_like_the_last_with_its_header(load):
    load(in_paris(day(0), "%d/%m/%Y %H:%M:%S"), "--timezone", "Europe/Paris")
    load(unnamed(day(1)), "--add", *SUPPLIER, name="b.csv")
    # Alone, the 2nd of April could be the 4th of February.
    paris = load.file(in_paris(day(19), "%d/%m/%Y %H:%M:%S"), "c.csv")
    study = load(unnamed(day(2)), paris, "--add", name="d.csv")
    study.holds(day(0) + day(1) + day(2) + day(19), HEADER[:5])
    zones = [record["settings"]["timezone"] for record in study.manifest["inputs"]]
    assert zones == ["Europe/Paris", "UTC", "UTC", "Europe/Paris"]


def test_a_file_too_small_to_show_its_speed_unit_takes_its_suppliers(load):
    load(changed(day(0), SOG=18.52))
    load(changed(day(1)[:1], SOG=18.52), "--add", name="b.csv").holds(day(0) + day(1)[:1])


def test_the_area_and_ship_types_are_inherited_but_not_the_period(load):
    def traffic(number):
        return day(number, ShipType=70) + day(number, "2", ShipType=80) + day(number, "3", lat=50, ShipType=70)

    area = write_layer(load.folder / "area.geojson", [({}, shapely.box(-71, 42, -70, 43))])
    load(traffic(0), "--area", area, "--ship-types", "cargo", "--end", "2023-03-14")
    area.unlink()
    load(traffic(1), "--add", name="b.csv").holds(day(0) + day(1))
    assert set(load(traffic(2), "--add", "--ship-types", "", name="c.csv")["mmsi"]) == {"1", "2"}


def test_a_file_that_the_study_holds_is_not_counted_again(load):
    before = load(day(0)).manifest
    study = load(load.folder / "ais.csv", "--add")
    assert [study.manifest[key] for key in ("import_id", "import", "inputs")] == [
        before[key] for key in ("import_id", "import", "inputs")
    ]
    assert "already held 1 file" in study.summary


def test_a_folder_that_is_added_again_keeps_each_files_own_reading(load):
    (load.folder / "in").mkdir()
    load(in_paris(day(0)), "--timezone", "Europe/Paris", name="in/a.csv")
    load(day(1), "--add", "--timezone", "UTC", name="in/b.csv")
    load.file(day(2), "in/c.csv")
    study = load(load.folder / "in", "--add")
    study.holds(day(0) + day(1) + day(2))
    assert study.dropped == {}
    assert "another time zone" in load.refusal(load.folder / "in" / "a.csv", "--add", "--timezone", "UTC")


def test_the_reports_recipe_remakes_a_study_of_several_loads(load, monkeypatch):
    area = write_layer(load.folder / "area.geojson", [({}, shapely.box(-71, 42, -70.47, 43))])
    (load.folder / "next").mkdir()
    load(in_paris(day(0)), "--timezone", "Europe/Paris", "--gap-min", 45, "--bbox=-72,41,-70,43")
    load(unnamed(day(1) + day(5)), "--add", *SUPPLIER, "--end", "2023-03-16", "--area", area, name="b c.csv")
    study = load(in_paris(day(2)), "--add", "--gap-min", 30, "--bbox=", name="next/ais.csv")
    sealane("report", load.study, "-o", load.study / "report.html")
    commands = Page(load.study / "report.html").commands
    assert len(commands) == 3 and str(load.folder) not in "".join(commands)
    (load.study / "import-areas").rename(load.folder / "import-areas")
    monkeypatch.chdir(load.folder)
    for command in commands:
        sealane(*shlex.split(command.replace("STUDY", "again"))[1:])
    assert Loaded(load.folder / "again").manifest["import_id"] == study.manifest["import_id"]
