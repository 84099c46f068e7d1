"""Every figure in every sentence, worked out again from the fixes that are listed with it, by other means."""

import gzip
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pyproj
import pytest
import shapely
from fleet import GEOD, KNOT, rows_of, sealane

from sealane.core.simulation.scene import simulate
from sealane.core.violations.review.result import Review

SAMPLE = Path(__file__).parents[2] / "resources" / "sample"
TIME, SPAN, NUMBER = r"(\d\d:\d\d:\d\d)", r"((?:\d+ (?:h|min|s)\b ?)+)", r"([\d,]+(?:\.\d+)?)"


class Listed:
    """One ship's fixes, as an event lists them."""

    def __init__(self, ship, event):
        vars(self).update({name: np.array(values, float) for name, values in ship.items() if name != "mmsi"})
        first = self.time_s.searchsorted(event["start_s"] + 0.002, "right") - 1
        self.during = slice(first, self.time_s.searchsorted(event["end_s"] - 0.002) + 1)

    def at(self, clock):
        return [datetime.fromtimestamp(one, UTC).strftime("%H:%M:%S") for one in self.time_s].index(clock)

    def between(self, a, b):
        bearing, _, metres = GEOD.inv(self.lon[a], self.lat[a], self.lon[b], self.lat[b])
        return bearing, metres


class Reader:
    """Takes the figures out of a sentence as they are checked, so that none can be overlooked."""

    def __init__(self, event, ships, zone):
        self.event, self.left, self.zone = event, event["why"], zone
        self.ship, *self.others = (Listed(ship, event) for ship in ships)

    def take(self, pattern):
        if not (found := re.search(pattern, self.left)):
            return []
        self.left = self.left.replace(found[0], "…", 1)
        return [[read(text) for text in found.groups()]]

    def check(self):
        event, ship = self.event, self.ship
        getattr(self, {"overspeed": "speed", "underspeed": "speed"}.get(event["kind"], event["kind"]))()
        for (n,) in self.take(r"\((\d+) fixes\)"):
            assert n == len(ship.time_s[ship.during]) == event["n_fixes"]
        for (seconds,) in self.take(SPAN):
            assert seconds == int(event["end_s"]) - int(event["start_s"])
        assert not re.search(r"\d", self.left), self.left

    def speed(self):
        event, ship, sign = self.event, self.ship, 1 if self.event["kind"] == "overspeed" else -1
        ((limit,),) = self.take(rf"(?:limit|minimum) of {NUMBER} kn")
        assert limit == event["limit"]
        speeds, time_s = ship.speed[ship.during], ship.time_s[ship.during]
        past = (sign * (speeds - limit) > 0.001) & ~np.isnan(ship.limit[ship.during])
        for (seconds,) in (part := self.take(rf"for {SPAN}out of")):
            assert seconds == np.diff(np.floor(time_s))[past[:-1] & past[1:]].sum()
        assert past.all() == (not part and "at some time" not in self.left)
        for (value,) in self.take(rf"reported {NUMBER} kn or \w+ at two fixes in a row"):
            held = np.minimum(sign * speeds[:-1], sign * speeds[1:])
            assert value == event["value"] and sign * value <= held.max()
            if len(set(ship.limit[ship.during])) == 1:
                assert sign * value == held.max()
        for value, clock in self.take(rf"reported {NUMBER} kn at {TIME}"):
            assert value == event["value"] == ship.speed[ship.at(clock)]
        stretch = rf"From {TIME} to {TIME} UTC its positions lie {NUMBER} m apart: {NUMBER} kn\D+{NUMBER}\D+{NUMBER}"
        for start, end, metres, value, low, high in self.take(stretch):
            a, b = ship.at(start), ship.at(end)
            assert metres == pytest.approx(ship.between(a, b)[1], abs=0.7)
            seconds = ship.time_s[b] - ship.time_s[a]
            assert value == pytest.approx(metres / seconds / KNOT, abs=0.051 + 1 / seconds)
            assert (event["value_low"], event["value"], event["value_high"]) == (low, value, high)
            off_s = 62 if "to the minute" in self.left else 2
            assert (metres - 20) / (seconds + off_s) / KNOT - 0.1 <= low <= value <= high
            assert ship.during.start <= a < b < ship.during.stop and sign * (value - limit) > 0
            assert event["doubt"] or sign * ((low if sign > 0 else high) - limit) >= 0

    def u_turn(self):
        ((angle,),), ship = self.take(r"by (\d+)°"), self.ship
        headings = self.take(rf"(\d+)° at {TIME} and (\d+)° at {TIME}")
        for before, a, after, b in headings:
            assert [before, after] == [ship.heading[ship.at(one)] % 360 for one in (a, b)]
        for before, a, b, after, c, d in self.take(rf"(\d+)° from {TIME} to {TIME}, and (\d+)° from {TIME} to {TIME}"):
            for course, ends in ((before, (a, b)), (after, (c, d))):
                assert abs(turn(course, ship.between(*map(ship.at, ends))[0])) <= 0.6
        assert angle == abs(turn(before, after)) == self.event["value"]

    def overtaking(self):
        event, ships = self.event, (self.ship, self.others[0])
        self.left = self.left.replace(event["other_mmsi"], "")
        ((closest, low, high),) = self.take(rf"estimated at {NUMBER} m\D+{NUMBER}\D+{NUMBER}")
        starts_s, ends_s = zip(*(ship.time_s[ship.during][[0, -1]] for ship in ships), strict=True)
        first_s, last_s = (
            max(min(starts_s), *(s.time_s[0] for s in ships)),
            min(max(ends_s), *(s.time_s[-1] for s in ships)),
        )
        time_s = np.arange(first_s, last_s, 0.05)
        places = (np.interp(time_s, ship.time_s, axis) for ship in ships for axis in (ship.lon, ship.lat))
        assert closest == pytest.approx(GEOD.inv(*places)[2].min(), abs=1)
        assert (event["value_low"], event["value"], event["value_high"]) == (low, closest, high)
        assert low <= closest <= np.nanmin(self.ship.gap_m[self.ship.during]) + 1 and closest < high

    def wrong_way(self):
        ((metres, course),), ship = self.take(rf"good {NUMBER} m towards (\d+)°"), self.ship
        bearing, apart_m = ship.between(ship.during.start, ship.during.stop - 1)
        assert metres == self.event["value"] == pytest.approx(apart_m, abs=0.7) and abs(turn(course, bearing)) <= 0.6
        assert self.take(rf"flows towards {NUMBER}°") == [[self.zone["lane_deg"]]]

    def entry(self):
        ship = self.ship
        plane = pyproj.Proj(proj="aeqd", lon_0=self.event["lon"], lat_0=self.event["lat"], ellps="WGS84")
        area = shapely.transform(shapely.from_wkb(self.zone["geom"]).segmentize(0.001), plane, interleaved=False)
        points = shapely.points(*plane(ship.lon, ship.lat))
        for clock, metres in self.take(rf"At {TIME} UTC it was {NUMBER} m"):
            assert area.covers(points[ship.at(clock)])
            assert metres == pytest.approx(area.boundary.distance(points[ship.at(clock)]), abs=0.7)
        for (metres,) in self.take(rf"gets {NUMBER} m inside"):
            line = shapely.get_coordinates(shapely.LineString(points[ship.during]).segmentize(1) & area)
            assert metres == pytest.approx(area.boundary.distance(shapely.points(line)).max(), abs=5)
        assert metres == self.event["value"]

    def anchoring(self):
        ((metres, clock),), ship = self.take(rf"within {NUMBER} m of where it was at {TIME}"), self.ship
        reach_m = max(ship.between(ship.at(clock), fix)[1] for fix in np.r_[ship.during])
        assert metres == self.event["value"] and metres - 1.2 < reach_m <= metres + 0.2


def read(text):
    if text is None or ":" in text:
        return text
    if parts := re.findall(r"(\d+) (h|min|s)", text):
        return sum(int(n) * {"h": 3600, "min": 60, "s": 1}[unit] for n, unit in parts)
    return float(text.replace(",", ""))


def turn(before, after):
    return (after - before + 180) % 360 - 180


def checked(folder, ais, zones, *flags):
    sealane("voyages", *ais, "-o", folder / "study", *flags)
    sealane("violations", folder / "study", "--zones", zones, "-o", folder / "found.gpkg")
    review = Review.open(folder / "found.gpkg")
    zones = {zone["name"]: zone for zone in rows_of(folder / "found.gpkg", "zones")}
    for event in review.events:
        try:
            Reader(event, review.evidence(event["event_id"]), zones[event["zone"]]).check()
        except (AssertionError, ValueError) as error:
            raise AssertionError(event["why"]) from error
    return Counter(event["kind"] for event in review.events)


@pytest.mark.parametrize("seconds", [True, False])
def test_the_sample_under_strict_limits(tmp_path, seconds):
    text = gzip.decompress((SAMPLE / "new-york-week.csv.gz").read_bytes()).decode()
    (tmp_path / "ais.csv").write_text(text if seconds else re.sub(r"(T\d\d:\d\d):\d\d", r"\1", text))
    zones = (SAMPLE / "zones.geojson").read_text().replace('"max_up_kn": 27', '"max_up_kn": 22')
    (tmp_path / "zones.geojson").write_text(zones.replace('"min_up_kn": 2', '"min_up_kn": 5'))
    kinds = checked(tmp_path, [tmp_path / "ais.csv"], tmp_path / "zones.geojson")
    assert min(kinds[kind] for kind in ("overspeed", "underspeed", "u_turn", "overtaking")) >= 5


@pytest.mark.parametrize("heard", [{}, {"interval_s": 170}, {"positions_only": True, "interval_s": 25}])
@pytest.mark.parametrize(
    ("waters", "kinds"),
    [
        ("river", {"overspeed", "underspeed", "u_turn", "overtaking"}),
        ("lane", {"wrong_way", "anchoring"}),
        ("closed", {"entry"}),
    ],
)
def test_simulated_traffic(tmp_path, waters, kinds, heard):
    fixes, zones = simulate(11, waters=waters, rounds=4, rotation_deg=40, origin=(-30, 45), **heard).write(tmp_path)
    assert set(checked(tmp_path, [fixes], zones)) == kinds


def test_the_seine_under_lowered_limits(tmp_path, real_data):
    from rules import seine

    zones = seine.lowered_zone(real_data / "seine", tmp_path / "zones.geojson")
    kinds = checked(tmp_path, (real_data / "seine").glob("*.log.gz"), zones, "--timezone", "Europe/Paris")
    assert kinds.total() >= 25
