"""The dock's pages, in the order an analyst meets them. A page with several panels has a tab for each."""

from ..base.words import later
from .ais import load as ais
from .base import Panel
from .output import export, report
from .routes import extract as routes
from .routes import main_routes
from .traffic import density as traffic
from .traffic import gates as traffic_gates
from .violations import detect as violations
from .violations import review, training
from .zones import panel as zones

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
