"""An event holds within what its fixes can show. What is only likely is a candidate."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from fleet import KNOT, SQUARE
from rules.judged import Waters

from sealane.core.rules.detect import find_events
from sealane.core.rules.scene import scene_of
from sealane.core.tracks.certainty import stray_m
from sealane.core.tracks.positions import between

LONG = shapely.box(-500, -2500, 500, 60_000)
SHORT = shapely.box(-500, 0, 500, 300)


def rounded(waters, derived=True, step_m=0, **zone):
    """The events where times have lost their seconds, or positions their last digits."""
    for ship in waters.ships.values():
        if step_m:
            ship["place"] = step_m * (ship["place"] / step_m).round()
        else:
            ship["time_s"] = ship["time_s"] // 60 * 60
    tracks = replace(waters.tracks(derived), resolution_s=np.uint8(0 if step_m else 60), resolution_m=np.uint16(step_m))
    return find_events(scene_of(tracks, waters.zone(**zone)))


@pytest.mark.parametrize("every_s", [61, 70, 89, 119, 175])
@pytest.mark.parametrize("knots", [9, 9.9])
def test_times_without_seconds_make_no_speeder(every_s, knots):
    waters = Waters()
    for late_s in range(0, 60, 7):
        waters.sail(str(late_s), [(3000, knots)], after_s=late_s, every_s=every_s)
    assert rounded(waters, area=LONG, max_kn=10) == []


@pytest.mark.parametrize("every_s", [61, 70, 89, 119])
def test_but_a_speeder_is_one_event_whose_range_holds_the_truth(every_s):
    (event,) = rounded(Waters().sail("a", [(3000, 13)], after_s=31, every_s=every_s), area=LONG, max_kn=10)
    assert not event.doubt and 10 < event.value_low <= 13 <= event.value_high < 16
    assert "to the minute" in event.why


def test_rounded_positions_make_no_speeder_and_no_turn():
    waters = Waters().sail("a", [(4000, 9.5)], course=3, every_s=65).sail("b", [(9000, 1.5)], (300, 0), 2, every_s=65)
    assert rounded(waters, step_m=185, area=LONG, max_kn=10, no_turning=True) == []


def test_ships_in_company_do_not_overtake_for_the_want_of_seconds():
    waters = Waters().sail("a", [(3000, 12)], every_s=71).sail("b", [(3000, 12)], (60, -1800), after_s=29, every_s=67)
    assert rounded(waters, derived=False, area=LONG, no_passing=True) == []


@pytest.mark.parametrize("every_s", [10, 30, 60, 120])
@pytest.mark.parametrize("off_m", [250j, -250j, 300, 200 + 200j])
@pytest.mark.parametrize("count", [1, 2, 6])
def test_wrong_positions_make_no_speeder(every_s, off_m, count):
    waters = Waters().sail("a", [(30 * every_s, 8)], every_s=every_s)
    waters.ships["a"]["place"][12 : 12 + count] += off_m
    events = waters.events(derived=True, area=LONG, max_kn=10)
    assert not [event for event in events if not event.doubt]
    assert count > 2 or events == []


def test_a_speed_just_past_the_tolerance_on_one_leg_is_not_counted():
    waters = Waters().sail("a", [(700, 9.9), (70, 11.3), (700, 9.9)], every_s=70)
    assert [event.doubt for event in waters.events(derived=True, area=LONG, max_kn=10)] == ["unproved"]


@pytest.mark.parametrize("knots", [12, 25, 40])
@pytest.mark.parametrize("derived", [False, True])
def test_being_quick_is_no_escape_from_a_short_zone(knots, derived):
    waters = Waters().sail("a", [(400, knots)], (0, -1000), every_s=2)
    (event,) = waters.events(area=SHORT, max_kn=8, derived=derived)
    assert not event.doubt and event.value == pytest.approx(knots, abs=0.1)
    assert event.end_s - event.start_s == pytest.approx(300 / (knots * KNOT), abs=4)
    assert [(row["status"], row["compliant"]) for row in waters.transits(area=SHORT, max_kn=8)] == [("complete", False)]


def test_with_one_fix_in_a_short_zone_it_is_a_candidate():
    waters = Waters().sail("a", [(400, 25)], (0, -1450), every_s=60)
    assert [(event.doubt, event.value) for event in waters.events(area=SHORT, max_kn=8)] == [("unproved", 25)]


def test_a_ship_that_slows_at_the_edge_or_a_zone_with_its_own_duration_has_no_quick_event():
    assert Waters().sail("a", [(80, 25), (300, 7)], (0, -960), every_s=2).kinds(area=SHORT, max_kn=8) == []
    assert Waters().sail("a", [(400, 25)], (0, -1000), every_s=2).kinds(area=SHORT, max_kn=8, min_dur_s=30) == []


def test_the_range_of_a_pass_grows_with_the_silence_and_holds_the_truth():
    def passing(every_s):
        waters = Waters().sail("fast", [(1200, 9, 30)], (-300, -3000), -15, every_s=every_s)
        (event,) = waters.sail("slow", [(1200, 5)], (-720, -1800), every_s=every_s).events(no_passing=True)
        return event

    truth, sparse = passing(1), passing(230)
    assert sparse.value_low <= truth.value <= sparse.value_high
    assert sparse.value_high - sparse.value_low > 2 * (truth.value_high - truth.value_low)
    assert abs(sparse.value - truth.value) > 5


def test_a_pass_that_may_have_been_outside_the_zone_is_a_candidate():
    def doubts(edge_m):
        waters = Waters().sail("fast", [(1200, 9)], (60, -3000), every_s=170)
        waters.sail("slow", [(1200, 5)], (0, -1800), every_s=170)
        return [event.doubt for event in waters.events(area=shapely.box(-999, -4000, 999, edge_m), no_passing=True)]

    assert [doubts(edge_m) for edge_m in (300, -290, -320)] == [[""], ["unproved"], []]


@pytest.mark.parametrize("degrees_a_minute", [0, 2, 10])
def test_a_ship_that_turns_steadily_strays_no_further_than_allowed(degrees_a_minute):
    dense, sparse = (
        Waters().sail("a", [(1201, 12, 20 * degrees_a_minute)], every_s=every_s).scene(area=SQUARE, max_kn=20)
        for every_s in (1, 200)
    )
    where = np.arange(1201) / 200
    off_m = np.linalg.norm(np.column_stack([between(axis, where) for axis in sparse.xyz.T]) - dense.xyz, axis=1)
    assert (off_m <= stray_m(sparse.legs, where) + 1).all()
