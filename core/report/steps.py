from __future__ import annotations

from dataclasses import dataclass

from ..base.settings import Settings, setting
from ..base.steps import STUDY, Port, Step, output

RESULT_FILES = {
    "routes": "routes.gpkg",
    "gates": "gates.gpkg",
    "density": "density.tif",
    "violations": "violations.gpkg",
}
"""The results that a report takes from the study, by the step that makes each."""


@dataclass(frozen=True)
class ReportSettings(Settings):
    title: str = setting("", "Title", "The report's heading; if left empty, the name of the study.")
    author: str = setting("", "Prepared by", "The analyst or office, printed under the heading.")
    reference: str = setting("", "Reference", "A case or file number, printed under the heading.")
    max_routes: int = setting(
        30, "Routes listed", "The busiest routes are drawn and listed; the rest are summed.", within=(1, 1000)
    )


def _result(step: str, label: str, help: str, *suffixes: str) -> Port:
    return Port(step, "file", label, help, (f"--{step}",), optional=True, suffixes=suffixes)


STEPS: tuple[Step, ...] = (
    Step(
        "report",
        "Write the report",
        "Writes one self-contained HTML file, ready to print: the data, the map, routes, gates, density, compliance, "
        "each confirmed violation, and the settings that reproduce them.",
        (
            STUDY,
            _result("routes", "Routes", "A routes result, in place of the study's routes.gpkg.", ".gpkg"),
            _result("gates", "Crossings", "A gates result, in place of the study's gates.gpkg.", ".gpkg"),
            _result("density", "Density", "A density result, in place of the study's density.tif.", ".tif", ".tiff"),
            _result("violations", "Violations", "A violations result, in place of the study's own.", ".gpkg"),
            _result("chart", "Chart", "An S-57 cell whose land and bridges are drawn under the maps.", ".000"),
            output("Report", "The HTML file to write.", ".html", ".htm"),
        ),
        ReportSettings,
        "report.run",
    ),
)
