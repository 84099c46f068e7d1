"""The table of routes: rank them, choose how many the map shows, and see one's voyages."""

from functools import partial
from typing import Any

from qgis.PyQt.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer
from qgis.PyQt.QtGui import QColor, QPalette
from qgis.PyQt.QtWidgets import QApplication, QCheckBox, QHBoxLayout, QHeaderView, QTableView

from ....core.base.vessels import SHIP_MEASURES
from ....core.base.words import say
from ....core.routes.ranking import RankedRoute
from ...base.words import tooltip, tr
from ...layers import loading
from ...layers.main_routes import RANKING_KEY, Ranking, all_routes, extent_of, main_routes, share_in_words
from ...shell.context import Context
from ...widgets.form import SettingsForm
from ...widgets.outcome import compact, two_lines
from ...widgets.text import Note
from ..base import Panel

_COLUMNS = (
    ("name", say("Route"), "{}"),
    ("n_voyages", say("Voyages"), "{:,}"),
    ("n_vessels", say("Vessels"), "{:,}"),
    ("per_day", say("Per day"), "{:.1f}"),
    ("mean_sog", say("Speed (kn)"), "{:.1f}"),
    *((one.name, one.label, "{:.3g}") for one in SHIP_MEASURES),
    ("length_m", say("Length (m)"), "{:,.0f}"),
    ("ship_types", say("Ship types"), "{}"),
)
_SWITCHES = {"clusters": say("Voyages"), "corridors": say("Corridors"), "off_route": say("Off route")}


class _Routes(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.routes: list[Any] = []
        self.shown = 0

    def fill(self, routes: list[RankedRoute], shown: int) -> None:
        self.beginResetModel()
        self.routes, self.shown = routes, shown
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.routes)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return two_lines(tr(_COLUMNS[section][1])) if is_title else None

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        route, (field, _, spelling) = self.routes[index.row()], _COLUMNS[index.column()]
        is_shown, roles = index.row() < self.shown, Qt.ItemDataRole
        if role == roles.DisplayRole:
            return "–" if route.get(field) is None else spelling.format(route.get(field))
        if role == roles.ToolTipRole:
            return tooltip(self.data(index))
        if role == roles.TextAlignmentRole and spelling != "{}":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == roles.DecorationRole and field == "name":
            return QColor(route["colour"]) if is_shown else QColor(0, 0, 0, 0)
        if role == roles.ForegroundRole and not is_shown:
            return QApplication.palette().color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)
        return None


class MainRoutesPanel(Panel):
    title = say("Main routes")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.form = SettingsForm(Ranking.specs(), context, RANKING_KEY)
        # Typing 120 should not draw the map for 1 and for 12 first.
        self._pause = QTimer(self, singleShot=True, interval=250, timeout=self._restyle)
        self.form.edited.connect(self._pause.start)
        self.share, self.model, self.table = Note(), _Routes(), QTableView()
        self.table.setModel(self.model)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.selectionModel().selectionChanged.connect(self._highlight)
        self.table.doubleClicked.connect(self._zoom)
        compact(self.table)
        self.switches, row = {name: QCheckBox(tr(words)) for name, words in _SWITCHES.items()}, QHBoxLayout()
        for name, box in self.switches.items():
            box.clicked.connect(partial(self._switch, name))
            row.addWidget(box)
        self.column.addWidget(self.form)
        self.column.addWidget(self.share)
        self.column.addWidget(self.table, 1)
        self.column.addWidget(Note(tr("Click a route to see its voyages; double-click to zoom to it.")))
        self.column.addLayout(row)
        context.busy_changed.connect(self.form.setDisabled)
        loading.tree().visibilityChanged.connect(self._follow_switches)

    def refresh(self) -> None:
        path = self.context.result_path("routes")
        routes: list[Any] = all_routes(path) if path else []
        self.model.fill(routes, len(main_routes(path)) if path else 0)
        for column, (field, _, _) in enumerate(_COLUMNS):
            self.table.setColumnHidden(column, bool(routes) and all(route.get(field) is None for route in routes))
        self._highlight()
        self._follow_switches()
        if not path:
            self.share.setText(tr("There are no routes yet: extract them first."))
            return
        sentence = tr("The map shows {share}.", share=share_in_words(path))
        if self.form.values()["rank_by"] == "ship_length_m" and not any(route["ship_length_m"] for route in routes):
            sentence += " " + tr("This AIS gives no ship lengths, so the routes are ranked by voyages.")
        self.share.setText(sentence)

    def shut_down(self) -> None:
        self._pause.stop()
        loading.tree().visibilityChanged.disconnect(self._follow_switches)

    def _restyle(self) -> None:
        if not self.context.busy:
            self.context.show("routes")
            self.context.changed.emit()

    def _switch(self, name: str, on: bool) -> None:
        if self.context.study:
            loading.switch(self.context.study, name, on)

    def _follow_switches(self) -> None:
        for name, box in self.switches.items():
            layer = self.context.layer(name)
            node = None if layer is None else loading.tree().findLayer(layer)
            box.setEnabled(node is not None)
            box.setChecked(node is not None and node.itemVisibilityChecked())

    def _highlight(self) -> None:
        clusters, study = self.context.layer("clusters"), self.context.study
        if clusters is None or study is None:
            return
        ids = [str(self.model.routes[index.row()]["route_id"]) for index in self.table.selectionModel().selectedRows()]
        if ids:
            loading.switch(study, "clusters", True)
            clusters.selectByExpression(f"route_id IN ({', '.join(ids)})")
        else:
            clusters.removeSelection()

    def _zoom(self, index: QModelIndex) -> None:
        self.context.zoom_to(extent_of([self.model.routes[index.row()]]))
