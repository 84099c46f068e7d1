"""The dock's pages, in the order an analyst meets them. A page with several panels has a tab for each."""

from ..words import later
from . import ais, export, main_routes, report, review, routes, traffic, traffic_gates, training, violations, zones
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
    later("Violations"): [
        zones.ZonesPanel,
        violations.ViolationsPanel,
        review.ReviewPanel,
        training.TrainingPanel,
    ],
    later("Traffic"): [
        traffic_gates.GatesPanel,
        traffic.DensityPanel,
        traffic.ChartPanel,
    ],
    later("Export"): [
        export.ExportPanel,
        report.ReportPanel,
    ],
}
