import numpy as np
import pytest
import shapely
from fleet import KNOT, WUHAN
from hypothesis import given
from hypothesis import strategies as st
from rules.judged import NOON, Waters

U_TURN = [(300, 8), (40, 4), (150, 2.5, 180), (40, 4), (300, 8)]
CREEP = [(400, 6), (600, 1.2), (400, 6)]
BURST = [(200, 8), (120, 12), (200, 8)]


def half_circle(radius_m, knots):
    return round(np.pi * radius_m / (knots * KNOT)), knots, 180


def passing(waters, abeam_m=60, **heard):
    return waters.sail("fast", [(1200, 9)], (abeam_m, -3000), **heard).sail("slow", [(1200, 5)], (0, -1800), **heard)


def test_an_overspeed_carries_its_evidence():
    (event,) = Waters().sail("a", BURST).events()
    assert (event.kind, event.value, event.limit, event.n_fixes, event.derived) == ("overspeed", 12, 10, 12, False)
    assert (event.start_s - NOON, event.end_s - NOON) == (200, 310)
    assert event.why == (
        "Above the upbound limit of 10 kn for 110 s (12 fixes). It reported 12 kn or more at two fixes in a row."
    )


def test_limits_go_by_direction_and_a_crossing_ship_has_the_higher():
    waters = Waters().sail("down", [(300, 12)], course=180).sail("across", [(300, 12)], (0, 0), 90)
    waters.sail("fast down", [(300, 14)], (900, 0), 180).sail("fast across", [(300, 14)], (0, 900), 90)
    assert sorted(waters.kinds()) == [("overspeed", "fast across"), ("overspeed", "fast down")]


@pytest.mark.parametrize("knots", [10.1, 40])
def test_one_noisy_fix_is_no_overspeed(knots):
    waters = Waters().sail("a", [(600, 9.8)])
    waters.ships["a"]["sog"][30] = knots
    assert waters.kinds(**WUHAN, tol_kn=0, min_dur_s=0) == []


def test_one_wild_fix_does_not_set_the_measured_speed():
    waters = Waters().sail("a", BURST)
    waters.ships["a"]["sog"][25] = 40
    assert [event.value for event in waters.events()] == [12]


def test_a_reported_speed_that_the_positions_deny_is_no_overspeed():
    waters = Waters().sail("a", [(600, 6)])
    waters.ships["a"]["sog"][10:40] = 19
    assert waters.kinds() == []


def test_derived_speed_shrugs_off_a_jittering_clock_but_not_a_speeder():
    waters = Waters().sail("lawful", [(900, 9.7)], every_s=5).sail("fast", [(900, 11.5)], (900, -2000), every_s=5)
    for ship in waters.ships.values():
        ship["time_s"] += np.random.default_rng(0).uniform(-2, 2, len(ship["time_s"]))
    (event,) = waters.events(derived=True)
    assert (event.mmsi, event.derived) == ("fast", True)


def test_an_episode_goes_on_over_a_short_lapse_and_not_a_long_one():
    assert len(Waters().sail("a", [(100, 12), (40, 9), (100, 12)]).events()) == 1
    assert len(Waters().sail("a", [(100, 12), (200, 9), (100, 12)]).events()) == 2


@given(st.lists(st.tuples(st.integers(8, 30), st.sampled_from([6, 9.9, 10.5, 10.6, 13])), min_size=1, max_size=8))
def test_overspeeds_cover_exactly_the_spells_past_the_tolerance(spells):
    waters = Waters().sail("a", [(10 * fixes, knots) for fixes, knots in spells], (0, -4900))
    ship, events = waters.ships["a"], waters.events(area=shapely.box(-99, -5000, 99, 20_000), max_kn=10)
    covered = [any(event.start_s <= time_s <= event.end_s for event in events) for time_s in ship["time_s"]]
    assert all(np.array(covered)[ship["sog"] > 10.5])
    assert not any(np.array(covered)[ship["sog"] <= 10])


def test_creeping_upstream_is_too_slow_but_downstream_has_no_minimum():
    (event,) = Waters().sail("a", CREEP).events()
    assert (event.kind, event.value, event.limit) == ("underspeed", 1.2, 2)
    assert Waters().sail("a", CREEP, course=180).kinds() == []
    assert Waters().sail("a", [(900, 1.2)]).kinds() == [("underspeed", "a")]


@pytest.mark.parametrize(
    "legs",
    [
        [(400, 6), (400, 1.2), (900, 0)],
        [(900, 0), (400, 1.2), (400, 6)],
        [(400, 6), (250, 1.2)],
        [(3000, 0)],
    ],
    ids=["berthing", "leaving", "switching off", "moored"],
)
def test_slowing_into_or_out_of_a_stop_is_not_too_slow(legs):
    assert Waters().sail("a", legs).kinds() == []


@pytest.mark.parametrize("every_s", [5, 30, 60])
@pytest.mark.parametrize("derived", [False, True])
def test_a_u_turn_is_one_event(every_s, derived):
    (event,) = Waters().sail("a", U_TURN, every_s=every_s).events(derived=derived)
    assert event.kind == "u_turn" and event.value > 165 and not event.berthing
    assert event.start_s < NOON + 415 < event.end_s < event.start_s + 360


def test_slowing_for_a_turn_is_not_too_slow_as_well():
    legs = [(300, 8), (300, 1.2), (200, 1, 180), (300, 8)]
    assert Waters().sail("a", legs).kinds() == [("u_turn", "a")]


def test_a_swing_on_the_way_to_a_berth_is_marked_as_berthing():
    legs = [(300, 8), (60, 3), (200, 0.3, 180), (300, 3), (900, 0)]
    assert [(event.kind, event.berthing) for event in Waters().sail("a", legs, heading=True).events()] == [
        ("u_turn", True)
    ]


def test_a_course_through_north_is_no_u_turn():
    assert Waters().sail("a", [(30, 8, 2), (30, 8, -2)] * 10, course=359).kinds() == []


@pytest.mark.parametrize("radius_m", [150, 300, 800])
@pytest.mark.parametrize("every_s", [10, 60, 180])
@pytest.mark.parametrize("derived", [False, True])
def test_a_bend_of_180_degrees_taken_at_speed_is_no_u_turn(radius_m, every_s, derived):
    waters = Waters().sail("a", [(600, 8), half_circle(radius_m, 8), (600, 8)], every_s=every_s)
    assert waters.kinds(derived=derived) == []


@pytest.mark.parametrize("drawn", [False, True])
def test_up_and_down_stay_right_round_a_bend(drawn):
    """The river runs north, east and then south; the ships slow in the bend, as a turning one would."""
    river = Waters().sail("river", [(600, 8), half_circle(300, 8), (600, 8)]).ships["river"]["place"]
    middle = shapely.LineString(np.column_stack([river.real, river.imag]))
    zone = {"area": middle.buffer(100, cap_style="flat"), **WUHAN, "up_bearing": 90}
    if drawn:
        zone |= {"area": shapely.box(-3000, -3000, 3000, 3000), "centreline": middle.reverse()}
    waters = Waters().sail("up", [(600, 8), half_circle(300, 4), (300, 12)])
    waters.sail("down", [(600, 8), (*half_circle(300, 4)[:2], -180), (300, 12)], (600, -2000))
    assert [(event.kind, event.mmsi, event.limit) for event in waters.events(**zone)] == [("overspeed", "up", 10)]


@pytest.mark.parametrize("heading", [False, True])
@pytest.mark.parametrize("every_s", [10, 70])
def test_a_ferry_backing_off_its_dock_makes_no_u_turn(heading, every_s):
    legs = [(300, 8), (60, 3), (180, 0), (60, -3), (90, 1, 180), (400, 8)]
    assert Waters().sail("a", legs, every_s=every_s, heading=heading).kinds() == []


def test_going_astern_is_no_u_turn():
    assert Waters().sail("a", [(300, 6), (20, 0.3), (400, -3)], heading=True).kinds() == []


def test_a_wild_position_is_no_u_turn():
    waters = Waters().sail("a", [(900, 6)])
    waters.ships["a"]["place"][40] -= 250j
    assert waters.kinds() == []


def test_swinging_at_anchor_is_nothing():
    waters = Waters().sail("a", [(200_000, 0.2)])
    ship, random = waters.ships["a"], np.random.default_rng(0)
    ship["place"] = 80 * np.exp(2j * np.sin(ship["time_s"] / 2000)) + random.normal(0, 8, (20_000, 2)) @ [1, 1j]
    assert waters.kinds() == waters.kinds(derived=True) == waters.transits() == []


@pytest.mark.parametrize("every_s", [10, 60, 180])
def test_the_ship_from_astern_is_the_overtaker(every_s):
    (event,) = passing(Waters(), every_s=every_s).events()
    assert (event.kind, event.mmsi, event.other_mmsi, event.value) == ("overtaking", "fast", "slow", 60)
    assert event.start_s < NOON + 1200 / (4 * KNOT) < event.end_s


def test_passing_is_lawful_far_apart_outside_the_zone_or_where_no_rule_forbids_it():
    assert passing(Waters(), abeam_m=320).kinds() == []
    assert passing(Waters()).kinds(area=shapely.box(-500, 0, 500, 4000), **WUHAN) == []
    assert passing(Waters()).sail("turner", U_TURN, (2000, 0)).kinds(max_kn=20) == []


@pytest.mark.parametrize(
    ("legs", "at", "course"),
    [
        ([(1200, 0)], (40, 0), 0),
        ([(1200, 8)], (40, 2000), 180),
        ([(300, 6), (300, 10), (600, 8)], (40, -1700), 0),
        ([(1200, 6)], (-1500, 0), 90),
    ],
    ids=["moored", "head-on", "closing and falling back", "crossing"],
)
def test_no_overtaking(legs, at, course):
    assert Waters().sail("a", [(1200, 8)]).sail("b", legs, at, course).kinds() == []


def test_a_tug_lashed_to_its_barge_overtakes_nothing_even_with_wild_fixes():
    waters = Waters().sail("tug", [(1800, 6)]).sail("barge", [(1800, 6)], (15, -2000), after_s=3)
    place = waters.ships["tug"]["place"]
    place += np.random.default_rng(0).normal(0, 10, (len(place), 2)) @ [1, 1j]
    place[[60, 70]] += [-110j, 110j]
    assert waters.kinds() == []


def test_a_pass_while_one_ship_is_unheard_needs_a_steady_speed_either_side():
    def silenced(knots_meanwhile):
        waters = passing(Waters()).sail("slow", [(350, 5), (450, knots_meanwhile), (400, 5)], (0, -1800))
        waters.ships["slow"] = {name: np.delete(values, slice(36, 80)) for name, values in waters.ships["slow"].items()}
        return waters.events(no_passing=True)

    (event,) = silenced(5)
    assert event.value_low < event.value - 40 and event.value + 40 < event.value_high
    assert silenced(6.5) == []


@pytest.mark.parametrize(("lon", "lat", "turned"), [(114, 30, 37), (-70, 66, 180), (180, -40, 271), (0, 0, 90)])
def test_the_same_manoeuvres_elsewhere_are_the_same_events(lon, lat, turned):
    def found(waters):
        passing(waters).sail("turner", U_TURN, (900, 0)).sail("creeper", CREEP, (-900, 0)).sail(
            "speeder", BURST, (-2000, 0)
        )
        return [(event.subject, event.start_s, event.end_s, event.value) for event in waters.events()]

    assert len(found(Waters())) == 4
    assert found(Waters(lon, lat, turned)) == found(Waters())


@pytest.mark.parametrize(("dock_m", "kinds"), [(60, []), (600, [("u_turn", "a")])])
def test_with_sparse_positions_a_reversal_beside_a_dock_is_a_call(dock_m, kinds):
    waters = Waters().sail("a", U_TURN, every_s=60)
    apex = max(waters.ships["a"]["place"], key=lambda place: place.imag)
    waters.sail("moored", [(900, 0)], (apex.real, apex.imag + dock_m), every_s=60)
    assert waters.kinds(derived=True) == kinds


@pytest.mark.parametrize(("dock_m", "kinds"), [(60, []), (600, [("underspeed", "a")])])
def test_two_slow_legs_beside_a_dock_may_be_a_call(dock_m, kinds):
    waters = Waters().sail("a", [(700, 6), (300, 1.2), (700, 6)], every_s=100)
    middle = waters.ships["a"]["place"][8]
    assert waters.sail("moored", [(900, 0)], (dock_m, middle.imag)).kinds() == kinds


@pytest.mark.parametrize(("leg_s", "kinds"), [(200, [("underspeed", "a")]), (280, [])])
def test_one_long_slow_leg_may_be_a_stop_and_a_dash(leg_s, kinds):
    assert Waters().sail("a", [(4 * leg_s, 4), (leg_s + 1, 1.2), (4 * leg_s, 4)], every_s=leg_s).kinds() == kinds
