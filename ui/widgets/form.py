"""A form made from settings' declarations: the everyday ones in front, the rest folded."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QFormLayout, QLabel, QVBoxLayout, QWidget

from ...core.base.settings import Spec
from ..algorithms.settings import help_of
from ..base.words import tooltip, tr
from ..shell.context import Context
from .editors import editor
from .text import Fold


class SettingsForm(QWidget):
    """With a `key`, its values come back with the project."""

    edited = pyqtSignal()

    def __init__(self, specs: Iterable[Spec], context: Context, key: str = "") -> None:
        super().__init__()
        self.context, self._key = context, key
        self.editors = {spec.name: editor(spec, context) for spec in specs}
        self._is_filling = False
        more = QWidget()
        self.front, self.folded = form_layout(), form_layout(more)
        for field in self.editors.values():
            field.setToolTip(tooltip(help_of(field.spec)))
            field.edited.connect(self._on_edit)
            rows = self.folded if field.spec.advanced else self.front
            if field.spec.kind == "bool":
                rows.addRow(field)
                continue
            label = QLabel(tr(field.spec.label))
            if label.sizeHint().width() > (widest := 8 * self.fontMetrics().height()):
                label.setWordWrap(True)
                label.setFixedWidth(widest)
            label.setToolTip(field.toolTip())
            rows.addRow(label, field)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self.front)
        if self.folded.rowCount():
            layout.addWidget(Fold(tr("More settings"), more))
        if key:
            self.edited.connect(self._remember)
            context.project_changed.connect(self._recall)

    def values(self) -> dict[str, Any]:
        return {name: field.get() for name, field in self.editors.items()}

    def set_values(self, values: Mapping[str, Any]) -> None:
        """Settings that are not named go back to their defaults. It does not emit `edited`."""
        self._is_filling = True
        for name, field in self.editors.items():
            field.put(values.get(name, field.spec.blank))
        self._is_filling = False

    def hide_only(self, names: Collection[str]) -> None:
        for name, field in self.editors.items():
            rows = self.folded if field.spec.advanced else self.front
            for widget in filter(None, (field, rows.labelForField(field))):
                widget.setHidden(name in names)

    def _on_edit(self) -> None:
        if not self._is_filling:
            self.edited.emit()

    def _remember(self) -> None:
        self.context.remember(self._key, self.values())

    def _recall(self) -> None:
        self.set_values(self.context.recall(self._key, {}))


def form_layout(parent: QWidget | None = None) -> QFormLayout:
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(4)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
    return layout
