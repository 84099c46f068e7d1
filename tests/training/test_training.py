"""Train on my data, as an analyst uses it: detect, give verdicts, train, detect again."""

from collections import Counter

import pytest

from sealane.core.base.errors import UserError
from sealane.core.base.progress import Progress
from sealane.core.base.study import Study
from sealane.core.classifier.cards import trained_models
from sealane.core.cli import execute
from sealane.core.simulation import scripts
from sealane.core.simulation.scene import simulate
from sealane.core.violations.review.result import Review, event_of
from sealane.core.violations.review.verdicts import Verdicts

PLAYS = (scripts.swing, scripts.u_turn, scripts.overspeed, scripts.overtaking, scripts.berthing)


class Analyst:
    def __init__(self, folder, seed=1, **options):
        self.traffic = simulate(seed, **{"scripts": PLAYS, **options})
        fixes, self.zones = self.traffic.write(folder)
        self.study = Study(folder / "study")
        execute(["voyages", str(fixes), "-o", str(self.study.folder)])

    def run(self, step, *flags, **options):
        return execute([step, str(self.study.folder), "--zones", str(self.zones), *map(str, flags)], **options)

    def detect(self, *flags):
        """The events, each with the script that its ship was playing."""
        result = self.study.folder / "violations.gpkg"
        self.run("violations", "-o", result, *flags)
        return [row | {"script": self.traffic.script_of[row["mmsi"]]} for row in Review.open(result).events]

    def dismiss(self, rows):
        for row in rows:
            Verdicts(self.study.verdicts_path).give(event_of(row), "dismissed")


def count(rows, leaving_out=()):
    return Counter((row["script"], row["kind"]) for row in rows if row["mmsi"] not in leaving_out)


@pytest.mark.parametrize(("interval_s", "detector"), [(15, "model"), (180, "both")])
def test_a_dismissed_kind_of_false_alarm_goes_on_other_vessels(tmp_path, interval_s, detector):
    """Swinging on the spot is allowed on this river, so those U-turns are false alarms; the wide ones are not."""
    analyst = Analyst(tmp_path, rounds=36, interval_s=interval_s)
    before = analyst.detect("--detector", detector)
    control = analyst.run("train", "--no-compare", "--training-steps", 60)["output"]
    alarms = [row for row in before if row["script"] == "swing" and row["detector"] == "model"]
    analyst.dismiss(alarms[:10])
    model = analyst.run("train", "--no-compare")["output"]

    reviewed, swings = {row["mmsi"] for row in alarms[:10]}, ("swing", "u_turn")
    was, unreviewed, now = (
        count([row for row in rows if row["detector"] == "model" or row["script"] != "swing"], reviewed)
        for rows in (before, *(analyst.detect("--detector", detector, "--model", path) for path in (control, model)))
    )
    assert was[swings] >= 15
    assert unreviewed[swings] >= 0.8 * was[swings]
    assert now[swings] <= 0.15 * was[swings]
    for kept in (("u_turn", "u_turn"), ("overspeed", "overspeed"), ("overtaking", "overtaking")):
        assert now[kept] >= 0.8 * was[kept] >= 20


@pytest.fixture(scope="module")
def analyst(tmp_path_factory):
    return Analyst(tmp_path_factory.mktemp("training"), rounds=4, interval_s=30)


def test_training_shows_its_figures_and_keeps_earlier_models(analyst):
    shares = []
    outcome = analyst.run("train", "--training-steps", 20, progress=Progress(lambda share, _: shares.append(share)))
    assert shares == sorted(shares)
    models, confusion = outcome["tables"]
    assert [row[0] for row in models["rows"]] == ["New model", "Starting model", "DCNN-LSTM", "CNN", "LSTM", "SVM"]
    assert float(models["rows"][0][4]) > 85
    assert sum(row[index + 1] for index, row in enumerate(confusion["rows"])) > 0.9 * sum(
        sum(row[1:]) for row in confusion["rows"]
    )
    assert outcome["plots"][0]["x"][-1] == 20

    first = analyst.study.models_path / "model-1.safetensors"
    saved = first.read_bytes()
    with pytest.raises(UserError, match="already has a model called 'MODEL-1'"):
        analyst.run("train", "--name", "MODEL-1")
    analyst.run("train", "--training-steps", 20, "--no-compare", "--model", first)
    assert first.read_bytes() == saved
    (analyst.study.models_path / "routes.safetensors").write_bytes(b"\xff" * 40)
    cards = trained_models(analyst.study).values()
    assert [(card["name"], card["started_from"]) for card in cards] == [
        ("model-2", "model-1"),
        ("model-1", "Sealane DCNN-LSTM"),
    ]


def test_a_cancelled_run_leaves_no_model(analyst):
    def cancel(_, text):
        if "loss" in text:
            raise KeyboardInterrupt

    before = set(analyst.study.folder.rglob("*"))
    with pytest.raises(KeyboardInterrupt):
        analyst.run("train", progress=Progress(cancel))
    assert set(analyst.study.folder.rglob("*")) == before


@pytest.mark.parametrize("name", ["../elsewhere", "a/b", "x" * 300, ".hidden"])
def test_a_name_cannot_lead_out_of_the_models_folder(analyst, name):
    with pytest.raises(UserError, match="cannot be called"):
        analyst.run("train", "--name", name)


def test_too_few_examples_are_named_as_the_cause(tmp_path):
    with pytest.raises(UserError, match="at least 10 events by 3 vessels, and these zones have 2 by 2"):
        Analyst(tmp_path, rounds=2, scripts=[scripts.u_turn, scripts.meeting]).run("train")
