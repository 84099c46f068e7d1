"""The DCNN-LSTM against the paper, its baselines and the rules. Name parts to run only those: events speed table."""

import csv
import sys
import time
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

import numpy as np
import torch
from measure import DATA, ROOT, WORK, table

from lessons import harbour_lessons, harbour_zone, split
from sealane.core.base.study import Study
from sealane.core.classifier.detector import judge
from sealane.core.classifier.model_file import load_model
from sealane.core.classifier.moments import SCORED, Sight, screen
from sealane.core.classifier.windows import CHANNELS, SAMPLES
from sealane.core.cli import execute
from sealane.core.rules.detect import as_candidates, combine, find_events
from sealane.core.rules.events import Event
from sealane.core.rules.scene import scene_of
from sealane.core.simulation.agreement import Agreement, match
from sealane.core.simulation.scene import simulate
from sealane.core.tracks.table import concatenate, read_tracks
from sealane.core.training.comparison import contenders, figures
from sealane.core.training.copies import thinned
from sealane.core.training.curriculum import simulated_lessons
from sealane.core.training.examples import Labels, examples, pool, with_tracks
from sealane.core.zones.reading import Zone, read_zones
from sealane.core.zones.rules import Rules

SEINE = DATA / "seine"
SEINE_KINDS = ("overtaking", "u_turn", "overspeed")
SEINE_SLACK_S = 300  # events.csv gives one instant for a manoeuvre of minutes
TRAINING_STEPS = 3000


def imported(name, *arguments):
    folder = WORK / f"classifier-{name}"
    execute(["voyages", *map(str, arguments), "-o", str(folder)])
    return concatenate(list(read_tracks(Study.open(folder))))


@cache
def sample():
    return imported("sample", ROOT / "resources" / "sample" / "new-york-week.csv.gz")


@cache
def seine():
    tracks = imported("seine", *sorted(SEINE.glob("*.log.gz")), "--timezone", "Europe/Paris")
    return scene_of(tracks, read_zones(SEINE / "zone.geojson")[0])


def seine_events():
    with (SEINE / "events.csv").open() as file:
        for row in csv.DictReader(file):
            when = datetime.fromisoformat(row["local_time"]).replace(tzinfo=ZoneInfo("Europe/Paris")).timestamp()
            yield Event(row["kind"], row["mmsi"], when, when, row["other_mmsi"])


def simulated(seed, **options):
    traffic = simulate(seed, waters="river" if seed % 3 else "harbour", **options)
    return scene_of(traffic.tracks, Zone(traffic.polygon, Rules(**traffic.rules))), traffic.truth


def compared(cases, kinds, slack_s=120):
    """The agreement of each detector with the truth, over pairs of a scene and its true events."""
    model, totals = load_model(), defaultdict(Agreement)
    for scene, truth in cases:
        ruled = find_events(scene)
        scores, seen = judge(model, scene, ruled)
        seen = as_candidates(scene, seen)
        for name, events in {"rules": ruled, "model": seen, "both": combine(ruled, scores, seen)}.items():
            totals[name] += match(events, truth, slack_s).of(*kinds)
    return totals


def show_events(title, results, kinds):
    rows = [
        [case, name, len(a.matched), len(a.false), len(a.missed), *map(share, [a.f1, *(a.of(k).f1 for k in kinds)])]
        for case, totals in results.items()
        for name, a in totals.items()
    ]
    table(title, ["Case", "Detector", "Found", "False", "Missed", "F1", *(f"F1 {kind}" for kind in kinds)], rows)


def share(value):
    return "–" if np.isnan(value) else f"{value:.3f}"


def events():
    cases = {f"{s} s": {"interval_s": s} for s in (10, 60, 180)}
    cases["180 s, positions only"] = {"interval_s": 180, "positions_only": True}
    results = {
        name: compared((simulated(seed, rounds=4, **options) for seed in range(21)), SCORED)
        for name, options in cases.items()
    }
    show_events("Events in simulated traffic, against the planted truth", results, SCORED)
    if not SEINE.is_dir():
        print(f"\nThe Seine is skipped: there is no {SEINE}.")
        return

    dense, listed = seine(), list(seine_events())
    # No ship exceeds the zone's limits, so overspeed is also tried with lower ones, against the rules on every fix.
    strict = scene_of(dense.tracks, replace(dense.zone, rules=dense.zone.rules.but(max_up_kn=8, max_dn_kn=10)))
    speeding = [event for event in find_events(strict) if event.kind == "overspeed"]
    results = {}
    for name, scene, truth in (("", dense, listed), (", 8 and 10 kn", strict, listed + speeding)):
        results[f"every fix{name}"] = compared([(scene, truth)], SEINE_KINDS, SEINE_SLACK_S)
        sparse = (with_tracks(scene, thinned(scene.tracks, 180, np.random.default_rng(seed))) for seed in range(20))
        results[f"180 s{name}"] = compared(((copy, truth) for copy in sparse), SEINE_KINDS, SEINE_SLACK_S)
    show_events("Events on the Seine, against events.csv (180 s: 20 thinnings added up)", results, SEINE_KINDS)


def speed():
    model, week, rows = load_model(), sample(), []
    weeks = concatenate([replace(week, time_s=week.time_s + 8 * 86_400 * number) for number in range(6)])
    scenes = {
        "Simulated river, 10 s": lambda: simulated(1, rounds=160)[0],
        "The sample six times, 70 s, all of it one zone": lambda: scene_of(weeks, harbour_zone(weeks)),
    }
    for name, build in scenes.items():
        scene = build()
        ruled, fixes = find_events(scene), len(scene.run)
        batches = torch.randn(fixes // 10, len(CHANNELS), SAMPLES).split(1024)
        start = time.process_time()
        with torch.inference_mode():
            for batch in batches:
                model.network(batch.to(model.network.mean.device)).cpu()
        middle = time.process_time()
        judge(model, scene, ruled)
        bare_s, scoring_s = middle - start, time.process_time() - middle
        ratio = scoring_s / bare_s
        counts = f"{fixes:,}", f"{len(screen(Sight(scene))):,}"
        rows.append([name, *counts, f"{scoring_s:.1f}", f"{bare_s:.1f}", f"{ratio:.1f}"])
    columns = ["Traffic", "Fixes", "Windows", "Scoring (s)", "Bare pass (s)", "Ratio"]
    table("Scoring, against a bare forward pass over one window per ten fixes (CPU time, one thread)", columns, rows)


def windows_of(scene, interval_s=None):
    labels = Labels(find_events(scene))
    if interval_s:
        scene = with_tracks(scene, thinned(scene.tracks, interval_s, np.random.default_rng(0)))
    return examples(scene, labels)


def at_edge(test):
    """Windows 30 to 90 s outside a turn or a pass. They have no label; "with edges" counts them as lawful."""
    return (test.asked & ~test.taught).any(axis=1)


def paper_table():
    """Simulated test scenes have their own waterways and ships; the sample is split by vessel and day."""
    measured, positives, seconds = defaultdict(list), defaultdict(list), defaultdict(list)
    for seed in range(3):
        rng = np.random.default_rng(seed)
        taught, unseen = split(sample(), rng)
        lessons = pool([simulated_lessons(range(25 * seed, 25 * seed + 25)), harbour_lessons(taught, 3, 3000, rng)])
        scenes = [simulated(100 + 9 * seed + number)[0] for number in range(9)]
        tests = {
            "Simulated, 10 s": pool([windows_of(scene) for scene in scenes]),
            "Simulated, 180 s": pool([windows_of(scene, 180) for scene in scenes]),
            "Real: New York, 70 s": windows_of(scene_of(unseen, harbour_zone(sample()))),
        }
        if SEINE.is_dir():
            tests["Real: Seine, 5 s"] = windows_of(seine())
        for name, flags, training_s in contenders(lessons, TRAINING_STEPS, seed):
            seconds[name].append(training_s)
            for data, test in tests.items():
                said, clear = flags(test), ~at_edge(test)
                by_kind = [figures(said[clear][:, [k]], test.labels[clear][:, [k]]).f1 for k in range(len(SCORED))]
                edges = figures(said, test.labels)
                measured[data, name].append(
                    [*figures(said[clear], test.labels[clear]), edges.precision, edges.f1, *by_kind]
                )
        for data, test in tests.items():
            positives[data].append((len(test), test.labels.any(axis=1).mean(), at_edge(test).mean()))

    columns = ["Model", "Accuracy", "Precision", "Recall", "F1", "Precision with edges", "F1 with edges"]
    columns += [*(f"F1 {kind}" for kind in SCORED), "Training (s)"]
    for data, sizes in positives.items():
        runs = {name: 100 * np.array(measured[data, name]) for name in seconds}
        rows = [
            [
                name,
                *(f"{column.mean():.1f} ± {column.std(ddof=1):.1f}" for column in values.T[:4]),
                *(f"{column.mean():.1f}" for column in values.T[4:6]),
                *("–" if np.isnan(column).all() else f"{np.nanmean(column):.0f}" for column in values.T[6:]),
                f"{np.mean(seconds[name]):.0f}",
            ]
            for name, values in runs.items()
        ]
        size, positive, edge = np.mean(sizes, axis=0)
        table(
            f"{data}: {size:,.0f} windows, {positive:.0%} positive, {edge:.1%} at edges (in %, three seeds)",
            columns,
            rows,
        )


if __name__ == "__main__":
    torch.set_num_threads(1)
    parts = {"events": events, "speed": speed, "table": paper_table}
    for part in sys.argv[1:] or parts:
        parts[part]()
