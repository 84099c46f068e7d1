"""Judge the traffic against the zones."""

from typing import Any

from qgis.core import Qgis, QgsVectorLayer
from qgis.gui import QgsMapLayerComboBox
from qgis.PyQt.QtWidgets import QComboBox, QPushButton

from ....core.base.outcome import Outcome
from ....core.base.words import say
from ....core.classifier.cards import trained_models
from ....core.violations.review.result import Review
from ....core.violations.review.summary import outcome_of
from ....core.zones.rules import OWN_ZONES
from ...base.words import tr
from ...shell.context import Context
from ...widgets.editors import narrowed
from ..base import StepPanel
from ..zones.panel import ZonesPanel
from .review import ReviewPanel

DETECT_INPUTS = "violations_inputs"  # where this tab remembers its zones and model


def chosen_zones(context: Context, layer: QgsVectorLayer | None) -> QgsVectorLayer | None:
    """That layer, or else the study's own. With no zone in it, the analyst is sent to make one."""
    if layer is None:
        context.show(OWN_ZONES.name)
        layer = context.layer(OWN_ZONES.name)
    if layer is None or layer.featureCount() == 0:
        context.panel_wanted.emit(ZonesPanel)
        context.warn(tr("There is no zone to judge by: make one first."))
        return None
    return layer


class ViolationsPanel(StepPanel):
    title = say("Detect")
    step = "violations"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.zones, self.model = narrowed(QgsMapLayerComboBox()), narrowed(QComboBox())
        self.zones.setFilters(Qgis.LayerFilter.PolygonLayer)
        self.zones.setAllowEmptyLayer(True, tr("This study's zones"))
        self.zones.setCurrentIndex(0)
        self.zones.activated.connect(self._remember)
        self.model.activated.connect(self._remember)
        self.form.front.insertRow(0, tr("Zones"), self.zones)
        self.form.front.insertRow(2, tr("Model"), self.model)
        self.review_button = QPushButton(tr("Review the events"))
        self.review_button.clicked.connect(lambda: context.panel_wanted.emit(ReviewPanel))
        self.column.insertWidget(self.column.indexOf(self.outcome), self.review_button)

    def values(self) -> dict[str, Any] | None:
        if (zones := chosen_zones(self.context, self.zones.currentLayer())) is None:
            return None
        model = {"model": self.model.currentData()} if self.model.currentData() else {}
        return {**self.form.values(), "zones": zones, **model}

    def refresh(self) -> None:
        study, chosen = self.context.study, self.context.recall(DETECT_INPUTS, {})
        self.model.clear()
        self.model.addItem(tr("As shipped"), "")
        for path, card in (trained_models(study) if study else {}).items():
            self.model.addItem(str(card.get("name", path.stem)), str(path))
        self.model.setCurrentIndex(max(self.model.findText(chosen.get("model", "")), 0))
        ids = [None if (layer := self.zones.layer(row)) is None else layer.id() for row in range(self.zones.count())]
        self.zones.setCurrentIndex(ids.index(chosen.get("zones")) if chosen.get("zones") in ids else 0)
        super().refresh()
        self._show_current()

    def done(self, outcome: Outcome) -> None:
        self._show_current()

    def showEvent(self, event: object) -> None:
        self.refresh()

    def _show_current(self) -> None:
        """The figures follow the verdicts given since the run."""
        path = self.context.result_path(self.step)
        self.review_button.setVisible(path is not None)
        if path and self.isVisible():
            with self.context.explained():
                self.outcome.show_outcome(outcome_of(Review.open(path)))

    def _remember(self) -> None:
        layer = self.zones.currentLayer()
        chosen = {"zones": None if layer is None else layer.id(), "model": self.model.currentText()}
        self.context.remember(DETECT_INPUTS, chosen)
