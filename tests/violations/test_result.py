"""The step's result, and the verdicts that outlive it."""

import json
import shutil
from dataclasses import replace

import pyogrio
import pytest
import shapely
from fleet import WUHAN, sealane
from rules.judged import NOON, Waters

from sealane.core.base.errors import UserError
from sealane.core.rules import reading as sources
from sealane.core.rules.events import Event
from sealane.core.violations.review.result import Review, event_of
from sealane.core.violations.review.verdicts import Verdicts

FAST, SLOW, LAWFUL = "244000001", "244000002", "244000003"
REACH = {"name": "Reach", "area": shapely.box(-500, -1000, 500, 1000), **WUHAN}
START_S = NOON + 6060  # the overspeed begins 250 s later, at 13:45:10


def traffic(start_s=START_S):
    waters = Waters(start_s=start_s).sail(FAST, [(250, 9), (100, 12), (600, 9)]).sail(SLOW, [(1500, 4)], (50, -1050))
    return waters.sail(LAWFUL, [(900, 9)], (0, 2000), 180)


@pytest.fixture
def study(tmp_path):
    waters = traffic()
    waters.about[FAST] = {"VesselName": "=1+1"}
    ais = waters.write(tmp_path / "ais.csv")
    with ais.open("a") as file:
        file.write("244000009,2024-06-01T13:50:00+00:00,181,91,102.3,360,LOST\n")
    sealane("voyages", ais, "-o", tmp_path / "study")
    return tmp_path / "study"


def detect(study, *flags, zones=(REACH,)):
    path = Waters().write_zones(study.parent / "zones.geojson", *zones)
    outcome = sealane(
        "violations", study, "--zones", path, "-o", study / "violations.gpkg", "--detector", "rules", *flags
    )
    return Review.open(study / "violations.gpkg"), outcome


def rows(path, layer=None):
    return pyogrio.read_arrow(path, layer=layer)[1].to_pylist()


def dismiss(review, kind, note=""):
    review.give(event_of(next(row for row in review.events if row["kind"] == kind)), "dismissed", note)


def verdicts(review):
    return [(row["kind"], row["verdict"]) for row in review.events]


def test_the_result_holds_events_transits_and_the_ships_without_a_position(study):
    review, outcome = detect(study)
    speeding, passing = rows(review.path, "violations")
    assert (speeding["mmsi"], speeding["name"], speeding["value"], speeding["limit"]) == (FAST, "=1+1", 12, 10)
    assert (speeding["start_time"].isoformat(), speeding["speed_from"]) == ("2024-06-01T13:45:10+00:00", "reported")
    assert (passing["mmsi"], passing["other_mmsi"], passing["closest_m"]) == (FAST, SLOW, 50)
    assert [(row["mmsi"], row["compliant"]) for row in rows(review.path, "transits")] == [
        (FAST, False),
        (SLOW, True),
        (LAWFUL, True),
    ]
    assert outcome["tables"][0]["rows"][0][:2] == ["Reach", "66.7%"]
    assert outcome["tables"][-1]["rows"] == [["244000009", "LOST", "Unknown"]]
    assert [ship["mmsi"] for ship in review.evidence(passing["event_id"])] == [FAST, SLOW]
    assert review.offenders()["rows"] == [[FAST, "=1+1", 2, 0, 1, 0, 0, 1]]


def test_a_result_can_be_repeated_from_its_own_zones(study):
    review, _ = detect(
        study,
        zones=(
            REACH | {"exempt": "unknown"},
            REACH | {"name": "All"},
            {"berth": 1, "area": shapely.box(-90, -900, 90, -500)},
        ),
    )
    sealane("violations", study, "--zones", review.path, "-o", study / "again.gpkg", "--detector", "rules")
    assert [(row["zone"], row["start_s"] > START_S + 300) for row in review.events] == [("All", True)] * 2
    assert Review.open(study / "again.gpkg").events == review.events


def test_zones_away_from_the_traffic_give_empty_layers_and_say_so(study):
    review, outcome = detect(study, zones=({"area": shapely.box(50_000, 0, 51_000, 900), "max_up_kn": 5},))
    assert rows(review.path, "violations") == rows(review.path, "transits") == []
    assert "No ship sailed through a zone" in outcome["summary"][1] and "no upstream direction" in outcome["summary"][2]


def test_dismissed_events_do_not_count_and_go_out_with_every_export(study):
    review, _ = detect(study)
    dismiss(review, "overspeed", "检查")
    assert review.compliance()["rows"][0][1] == "66.7%"
    dismiss(review, "overtaking")
    assert review.compliance()["rows"][0][1:4] == ["100.0%", "100.0%", 0]
    moved = shutil.move(study, study.with_name("moved"))
    for name in ("violations", "transits"):
        sealane("export", moved / "violations.gpkg", "--layer", name, "-o", moved / f"{name}.shp")
    exported = rows(moved / "violations.shp")[0]
    assert (exported["verdict"], exported["note"]) == ("dismissed", "检查")
    assert "13:45:10" in str(exported["start_time"])
    assert all(row["compliant"] for row in rows(moved / "transits.shp"))


def test_a_verdict_survives_other_settings_a_renamed_zone_and_next_weeks_files(study):
    dismiss(detect(study)[0], "overspeed")
    kept = [("overspeed", "dismissed"), ("overtaking", None)]
    assert verdicts(detect(study, zones=(REACH | {"name": "Renamed", "max_up_kn": 8},))[0]) == kept
    stricter, outcome = detect(study, "--tolerance-kn", "3")
    assert [verdict.event.kind for verdict in stricter.unmatched] == ["overspeed"]
    assert "Verdicts that match no event now, and are kept: 1." in outcome["summary"]
    sealane(
        "voyages", study.parent / "ais.csv", traffic(START_S + 7 * 86400).write(study.parent / "next.csv"), "-o", study
    )
    review, _ = detect(study)
    assert verdicts(review) == [*kept, ("overspeed", None), ("overtaking", None)]
    assert [row["verdict"] for row in rows(review.path, "violations")] == ["dismissed", None, None, None]


def test_overlapping_zones_have_their_own_verdicts(study):
    review, _ = detect(study, zones=({"name": "A", "max_kn": 10}, {"name": "B", "max_kn": 11}))
    dismiss(review, "overspeed")
    assert [(row["zone"], row["verdict"]) for row in review.events] == [("A", "dismissed"), ("B", None)]


def test_a_candidate_counts_only_once_it_is_confirmed(study):
    review, _ = detect(study, "--detector", "model")
    assert {row["detector"] for row in review.events} == {"model"}
    assert review.compliance()["rows"][0][1:4] == ["not judged", "not judged", 0]
    review.give(event_of(review.events[0]), "confirmed", "")
    assert review.compliance()["rows"][0][3] == 1
    both, _ = detect(study, "--detector", "both")
    assert all(row["counts"] and 0 <= row["score"] <= 1 for row in both.events) and len(both.events) == 2


def test_a_crash_while_saving_loses_no_other_verdict(tmp_path):
    path, first = tmp_path / "verdicts.jsonl", Event("u_turn", "a", 0, 100)
    Verdicts(path).give(first, "confirmed")
    path.write_bytes(path.read_bytes() + '{"note": "检'.encode()[:-1])
    Verdicts(path).give(replace(first, mmsi="b"), "dismissed", "two\nlines\u2028")
    again = Verdicts(path)
    assert [(one.verdict, one.note) for one in again.current] == [("confirmed", ""), ("dismissed", "two\nlines\u2028")]
    assert again.damaged_lines == 1
    path.write_text(json.dumps({"format_version": 99}))
    with pytest.raises(UserError, match="newer Sealane"):
        Verdicts(path)


def test_split_and_merged_episodes_find_their_verdicts(tmp_path):
    given, whole = Verdicts(tmp_path / "verdicts.jsonl"), Event("overspeed", "a", 0, 600)
    early, late = replace(whole, end_s=100), replace(whole, start_s=300)
    given.give(whole, "dismissed")
    given.give(early, "confirmed")
    matched = given.match([early, late, replace(whole, start_s=700, end_s=800), replace(whole, kind="u_turn")])
    assert [one and one.verdict for one in matched] == ["confirmed", "dismissed", None, None]
    given.give(whole, "")
    assert given.current == [] and given.match([early])[0].verdict == ""


def test_a_large_study_judged_period_by_period_gives_the_same_result(tmp_path, monkeypatch):
    # Periods meet at midnight and noon: these ships are in the zone just then.
    files = [traffic(NOON + 43200 * half_day - 400).write(tmp_path / f"{half_day}.csv") for half_day in range(4)]
    circling = Waters().sail("244000007", [(600, 11, 360)] * 250, (-200, 0), every_s=60).write(tmp_path / "long.csv")
    sealane("voyages", *files, circling, "-o", tmp_path / "study")

    def result():
        review, _ = detect(
            tmp_path / "study", zones=({"max_kn": 11.2, "no_passing": 1, "area": shapely.box(-900, -1000, 900, 1000)},)
        )
        transits = rows(review.path, "transits")
        short = sorted(
            (row["start_time"], row["length_m"], row["n_events"]) for row in transits if row["mmsi"] != "244000007"
        )
        return (
            [(row["start_s"], row["why"]) for row in review.events],
            short,
            sum(row["length_m"] for row in transits),
            len(transits),
        )

    events, short, total_m, count = result()
    monkeypatch.setattr(sources, "BATCH_FIXES", 100)
    batched = result()
    assert len(events) >= 8 and batched[:3] == (events, short, pytest.approx(total_m, abs=1))
    assert batched[3] > count, "the long transit is cut, so there were several periods"
