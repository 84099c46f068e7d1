"""The sample's results, pinned. A change that moves one of these figures must say why."""

import hashlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from fleet import Fleet, rows_of, sealane

from sealane.core.base.study import Study
from sealane.core.classifier.moments import Sight, screen
from sealane.core.classifier.windows import windows
from sealane.core.rules.scene import scene_of
from sealane.core.tracks.table import concatenate, read_tracks
from sealane.core.zones.reading import read_zones

SAMPLE = Path(__file__).parents[1] / "resources" / "sample"
CHANNEL_SIZES = [
    *(1.87418, 1.79809, 0.94811, 0.940707, 0.983959, 0.926067, 0.748529, 0.352601, 0.0873425),
    *(2.44383, 1.17917, 0.0, 0.0, 1.48443, 0.600693, 0.990276, 0.522073, 0.990276),
    *(0.296784, 0.719922, 0.484925, 0.608109, 0.218329, 0.238081, 0.257912),
    *(0.494968, 0.249784, 0.138768, 0.430046, 0.0, 0.234833, 0.071874, 0.293966, 0.281067, 0.309275, 0.270339),
]


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    fleet = Fleet(tmp_path_factory.mktemp("sample"))
    sealane("voyages", SAMPLE / "new-york-week.csv.gz", "-o", fleet.study)
    return fleet


def digest(rows, *names):
    return hashlib.sha256("".join(f"{row[name]};" for row in rows for name in names).encode()).hexdigest()[:12]


def total(rows, name):
    return sum(row[name] for row in rows)


def test_voyages_and_stops(week):
    voyages, stops = (rows_of(week.study / "voyages.gpkg", name) for name in ("voyages", "stops"))
    assert (len(voyages), len(stops), round(total(voyages, "length_m") / 1000)) == (9331, 9597, 41_257)
    assert digest(voyages + stops, "mmsi", "start_time", "end_time", "n_fixes") == "9f8d6c4e789a"


def test_the_rules_events_and_transits(week):
    week.run("violations", "violations.gpkg", "--zones", SAMPLE / "zones.geojson", "--detector", "rules")
    events, transits = (rows_of(week.study / "violations.gpkg", name) for name in ("violations", "transits"))
    assert Counter(row["kind"] for row in events if row["counts"]) == {"overtaking": 54, "overspeed": 12, "u_turn": 11}
    assert Counter(row["doubt"] for row in events if row["doubt"]) == {"unproved": 9, "berthing": 6}
    assert digest(events, "kind", "mmsi", "other_mmsi", "start_time", "end_time", "berthing", "why") == "d779023961ae"
    assert Counter(row["status"] for row in transits) == {"not_judged": 168, "complete": 1863, "partial": 303}
    assert digest(transits, "zone", "mmsi", "direction", "n_fixes", "reason", "n_events") == "d4f810bd4c9c"


def test_crossings_and_hours(week):
    crossings = week.crossings([(-74.07, 40.60), (-74.02, 40.615)], in_degrees=True)
    assert Counter((row["way"], row["observed"]) for row in crossings) == {
        (-1, True): 154,
        (1, True): 158,
        (-1, False): 10,
        (1, False): 8,
    }
    density = week.run("density", "density.tif")
    assert (density["hours"], density["unseen_hours"]) == pytest.approx((2114.97, 91.53), abs=0.01)


# Training and clustering round differently on other processors, which moves a few of the smallest routes.
@pytest.mark.parametrize(("method", "count", "share"), [("md", 80, 0.84), ("gru", 270, 0.88)])
def test_routes(week, method, count, share):
    week.run("routes", "routes.gpkg", "--method", method)
    routes = rows_of(week.study / "routes.gpkg", "routes")
    assert (len(routes), total(routes, "share")) == pytest.approx((count, share), rel=0.03)


def test_the_windows_are_those_that_the_shipped_model_learnt_from(week):
    tracks = concatenate(list(read_tracks(Study(week.study))))
    sight = Sight(scene_of(tracks, read_zones(SAMPLE / "zones.geojson")[0]))
    cut = windows(sight, screen(sight))
    assert len(cut) == 3037
    assert np.abs(cut).mean(axis=(0, 2), dtype=float) == pytest.approx(CHANNEL_SIZES, rel=1e-4)
