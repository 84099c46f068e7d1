"""The violation rules: on the Seine, on simulated traffic with planted events, and on ten million fixes."""

import json
import shutil

import duckdb
import shapely
from bench_import import WEEK, WEEKS_IN_10_MILLION, peer, repeat_the_week
from measure import DATA, SEALANE, WORK, cost, table
from rules import seine

from sealane.core.cli import execute
from sealane.core.rules.detect import find_events
from sealane.core.rules.scene import scene_of
from sealane.core.simulation.agreement import Agreement, match
from sealane.core.simulation.scene import simulate
from sealane.core.violations.review.result import Review, event_of
from sealane.core.zones.kinds import KINDS
from sealane.core.zones.reading import Zone
from sealane.core.zones.rules import Rules

FOLDER = WORK / "violations"
SEEDS = range(1000, 1180)  # none was used while the rules were written
WATERS = "river", "river", "river", "harbour", "lane", "closed"
MOVES = ((77, (-70.0, 62.0)), (200, (179.99, -35.0)))
HARBOUR = {"name": "Harbour", "up_bearing": 20, "min_up_kn": 2, "max_up_kn": 25, "max_dn_kn": 28}


def judged(zones):
    result = FOLDER / "seine" / "violations.gpkg"
    execute(["violations", str(FOLDER / "seine"), "--zones", str(zones), "-o", str(result), "--detector", "rules"])
    return [event_of(row) for row in Review.open(result).events]


def counts(name, agreement):
    return [name, len(agreement.matched + agreement.missed), *map(len, vars(agreement).values())]


def on_the_seine():
    folder = DATA / "seine"
    if not folder.is_dir():
        print(f"Skipping the Seine: it needs the logs in {folder}.")
        return []
    logs = map(str, sorted(folder.glob("*.log.gz")))
    execute(["voyages", *logs, "-o", str(FOLDER / "seine"), "--timezone", "Europe/Paris"])
    listed = match(judged(folder / "zone.geojson"), seine.listed_events(folder))
    lowered = judged(seine.lowered_zone(folder, FOLDER / "lowered.geojson"))
    speeding = match(lowered, seine.counted_overspeeds(folder), slack_s=0).of("overspeed")
    rows = [counts(about.words, listed.of(kind)) for kind, about in list(KINDS.items())[:4]]
    rows.append(counts(f"Too fast, at {seine.UP_KN} kn up and {seine.DOWN_KN} kn down", speeding))
    table("Three days on the Seine", ["Kind", "In the reference", "Found", "Further", "Missed"], rows)
    differing = len(speeding.false + speeding.missed)
    return [
        ["Seine: listed events found", len(listed.matched)],
        ["Seine: overspeeds that differ from the count", differing],
    ]


def found(seed, **heard):
    sim = simulate(seed, waters=WATERS[seed % len(WATERS)], **heard)
    events = find_events(scene_of(sim.tracks, Zone(sim.polygon, Rules(**sim.rules))))
    return [event for event in events if event.doubt != "unproved"], sim.truth


def simulated():
    feeds = {f"{interval} s": {"interval_s": interval} for interval in (10, 60, 180)}
    feeds["10 s, positions only"] = {"positions_only": True}
    totals = {name: sum((match(*found(seed, **feed)) for seed in SEEDS), Agreement()) for name, feed in feeds.items()}
    rows = [
        [
            about.words,
            len(totals["10 s"].of(kind).matched + totals["10 s"].of(kind).missed),
            *(f"{total.of(kind).precision:.3f} / {total.of(kind).recall:.3f}" for total in totals.values()),
        ]
        for kind, about in KINDS.items()
    ]
    table(f"Precision / recall in {len(SEEDS)} simulated waterways", ["Kind", "Planted", *feeds], rows)
    worst = min(getattr(totals["10 s"].of(kind), figure) for kind in KINDS for figure in ("precision", "recall"))
    moved = Agreement()
    for seed in SEEDS[:20]:
        for rotation_deg, origin in MOVES:
            moved += match(found(seed, rotation_deg=rotation_deg, origin=origin)[0], found(seed)[0], slack_s=0)
    changed = len(moved.false + moved.missed)
    return [
        ["Simulated, 10 s: least precision or recall", f"{worst:.3f}"],
        [f"Rotated and moved: events changed, of {len(moved.matched)}", changed],
    ]


def at_size():
    duckdb.execute("CREATE TABLE fixes AS SELECT * FROM read_csv(?)", [str(WEEK)])
    large, study = repeat_the_week(FOLDER / "10-million.csv", 0, WEEKS_IN_10_MILLION), FOLDER / "large"
    bare = peer("duckdb", large, runs=3)
    cost(*SEALANE, "voyages", large, "-o", study)
    everywhere, area = FOLDER / "harbour.geojson", shapely.geometry.mapping(shapely.box(-74.5, 40.2, -73.4, 41.1))
    rules = HARBOUR | {"no_passing": 1, "no_turning": 1}
    everywhere.write_text(json.dumps({"type": "Feature", "properties": rules, "geometry": area}))
    rows, ratios = [["DuckDB, read and sort the CSV", f"{bare.seconds:.1f}", f"{bare.peak_gb:.2f}", ""]], []
    for name, zones in (("the example zones", WEEK.with_name("zones.geojson")), ("one zone over all", everywhere)):
        result = study / "violations.gpkg"
        spent = cost(*SEALANE, "violations", study, "--zones", zones, "-o", result, "--detector", "rules")
        events, ratio = len(Review.open(result).events), spent.seconds / bare.seconds
        rows.append([f"The rules, {name}", f"{spent.seconds:.1f}", f"{spent.peak_gb:.2f}", f"{events:,}"])
        ratios.append([f"10 million, {name}: times DuckDB's time", f"{ratio:.1f}"])
    table("Ten million fixes, as whole processes", ["Job", "Seconds", "Peak GB", "Events"], rows)
    return ratios


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    table("In sum", ["Measure", "Result"], on_the_seine() + simulated() + at_size())
    shutil.rmtree(FOLDER)
