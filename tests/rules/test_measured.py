"""Quick forms of benchmarks/bench_violations.py."""

from dataclasses import replace

import numpy as np
import pytest
from fleet import rows_of, sealane
from rules import seine

from sealane.core.base.study import Study
from sealane.core.rules.detect import find_events
from sealane.core.rules.scene import scene_of
from sealane.core.simulation.agreement import Agreement, match
from sealane.core.simulation.scene import simulate
from sealane.core.tracks.table import concatenate, read_tracks
from sealane.core.zones.kinds import KINDS
from sealane.core.zones.reading import Zone, read_zones
from sealane.core.zones.rules import Rules


@pytest.fixture(scope="module")
def vernon(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("seine") / "study"
    sealane("voyages", *(real_data / "seine").glob("*.log.gz"), "-o", folder, "--timezone", "Europe/Paris")
    return concatenate(list(read_tracks(Study(folder))))


def found(tracks, zones):
    return find_events(scene_of(tracks, read_zones(zones)[0]))


def test_the_seine_has_its_listed_events_and_one_more_overtaking(vernon, real_data):
    events = match(found(vernon, real_data / "seine" / "zone.geojson"), seine.listed_events(real_data / "seine"))
    assert (len(events.matched), events.missed) == (11, ())
    assert [event.subject for event in events.false] == [("overtaking", "024935500", "226002280")]
    assert all(event.berthing for event in events.of("u_turn").matched)


def test_the_seine_without_its_speeds_has_no_speeder(vernon, real_data):
    missing = np.full_like(vernon.sog, np.nan)
    bare = replace(vernon, sog=missing, cog=missing, derived=np.ones(len(missing), bool))
    assert {event.kind for event in found(bare, real_data / "seine" / "zone.geojson")} == {"u_turn", "overtaking"}


def test_overspeeds_on_the_seine_match_a_plain_count(vernon, real_data, tmp_path):
    events = found(vernon, seine.lowered_zone(real_data / "seine", tmp_path / "lowered.geojson"))
    speeding = match(events, seine.counted_overspeeds(real_data / "seine"), slack_s=0).of("overspeed")
    assert (len(speeding.matched), speeding.false, speeding.missed) == (13, (), ())


def test_planted_events_are_found_and_near_misses_are_not():
    total = Agreement()
    for seed in range(24):
        sim = simulate(seed, waters=["river", "river", "river", "harbour", "lane", "closed"][seed % 6], rounds=3)
        total += match(find_events(scene_of(sim.tracks, Zone(sim.polygon, Rules(**sim.rules)))), sim.truth)
    assert total.false == ()
    assert all(total.of(kind).recall >= 0.95 for kind in KINDS) and total.recall >= 0.98


@pytest.mark.parametrize(
    ("scene", "counted", "candidates", "transits"),
    [
        ("minutes-only", 0, 0, 6),
        ("bad-fixes-speed", 0, 0, 9),
        ("ferry-90s-call", 0, 0, 1),
        ("short-zone", 4, 1, 5),
        ("anchor-swing", 0, 0, 0),
        ("unknown-zone-field", 1, 0, 1),
    ],
)
def test_the_scenes_give_their_right_answers(real_data, tmp_path, scene, counted, candidates, transits):
    folder, result = real_data.parent / "cases" / "scenes" / scene, tmp_path / "found.gpkg"
    sealane("voyages", folder / "ais.csv", "-o", tmp_path / "study")
    sealane("violations", tmp_path / "study", "--zones", folder / "zones.geojson", "-o", result)
    counts = [row["counts"] for row in rows_of(result, "violations")]
    assert (counts.count(True), counts.count(False), len(rows_of(result, "transits"))) == (
        counted,
        candidates,
        transits,
    )
