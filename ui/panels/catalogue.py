"""The dock's pages, in the order an analyst meets them. A page with several panels has a tab for each."""

from ..words import later
from . import ais, export, main_routes, routes
from .base import Panel

PAGES: dict[str, list[type[Panel]]] = {
    later("AIS"): [
        ais.AisPanel,
    ],
    later("Routes"): [
        routes.RoutesPanel,
        main_routes.MainRoutesPanel,
        routes.ComparePanel,
    ],
    later("Violations"): [],
    later("Traffic"): [],
    later("Export"): [
        export.ExportPanel,
    ],
}
