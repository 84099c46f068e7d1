"""Docks, calls, bends and anchors, which look like violations and are none."""

import numpy as np
import pytest
import shapely
from fleet import KNOT
from rules.judged import Waters

from sealane.core.geo.land import Land, part_on
from sealane.core.rules.detect import find_events
from sealane.core.rules.scene import scene_of

U_TURN = [(300, 8), (40, 4), (150, 2.5, 180), (40, 4), (300, 8)]


def with_land(waters, metres, derived=False, **zone):
    tiles = {tile: part_on(tile, waters.shape(metres)) for tile in ((3, 51), (3, 52), (4, 51), (4, 52))}
    scene = scene_of(waters.tracks(derived), waters.zone(**zone), land=Land(tiles))
    return [(event.kind, event.doubt) for event in find_events(scene)]


@pytest.mark.parametrize(("every_s", "derived"), [(10, False), (70, False), (70, True)])
@pytest.mark.parametrize(("from_dock_m", "count"), [(-1200, 1), (-350, 0), (250, 0), (1200, 1)])
def test_passing_a_ferry_is_overtaking_only_away_from_its_dock(from_dock_m, count, every_s, derived):
    waters = Waters().sail("ferry", [(900, 6), (200, 0), (900, 6)], (0, -900 * 6 * KNOT), every_s=every_s)
    abeam_s = 900 + from_dock_m / (6 * KNOT) + 200 * (from_dock_m > 0)
    waters.sail(
        "fast", [(600, 15)], (100, from_dock_m - 300 * 15 * KNOT), after_s=round(abeam_s) - 300, every_s=every_s
    )
    assert waters.kinds(derived=derived, no_passing=True) == [("overtaking", "fast")] * count


def test_a_ship_that_has_just_left_its_own_dock_can_overtake():
    waters = Waters().sail("fast", [(300, 0), (300, 15)], (100, 0)).sail("slow", [(900, 5)], (0, -450))
    assert waters.kinds(no_passing=True) == [("overtaking", "fast")]


@pytest.mark.parametrize("call_s", [60, 90, 110])
@pytest.mark.parametrize("every_s", [2, 10, 30])
def test_a_short_call_is_no_u_turn(call_s, every_s):
    legs = [(200, 7), (40, 2.4), (call_s, 0), (40, -2.4), (200, -7)]
    doubts = [event.doubt for event in Waters().sail("a", legs, every_s=every_s).events(no_turning=True)]
    assert doubts == ["unproved"] * (call_s < 3 * every_s)


def test_a_sparse_reversal_at_the_shore_is_a_call_where_no_ship_is_known_to_lie():
    waters = Waters().sail("a", U_TURN, every_s=60)
    apex_m = waters.ships["a"]["place"].imag.max()
    found = [with_land(waters, shapely.box(-999, apex_m + m, 999, 999), True, no_turning=True) for m in (30, 400)]
    assert found == [[], [("u_turn", "")]]


def test_a_turn_to_a_berth_is_listed_and_does_not_count():
    legs = [(300, 8), (60, 3), (200, 0.3, 180), (300, 3), (900, 0)]
    assert [event.doubt for event in Waters().sail("a", legs, heading=True).events()] == ["berthing"]


def test_a_boat_that_drifts_and_runs_back_is_at_most_a_candidate():
    waters = Waters().sail("a", [(900, 1.3), (30, 3, 180), (300, 8)])
    assert [event.doubt for event in waters.events(no_turning=True)] == ["unproved"]


def test_a_jump_back_along_the_track_is_no_u_turn():
    waters = Waters().sail("a", [(1800, 3)], every_s=60)
    waters.ships["a"]["place"][15:18] -= [350j, 700j, 1050j]
    assert waters.kinds(no_turning=True) == []


def hairpin(waters, name, back=False):
    """Round a bend 600 m wide, slowing for it as a turning ship would."""
    legs = [(600, 8), (round(np.pi * 300 / (4 * KNOT)), 4, -180 if back else 180), (600, 8)]
    return waters.sail(name, legs, (600 * back, -2000), after_s=7200 * len(waters.ships))


def test_a_bend_in_a_square_zone_is_known_by_the_land_that_it_goes_round():
    waters = hairpin(Waters(), "a")
    assert with_land(waters, shapely.box(100, -3000, 500, 550), no_turning=True) == []
    assert with_land(waters, shapely.box(2000, -3000, 2500, 550), no_turning=True) == [("u_turn", "")]


def test_or_by_all_the_traffic_that_goes_round_it():
    waters = hairpin(hairpin(Waters(), "a"), "b", back=True)
    assert waters.kinds(no_turning=True) == []
    waters.sail("straight on", [(1500, 8)], (300, -2000))
    assert waters.kinds(no_turning=True) == [("u_turn", "a"), ("u_turn", "b")]


@pytest.mark.parametrize("cable_m", [100, 300, 450])
@pytest.mark.parametrize("derived", [False, True])
def test_a_ship_that_swings_with_the_tide_makes_no_transit(cable_m, derived):
    time_s = np.arange(0, 2 * 86_400, 180)
    bow = np.pi / 2 * np.tanh(10 * np.sin(2 * np.pi * time_s / 44_700))
    place = cable_m * np.exp(1j * bow)
    waters = Waters().add("a", time_s, place=place, sog=np.abs(np.gradient(place, time_s)) / KNOT)
    assert waters.transits(derived=derived) == waters.kinds(derived=derived) == []


@pytest.mark.parametrize("phase_s", range(0, 180, 20))
@pytest.mark.parametrize("from_dock_m", [-150, 150])
def test_a_call_between_two_sparse_fixes_proves_no_overtaking(from_dock_m, phase_s):
    """The ferry lies for 150 s, and may report its full speed before and after."""
    waters = Waters().sail(
        "ferry", [(900 + phase_s, 5), (150, 0), (900, 5)], (0, -(900 + phase_s) * 5 * KNOT), every_s=180
    )
    abeam_s = round(900 + phase_s + from_dock_m / (5 * KNOT) + 150 * (from_dock_m > 0))
    waters.sail("fast", [(1200, 11)], (100, from_dock_m - 600 * 11 * KNOT), after_s=abeam_s - 600, every_s=180)
    assert [event.doubt for event in waters.events(no_passing=True)] in ([], ["unproved"])


@pytest.mark.parametrize("phase_s", range(0, 180, 20))
def test_a_call_between_two_sparse_fixes_proves_no_u_turn_even_far_from_land(phase_s):
    """As at a pontoon, or alongside a ship at anchor."""
    legs = [(900 + phase_s, 5), (40, 2.4), (90, 0), (40, -2.4), (900, -5)]
    assert [e.doubt for e in Waters().sail("a", legs, every_s=180).events(no_turning=True)] in ([], ["unproved"])
