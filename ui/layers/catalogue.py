"""Every result that has layers, in the order they stack on the map: the top one first."""

from . import routes, traffic, violations, voyages, zones
from .look import Result

RESULTS: dict[str, Result] = {
    result.step: result
    for result in (
        violations.RESULT,
        traffic.GATE_LINES,
        traffic.GATES,
        zones.RESULT,
        routes.RESULT,
        traffic.DENSITY,
        voyages.RESULT,
    )
}
