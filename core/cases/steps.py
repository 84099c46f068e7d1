"""The step that writes case files. QGIS may import this."""

from dataclasses import dataclass

from ..base.scope import AREA, ScopeSettings
from ..base.settings import setting
from ..base.steps import STUDY, Port, Step, output

MAKER = "Sealane case files"  # a PDF's creator, and a zip's comment


@dataclass(frozen=True)
class CaseSettings(ScopeSettings):
    mmsi: tuple[str, ...] = setting(
        (), "Accused ships", "The MMSI of each ship to write a file for; if left empty, all that have a violation."
    )
    draft: bool = setting(
        False,
        "Draft",
        "Also take events and candidates that nobody has reviewed. A file with any is marked as a draft on every "
        "page. Dismissed events, and those that changed since review, are never taken.",
    )
    author: str = setting("", "Prepared by", "The analyst or office, printed under the heading.")
    reference: str = setting("", "Reference", "A case or file number, printed under the heading.")
    max_fixes: int = setting(
        300,
        "Fixes printed",
        "The most for one ship in one event. Of a longer event the main ones are printed, and all are attached as CSV.",
        within=(40, 10_000),
        advanced=True,
    )


CASES = Step(
    "cases",
    "Write case files",
    "Writes a PDF for each ship with its confirmed violations: identity, rule, chart, fixes, reviewer, and the "
    "source files with their hashes and original lines.",
    (
        STUDY,
        Port(
            "violations",
            "file",
            "Violations",
            "A result to take in place of the study's own.",
            ("--violations",),
            optional=True,
            suffixes=(".gpkg",),
        ),
        AREA,
        output(
            "Case files", "A PDF for one ship, or a zip with a PDF for each.", ".pdf", ".zip", signature=f"({MAKER})"
        ),
    ),
    CaseSettings,
    "cases.run",
)
