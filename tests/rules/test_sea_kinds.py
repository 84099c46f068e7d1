"""Wrong way, entry and anchoring."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from fleet import KNOT
from rules.judged import Waters

from sealane.core.geo.land import Land, part_on
from sealane.core.rules.detect import find_events
from sealane.core.rules.scene import scene_of

LANE = {"area": shapely.box(-900, -5000, 900, 5000), "lane_deg": 0}
CLOSED = {"area": shapely.box(-500, -500, 500, 500), "no_entry": True}


def doubts(waters, status=15, land=None, **zone):
    tracks = replace(waters.tracks(), status=np.uint8(status))
    ashore = Land({(4, 52): part_on((4, 52), waters.shape(land))} if land else {})
    return [event.doubt for event in find_events(scene_of(tracks, waters.zone(**zone), land=ashore))]


@pytest.mark.parametrize(("lon", "lat"), [(4, 52), (180, -60)])
@pytest.mark.parametrize("every_s", [10, 180])
@pytest.mark.parametrize("derived", [False, True])
def test_sailing_down_a_lane_is_one_event_as_long_as_the_lane(lon, lat, every_s, derived):
    waters = Waters(lon, lat).sail("a", [(2600, 10)], (200, 6000), 180, every_s=every_s)
    (event,) = waters.events(derived=derived, **LANE)
    assert (event.kind, event.doubt) == ("wrong_way", "")
    assert 10_000 - 2 * every_s * 10 * KNOT - 20 <= event.value <= 10_000


@pytest.mark.parametrize("course", [0, 20, 45, 90, 110, 135, 145, 215, 270])
def test_a_ship_that_follows_joins_or_crosses_is_not_going_the_wrong_way(course):
    start = -4000 * np.array([np.sin(np.radians(course)), np.cos(np.radians(course))])
    assert Waters().sail("a", [(1600, 10)], start, course).kinds(**LANE) == []


@pytest.mark.parametrize(
    ("legs", "at"),
    [([(2000, 10)], (897, 5000)), ([(9000, 1)], (0, 3000)), ([(50, 10), (90, 8, 180), (600, 10)], (0, 0))],
    ids=["on the edge", "adrift", "turning to join"],
)
def test_nor_is_one_that_is(legs, at):
    assert Waters().sail("a", legs, at, 180).kinds(**LANE) == []


def test_two_fixes_or_a_status_that_may_excuse_it_make_a_candidate():
    assert doubts(Waters().sail("a", [(200, 12)], (0, 0), 180, every_s=150), **LANE) == ["unproved"]
    assert [doubts(Waters().sail("a", [(900, 6)], (0, 0), 180), status, **LANE) for status in (0, 3)] == [
        [""],
        ["status"],
    ]


def test_an_entry_has_its_depth_and_its_time():
    (event,) = Waters().sail("a", [(800, 10)], (300, -2000)).events(**CLOSED)
    assert (event.kind, event.doubt, event.value) == ("entry", "", 200)
    assert event.end_s - event.start_s == pytest.approx(1000 / (10 * KNOT), abs=20)


def test_a_ship_that_lies_in_a_closed_area_has_entered_it_once():
    assert Waters().sail("a", [(400, 10), (7200, 0), (400, 10)]).kinds(**CLOSED) == [("entry", "a")]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_skirting_the_edge_is_no_entry_even_with_wild_fixes(count):
    waters = Waters().sail("a", [(800, 10)], (495, -2000))
    waters.ships["a"]["place"][39 : 39 + count] -= 300
    assert waters.kinds(**CLOSED) == []


@pytest.mark.parametrize(("width_m", "found"), [(4000, [""]), (80, ["unproved"]), (20, [])])
def test_a_leg_through_a_thin_area_counts_if_the_ship_could_not_have_gone_round(width_m, found):
    waters = Waters().sail("a", [(1500, 10)], (0, -3300), every_s=240)
    assert doubts(waters, area=shapely.box(-width_m / 2, -150, width_m / 2, 0), no_entry=True) == found


def test_nothing_is_entered_across_a_gap_or_in_a_berth_area():
    waters = Waters().sail("a", [(5500, 2)], (0, -3000), every_s=5400)
    assert waters.kinds(**CLOSED) == []
    assert Waters().sail("a", [(800, 10)]).kinds(**CLOSED, berth=shapely.box(-50, -600, 50, 600)) == []


def lying(hours=3, cable_m=120, at=500 + 500j, drift_kn=0, knots=None):
    time_s = np.arange(0, hours * 3600, 60)
    place = at + cable_m * np.exp(1j * np.sin(time_s / 600)) + drift_kn * KNOT * time_s
    return Waters().add("a", time_s, place=place, sog=knots or np.abs(np.gradient(place, time_s)) / KNOT)


@pytest.mark.parametrize(
    ("ship", "status", "found"),
    [
        ({}, 15, [""]),
        ({}, 0, [""]),
        ({"hours": 1}, 0, ["unproved"]),
        ({"hours": 0.5}, 15, ["unproved"]),
        ({"hours": 0.5, "cable_m": 0}, 1, [""]),
        ({"hours": 0.25}, 1, []),
        ({"cable_m": 0}, 15, ["unproved"]),
        ({"cable_m": 0}, 5, []),
        ({}, 2, ["status"]),
        ({"cable_m": 0, "drift_kn": 0.15}, 15, []),
        ({"cable_m": 0, "drift_kn": 0.45}, 15, []),
        ({"knots": 1.2}, 15, []),
        ({"at": 4905 + 500j}, 1, ["unproved"]),
        ({"at": 5200 + 500j}, 1, []),
    ],
)
def test_anchoring_needs_a_swing_or_the_status_and_time(ship, status, found):
    assert doubts(lying(**ship), status, no_anchor=True) == found


def test_a_ship_at_a_quay_is_not_at_anchor_whatever_it_reports():
    quay = shapely.box(100, 530, 900, 900)
    assert doubts(lying(cable_m=0), 1, quay, no_anchor=True) == []
    assert doubts(lying(at=500 + 390j), 1, quay, no_anchor=True) == [""]
