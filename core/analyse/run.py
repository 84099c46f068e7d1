"""The `analyse` step."""

from __future__ import annotations

from pathlib import Path

from ..base.errors import TooFewVoyages
from ..base.progress import SILENT, Progress
from ..base.steps import Outcome
from ..catalogue import STEPS
from ..export.steps import ExportSettings
from ..voyages.steps import VoyageSettings
from ..zones.reading import read_zones


def run(
    files: list[Path], output: Path, area: Path | None, zones: Path | None, settings: VoyageSettings, progress: Progress
) -> Outcome:
    if zones:
        read_zones(zones)  # a faulty file is refused before the long work
    summary = list(
        STEPS["voyages"].run(settings, progress.part(0, 0.15), files=files, output=output, area=area)["summary"]
    )

    def run_and_export(name: str, part: Progress, **ports: Path | None) -> None:
        step, result = STEPS[name], output / f"{name}.gpkg"
        summary.extend(step.run(step.settings(), part, study=output, output=result, **ports)["summary"])
        shapefile = output / "export" / f"{name}.shp"
        summary.extend(STEPS["export"].run(ExportSettings(name), SILENT, source=result, output=shapefile)["summary"])

    if zones:
        run_and_export("violations", progress.part(0.15, 0.3), zones=zones, model=None)
    try:
        run_and_export("routes", progress.part(0.3 if zones else 0.15, 1))
    except TooFewVoyages as error:
        if not zones:
            raise
        summary.append(str(error))  # a few ships are enough for violations
    return {"summary": summary, "output": str(output)}
