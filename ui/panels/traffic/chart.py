"""Charts to go under the results."""

from collections.abc import Callable
from pathlib import Path

from qgis.core import QgsCoordinateReferenceSystem, QgsMapLayer, QgsProject, QgsRectangle
from qgis.PyQt.QtWidgets import QFileDialog, QPushButton

from ....core.base.errors import UserError
from ....core.base.words import say
from ...base.words import tr
from ...layers import chart
from ...shell.context import Context
from ...widgets.text import Note
from ..base import Panel


class ChartPanel(Panel):
    title = say("Chart")
    needs_study = False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.cell_button = QPushButton(tr("Add chart from an S-57 cell…"))
        self.online_button = QPushButton(tr("Add chart from the internet"))
        self.cell_button.clicked.connect(self._add_cell)
        self.online_button.clicked.connect(lambda: self._add(chart.add_tiles))
        offline = tr("Land, depth areas, fairways, bridges and buoys from a chart file. The report uses it too.")
        online = tr(
            "OpenStreetMap with OpenSeaMap's marks. While it is switched on, QGIS asks their servers for the area "
            "that you look at."
        )
        for button, words in ((self.cell_button, offline), (self.online_button, online)):
            self.column.addWidget(button)
            self.column.addWidget(Note(words))
            self.column.addSpacing(10)
        self.column.addWidget(Note(tr("Neither is fit for navigation.")))
        self.column.addStretch()

    def _add_cell(self) -> None:
        folder = self.context.recall("chart_folder", str(Path.home()))
        chosen, _ = QFileDialog.getOpenFileName(self, tr("Add chart"), folder, tr("S-57 cell") + " (*.000)")
        if not chosen:
            return
        self.context.remember("chart_folder", Path(chosen).parent)
        covered, canvas = QgsRectangle(), self.context.iface.mapCanvas()
        is_in_view = False
        for layer in self._add(lambda: chart.add_cell(Path(chosen))):
            covered.combineExtentWith(layer.extent())
            is_in_view |= (
                canvas.mapSettings().layerExtentToOutputExtent(layer, layer.extent()).intersects(canvas.extent())
            )
        if not covered.isNull() and not (self.context.study and is_in_view):
            self.context.zoom_to(covered)

    def _add(self, add: Callable[[], list[QgsMapLayer]]) -> list[QgsMapLayer]:
        is_first = not QgsProject.instance().count()
        try:
            layers = add()
        except UserError as error:
            self.context.warn(str(error))
            return []
        self.context.tell("")
        if is_first:  # QGIS would take the cell's degrees, in which a harbour looks squashed
            self.context.iface.layerTreeCanvasBridge().setCanvasLayers()
            QgsProject.instance().setCrs(QgsCoordinateReferenceSystem("EPSG:3857"), True)
        return layers
