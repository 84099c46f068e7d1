"""The events as a table, and the filters above it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from qgis.gui import QgsFilterLineEdit
from qgis.PyQt.QtCore import QAbstractTableModel, QDateTime, QModelIndex, QSize, Qt, QTimeZone, pyqtSignal
from qgis.PyQt.QtGui import QColor, QFont
from qgis.PyQt.QtWidgets import QComboBox, QGridLayout, QSizePolicy, QTableView, QToolButton, QWidget

from ....core.base.settings import Spec
from ....core.rules.events import KINDS
from ....core.violations.review.tally import Row
from ....core.violations.review.verdicts import VERDICTS, seconds
from ...base.words import later, tooltip, tr
from ...layers.look import GREY
from ...layers.violations import MARKS
from ...shell.context import Context
from ...widgets.form import SettingsForm
from ...widgets.outcome import compact

_SIGNS = {"confirmed": "✔", "dismissed": "✘"}
_ROOT = QModelIndex()
_SHIP, _UTC = 2, 3  # columns
_PERIOD = [
    Spec(name, "text", "", label, words, "", None, None, {}, False, editor)
    for name, label, words, editor in (
        ("start", later("From"), later("Only events that end after this."), "datetime"),
        ("end", later("To"), later("Only events that begin before this."), "datetime"),
        ("timezone", later("Local time"), later("The time zone of the times shown beside UTC."), "timezone"),
    )
]


def clock(time_s: float, zone: QTimeZone, spelling: str = "yyyy-MM-dd HH:mm:ss") -> str:
    return str(QDateTime.fromMSecsSinceEpoch(round(1000 * time_s), zone).toString(spelling))


def is_candidate(row: Row) -> bool:
    return bool(row["detector"] == "model" and not row["verdict"])


class EventsModel(QAbstractTableModel):
    """Sorts in Python, since a proxy model would call `data` for every comparison."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.local = QTimeZone.utc()
        self._repeats: Counter[str] = Counter()
        self._order = (_UTC, Qt.SortOrder.AscendingOrder)
        # Heading, text, and what it sorts by.
        self._columns: list[tuple[str, Callable[[Row], str], Callable[[Row], Any]]] = [
            ("", lambda row: _SIGNS.get(row["verdict"], "?" * is_candidate(row)), _verdict_order),
            (tr("Kind"), lambda row: tr(KINDS[row["kind"]]), lambda row: row["kind"]),
            (tr("Ship"), lambda row: row["name"] or row["mmsi"], lambda row: row["name"] or row["mmsi"]),
            (tr("UTC"), lambda row: clock(row["start_s"], QTimeZone.utc(), "MM-dd HH:mm"), _start),
            (tr("Local"), lambda row: clock(row["start_s"], self.local, "HH:mm"), _start),
            (tr("Value"), lambda row: f"{row['value']:g} {row['unit']}", lambda row: (row["unit"], row["value"])),
            (tr("Zone"), lambda row: row["zone"], lambda row: row["zone"]),
            (tr("Ship's total"), lambda row: str(self._repeats[row["mmsi"]]), self._repeat_order),
            (tr("Score"), lambda row: "" if row["score"] is None else f"{row['score']:.2f}", lambda r: r["score"] or 0),
        ]

    def show_rows(self, rows: list[Row]) -> None:
        self.beginResetModel()
        self.rows = self._sorted(rows)
        self.endResetModel()

    def recount(self, events: list[Row]) -> None:
        """Verdicts have changed."""
        self._repeats = Counter(row["mmsi"] for row in events if row["counts"])
        if self.rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, len(self._columns) - 1))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (column, order)
        self.show_rows(self.rows)

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self._columns[section][0] if is_heading else None

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row, roles = self.rows[index.row()], Qt.ItemDataRole
        if role == roles.DisplayRole:
            return self._columns[index.column()][1](row)
        if role == roles.ToolTipRole:
            return tooltip(f"{row['zone']}: {row['why']}")
        if role == roles.ForegroundRole and row["verdict"] == "dismissed":
            return QColor(GREY)
        if role == roles.BackgroundRole and index.column() == 0:
            return QColor(MARKS[row["kind"]][0].replace("#", "#90" if row["counts"] else "#28"))
        if role == roles.TextAlignmentRole and index.column() == 0:
            return Qt.AlignmentFlag.AlignCenter
        if role == roles.FontRole and is_candidate(row):
            font = QFont()
            font.setItalic(True)
            return font
        return None

    def _sorted(self, rows: list[Row]) -> list[Row]:
        column, order = self._order
        return sorted(
            sorted(rows, key=_start), key=self._columns[column][2], reverse=order == Qt.SortOrder.DescendingOrder
        )

    def _repeat_order(self, row: Row) -> tuple[int, str]:
        return self._repeats[row["mmsi"]], row["mmsi"]


class EventsView(QTableView):
    def __init__(self, model: EventsModel) -> None:
        super().__init__()
        self.setModel(model)
        compact(self)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setMinimumHeight(self.sizeHint().height())
        self.horizontalHeader().setMinimumSectionSize(18)
        self.horizontalHeader().setResizeContentsPrecision(50)
        self.horizontalHeader().setSortIndicator(_UTC, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

    def sizeHint(self) -> QSize:
        """Low enough to leave room for the evidence on a small screen; it takes what a larger one has to spare."""
        return QSize(100, 6 * self.verticalHeader().defaultSectionSize())

    def fit_columns(self) -> None:
        self.resizeColumnsToContents()
        self.setColumnWidth(0, 18)
        self.setColumnWidth(_SHIP, min(self.columnWidth(_SHIP), 100))


def _start(row: Row) -> float:
    return float(row["start_s"])


def _verdict_order(row: Row) -> tuple[str, bool]:
    return row["verdict"] or "", is_candidate(row)


class Filters(QWidget):
    changed = pyqtSignal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.kind, self.verdict, self.zone = QComboBox(), QComboBox(), QComboBox()
        _offer(self.kind, tr("All kinds"), {key: tr(words) for key, words in KINDS.items()})
        verdicts = {key: tr(words) for key, words in VERDICTS.items()}
        _offer(self.verdict, tr("All verdicts"), verdicts | {"counts": tr("Counted"), "candidate": tr("Candidates")})
        self.ship, self.period_button = QgsFilterLineEdit(), QToolButton()
        self.ship.setPlaceholderText(tr("Ship name or MMSI"))
        self.ship.setShowSearchIcon(True)
        self.period = SettingsForm(_PERIOD, context, "review_period")
        self.period.hide()
        self.period_button.setText(tr("Period and clock"))
        self.period_button.setCheckable(True)
        self.period_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.period_button.toggled.connect(self.period.setVisible)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for column, box in enumerate((self.kind, self.verdict, self.zone)):
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            box.currentIndexChanged.connect(self.changed)
            grid.addWidget(box, 0, column)
            grid.setColumnStretch(column, 1)
        grid.addWidget(self.ship, 1, 0, 1, 2)
        grid.addWidget(self.period_button, 1, 2)
        grid.addWidget(self.period, 2, 0, 1, 3)
        self.ship.textChanged.connect(self.changed)
        self.period.edited.connect(self.changed)

    def offer_zones(self, names: list[str]) -> None:
        _offer(self.zone, tr("All zones"), {name: name for name in names})

    def local_zone(self) -> QTimeZone:
        """The analyst's choice, else the zone that the AIS was logged in, else this computer's."""
        study, editor = self.context.study, self.period.editors["timezone"]
        logged = study.manifest()["settings"].get("timezone") if study else None
        zones = (QTimeZone(name.encode()) for name in (logged,) if name and name != "UTC")
        usual = next((zone for zone in zones if zone.isValid()), QTimeZone.systemTimeZone())
        editor.field.lineEdit().setPlaceholderText(bytes(usual.id()).decode())
        return chosen if editor.get() and (chosen := QTimeZone(editor.get().encode())).isValid() else usual

    def passing(self, events: list[Row]) -> list[Row]:
        kind, verdict, zone = (box.currentData() for box in (self.kind, self.verdict, self.zone))
        ship, period = self.ship.text().strip().casefold(), self.period.values()
        start_s, end_s = seconds(period["start"] or "0001-01-01T00:00Z"), seconds(period["end"] or "9999-01-01T00:00Z")
        if period["start"] or period["end"]:
            self.period_button.setChecked(True)

        def has_verdict(row: Row) -> bool:
            return {"counts": row["counts"], "candidate": is_candidate(row)}.get(
                verdict, verdict == (row["verdict"] or "")
            )

        def has_ship(row: Row) -> bool:
            return any(ship in (row[name] or "").casefold() for name in ("name", "mmsi", "other_name", "other_mmsi"))

        return [
            row
            for row in events
            if kind in (None, row["kind"]) and zone in (None, row["zone"])
            if row["end_s"] >= start_s and row["start_s"] <= end_s
            if (verdict is None or has_verdict(row)) and (not ship or has_ship(row))
        ]


def _offer(box: QComboBox, everything: str, choices: dict[str, str]) -> None:
    chosen = box.currentData()
    box.blockSignals(True)
    box.clear()
    box.addItem(everything, None)
    for key, words in choices.items():
        box.addItem(words, key)
    box.setCurrentIndex(0 if chosen is None else max(box.findData(chosen), 0))
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
    box.blockSignals(False)
