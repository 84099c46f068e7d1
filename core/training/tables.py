"""What training shows the analyst."""

from collections import Counter
from pathlib import Path

from ..base.outcome import Table, figure
from ..base.words import say
from ..classifier.moments import SCORED
from ..zones.kinds import KINDS
from .comparison import Contender, confusion, figures
from .examples import Examples


def summary(model: Path, counts: Counter[str], test: Examples, withdrawn: int) -> list[str]:
    held_out = {"windows": len(test), "vessels": len(set(test.mmsi)), "share": test.labels.any(axis=1).mean()}
    return [
        say("Saved the model '{name}' as models/{file} in the study.", name=model.stem, file=model.name),
        say(
            "It learnt from {unreviewed:,} unreviewed events of the rules, {confirmed:,} confirmed "
            "and {dismissed:,} dismissed.",
            **counts,
        ),
        *[say("{n:,} windows that resemble dismissed events were left out.", n=withdrawn)] * bool(withdrawn),
        say(
            "The tables are for {windows:,} windows of {vessels:,} held-out vessels, thinned copies included; "
            "{share:.0%} hold a violation. They show agreement with the rules and your verdicts, "
            "which is not proof of a violation.",
            **held_out,
        ),
    ]


def comparison_table(entrants: list[Contender], test: Examples) -> Table:
    rows = [
        [name, *(figure(100 * share, 1) or "–" for share in figures(flags(test), test.labels)), figure(seconds) or "–"]
        for name, flags, seconds in entrants
    ]
    columns = [
        say("Model"),
        say("Accuracy (%)"),
        say("Precision (%)"),
        say("Recall (%)"),
        say("F1 (%)"),
        say("Training (s)"),
    ]
    return {"title": say("Models on held-out vessels"), "columns": columns, "rows": rows}


def confusions(model: Contender, test: Examples) -> Table:
    names = [say("Lawful"), *(KINDS[kind].words for kind in SCORED)]
    rows = [[name, *row] for name, row in zip(names, confusion(model.flags(test), test.labels).tolist(), strict=True)]
    return {"title": say("Confusion matrix: what the new model says"), "columns": [say("Label"), *names], "rows": rows}
