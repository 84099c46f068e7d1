"""The pieces of the four models' table, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics

from lessons import halves
from sealane.core.rules.scene import scene_of
from sealane.core.simulation.scene import simulate
from sealane.core.training import svm
from sealane.core.training.comparison import confusion, figures
from sealane.core.training.copies import thinned
from sealane.core.training.examples import Examples
from sealane.core.zones.reading import Zone
from sealane.core.zones.rules import Rules


def test_figures_and_confusion_agree_with_scikit_learn():
    true, said = np.random.default_rng(0).integers(0, 5, (2, 500))
    labels, flags = np.eye(5, dtype=bool)[true, 1:], np.eye(5, dtype=bool)[said, 1:]
    scores = (metrics.accuracy_score, metrics.precision_score, metrics.recall_score, metrics.f1_score)
    assert figures(flags, labels) == pytest.approx([score(true > 0, said > 0) for score in scores])
    np.testing.assert_array_equal(confusion(flags, labels), metrics.confusion_matrix(true, said))


def test_the_svm_learns_each_kind_from_a_capped_sample(monkeypatch):
    monkeypatch.setattr(svm, "_MOST", 300)
    windows = np.random.default_rng(0).normal(size=(3000, 2, 2)).astype(np.float32)
    far, ones = np.linalg.norm(windows, axis=(1, 2)) > 2.2, np.ones((3000, 4), bool)
    labels = np.column_stack([far, windows[:, 0, 0] > 1, ones[:, 0], ~ones[:, 0]])
    made = Examples(windows, np.arange(3000), ones, ones, labels, ~ones)
    machine = svm.Svm(made[np.arange(2000)], 0)
    assert ((machine.margins(made) > 0) == labels)[2000:].mean(axis=0).min() > 0.95
    assert machine._machines[0].shape_fit_[0] == 600


def test_each_vessel_is_held_out_once_and_is_then_not_trained_on():
    traffic = simulate(0, interval_s=180)
    scene = scene_of(traffic.tracks, Zone(traffic.polygon, Rules(**traffic.rules)))
    (one, first), (other, second) = halves(scene, np.random.default_rng(0))
    assert sorted([*first, *second]) == sorted(set(scene.tracks.mmsi)) and abs(len(first) - len(second)) <= 1
    assert (set(one.tracks.mmsi), set(other.tracks.mmsi)) == (set(second), set(first))


def test_thinning_keeps_the_interval_and_forgets_derived_speeds():
    sparse = thinned(simulate(0, positions_only=True).tracks, 180, np.random.default_rng(0))
    assert np.median(np.diff(sparse.time_s)) == pytest.approx(180, abs=3)
    assert np.isnan(sparse.sog).all()
