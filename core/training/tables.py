"""What training shows the analyst."""

from __future__ import annotations

import math
from collections import Counter
from pathlib import Path
from typing import Any

from ..classifier.moments import KINDS
from ..rules.events import KINDS as WORDS
from .comparison import Contender, confusion, figures
from .examples import Examples


def summary(model: Path, counts: Counter[str], test: Examples, withdrawn: int) -> list[str]:
    sentences = [
        f"Saved the model '{model.stem}' as {model.parent.name}/{model.name} in the study.",
        f"It learnt from {counts['unreviewed']:,} unreviewed events of the rules, {counts['confirmed']:,} confirmed "
        f"and {counts['dismissed']:,} dismissed.",
        f"The tables are for {len(test):,} windows of {len(set(test.mmsi)):,} held-out vessels, thinned copies "
        f"included; {test.labels.any(axis=1).mean():.0%} hold a violation. They show agreement with the rules and "
        "your verdicts, which is not proof of a violation.",
    ]
    if withdrawn:
        sentences.insert(2, f"{withdrawn:,} windows that resemble dismissed events were left out.")
    return sentences


def comparison(entrants: list[Contender], test: Examples) -> dict[str, Any]:
    rows = [
        [name, *(_number(100 * share, 1) for share in figures(flags(test), test.labels)), _number(seconds, 0)]
        for name, flags, seconds in entrants
    ]
    columns = ["Model", "Accuracy (%)", "Precision (%)", "Recall (%)", "F1 (%)", "Training (s)"]
    return {"title": "Models on held-out vessels", "columns": columns, "rows": rows}


def confusions(model: Contender, test: Examples) -> dict[str, Any]:
    names = ["Lawful", *(WORDS[kind] for kind in KINDS)]
    rows = [[name, *row] for name, row in zip(names, confusion(model.flags(test), test.labels).tolist(), strict=True)]
    return {"title": "Confusion matrix: what the new model says", "columns": ["Label", *names], "rows": rows}


def loss_curve(curve: list[tuple[int, float]]) -> dict[str, Any]:
    steps, losses = [step for step, _ in curve], [round(loss, 4) for _, loss in curve]
    return {"title": "Training loss", "x_label": "Step", "y_label": "Loss", "kind": "line", "x": steps, "y": losses}


def _number(value: float, digits: int) -> str:
    return "–" if math.isnan(value) else f"{value:.{digits}f}"
