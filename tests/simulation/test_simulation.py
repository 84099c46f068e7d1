"""The planted truth, checked against what can be measured on the fixes themselves."""

import json

import numpy as np
import pyarrow.csv
import pyproj
import pytest
import shapely

from sealane.core.rules.events import Event
from sealane.core.simulation import scripts
from sealane.core.simulation.agreement import match
from sealane.core.simulation.scene import simulate

GEOD = pyproj.Geod(ellps="WGS84")


def rows_of(tracks, mmsi):
    run = list(tracks.mmsi).index(mmsi)
    return np.arange(*tracks.offsets[run : run + 2])


def legs(tracks):
    """Bearing, knots and whether both ends are of one ship."""
    bearing, _, metres = GEOD.inv(tracks.lon[:-1], tracks.lat[:-1], tracks.lon[1:], tracks.lat[1:])
    return bearing, metres / np.maximum(np.abs(np.diff(tracks.time_s)), 1) * 3600 / 1852, np.diff(tracks.run) == 0


@pytest.mark.parametrize("waters", ["river", "harbour"])
def test_reported_motion_agrees_with_the_positions(waters):
    tracks = simulate(3, waters=waters, noise_m=0, lost=0, origin=(179.99, 70), rotation_deg=77).tracks
    bearing, knots, same = legs(tracks)
    assert np.abs(knots - (tracks.sog[:-1] + tracks.sog[1:]) / 2)[same].max() < 0.8
    assert np.percentile(np.abs((bearing - tracks.cog[:-1] + 180) % 360 - 180)[same & (knots > 3)], 95) < 3
    assert np.abs(np.diff(tracks.sog))[same].max() < 4


@pytest.mark.parametrize("seed", range(3))
def test_a_ship_is_over_the_limit_exactly_when_the_truth_says(seed):
    scene = simulate(seed, waters="harbour", noise_m=0)
    tracks, planted = scene.tracks, np.zeros(len(scene.tracks.lon), bool)
    for event in scene.truth:
        rows = rows_of(tracks, event.mmsi)
        during = (tracks.time_s[rows] >= event.start_s - 2) & (tracks.time_s[rows] <= event.end_s + 2)
        planted[rows] |= during & (event.kind == "overspeed")
    over = (tracks.sog > scene.rules["max_kn"]) & shapely.contains_xy(scene.polygon, tracks.lon, tracks.lat)
    assert over.sum() > 20
    assert not (over & ~planted).any()
    assert over[planted].mean() > 0.9


@pytest.mark.parametrize("waters", ["river", "harbour"])
def test_the_overtaker_goes_from_astern_to_ahead(waters):
    scene = simulate(1, rounds=12, waters=waters, noise_m=0, scripts=[scripts.overtaking])
    tracks, events = scene.tracks, [event for event in scene.truth if event.kind == "overtaking"]
    assert len(events) == 12
    for event in events:
        first, second = rows_of(tracks, event.mmsi), rows_of(tracks, event.other_mmsi)
        for when, sign in ((event.start_s, -1), (event.end_s, 1)):
            places = [
                np.interp(when, tracks.time_s[r], x[r]) for r in (second, first) for x in (tracks.lon, tracks.lat)
            ]
            bearing, _, metres = GEOD.inv(*places)
            course = tracks.cog[second][np.searchsorted(tracks.time_s[second], when)]
            assert 30 < sign * metres * np.cos(np.radians(bearing - course)) < 70


def test_a_turning_ship_leaves_the_way_it_came():
    scene = simulate(2, rounds=6, waters="harbour", noise_m=0, scripts=[scripts.u_turn, scripts.swing])
    assert [event.kind for event in scene.truth] == ["u_turn"] * 12
    for event in scene.truth:
        rows = rows_of(scene.tracks, event.mmsi)
        before, after = scene.tracks.cog[rows][
            np.searchsorted(scene.tracks.time_s[rows], [event.start_s - 50, event.end_s + 50])
        ]
        assert np.cos(np.radians(before - after)) < -0.5


def test_interval_rotation_and_place_change_neither_truth_nor_motion():
    plain, moved = simulate(5), simulate(5, rotation_deg=200, origin=(-70, -55))
    assert plain.truth == moved.truth == simulate(5, interval_s=180, noise_m=20).truth != simulate(6).truth
    (_, knots, same), (_, moved_knots, _) = legs(plain.tracks), legs(moved.tracks)
    np.testing.assert_allclose(knots[same], moved_knots[same], atol=1e-3)


def test_files_hold_the_scene(tmp_path):
    scene = simulate(0, rounds=1, interval_s=60)
    fixes, zones = scene.write(tmp_path)
    np.testing.assert_allclose(pyarrow.csv.read_csv(fixes)["LAT"], scene.tracks.lat, atol=1e-7, rtol=0)
    assert json.loads(zones.read_text())["features"][0]["properties"] == scene.rules
    assert scene.polygon.is_valid


def test_matching_is_one_to_one_and_minds_the_roles():
    truth = [Event("overtaking", "a", 0, 60, "b"), Event("u_turn", "a", 1000, 1100), Event("overspeed", "c", 0, 9)]
    found = [Event("overtaking", "b", 0, 60, "a"), Event("u_turn", "a", 900, 950), Event("u_turn", "a", 1000, 1100)]
    agreement = match([*found, Event("overspeed", "c", 500, 600)], truth)
    assert (agreement.precision, agreement.recall, agreement.f1) == pytest.approx((1 / 4, 1 / 3, 2 / 7))
    assert agreement.of("u_turn").recall == 1
