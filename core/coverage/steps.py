"""The coverage step."""

from dataclasses import dataclass

from ..base.settings import Settings, setting
from ..base.steps import STUDY, Step


@dataclass(frozen=True)
class CoverageSettings(Settings):
    outage: tuple[str, ...] = setting(
        (), "Outage", "Stretches in which the AIS is missing, each as FROM..UNTIL (UTC) or as one date."
    )
    observed: tuple[str, ...] = setting((), "Observed", "Stretches in which the receiver was listening, written alike.")
    unmark: tuple[str, ...] = setting((), "Unmark", "Stretches that are to count as loading found them.")
    note: str = setting("", "Note", "Why they are marked; it is printed in the report.")


COVERAGE = Step(
    "coverage",
    "Show and mark the time observed",
    "Lists a study's outages and silences, and marks stretches either way. Every figure per day follows the marks.",
    (STUDY,),
    CoverageSettings,
    "marking",
    alone=True,
)
