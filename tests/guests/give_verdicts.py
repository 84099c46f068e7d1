"""Runs inside release 0.1.0, and uses its names. It confirms every event of every kind, however it was found."""

import csv
import json
import os
from pathlib import Path

from desktop import river

from sealane.core.cli import execute
from sealane.core.violations.review import Review, event_of

OUT = Path(os.environ["OUT"])
RULES = {"name": "Reach", "up_bearing": 0, "min_up_kn": 2, "max_up_kn": 10.25, "no_passing": 1, "no_turning": 1}


def test_give_verdicts():
    area = {"type": "Polygon", "coordinates": [[*river.CORNERS, river.CORNERS[0]]]}
    (OUT / "zones.geojson").write_text(json.dumps({"type": "Feature", "properties": RULES, "geometry": area}))
    with river.write(OUT / "reported.csv").open() as whole, (OUT / "derived.csv").open("w", newline="") as bare:
        csv.writer(bare).writerows(row[:4] for row in csv.reader(whole))
    for speeds, detector in (("reported", "rules"), ("derived", "rules"), ("reported", "model")):
        study = OUT / f"{speeds}-{detector}"
        execute(["voyages", str(OUT / f"{speeds}.csv"), "-o", str(study)])
        files = ["--zones", str(OUT / "zones.geojson"), "-o", str(study / "violations.gpkg")]
        execute(["violations", str(study), *files, "--detector", detector])
        review = Review.open(study / "violations.gpkg")
        for row in review.events:
            review.give(event_of(row), "confirmed", "")
