"""The `train` step: fit the classifier to a study's rule labels and the analyst's verdicts."""

import copy
import re
import time
from dataclasses import replace
from datetime import datetime, timezone
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ..base.errors import UserError
from ..base.outcome import Outcome, loss_plot
from ..base.progress import Progress
from ..base.study import Study
from ..base.words import say
from ..classifier.cards import SUFFIX, Card
from ..classifier.model_file import Model, load_model, save_model
from ..classifier.network import Network
from ..files.atomic import replacing
from ..tracks.reading import Scope
from ..zones.reading import read_zones
from . import tables
from .comparison import Contender, contenders, flagged
from .curriculum import simulated_lessons
from .examples import Examples, pool
from .feedback import without_lookalikes
from .fitting import fit
from .labelling import MOST_WINDOWS, own_examples
from .steps import TrainSettings

_HELD_OUT = 0.25
_RATE = 2e-3
_RECALLED_SCENES, _ENOUGH_WINDOWS = 8, 200


def run(
    study: Path, zones: Path, model: Path | None, area: Path | None, settings: TrainSettings, progress: Progress
) -> Outcome:
    opened, start, rng = Study.open(study), load_model(model), np.random.default_rng(settings.seed)
    target = _new_path(opened, settings.name)
    own, counts = own_examples(opened, Scope.of(settings, area), read_zones(zones), start, rng, progress.part(0, 0.2))
    progress(0.2, "Weighing the verdicts")
    everything = pool([own, _recalled(start.network, own, rng)])
    examples = without_lookalikes(everything)
    is_own = np.arange(len(examples)) < len(own)
    unseen = np.isin(examples.mmsi.astype(str), _held_out(own, rng))
    taught, test = examples[~unseen], examples[unseen].for_testing()

    def tuned(on: Examples, part: Progress) -> tuple[Network, list[tuple[int, float]]]:
        network = copy.deepcopy(start.network)
        return network, fit(network, on, settings.training_steps, settings.seed, _RATE, part)

    # The figures come from a twin that never sees the held-out vessels; the model to keep learns from all.
    last = 0.5 if settings.compare else 1
    began = time.perf_counter()
    twin, _ = tuned(taught, progress.part(0.25, (0.25 + last) / 2))
    tuning = Contender(say("New model"), partial(flagged, twin), time.perf_counter() - began)
    network, curve = tuned(examples, progress.part((0.25 + last) / 2, last))
    entrants = [tuning, Contender(say("Starting model"), partial(flagged, start.network), float("nan"))]
    if settings.compare:
        entrants += contenders(taught, settings.training_steps, settings.seed, progress.part(last, 1))

    withdrawn = int((everything.labels & ~examples.labels)[is_own].any(axis=1).sum())
    target = _new_path(opened, settings.name)  # another run may have taken the name meanwhile
    shown: Outcome = {
        "summary": tables.summary(target, counts, test, withdrawn),
        "tables": [tables.comparison_table(entrants, test), tables.confusions(tuning, test)],
        "plots": [loss_plot([step for step, _ in curve], [round(loss, 4) for _, loss in curve])],
    }
    card: Card = {
        "name": target.stem,
        "made": datetime.now(timezone.utc).isoformat(timespec="milliseconds"),
        "started_from": start.card.get("name"),
        "import_id": opened.manifest()["import_id"],
        "settings": settings.as_dict(),
        **shown,
    }
    with replacing(target) as path:
        save_model(Model(network, card), path)
    return {**shown, "output": str(target)}


def _new_path(study: Study, name: str) -> Path:
    """Names that differ only in letter case are one file on Windows and macOS."""
    taken = {path.stem.casefold() for path in study.models_path.glob(f"*{SUFFIX}")}
    name = name.strip().removesuffix(SUFFIX) or next(f"model-{n}" for n in count(1) if f"model-{n}" not in taken)
    if not re.fullmatch(r"\w[\w .()-]{0,59}", name):
        raise UserError(
            "A model cannot be called '{name}': use up to 60 letters, digits, spaces and dashes.", name=name
        )
    if name.casefold() in taken:
        raise UserError(
            "This study already has a model called '{name}', which is kept: choose another name.", name=name
        )
    return study.models_path / f"{name}{SUFFIX}"


def _recalled(network: Network, own: Examples, rng: Generator) -> Examples:
    """Simulated windows with the starting model's own answers, so that it keeps the kinds that a study lacks."""
    examples = simulated_lessons(range(_RECALLED_SCENES)).at_most(MOST_WINDOWS // 3, rng)
    labels = flagged(network, examples)
    # Where the analyst has sorted a kind's events, simulated ones would only gainsay the dismissals.
    is_sorted = (own.reviewed & ~own.labels).any(axis=0) & (own.labels.sum(axis=0) >= _ENOUGH_WINDOWS)
    kept = ~(labels & is_sorted)
    return replace(examples, asked=examples.asked & kept, taught=examples.taught & kept, labels=labels & kept)


def _held_out(examples: Examples, rng: Generator) -> np.ndarray:
    """A share of the vessels that broke a rule, and the same share of the others."""
    mmsi = examples.mmsi.astype(str)
    offenders = np.unique(mmsi[examples.labels.any(axis=1)])
    groups = (offenders, np.setdiff1d(mmsi, offenders))
    return np.concatenate([rng.permutation(group)[: int(np.ceil(_HELD_OUT * len(group)))] for group in groups])
