"""Transits, and the conditions under which a zone's rules bind."""

from datetime import UTC, datetime

import numpy as np
import pytest
import shapely
from fleet import KNOT, WUHAN
from hypothesis import given
from hypothesis import strategies as st
from rules.judged import NOON, Waters

from sealane.core.rules.detect import as_candidates, combine
from sealane.core.rules.events import Event
from sealane.core.violations.steps import ViolationSettings

REACH = shapely.box(-500, -1000, 500, 1000)
THIN = shapely.box(-500, -20, 500, 20)


def speeder(**waters):
    return Waters(**waters).sail("a", [(600, 14)])


def verdicts(waters, **options):
    return [(row["status"], row["reason"], row["compliant"]) for row in waters.transits(**{"area": REACH, **options})]


def test_a_lawful_transit_is_listed_from_edge_to_edge():
    (transit,) = Waters().sail("a", [(1000, 8)]).transits(area=REACH, **WUHAN)
    assert (transit["status"], transit["direction"], transit["compliant"]) == ("complete", "upbound", True)
    assert (transit["length_m"], transit["judged_m"], transit["mean_sog"]) == pytest.approx((2000, 2000, 8), abs=0.2)
    assert transit["start_time"].timestamp() == pytest.approx(NOON + 1000 / (8 * KNOT), abs=0.1)


def test_the_distance_in_violation_is_counted_once():
    waters = Waters().sail("a", [(800, 12)]).sail("b", [(1800, 4)], (50, -1300))
    transit = waters.transits(area=REACH, **WUHAN)[0]
    assert transit["n_events"] == 2 and 1870 < transit["breach_m"] <= 2000


def test_two_fixes_either_side_of_a_thin_zone_are_one_transit_and_no_event():
    waters = Waters().sail("a", [(61, 20)], (0, -300), every_s=60)
    assert verdicts(waters, area=THIN, max_kn=10) == [("not_judged", "too few fixes in the zone", None)]
    assert waters.kinds(area=THIN, max_kn=10) == []


def test_the_same_two_fixes_90_minutes_apart_are_nothing():
    waters = Waters().sail("a", [(61, 20)], (0, -300), every_s=60)
    waters.ships["a"]["time_s"][1] = NOON + 5400
    assert waters.transits(area=THIN, **WUHAN) == waters.kinds(area=THIN, **WUHAN) == []


def test_a_mooring_parts_two_partial_transits():
    waters = Waters().sail("a", [(500, 8), (3600, 0), (500, 8)])
    assert verdicts(waters, max_kn=10) == [("partial", "begins or ends in the zone", True)] * 2


def test_an_unobserved_stretch_is_left_out_of_the_judged_distance():
    waters = Waters().sail("a", [(1000, 8)])
    waters.ships["a"] = {name: np.delete(values, slice(31, 65)) for name, values in waters.ships["a"].items()}
    (transit,) = waters.transits(area=REACH, max_kn=10)
    assert (transit["status"], transit["reason"]) == ("partial", "gap in the fixes")
    assert transit["judged_m"] == pytest.approx(2000 - 350 * 8 * KNOT, abs=1)


@given(st.lists(st.tuples(st.integers(-150, 150), st.integers(1, 4)), min_size=1, max_size=10), st.integers(0, 99))
def test_transits_are_as_long_as_the_track_inside_the_zone(bends, seed):
    legs = [leg for turn, minutes in bends for leg in ((1, 12, turn), (130 * minutes - 1, 12))]
    waters = Waters().sail("a", [*legs, (131, 12)], (0, -900), every_s=130)
    discs = shapely.buffer(shapely.points(np.random.default_rng(seed).uniform(-1500, 1500, (5, 2))), 700, quad_segs=2)
    area = shapely.union_all(discs[1:]).difference(discs[0])
    place = waters.ships["a"]["place"]
    points = np.column_stack([place.real, place.imag])
    inside_m = shapely.length(
        shapely.intersection(shapely.linestrings(np.stack([points[:-1], points[1:]], 1)), area)
    ).sum()
    transits = waters.transits(area=area, max_kn=20)
    # A transit takes in any minute outside, 370 m here, after which the ship is back.
    pieces = len(shapely.get_parts(shapely.LineString(points).intersection(area)))
    assert -2 <= sum(row["length_m"] for row in transits) - inside_m <= 2 + 371 * max(pieces - len(transits), 0)


def test_limits_by_direction_are_not_judged_without_one():
    assert speeder().kinds(max_up_kn=10, max_dn_kn=12) == []
    assert verdicts(speeder(), max_up_kn=10) == [("not_judged", "no upstream direction is set", None)]
    assert verdicts(speeder(), max_up_kn=10, no_turning=True) == [("partial", "no upstream direction is set", True)]


@pytest.mark.parametrize(
    ("ship", "expected"),
    [
        (({"ship_type": "cargo", "length_m": float(np.float32(19.8))}), ("complete", None, False)),
        (({"ship_type": "cargo", "length_m": 19.7}), ("not_judged", "below the minimum length", None)),
        (({"ship_type": "cargo", "length_m": None}), ("not_judged", "ship length unknown", None)),
        (({"ship_type": "pilot", "length_m": 30}), ("not_judged", "exempt type", None)),
        (({"ship_type": "unknown", "length_m": 30}), ("complete", None, False)),
    ],
)
def test_length_and_type_decide_whom_the_rules_bind(ship, expected):
    assert verdicts(speeder(), fleet={"a": ship}, max_kn=10, min_len_m=19.8, exempt=("pilot",)) == [expected]


@pytest.mark.parametrize(
    ("utc", "binds"),
    [
        ("2023-11-01 03:00", False),
        ("2023-11-01 04:10", True),
        ("2023-12-31 23:58", True),
        ("2024-02-29 12:00", True),
        ("2024-05-01 03:00", True),
        ("2024-05-01 04:10", False),
        ("2024-07-01 12:00", False),
    ],
)
def test_a_season_runs_across_the_new_year_by_local_midnights(utc, binds):
    waters = speeder(lon=-70, lat=42, start_s=datetime.fromisoformat(utc).replace(tzinfo=UTC).timestamp())
    season = {"max_kn": 10, "start_day": "11-01", "end_day": "04-30", "timezone": "America/New_York"}
    assert verdicts(waters, **season) == [("complete", None, False) if binds else ("not_judged", "out of season", None)]


def test_a_zones_own_tolerance_duration_and_berth_areas_apply():
    assert speeder().kinds(max_kn=10) == [("overspeed", "a")]
    assert speeder().kinds(max_kn=10, tol_kn=4) == []
    assert speeder().kinds(max_kn=10, min_dur_s=700) == []
    assert speeder().kinds(max_kn=10, settings=ViolationSettings(tolerance_kn=4)) == []
    assert speeder().kinds(max_kn=10, tol_kn=0, settings=ViolationSettings(tolerance_kn=4)) == [("overspeed", "a")]
    assert verdicts(speeder(), max_kn=10, berth=REACH.buffer(10)) == [("not_judged", "in a berth area", None)]


def test_a_zones_rules_bind_the_models_events_too():
    waters = speeder().sail("b", [(600, 6)], (50, -1000))
    seen = [
        Event(kind, "a", NOON + 200, NOON + 300, "b" * (kind == "overtaking"))
        for kind in ("overspeed", "u_turn", "overtaking")
    ]

    def kept(**options):
        return [event.kind for event in as_candidates(waters.scene(**options), seen)]

    assert kept(**WUHAN) == ["overspeed", "overtaking"]  # the ship held its course
    assert kept(max_kn=10) == ["overspeed"]
    assert kept(max_kn=15, no_passing=True) == ["overtaking"]
    assert kept(**WUHAN, exempt=("pilot",), fleet={"a": {"ship_type": "pilot"}}) == []
    assert kept(**WUHAN, start_day="11-01", end_day="04-30") == []
    assert kept(**WUHAN, area=shapely.box(2000, 0, 3000, 1000)) == []


def test_the_model_scores_the_rules_events_and_adds_only_what_is_new():
    found = [Event("overtaking", "a", 0, 100, "b"), Event("u_turn", "c", 10, 100)]
    seen = [
        Event(kind, mmsi, 50, 150, other, detector="model")
        for kind, mmsi, other in (("overtaking", "a", "b"), ("overtaking", "b", "a"), ("u_turn", "d", ""))
    ]
    combined = [(event.mmsi, event.detector, event.score) for event in combine(found, [0.9, 0.2], seen)]
    assert combined == [("a", "both", 0.9), ("c", "rules", 0.2), ("d", "model", None)]


def test_a_ship_of_unknown_type_is_marked_where_some_types_are_exempt():
    marked, plain = (speeder().events(max_kn=10, exempt=exempt)[0] for exempt in (("pilot",), ()))
    assert (marked.type_unknown, plain.type_unknown) == (True, False)
    assert marked.why == f"{plain.why} The ship's type is unknown, so it may be exempt."
