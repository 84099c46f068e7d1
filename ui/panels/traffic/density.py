"""Map the density of the traffic."""

from ....core.base.outcome import Outcome
from ....core.base.words import say
from ...layers import loading
from ..base import StepPanel


class DensityPanel(StepPanel):
    title = say("Density")
    step = "density"

    def done(self, outcome: Outcome) -> None:
        super().done(outcome)
        if self.context.study:  # the tracks of the routes lie above it, and would hide it
            loading.switch(self.context.study, "clusters", False)
