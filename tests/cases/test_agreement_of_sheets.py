"""Every figure on a sheet and in a case file follows from the fixes that are printed with it."""

import re

import pyais
import pytest
import shapely
from cases.lawyer import confirm, cross_examine
from fleet import Fleet, sealane
from rules.seine import lowered_zone

from sealane.core.simulation.scene import simulate

RIVER = {"Too fast", "Too slow", "U-turn", "Overtaking"}


def judged(folder, ais, zones, *flags, which=lambda row: True):
    study = folder / "study"
    sealane("voyages", ais, "-o", study, *flags)
    sealane("violations", study, "--zones", zones, "--detector", "rules", "-o", study / "violations.gpkg")
    confirm(study, which)
    return cross_examine(study, folder)


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ({}, RIVER),
        ({"positions_only": True, "interval_s": 30, "origin": (180, -17)}, RIVER),
        ({"waters": "lane", "rotation_deg": 40}, {"Wrong way", "Anchoring"}),
        ({"waters": "closed"}, {"Entry"}),
    ],
)
def test_each_kind(tmp_path, options, kinds):
    sheets = judged(tmp_path, *simulate(rounds=1, **options).write(tmp_path))
    assert {sheet.kind for sheet in sheets} == kinds
    assert not any("No line can be quoted" in sheet.pdf for sheet in sheets)


def test_a_lapse_a_limit_in_kmh_fractions_of_seconds_and_midnight(tmp_path):
    fleet = Fleet(tmp_path).sail("244000001", [(200, 8), (90, 15), (30, 12), (90, 15), (200, 8)], after_s=86_100.4)
    zones = fleet.write_zones(tmp_path / "zones.geojson", {"max_kn": "24 km/h"})
    (sheet,) = judged(tmp_path, fleet.write(tmp_path / "ais.csv"), zones)
    assert "for 2 min 40 s out of 3 min 20 s" in sheet.sentence and sheet.facts["Rule"] == "At most 12.96 kn"
    assert sheet.facts["Time (UTC)"] == "2020-09-14 23:58:20 to 2020-09-15 00:01:40"
    assert sheet.tables[0][1]["UTC"] == "09-14 23:58:20.400"


def test_an_entry_between_two_fixes(tmp_path):
    fleet = Fleet(tmp_path).sail("244000001", [(1200, 12)], at=(0, -2960), every_s=120)
    fleet.sail("244000002", [(100, 5)], at=(0, 150), after_s=4000)
    zones = fleet.write_zones(tmp_path / "zones.geojson", {"no_entry": 1, "area": shapely.box(-3000, 100, 3000, 600)})
    (sheet,) = judged(tmp_path, fleet.write(tmp_path / "ais.csv"), zones, which=lambda row: row["mmsi"] == "244000001")
    assert "between two fixes 2 min apart" in sheet.sentence and {row["In zone*"] for row in sheet.tables[0]} == {"no"}


def test_real_sentences_decode_to_the_fixes_that_they_are_quoted_for(real_data, tmp_path):
    zones, log = (
        lowered_zone(real_data / "seine", tmp_path / "zone.geojson"),
        real_data / "seine/vernon-20160410.log.gz",
    )
    sheets = judged(tmp_path, log, zones, "--timezone", "Europe/Paris", which=lambda row: row["mmsi"] == "269057507")
    assert {sheet.kind for sheet in sheets} >= {"Too fast", "Overtaking"}
    quoted = re.findall(r"(\d\d:\d\d:\d\d), (!AIVDM\S+)", sheets[0].pdf)
    decoded = {(time, f"{fix.lat:.6f}°N", f"{fix.lon:.6f}°E") for time, line in quoted for fix in [pyais.decode(line)]}
    rows = [row for sheet in sheets for table in sheet.tables for row in table if row["Fix"] != "…"]
    assert {(row["Local time"], row["Latitude"], row["Longitude"]) for row in rows} <= decoded
