"""Draw gates, or take them from a line layer, and count the traffic at them."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any

from qgis.core import (
    Qgis,
    QgsApplication,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProject,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)
from qgis.gui import QgsMapLayerComboBox
from qgis.PyQt.QtCore import QMetaType, Qt
from qgis.PyQt.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ....core.base.steps import Outcome
from ...base.words import later, tooltip, tr
from ...layers import loading
from ...layers.look import LOOK_PROPERTY
from ...layers.traffic import GATE_LINES
from ...shell.context import WGS84, Context
from ...tools.sketch import Points, Sketch
from ..base import StepPanel

_DRAWN = GATE_LINES.step


class GatesPanel(StepPanel):
    title = later("Gates")
    step = "gates"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.source = QgsMapLayerComboBox()
        self.source.setFilters(Qgis.LayerFilter.LineLayer)
        self.source.setAllowEmptyLayer(True, tr("Gates drawn here"))
        self.source.setCurrentIndex(0)
        self.source.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.source.setMinimumWidth(110)
        self.drawn = DrawnGates(context)
        self.source.layerChanged.connect(lambda layer: self.drawn.setVisible(layer is None))
        self.source.activated.connect(self._remember)
        self.form.front.insertRow(0, tr("Gates"), self.source)
        self.form.front.insertRow(1, self.drawn)

    def values(self) -> dict[str, Any] | None:
        gates = self.source.currentLayer()
        if gates is None:
            gates = self.drawn.layer()
        if gates is None or gates.featureCount() == 0:
            self.context.warn(tr("There is no gate yet: draw one, or choose a line layer."))
            return None
        return {**self.form.values(), "gates": gates}

    def done(self, outcome: Outcome) -> None:
        super().done(outcome)
        if self.context.study:  # the result draws them again, with their counts
            loading.switch(self.context.study, _DRAWN, False)

    def refresh(self) -> None:
        super().refresh()
        self.drawn.refresh()
        layers = QgsProject.instance().mapLayers()
        self.source.setExceptedLayerList([one for one in layers.values() if one.customProperty(LOOK_PROPERTY)])
        self.source.setLayer(layers.get(self.context.recall("gates_layer")))

    def shut_down(self) -> None:
        self.drawn.sketch.end()
        self.drawn.sketch.deleteLater()

    def _remember(self) -> None:
        layer = self.source.currentLayer()
        self.context.remember("gates_layer", None if layer is None else layer.id())


class DrawnGates(QWidget):
    """The study's gate_lines.gpkg as a list. Every change is saved at once."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.sketch = context, Sketch(context.iface.mapCanvas())
        self.sketch.deactivated.connect(lambda: context.say(""))
        self._followed = ""
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.list, self.draw_button, self.delete_button = QListWidget(), QPushButton(tr("Draw a gate")), QToolButton()
        self.list.setFixedHeight(3 * (self.fontMetrics().height() + 4) + 4)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setToolTip(tooltip(tr("Double-click a gate to rename it.")))
        self.list.itemChanged.connect(self._rename)
        self.draw_button.clicked.connect(self._draw)
        self.delete_button.setIcon(QgsApplication.getThemeIcon("/mActionDeleteSelected.svg"))
        self.delete_button.setToolTip(tooltip(tr("Delete the chosen gate.")))
        self.delete_button.clicked.connect(self._delete)
        buttons, row = QVBoxLayout(), QHBoxLayout(self)
        buttons.addWidget(self.draw_button)
        buttons.addWidget(self.delete_button)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.list, 1)
        row.addLayout(buttons)

    def layer(self) -> QgsVectorLayer | None:
        """Put back in the project if it was taken out; None before the first gate."""
        if self.context.layer(_DRAWN) is None:
            self.context.show(_DRAWN)
        return self.context.layer(_DRAWN)

    def refresh(self) -> None:
        self.sketch.end()
        self._fill()

    def _fill(self) -> None:
        layer = self.context.layer(_DRAWN)
        if layer is not None and layer.id() != self._followed:
            # Queued, because a rename must not delete the item that is being edited.
            self._followed = layer.id()
            for signal in (layer.afterCommitChanges, layer.afterRollBack, layer.editCommandEnded):
                signal.connect(self._fill, Qt.ConnectionType.QueuedConnection)
        self.list.clear()
        for feature in layer.getFeatures() if layer is not None else ():
            item = QListWidgetItem(str(feature["name"] or ""))
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setData(Qt.ItemDataRole.UserRole, feature.id())
            self.list.addItem(item)
        self.list.setCurrentRow(self.list.count() - 1)
        self.delete_button.setEnabled(self.list.count() > 0)

    def _draw(self) -> None:
        self.sketch.begin(self._add, 2)
        self.context.say(tr("Click the gate's ends and any bends, then right-click. Escape gives up."))

    def _add(self, points: Points) -> None:
        study = self.context.study
        if study is None:
            return
        if not (path := study.folder / GATE_LINES.file).exists():
            fields, options = QgsFields(), QgsVectorFileWriter.SaveVectorOptions()
            fields.append(QgsField("name", QMetaType.Type.QString))
            options.driverName, options.layerName = "GPKG", _DRAWN
            transforms = QgsProject.instance().transformContext()
            QgsVectorFileWriter.create(str(path), fields, Qgis.WkbType.LineString, WGS84, transforms, options)

        def add(layer: QgsVectorLayer) -> None:
            taken = {str(feature["name"]) for feature in layer.getFeatures()}
            name = next(name for number in count(1) if (name := tr("Gate {number}").format(number=number)) not in taken)
            values = {layer.fields().lookupField("name"): name}
            layer.addFeature(QgsVectorLayerUtils.createFeature(layer, QgsGeometry.fromPolylineXY(points), values))

        self._edit(add)

    def _rename(self, item: QListWidgetItem) -> None:
        fid, name = item.data(Qt.ItemDataRole.UserRole), item.text()
        self._edit(lambda layer: layer.changeAttributeValue(fid, layer.fields().lookupField("name"), name))

    def _delete(self) -> None:
        if item := self.list.currentItem():
            self._edit(lambda layer: layer.deleteFeature(item.data(Qt.ItemDataRole.UserRole)))

    def _edit(self, change: Callable[[QgsVectorLayer], object]) -> None:
        """If the analyst has the layer in edit mode, the change joins theirs, and is saved with them."""
        layer, study = self.layer(), self.context.study
        if layer is not None and study and ((is_theirs := layer.isEditable()) or layer.startEditing()):
            # A drawing that is under way would put the old labels back into the canvas's cache.
            self.context.iface.mapCanvas().stopRendering()
            layer.beginEditCommand(tr("Gates"))
            change(layer)
            layer.endEditCommand()
            if is_theirs or layer.commitChanges():
                loading.switch(study, _DRAWN, True)
                layer.triggerRepaint()
                if layer.id() != self._followed:
                    self._fill()
                if self.context.result_path("gates"):
                    self.context.say(tr("The gates have changed: count again."))
                return
            layer.rollBack()
        self.context.warn(tr("The gates cannot be saved: check that the study's folder may be written to."))
