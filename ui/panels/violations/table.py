"""The events as a table, and the filters above it."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from qgis.gui import QgsFilterLineEdit
from qgis.PyQt.QtCore import QAbstractTableModel, QDateTime, QModelIndex, QSize, Qt, QTimeZone, pyqtSignal
from qgis.PyQt.QtGui import QColor, QFont
from qgis.PyQt.QtWidgets import QComboBox, QGridLayout, QSizePolicy, QTableView, QToolButton, QWidget

from ....core.base.clock import Period, find_zone
from ....core.base.errors import UserError
from ....core.base.palette import GREY
from ....core.base.settings import Settings, setting
from ....core.violations.review.tally import STATES, EventRow, is_candidate, state_of
from ....core.zones.kinds import KINDS
from ...base.words import shown, tooltip, tr
from ...layers.look import translucent
from ...shell.context import Context
from ...widgets.form import SettingsForm
from ...widgets.outcome import compact

_SIGNS = {"confirmed": "✔", "dismissed": "✘"}
_ROOT = QModelIndex()
_SHIP, _UTC = 2, 3  # columns


@dataclass(frozen=True)
class _When(Settings):
    start: str = setting("", "From", "Only events that end after this.", editor="datetime")
    end: str = setting("", "Until", "Only events that begin before this.", editor="datetime")
    timezone: str = setting("", "Local time", "The time zone of the times shown beside UTC.", editor="timezone")


def clock(time_s: float, zone: QTimeZone, spelling: str) -> str:
    return str(QDateTime.fromMSecsSinceEpoch(round(1000 * time_s), zone).toString(spelling))


class EventsModel(QAbstractTableModel):
    """Sorts in Python, since a proxy model would call `data` for every comparison."""

    def __init__(self, why: Callable[[EventRow], str]) -> None:
        super().__init__()
        self.why = why
        self.rows: list[EventRow] = []
        self.local = QTimeZone.utc()
        self._repeats: Counter[str] = Counter()
        self._order = (_UTC, Qt.SortOrder.AscendingOrder)
        # Heading, text, and what it sorts by.
        self._columns: list[tuple[str, Callable[[EventRow], str], Callable[[EventRow], Any]]] = [
            ("", lambda row: _SIGNS.get(row["verdict"] or "", "?" * is_candidate(row)), _verdict_order),
            (tr("Kind"), lambda row: tr(KINDS[row["kind"]].words), lambda row: row["kind"]),
            (tr("Ship"), lambda row: row["name"] or row["mmsi"], lambda row: row["name"] or row["mmsi"]),
            (tr("UTC"), lambda row: clock(row["start_s"], QTimeZone.utc(), "MM-dd HH:mm"), _start),
            (tr("Local"), lambda row: clock(row["start_s"], self.local, "HH:mm"), _start),
            (tr("Value"), lambda row: f"{row['value']:g} {row['unit']}", lambda row: (row["unit"], row["value"])),
            (tr("Zone"), lambda row: row["zone"], lambda row: row["zone"]),
            (tr("Ship's total"), lambda row: str(self._repeats[row["mmsi"]]), self._repeat_order),
            (tr("Score"), lambda row: "" if row["score"] is None else f"{row['score']:.2f}", lambda r: r["score"] or 0),
        ]

    def show_rows(self, rows: list[EventRow]) -> None:
        self.beginResetModel()
        self.rows = self._sorted(rows)
        self.endResetModel()

    def recount(self, events: list[EventRow]) -> None:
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
            return tooltip(f"{row['zone']}: {shown(self.why(row))}")
        if role == roles.ForegroundRole and row["verdict"] == "dismissed":
            return QColor(GREY)
        if role == roles.BackgroundRole and index.column() == 0:
            return QColor(translucent(KINDS[row["kind"]].marker[0], 144 if row["counts"] else 40))
        if role == roles.TextAlignmentRole and index.column() == 0:
            return Qt.AlignmentFlag.AlignCenter
        if role == roles.FontRole and is_candidate(row):
            font = QFont()
            font.setItalic(True)
            return font
        return None

    def _sorted(self, rows: list[EventRow]) -> list[EventRow]:
        column, order = self._order
        return sorted(
            sorted(rows, key=_start), key=self._columns[column][2], reverse=order == Qt.SortOrder.DescendingOrder
        )

    def _repeat_order(self, row: EventRow) -> tuple[int, str]:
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


def _start(row: EventRow) -> float:
    return float(row["start_s"])


def _verdict_order(row: EventRow) -> tuple[str, bool]:
    return row["verdict"] or "", is_candidate(row)


class Filters(QWidget):
    changed = pyqtSignal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.kind, self.verdict, self.zone = QComboBox(), QComboBox(), QComboBox()
        _offer(self.kind, tr("All kinds"), {key: tr(kind.words) for key, kind in KINDS.items()})
        _offer(
            self.verdict,
            tr("All verdicts"),
            {key: tr(words) for key, words in STATES.items()} | {"counts": tr("Counted")},
        )
        self.ship, self.period_button = QgsFilterLineEdit(), QToolButton()
        self.ship.setPlaceholderText(tr("Name, MMSI, IMO or call sign"))
        self.ship.setShowSearchIcon(True)
        self.period = SettingsForm(_When.specs(), context, "review_period")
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
        logged = study.manifest()["settings"]["timezone"] if study else "UTC"
        usual = _qt_zone(logged * (logged != "UTC"), QTimeZone.systemTimeZone())
        editor.field.lineEdit().setPlaceholderText(bytes(usual.id()).decode())
        return _qt_zone(editor.get(), usual)

    def passing(self, events: list[EventRow]) -> list[EventRow]:
        kind, verdict, zone = (box.currentData() for box in (self.kind, self.verdict, self.zone))
        ship, period = self.ship.text().strip().casefold(), self.period.values()
        try:
            asked = Period.of(period["start"], period["end"])
        except UserError:  # it ends before it starts
            return []
        if period["start"] or period["end"]:
            self.period_button.setChecked(True)

        def has_verdict(row: EventRow) -> bool:
            return row["counts"] if verdict == "counts" else verdict == state_of(row["verdict"], row["doubt"])

        def has_ship(row: EventRow) -> bool:
            return any(
                ship in str(one or "").casefold()
                for one in map(row.get, ("name", "mmsi", "imo", "call_sign", "other_name", "other_mmsi"))
            )

        return [
            row
            for row in events
            if kind in (None, row["kind"]) and zone in (None, row["zone"])
            if asked.overlaps(row["start_s"], row["end_s"])
            if (verdict is None or has_verdict(row)) and (not ship or has_ship(row))
        ]


def _qt_zone(name: str, otherwise: QTimeZone) -> QTimeZone:
    with suppress(UserError):  # Qt may know a name that QGIS's Python, with no table of zones, does not
        name = name and str(find_zone(name))
    return zone if name and (zone := QTimeZone(name.encode())).isValid() else otherwise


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
