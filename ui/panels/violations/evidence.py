"""The chosen event in words and plots, with the buttons and the note that judge it."""

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt, QTimeZone
from qgis.PyQt.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ....core.base.clock import utc_text
from ....core.base.outcome import Plot
from ....core.base.palette import MAGENTA, ORANGE
from ....core.rules.events import DOUBTS
from ....core.violations.layout import VERDICTS
from ....core.violations.review.result import Review
from ....core.violations.review.tally import EventRow, charge_words, is_candidate
from ....core.violations.review.witness import Witness, event_plots
from ....core.zones.kinds import KINDS
from ...base.words import shown, tooltip, tr
from ...widgets.plot import PlotView
from ...widgets.text import Note
from .keys import NoteLine
from .table import clock, range_words

_PLOTS = ("speed", "course", "gap_m")


class EvidenceView(QWidget):
    """`buttons` has room at its right end for what else can be done with the event."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.note, self.buttons = Note(), NoteLine(), self._buttons()
        self.heading.setStyleSheet("font-weight: bold")
        self._plots: dict[str, Plot] = {}
        self.beside, self.plots = QHBoxLayout(), self._plot()
        self.beside.addWidget(self._words(), 1)
        self.beside.addWidget(self.plots, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.heading)
        column.addLayout(self.beside, 1)
        column.addLayout(self.buttons)
        column.addWidget(self.note)

    def show_plots(self, row: EventRow | None, ships: list[Witness]) -> None:
        self._plots = event_plots(row, ships) if row and ships else {}
        self.plot_tabs.setTabVisible(2, "gap_m" in self._plots)
        if row and KINDS[row["kind"]].plot in self._plots:
            self.plot_tabs.setCurrentIndex(_PLOTS.index(KINDS[row["kind"]].plot))
        self._show_plot()
        self.scroller.verticalScrollBar().setValue(0)

    def show_nothing(self, hint: str) -> None:
        self._show_buttons(None)
        for note in (self.heading, self.when, self.changed, self.doubt, self.old_charge, self.given):
            note.setText("")
        self.why.setText(hint)

    def show_words(self, review: Review, row: EventRow, local: QTimeZone) -> None:
        self._show_buttons(row)
        ship = f"{row['name']} ({row['mmsi']})" if row["name"] else row["mmsi"]
        self.heading.setText(f"{tr(KINDS[row['kind']].words)}{'?' if is_candidate(row) else ':'} {ship}")
        start = f"{utc_text(row['start_s'], True)} UTC ({clock(row['start_s'], local, 'HH:mm:ss t')})"
        self.when.setText(f"{start}, {row['zone']}")
        self.changed.setText(tr("Changed since review: review it again.") * row["changed"])
        self.old_charge.setText(_old_charge(review, row))
        doubt = DOUBTS.get(row["doubt"] or "")
        self.doubt.setText(tr("Candidate, counted only once confirmed. {doubt}.", doubt=doubt) if doubt else "")
        self.why.setText(" ".join([shown(review.why(row)), *_circumstances(row)]))
        self.given.setText(_given(row))

    def _show_buttons(self, row: EventRow | None) -> None:
        for widget in (self.play, self.confirm, self.dismiss, self.note):
            widget.setEnabled(row is not None)
        self.confirm.setChecked(bool(row and row["verdict"] == "confirmed"))
        self.dismiss.setChecked(bool(row and row["verdict"] == "dismissed"))
        self.note.setPlaceholderText(tr("Note, if any; Enter goes on") if row and row["verdict"] else tr("Note"))

    def _show_plot(self) -> None:
        plot = self._plots.get(_PLOTS[self.plot_tabs.currentIndex()])
        self.plot.show_plot(plot and plot | {"x_label": "UTC"})
        self.plot_tabs.setVisible(bool(self._plots))

    def _words(self) -> QWidget:
        self.when, self.changed, self.doubt, self.why, self.old_charge, self.given = notes = [Note() for _ in range(6)]
        self.old_charge.mark(MAGENTA)
        self.changed.mark(MAGENTA)
        self.doubt.mark(ORANGE)
        self.scroller = QScrollArea()
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setWidgetResizable(True)
        self.scroller.setWidget(QWidget())
        column = QVBoxLayout(self.scroller.widget())
        column.setContentsMargins(0, 0, 4, 0)
        column.setSpacing(4)
        for note in notes:
            column.addWidget(note)
        column.addStretch()
        return self.scroller

    def _plot(self) -> QWidget:
        self.plot, self.plot_tabs = PlotView(height=100, grows=True), QTabBar()
        self.plot_tabs.setDrawBase(False)
        self.plot_tabs.setExpanding(False)
        self.plot_tabs.setUsesScrollButtons(False)
        self.plot_tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot_tabs.setStyleSheet(
            "QTabBar::tab { padding: 2px 6px; border: none } QTabBar::tab:selected { border-bottom: 2px solid #2f8fd0 }"
        )
        for title in (tr("Speed"), tr("Course"), tr("Gap")):
            self.plot_tabs.addTab(title)
        self.plot_tabs.currentChanged.connect(self._show_plot)
        both = QWidget()
        column = QVBoxLayout(both)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.plot_tabs)
        column.addWidget(self.plot, 1)
        return both

    def _buttons(self) -> QHBoxLayout:
        self.previous, self.next, self.play, self.confirm, self.dismiss = (QToolButton() for _ in range(5))
        self.previous.setArrowType(Qt.ArrowType.UpArrow)
        self.next.setArrowType(Qt.ArrowType.DownArrow)
        self.play.setIcon(QgsApplication.getThemeIcon("/mActionStart.svg"))
        row = QHBoxLayout()
        row.setSpacing(3)
        for button, words, key in (
            (self.previous, tr("Previous"), "P"),
            (self.next, tr("Next"), "N"),
            (self.play, tr("Replay"), "R"),
            (self.confirm, tr("Confirm"), "C"),
            (self.dismiss, tr("Dismiss"), "D"),
        ):
            button.setText(words)
            button.setToolTip(tooltip(tr("{action} (key {key})", action=words, key=key)))
            button.setCheckable(button in (self.confirm, self.dismiss))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(button)
        row.addStretch()
        return row


def _old_charge(review: Review, row: EventRow) -> str:
    if not row["changed"]:
        return ""
    earlier = review.standing(row).earlier
    charge = charge_words(earlier.event) if earlier else row["old_charge"]
    if row["old_verdict"] == "confirmed":
        return tr("The old charge, which was confirmed: {charge}", charge=charge)
    return tr("The old charge, which was dismissed: {charge}", charge=charge)


def _circumstances(row: EventRow) -> list[str]:
    said = []
    if (span := range_words(row)) and f"{row['value_high']:g}" not in row["why"]:
        said.append(tr("The estimate's range: {range}.", range=span))
    if row["type_unknown"]:
        said.append(tr("The ship's type is unknown, so it may be exempt."))
    if row["score"] is not None:
        said.append(tr("Model's score: {score:.2f}.", score=row["score"]))
    return said


def _given(row: EventRow) -> str:
    if not (row["verdict"] and row["reviewed"]):
        return ""
    words = {"verdict": VERDICTS[row["verdict"]], "time": utc_text(row["reviewed"])}
    if row["reviewer"]:
        return tr("{verdict} by {reviewer}, {time} UTC.", reviewer=row["reviewer"], **words)
    return tr("{verdict}, {time} UTC.", **words)
