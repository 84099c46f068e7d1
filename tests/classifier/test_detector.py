"""The windows and the shipped model, on simulated traffic that it was not trained on."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from sealane.core.classifier import moments, network
from sealane.core.classifier.detector import judge
from sealane.core.classifier.model_file import load_model
from sealane.core.classifier.moments import Sight
from sealane.core.classifier.windows import CHANNELS, MIRROR, windows
from sealane.core.rules.detect import as_candidates, find_events
from sealane.core.rules.scene import scene_of
from sealane.core.simulation import scripts
from sealane.core.simulation.agreement import Agreement, match
from sealane.core.simulation.scene import simulate
from sealane.core.tracks.positions import offset_m
from sealane.core.training.copies import keep
from sealane.core.zones.reading import Zone
from sealane.core.zones.rules import Rules

# Between fixes three minutes apart, a call of one minute leaves no trace but the reversal.
TELLING = [script for script in scripts.PLANTED + scripts.NEAR_MISSES if script is not scripts.short_call]


def staged(seed, **options):
    traffic = simulate(seed, **options)
    return scene_of(traffic.tracks, Zone(traffic.polygon, Rules(**traffic.rules))), traffic.truth


def seen(scene):
    return as_candidates(scene, judge(load_model(), scene, [])[1])


def test_the_network_has_the_papers_layers_and_size():
    layers = [type(layer).__name__ for layer in network.dcnn_lstm().modules()]
    assert [layers.count(name) for name in ("Conv1d", "MaxPool1d", "Dropout", "LSTM", "Linear")] == [2, 2, 4, 2, 1]
    for build in (network.dcnn_lstm, network.cnn, network.lstm):
        assert sum(p.numel() for p in build().parameters()) == pytest.approx(33_734, rel=0.08)
        assert build()(torch.zeros(3, len(CHANNELS), 32)).shape == (3, 4)


def test_between_sparse_fixes_the_path_follows_the_bend():
    dense, _ = staged(4, noise_m=0, lost=0, scripts=[scripts.transit], rounds=6)
    rows = np.arange(len(dense.run))
    sparse = Sight(scene_of(keep(dense.tracks, rows % 18 == 0), dense.zone))
    state = sparse.at(dense.run, dense.tracks.time_s)
    chord = np.interp(dense.tracks.time_s, sparse.time_s, sparse.place)
    curved_m, straight_m = (np.abs(offset_m(p, Sight(dense).place))[state.heard] for p in (state.place, chord))
    assert np.percentile(curved_m, 95) < np.percentile(straight_m, 95) / 3


@pytest.mark.parametrize("origin", [(179.99, -40), (-20, 72)])
def test_windows_and_events_are_the_same_anywhere(origin):
    (here, _), (there, _) = staged(1, interval_s=60), staged(1, interval_s=60, origin=origin, rotation_deg=131)
    chosen = moments.screen(Sight(here))
    difference = np.abs(windows(Sight(here), chosen) - windows(Sight(there), chosen))
    assert np.percentile(difference, 99.5) < 0.05
    assert match(seen(there), seen(here)).f1 == 1


def test_mirroring_a_window_is_mirroring_the_traffic():
    scene, _ = staged(2, waters="harbour", interval_s=60, origin=(0, 0))
    tracks = scene.tracks
    mirrored = replace(tracks, lon=-tracks.lon, cog=360 - tracks.cog, heading=360 - tracks.heading)
    zone = Zone(scene.zone.area.centroid.buffer(1), scene.zone.rules)
    one, other = (Sight(scene_of(part, zone)) for part in (tracks, mirrored))
    chosen = moments.screen(one)
    np.testing.assert_allclose(windows(one, chosen) * MIRROR[:, None], windows(other, chosen), atol=0.01)


def test_screening_in_blocks_finds_the_same_moments(monkeypatch):
    sight = Sight(staged(3, interval_s=180)[0])
    whole = moments.screen(sight)
    monkeypatch.setattr(moments, "_BLOCK", 37)
    one, other = (
        sorted(zip(m.time_s, m.run, m.other, m.asked.tolist(), strict=True)) for m in (whole, moments.screen(sight))
    )
    assert one == other


@pytest.mark.parametrize(("interval_s", "least_f1"), [(10, 0.95), (180, 0.88)])
def test_the_shipped_model_finds_the_planted_events(interval_s, least_f1):
    model = rules = Agreement()
    for seed in range(6):
        scene, truth = staged(
            seed, rounds=4, interval_s=interval_s, waters="river" if seed % 3 else "harbour", scripts=TELLING
        )
        model, rules = model + match(seen(scene), truth), rules + match(find_events(scene), truth)
    assert model.f1 >= least_f1
    assert min(model.of(kind).f1 for kind in moments.SCORED) >= 0.8
    assert interval_s < 180 or model.f1 > rules.f1


def test_true_events_score_high_and_made_up_ones_low():
    scene, truth = staged(7, rounds=4)
    swapped = [replace(e, mmsi=e.other_mmsi, other_mmsi=e.mmsi) for e in truth if e.other_mmsi]
    early = [replace(e, start_s=e.start_s - 500, end_s=e.start_s - 440) for e in truth if e.kind == "u_turn"]
    scores, _ = judge(load_model(), scene, [*truth, *swapped, *early, replace(truth[0], mmsi="never heard")])
    assert np.median(scores[: len(truth)]) > 0.9
    assert max(scores[len(truth) :]) < 0.2


@pytest.mark.parametrize("every", [10**9, 500, 90])
def test_nothing_is_seen_where_hardly_anything_was_heard(every):
    scene, truth = staged(0)
    bare = scene_of(keep(scene.tracks, np.arange(1, len(scene.run) + 1) % every == 0), scene.zone)
    scores, events = judge(load_model(), bare, truth)
    assert events == []
    assert len(scores) == len(truth)
    assert np.isfinite(scores).all()


def test_a_ship_that_is_not_under_way_is_not_overtaken():
    scene, truth = staged(1, rounds=6, scripts=[scripts.overtaking])
    for under_way_kn, count in ((2, 6), (10, 0)):
        strict = replace(scene, settings=replace(scene.settings, under_way_kn=under_way_kn))
        assert len(match(seen(strict), truth).of("overtaking").matched) == count


def test_an_overtaking_spans_fixes_of_both_ships():
    scene, _ = staged(1, rounds=6, interval_s=180, scripts=[scripts.overtaking])
    passes = [event for event in seen(scene) if event.other_mmsi]
    assert len(passes) >= 5
    for event in passes:
        for mmsi in (event.mmsi, event.other_mmsi):
            time_s = scene.tracks.time_s[scene.tracks.mmsi[scene.run] == mmsi]
            assert ((time_s >= event.start_s) & (time_s <= event.end_s)).sum() >= 2
