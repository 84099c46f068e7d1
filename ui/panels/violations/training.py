"""Train on my data: fit the classifier to the study, and look back at the models trained before."""

from pathlib import Path
from typing import Any

from qgis.core import QgsProject
from qgis.PyQt.QtWidgets import QComboBox, QHBoxLayout, QLabel, QPushButton, QWidget

from ....core.base.outcome import Outcome
from ....core.base.words import say
from ....core.classifier.cards import Card, trained_models
from ...base.words import tooltip, tr
from ...shell.context import Context
from ...widgets.editors import narrowed
from ..base import StepPanel
from .detect import DETECT_INPUTS, ViolationsPanel, chosen_zones


class TrainingPanel(StepPanel):
    title = say("Train")
    step = "train"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._cards: dict[Path, Card] = {}
        self.start_from, self.models = narrowed(QComboBox()), narrowed(QComboBox())
        self.form.front.insertRow(0, tr("Start from"), self.start_from)
        self.models.activated.connect(self._show_chosen)
        self.use_button = QPushButton(tr("Use to detect"))
        self.use_button.setToolTip(tooltip(tr("Choose this model on the Detect tab.")))
        self.use_button.clicked.connect(self._use_chosen)
        self.trained = QWidget()
        row = QHBoxLayout(self.trained)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(QLabel(tr("Trained")))
        row.addWidget(self.models, 1)
        row.addWidget(self.use_button)
        self.column.insertWidget(self.column.indexOf(self.outcome), self.trained)

    def values(self) -> dict[str, Any] | None:
        zones = QgsProject.instance().mapLayer(self.context.recall(DETECT_INPUTS, {}).get("zones") or "")
        if (zones := chosen_zones(self.context, zones)) is None:
            return None
        start = {"model": self.start_from.currentData()} if self.start_from.currentData() else {}
        return {**self.form.values(), "zones": zones, **start}

    def done(self, outcome: Outcome) -> None:
        self.form.set_values({**self.form.values(), "name": ""})  # that name is taken now
        self.form.edited.emit()
        self.refresh()

    def refresh(self) -> None:
        cards = trained_models(self.context.study) if self.context.study else {}
        if cards == self._cards and self.start_from.count():
            return
        self._cards, start = cards, self.start_from.currentData()
        self.models.clear()
        self.start_from.clear()
        self.start_from.addItem(tr("The model as shipped"), "")
        for path, card in cards.items():
            for box in (self.models, self.start_from):
                box.addItem(str(card.get("name", path.stem)), str(path))
        self.start_from.setCurrentIndex(max(self.start_from.findData(start), 0))
        self.trained.setVisible(bool(cards))
        self._show_chosen()

    def _show_chosen(self) -> None:
        self.outcome.show_outcome(self._cards.get(Path(self.models.currentData() or "")))

    def _use_chosen(self) -> None:
        inputs = self.context.recall(DETECT_INPUTS, {})
        self.context.remember(DETECT_INPUTS, {**inputs, "model": self.models.currentText()})
        self.context.panel_wanted.emit(ViolationsPanel)
