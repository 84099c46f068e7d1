"""Look at each event, and confirm or dismiss it."""

from collections.abc import Callable
from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtGui import QKeySequence
from qgis.PyQt.QtWidgets import (
    QAction,
    QHBoxLayout,
    QLineEdit,
    QTabBar,
    QTableView,
    QToolButton,
    QWidget,
)

from ....core.base.clock import utc_text
from ....core.base.errors import UserError
from ....core.base.outcome import Plot
from ....core.base.words import say
from ....core.violations.layout import VERDICTS
from ....core.violations.review.result import Review, event_of
from ....core.violations.review.tally import EventRow, is_candidate
from ....core.violations.review.witness import event_plots
from ....core.zones.kinds import KINDS
from ...base.words import shown, tooltip, tr
from ...shell.context import Context
from ...tools.replay import Replay
from ...widgets.outcome import OutcomeView, TableView
from ...widgets.plot import PlotView
from ...widgets.text import Fold, Note
from ..base import Panel
from .copies import write_copies
from .table import EventsModel, EventsView, Filters, clock

_MOST_OFFENDERS = 200
_PLOTS = ("speed", "course", "gap_m")
_TYPING_PAUSE_MS = 800


class ReviewPanel(Panel):
    title = say("Review")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.review: Review | None = None
        self.row: EventRow | None = None
        self.replay, self.filters, self.model = Replay(context), Filters(context), EventsModel(self._why)
        self.filters.changed.connect(self._filter)
        self.progress, self.heading, self.why, self.note = Note(), Note(), Note(), QLineEdit()
        self.heading.setStyleSheet("font-weight: bold")
        self.note.setPlaceholderText(tr("Note"))
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._save_note)
        self.note.textEdited.connect(lambda: self._typing.start())
        self.note.editingFinished.connect(self._save_note)
        self.note.returnPressed.connect(lambda: self.table.setFocus())
        self.plot, self.plot_tabs = PlotView(height=130), QTabBar()
        self._plots: dict[str, Plot] = {}
        self.plot_tabs.setDrawBase(False)
        self.plot_tabs.setUsesScrollButtons(False)
        self.plot_tabs.setStyleSheet(
            "QTabBar::tab { padding: 2px 6px; border: none } QTabBar::tab:selected { border-bottom: 2px solid #2f8fd0 }"
        )
        for title in (tr("Speed"), tr("Course"), tr("Gap")):
            self.plot_tabs.addTab(title)
        self.plot_tabs.currentChanged.connect(self._show_plot)
        heading = QHBoxLayout()
        heading.addWidget(self.heading, 1)
        heading.addWidget(self.plot_tabs)
        self.offenders, self.unmatched = OutcomeView(), OutcomeView()
        self.offenders_fold = Fold(tr("Repeat offenders"), self.offenders)
        self.offenders_fold.collapsedStateChanged.connect(self._show_lists)
        self.unmatched_fold = Fold("", self.unmatched)
        self.column.setSpacing(3)
        self.column.addWidget(self.filters)
        self.column.addWidget(self._table(), 1)
        self.column.addWidget(self._buttons())
        self.column.addLayout(heading)
        for widget in (self.why, self.plot, self.progress, self.offenders_fold, self.unmatched_fold):
            self.column.addWidget(widget)

    def refresh(self) -> None:
        self._save_note()
        path, before = self.context.result_path("violations"), self.row
        self.review = self.row = None
        with self.context.explained():
            self.review = Review.open(path) if path else None
        if self.review and before:
            same = (row for row in self.review.events if event_of(row).is_like(event_of(before)))
            self.row = next(same, None)
        self.filters.offer_zones(list(self.review.record["zones"]) if self.review else [])
        self._store()
        self._filter()
        self.table.fit_columns()

    def shut_down(self) -> None:
        self._save_note()
        self.replay.shut_down()

    def showEvent(self, event: object) -> None:
        self._show_event()

    def hideEvent(self, event: Any) -> None:
        self._save_note()
        if not event.spontaneous():
            self.replay.clear()

    def _table(self) -> QTableView:
        table = self.table = EventsView(self.model)
        table.selectionModel().currentRowChanged.connect(self._choose)
        self.model.modelReset.connect(self._find_chosen)
        return table

    def _buttons(self) -> QWidget:
        self.previous, self.next, self.play = QToolButton(), QToolButton(), QToolButton()
        self.confirm, self.dismiss = QToolButton(), QToolButton()
        self.previous.setArrowType(Qt.ArrowType.UpArrow)
        self.next.setArrowType(Qt.ArrowType.DownArrow)
        self.play.setIcon(QgsApplication.getThemeIcon("/mActionStart.svg"))
        keys: list[tuple[QToolButton, str, str, Callable[[], None]]] = [
            (self.previous, tr("Previous"), "P", lambda: self._step(-1)),
            (self.next, tr("Next"), "N", lambda: self._step(1)),
            (self.play, tr("Replay"), "R", self.replay.play),
            (self.confirm, tr("Confirm"), "C", lambda: self._give("confirmed")),
            (self.dismiss, tr("Dismiss"), "D", lambda: self._give("dismissed")),
        ]
        bar = QWidget()
        row = QHBoxLayout(bar)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(3)
        for button, words, key, slot in keys:
            button.setText(words)
            button.setToolTip(tooltip(tr("{action} (key {key})", action=words, key=key)))
            button.setCheckable(button in (self.confirm, self.dismiss))
            button.clicked.connect(slot)
            button.clicked.connect(lambda: self.table.setFocus())
            action = QAction(words, self)
            action.setShortcut(QKeySequence(key))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.setAutoRepeat(False)
            action.triggered.connect(button.click)
            self.table.addAction(action)
            row.addWidget(button)
        row.addWidget(self.note, 1)
        return bar

    def _filter(self) -> None:
        events = self.review.events if self.review else []
        self.model.local = self.filters.local_zone()
        self.model.recount(events)
        self.model.show_rows(self.filters.passing(events))
        self._show_lists()

    def _find_chosen(self) -> None:
        """The table was sorted or filtered: keep the chosen event, if it is still there."""
        index = next((index for index, row in enumerate(self.model.rows) if row is self.row), None)
        if index is None:
            self._save_note()
            self.row = None
            self._show_event()
        else:
            self.table.selectRow(index)

    def _choose(self) -> None:
        self._save_note()
        index = self.table.currentIndex()
        self.row = self.model.rows[index.row()] if index.isValid() else None
        self._show_event()

    def _step(self, rows: int) -> None:
        if 0 <= (index := self.table.currentIndex().row() + rows) < len(self.model.rows):
            self.table.selectRow(index)

    def _show_event(self) -> None:
        row, ships = self.row, []
        if row and self.review and self.isVisible():
            with self.context.explained():
                ships = self.review.evidence(row["event_id"])
        self._plots = event_plots(row, ships) if row and ships else {}
        self.plot_tabs.setTabEnabled(2, len(self._plots) > 2)
        if row and ships:
            self.plot_tabs.setCurrentIndex(_PLOTS.index(KINDS[row["kind"]].plot))
            self.replay.show(row, ships)
        else:
            self.replay.clear()
        self._show_plot()
        self.note.setText((row["note"] or "") if row else "")
        self._show_verdict()

    def _show_plot(self) -> None:
        self.plot.show_plot(self._plots.get(_PLOTS[self.plot_tabs.currentIndex()]))
        for widget in (self.plot, self.plot_tabs):
            widget.setVisible(bool(self._plots))

    def _show_verdict(self) -> None:
        row = self.row
        for widget in (self.play, self.confirm, self.dismiss, self.note):
            widget.setEnabled(row is not None)
        self.confirm.setChecked(bool(row and row["verdict"] == "confirmed"))
        self.dismiss.setChecked(bool(row and row["verdict"] == "dismissed"))
        if row is None:
            self.heading.setText("")
            self.why.setText(
                tr("Choose an event. Keys: N next, P previous, C confirm, D dismiss.") * bool(self.model.rows)
            )
            return
        ship = f"{row['name']} ({row['mmsi']})" if row["name"] else row["mmsi"]
        self.heading.setText(f"{tr(KINDS[row['kind']].words)}{'?' * is_candidate(row)}: {ship}")
        local = clock(row["start_s"], self.model.local, "HH:mm:ss t")
        score = "" if row["score"] is None else " " + tr("Model's score: {score:.2f}.", score=row["score"])
        when = f"{utc_text(row['start_s'], True)} UTC ({local})"
        self.why.setText(f"{row['zone']}, {when}. {shown(self._why(row))}{score}")

    def _why(self, row: EventRow) -> str:
        return self.review.why(row) if self.review else ""

    def _show_lists(self) -> None:
        review = self.review
        events, unmatched = (review.events, review.unmatched) if review else ([], [])
        counts = {"shown": len(self.model.rows), "all": len(events), "done": sum(bool(r["verdict"]) for r in events)}
        if review:
            self.progress.setText(tr("{shown:,} of {all:,} events shown; {done:,} reviewed.", **counts))
        else:
            self.progress.setText(tr("Detect violations first. Any verdicts that you have given are kept."))
        self.offenders_fold.setVisible(bool(events))
        if review and not self.offenders_fold.isCollapsed():
            table = review.offenders()
            self.offenders.show_outcome({"tables": [table | {"title": "", "rows": table["rows"][:_MOST_OFFENDERS]}]})
            for view in self.offenders.findChildren(TableView):
                view.cellClicked.connect(lambda row, _, view=view: self.filters.ship.setText(view.item(row, 0).text()))
        self.unmatched_fold.setVisible(bool(unmatched))
        self.unmatched_fold.setTitle(tr("Verdicts that match no event now: {count}", count=len(unmatched)))
        rows = [
            [
                VERDICTS[one.verdict],
                KINDS[event.kind].words,
                event.mmsi,
                utc_text(event.start_s, True),
                event.zone,
                one.note,
            ]
            for one in unmatched
            for event in [one.event]
        ]
        columns = [say("Verdict"), say("Kind"), say("MMSI"), say("UTC"), say("Zone"), say("Note")]
        self.unmatched.show_outcome({"tables": [{"title": "", "columns": columns, "rows": rows}]})

    def _give(self, verdict: str) -> None:
        """Giving the same verdict again takes it back."""
        if self.row is not None:
            verdict = "" if self.row["verdict"] == verdict else verdict
            if self._save(verdict) and verdict:
                self._step(1)

    def _save_note(self) -> None:
        self._typing.stop()
        if self.row is not None and self.note.isModified() and self.note.text().strip() != (self.row["note"] or ""):
            self._save(None)

    def _save(self, verdict: str | None) -> bool:
        if self.review is None or self.row is None:
            return False
        try:
            if verdict is None:
                self.review.annotate(self.row, self.note.text().strip())
            else:
                self.review.give(self.review.charge(self.row), verdict, self.note.text().strip())
        except UserError as error:
            self.context.warn(tr("The verdict was not saved. {cause}", cause=str(error)))
            return False
        finally:
            self._show_verdict()
        self._store()
        self.model.recount(self.review.events)
        self._show_lists()
        return True

    def _store(self) -> None:
        """Bring the map up to date. During a run the file may be replaced, and `refresh` follows anyway."""
        if self.review is None or self.context.busy or not (rows := self.review.unstored()):
            return
        if not write_copies(self.review.path, rows):
            self.context.tell(tr("Your verdicts are saved, but the map cannot show them: its file is locked."))
            return
        self.review.mark_stored()
        for layer in map(self.context.layer, ("violations", "transits")):
            if layer is not None:
                layer.reload()
                layer.triggerRepaint()
