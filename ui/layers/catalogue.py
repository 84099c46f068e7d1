"""Every result that has layers, in the order they stack on the map: the top one first."""

from . import routes, voyages
from .look import Result

RESULTS: dict[str, Result] = {
    result.step: result
    for result in (
        routes.RESULT,
        voyages.RESULT,
    )
}
