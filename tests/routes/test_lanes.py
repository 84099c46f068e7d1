"""What is done to lanes once they are traced."""

from dataclasses import replace

import pytest
from fleet import Fleet

from sealane.core.base.scope import LegSettings
from sealane.core.geo.polylines import arc_m, stations
from sealane.core.routes.methods.md import lanes
from sealane.core.routes.paths import Paths, Route
from sealane.core.tracks.water import Water

REACH_M = 200


def eastbound(length_m):
    fleet = Fleet().ply("east", [(0, 0), (length_m, 0)], 20, spread_m=10, noise_m=2)
    return Paths.of(fleet.tracks(), LegSettings())


def lane(paths, from_m, to_m, voyages=slice(None)):
    whole = paths.whole()[voyages]
    members = replace(whole, start=whole.start + from_m, stop=whole.start + to_m)
    return Route(stations(paths.shapes(members).mean(axis=0), 30), members)


@pytest.mark.parametrize(
    ("second", "lengths_km"),
    [((3200, 5900), [5.9]), ((4500, 5900), [3, 1.4]), ((3200, 5900, slice(10, 20)), [3, 2.7])],
    ids=["the same ships sail on", "too far apart", "other ships"],
)
def test_lanes_that_meet_end_to_start_are_one_if_the_same_ships_sail_on(second, lengths_km):
    paths = eastbound(6000)
    first = lane(paths, 0, 3000, slice(0, 10) if second[2:] else slice(None))
    linked = lanes.link([first, lane(paths, *second)], paths, Water(paths.xyz), REACH_M)
    assert [arc_m(route.line)[-1] / 1000 for route in linked] == pytest.approx(lengths_km, abs=0.15)


@pytest.mark.parametrize(("voyage_m", "lane_m", "kept"), [(9000, 900, 0), (9000, 1600, 1), (1500, 900, 1)])
def test_a_short_lane_stays_only_if_it_is_much_of_its_voyages(voyage_m, lane_m, kept):
    paths = eastbound(voyage_m)
    assert len(lanes.without_stubs([lane(paths, 0, lane_m)], paths, REACH_M)) == kept
