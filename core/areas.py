"""The one list of results, in the order an analyst meets them. QGIS may import this."""

from pathlib import Path

from .base.results import read_record, why_stale
from .base.schema import Result
from .base.study import Study
from .density.steps import DENSITY
from .gates.steps import GATES, OWN_GATES
from .routes.steps import ROUTES
from .violations.layout import VIOLATIONS
from .voyages.steps import VOYAGES
from .zones.rules import OWN_ZONES

RESULTS = {result.name: result for result in (VOYAGES, ROUTES, OWN_GATES, GATES, DENSITY, OWN_ZONES, VIOLATIONS)}


def current_results(study: Study) -> dict[Result, Path]:
    """The study's files, less those that are stale."""
    files = {result: result.path(study) for result in RESULTS.values() if result.path(study).is_file()}
    return {
        one: path for one, path in files.items() if not ((record := read_record(path)) and why_stale(record, study))
    }
