"""The step that runs the others."""

from dataclasses import replace

from ..base.steps import Step
from ..violations.steps import ZONES
from ..voyages import steps as voyages

STEPS = (
    Step(
        "analyse",
        "Analyse AIS",
        "Loads AIS into a study and, with default settings, extracts its routes, finds the violations in any "
        "zones given, and exports both as shapefiles into the study's folder 'export'.",
        (*voyages.STEPS[0].ports, replace(ZONES, optional=True)),
        voyages.VoyageSettings,
        "analyse.run",
    ),
)
