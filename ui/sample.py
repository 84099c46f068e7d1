"""The AIS that comes with the plugin."""

from __future__ import annotations

from ..core.base.study import Study
from . import ROOT
from .base.words import later

AIS = ROOT / "resources" / "sample" / "new-york-week.csv.gz"
STUDY_NAME = "New York sample"
CAVEAT = later("Sample from the US Coast Guard, NOAA and Sandia: a subset of the ships, not the harbour's traffic.")


def is_sample(study: Study) -> bool:
    return AIS.name in str(study.manifest().get("inputs"))
