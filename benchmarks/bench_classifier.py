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
from measure import DATA, WORK, table

from lessons import halves, harbour, harbour_lessons, river, river_lessons
from sealane.core.classifier.detector import judge
from sealane.core.classifier.model_file import load_model
from sealane.core.classifier.moments import OVERTAKING, SCORED, U_TURN, Sight, screen
from sealane.core.classifier.windows import CHANNELS, SAMPLES
from sealane.core.rules.detect import as_candidates, combine, find_events
from sealane.core.rules.events import Event
from sealane.core.rules.scene import scene_of
from sealane.core.simulation.agreement import Agreement, match
from sealane.core.simulation.scene import simulate
from sealane.core.tracks.table import concatenate
from sealane.core.training.comparison import contenders, figures
from sealane.core.training.copies import thinned
from sealane.core.training.curriculum import simulated_lessons
from sealane.core.training.examples import Labels, examples, pool, with_tracks
from sealane.core.zones.reading import Zone
from sealane.core.zones.rules import Rules

SEINE = DATA / "seine"
SEINE_KINDS = ("overtaking", "u_turn", "overspeed")
SEINE_SLACK_S = 300  # events.csv gives one instant for a manoeuvre of minutes
TRAINING_STEPS = 9000


@cache
def sample():
    return harbour(WORK / "classifier-sample")


@cache
def seine():
    return river(WORK / "classifier-seine", SEINE)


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
    model, week, rows = load_model(), sample().tracks, []
    weeks = concatenate([replace(week, time_s=week.time_s + 8 * 86_400 * number) for number in range(6)])
    scenes = {
        "Simulated river, 10 s": lambda: simulated(1, rounds=160)[0],
        "The sample six times, 70 s, all of it one zone": lambda: with_tracks(sample(), weeks),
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
    labels = Labels.of(scene)
    if interval_s:
        scene = with_tracks(scene, thinned(scene.tracks, interval_s, np.random.default_rng(0)))
    return examples(scene, labels)


def unlabelled(test):
    """Windows 30 to 90 s outside a turn or a pass, or in one that the rules can neither prove nor rule out."""
    return (test.asked & ~test.taught).any(axis=1)


def paper_table():
    """Each real vessel is tested once for each seed, by models that were trained on the other half of the vessels."""
    if not SEINE.is_dir():
        print(f"\nThe paper's table is skipped: there is no {SEINE}.")
        return
    real = {"Real: New York, 70 s": sample(), "Real: Seine, 5 s": seine()}
    whole = {data: windows_of(scene) for data, scene in real.items()}
    measured, positives, seconds = defaultdict(list), defaultdict(list), defaultdict(list)
    for seed in range(3):
        rng, tested, answers = np.random.default_rng(seed), defaultdict(list), defaultdict(list)
        folds = zip(*(halves(scene, rng) for scene in real.values()), strict=True)
        for fold, (in_harbour, on_river) in enumerate(folds, 2 * seed):
            lessons = [harbour_lessons(in_harbour[0], 6, 3000, rng), river_lessons(on_river[0], 8, 1000, rng)]
            lessons = pool([simulated_lessons(range(25 * fold, 25 * fold + 25)), *lessons])
            tests = {
                data: windows[np.isin(windows.mmsi.astype(str), held_out.astype(str))]
                for (data, windows), (_, held_out) in zip(whole.items(), (in_harbour, on_river), strict=True)
            }
            scenes = [simulated(100 + 5 * fold + number)[0] for number in range(5)]
            tests["Simulated, 10 s"] = pool([windows_of(scene) for scene in scenes])
            tests["Simulated, 180 s"] = pool([windows_of(scene, 180) for scene in scenes])
            for name, flags, training_s in contenders(lessons, TRAINING_STEPS, seed):
                seconds[name].append(training_s)
                for data, test in tests.items():
                    answers[data, name].append(flags(test))
            for data, test in tests.items():
                tested[data].append(np.column_stack([test.labels, unlabelled(test)]))
        for (data, name), parts in answers.items():
            said, labels = np.concatenate(parts), np.concatenate(tested[data])
            labels, clear = labels[:, :-1], ~labels[:, -1]
            f1_by_kind = [figures(said[clear][:, [k]], labels[clear][:, [k]]).f1 for k in range(len(SCORED))]
            harsh = [figures(said[:, kinds], labels[:, kinds]) for kinds in (slice(None), [U_TURN], [OVERTAKING])]
            measured[data, name].append(
                [*figures(said[clear], labels[clear]), *f1_by_kind, harsh[0].precision, *(one.f1 for one in harsh)]
            )
            positives[data].append((len(labels), labels.any(axis=1).mean(), 1 - clear.mean()))

    columns = ["Model", "Accuracy", "Precision", "Recall", "F1", *(f"F1 {kind}" for kind in SCORED)]
    columns += ["Harsh precision", "Harsh F1", "Harsh u_turn", "Harsh overtaking", "Training (s)"]
    for data, sizes in positives.items():
        runs = {name: 100 * np.array(measured[data, name]) for name in seconds}
        rows = [
            [
                name,
                *("–" if np.isnan(one).any() else f"{one.mean():.1f} ± {one.std(ddof=1):.1f}" for one in values.T[:8]),
                *(f"{column.mean():.1f}" for column in values.T[8:]),
                f"{np.mean(seconds[name]):.0f}",
            ]
            for name, values in runs.items()
        ]
        size, positive, edge = np.mean(sizes, axis=0)
        table(
            f"{data}: {size:,.0f} windows, {positive:.0%} positive, {edge:.1%} unlabelled (in %, three seeds)",
            columns,
            rows,
        )


if __name__ == "__main__":
    torch.set_num_threads(1)
    parts = {"events": events, "speed": speed, "table": paper_table}
    for part in sys.argv[1:] or parts:
        parts[part]()
