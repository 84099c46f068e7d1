"""The AIS that comes with Sealane."""

from pathlib import Path, PureWindowsPath

from .study import Study
from .words import say

RESOURCES = Path(__file__).resolve().parents[2] / "resources"
SAMPLE_AIS = RESOURCES / "sample" / "new-york-week.csv.gz"
SAMPLE_ZONES = SAMPLE_AIS.with_name("zones.geojson")
CAVEAT = say("Sample from the US Coast Guard, NOAA and Sandia: a subset of the ships, not the harbour's traffic.")
_ROWS = 172_679


def is_sample(study: Study) -> bool:
    read = ((PureWindowsPath(one["path"]).name, one["rows_read"]) for one in study.manifest()["inputs"])
    return (SAMPLE_AIS.name, _ROWS) in read
