"""The step that runs the others."""

from dataclasses import replace

from ..base.steps import Step
from ..voyages.steps import VOYAGES_STEP, VoyageSettings
from ..zones.rules import ZONES

ANALYSE = Step(
    "analyse",
    "Analyse AIS",
    "Loads AIS into a study and, with default settings, extracts its routes, finds the violations in any "
    "zones given, and exports both as shapefiles into the study's folder 'export'.",
    (*VOYAGES_STEP.ports, replace(ZONES, optional=True)),
    VoyageSettings,
    "analyse.run",
)
