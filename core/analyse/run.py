"""The `analyse` step."""

from __future__ import annotations

from pathlib import Path

from ..catalogue import STEPS
from ..errors import TooFewVoyages
from ..export.steps import ExportSettings
from ..progress import SILENT, Progress
from ..steps import Outcome
from ..violations.zones import read_zones
from ..voyages.steps import VoyageSettings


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
