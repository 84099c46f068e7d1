"""Every step, in the order an analyst meets them. Like the `steps` modules, it needs only the standard library."""

from .analyse import steps as analyse
from .base.steps import Step
from .export import steps as export
from .gates import steps as traffic
from .report import steps as report
from .routes import steps as routes
from .training import steps as classifier
from .violations import steps as violations
from .voyages import steps as voyages

STEPS: dict[str, Step] = {
    step.name: step
    for area in (voyages, routes, violations, classifier, traffic, report, export, analyse)
    for step in area.STEPS
}
