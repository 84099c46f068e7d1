"""Real events against labels that were given from plots. It also draws those plots, into build/bench/judged."""

import csv
import random
import shutil
from collections import Counter

import numpy as np
from event_plots import draw_pages
from measure import DATA, ROOT, WORK, table
from pyogrio import read_arrow

from lessons import harbour, river
from sealane.core.base.clock import seconds
from sealane.core.base.scope import LegSettings
from sealane.core.base.study import Study
from sealane.core.cli import execute
from sealane.core.rules.detect import find_events
from sealane.core.rules.scene import scene_of
from sealane.core.tracks.certainty import GPS_M, stray_m
from sealane.core.tracks.legs import Legs
from sealane.core.tracks.positions import between
from sealane.core.tracks.table import concatenate, read_tracks
from sealane.core.training.copies import crowded, keep, thinned
from sealane.core.training.examples import with_tracks
from sealane.core.zones.reading import Zone
from sealane.core.zones.rules import Rules

FOLDER, HERE, SAMPLE = WORK / "judged", ROOT / "benchmarks", ROOT / "resources" / "sample"
WATERS = {
    "New York": (SAMPLE / "new-york-week.csv.gz", SAMPLE / "zones.geojson"),
    "Kattegat": (DATA / "sea" / "kattegat-2025-11.parquet", HERE / "kattegat-zones.geojson"),
}
SEED, DRAWN = 2027, {True: 60, False: 30}


def labelled(name):
    with (HERE / name).open() as file:
        return list(csv.DictReader(file))


def detected(name):
    (ais, zones), result = WATERS[name], FOLDER / name / "violations.gpkg"
    execute(["voyages", str(ais), "-o", str(result.parent)])
    execute(["violations", str(result.parent), "--zones", str(zones), "-o", str(result)])
    return [
        (result, row)
        for row in sorted(read_arrow(result, "violations")[1].to_pylist(), key=lambda row: row["event_id"])
    ]


def drawn(events):
    """Counted events and candidates are shuffled together, so that a plot does not tell which it is."""
    rng = random.Random(SEED)
    chosen = [
        one for counts, n in DRAWN.items() for one in rng.sample([e for e in events if e[1]["counts"] == counts], n)
    ]
    rng.shuffle(chosen)
    list(draw_pages(chosen, FOLDER / "plots"))
    (FOLDER / "plots" / "event-ids.txt").write_text("".join(f"{row['event_id']}\n" for _, row in chosen))
    labels = {int(row["event_id"]): row["label"] for row in labelled("labelled-draw.csv")}
    counts = Counter((result.parent.name, row["counts"], labels.get(row["event_id"])) for result, row in chosen)
    rows = [
        [
            name,
            "Counted" if counted else "Candidates",
            sum(one.parent.name == name and row["counts"] == counted for one, row in events),
        ]
        + [counts[name, counted, label] for label in ("true", "unclear", "false", None)]
        for counted in DRAWN
        for name in WATERS
    ]
    table("A random draw", ["Waters", "Events", "In all", "True", "Unclear", "False", "Not labelled"], rows)


def retained(events):
    def state(old):
        for _, row in events:
            is_then = row["start_time"].timestamp() <= seconds(old["end_time"])
            is_then &= row["end_time"].timestamp() >= seconds(old["start_time"])
            if is_then and all((row[name] or "") == old[name] for name in ("kind", "mmsi", "other_mmsi")):
                return "Counts" if row["counts"] else "Candidate"
        return "Not listed"

    counts = Counter((old["label"], state(old)) for old in labelled("labelled-sample-events.csv"))
    states = ["Counts", "Candidate", "Not listed"]
    rows = [[label, *(counts[label, one] for one in states)] for label in ("sound", "berthing", "unsound")]
    table("The sample's events of release 0.1.0", ["Label", *states], rows)


def strays():
    """Every other fix is left out, and compared with where the chord between its neighbours puts the ship."""
    rows = []
    for name in WATERS:
        tracks = concatenate(list(read_tracks(Study(FOLDER / name)))).voyages()
        is_kept = np.arange(len(tracks.lon)) % 2 == 0
        dense, sparse = Legs(tracks, LegSettings()), Legs(keep(tracks, is_kept), LegSettings())
        left_out = np.flatnonzero(~is_kept & dense.joined & np.roll(dense.joined, 1))
        left_out = left_out[sparse.observed[left_out // 2]]
        before_s, now_s, after_s = (tracks.time_s[left_out + step] for step in (-1, 0, 1))
        where = left_out // 2 + (now_s - before_s) / (after_s - before_s)
        off = np.column_stack([between(axis, where) for axis in sparse.xyz.T]) - dense.xyz[left_out]
        way = np.diff(sparse.xyz, axis=0)[left_out // 2]
        aside_m = np.linalg.norm(np.cross(off, way), axis=1) / np.maximum(np.linalg.norm(way, axis=1), 1e-9)
        allowed_m = stray_m(sparse, where) + GPS_M
        shares = (f"{np.mean(metres <= allowed_m):.1%}" for metres in (aside_m, np.linalg.norm(off, axis=1)))
        rows.append([name, f"{len(where):,}", f"{np.median(after_s - before_s):.0f}", *shares])
    table("Fixes within the allowance of a chord", ["Waters", "Fixes", "Leg (s)", "Sideways", "In any direction"], rows)


def ranges():
    """Voyages are moved in time so that many pass. The distance from all fixes is the truth for a thinned copy."""
    rng, rows = np.random.default_rng(0), []
    for name, scene, interval_s, rounds in (
        ("New York", harbour(FOLDER / "harbour"), 150, 1),
        ("Seine", river(FOLDER / "river", DATA / "seine"), 180, 10),
    ):
        pairs = []
        for _ in range(rounds):
            dense = scene_of(crowded(scene.tracks, rng), Zone(scene.zone.area, Rules(no_passing=True)), land=scene.land)
            true, sparse = find_events(dense), find_events(with_tracks(dense, thinned(dense.tracks, interval_s, rng)))
            pairs += [
                (one.value, (own.value_low, own.value_high)) for own in sparse for one in true if one.is_like(own)
            ]
        held, width_m = (
            np.mean([low <= m <= high for m, (low, high) in pairs]),
            np.median(np.diff([b for _, b in pairs])),
        )
        rows.append([name, interval_s, len(pairs), f"{held:.1%}", f"{width_m:.0f}"])
    table("Ranges of the closest distance", ["Waters", "Thinned to (s)", "Passes", "Hold the truth", "Width (m)"], rows)


if __name__ == "__main__":
    if not WATERS["Kattegat"][0].is_file():
        raise SystemExit(print(f"Skipping the judged events: they need the files in {DATA}."))
    shutil.rmtree(FOLDER, ignore_errors=True)
    found = {name: detected(name) for name in WATERS}
    drawn([one for events in found.values() for one in events])
    retained(found["New York"])
    strays()
    ranges()
