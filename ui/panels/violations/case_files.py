"""The Review tab's buttons that write case files."""

from pathlib import Path

from qgis.PyQt.QtCore import QUrl, pyqtSignal
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import QFileDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from ....core.base.outcome import Outcome
from ....core.cases.choice import case_name, is_taken
from ....core.cases.steps import CASES
from ....core.violations.review.result import Review
from ....core.violations.review.tally import EventRow
from ...base.words import tooltip, tr
from ...shell.context import Context
from ...widgets.outcome import OutcomeView


class CaseFiles(QWidget):
    starting = pyqtSignal()  # the last moment to save a note

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._written = context, Path()
        self._review: Review | None = None
        self._row: EventRow | None = None
        self.one, self.every = QPushButton(tr("Case file…")), QPushButton(tr("All case files…"))
        self.open_button, self.outcome = QPushButton(tr("Open")), OutcomeView()
        self.one.setToolTip(
            tooltip(tr("A PDF with the confirmed violations of the chosen event's ship. If it has none, a draft."))
        )
        self.every.setToolTip(tooltip(tr("A zip with a PDF for each ship that has a confirmed violation.")))
        row, column = QHBoxLayout(), QVBoxLayout(self)
        row.addWidget(self.one)
        row.addWidget(self.every)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self.outcome)
        column.addWidget(self.open_button)
        self.one.clicked.connect(self._write_one)
        self.every.clicked.connect(lambda: self._write("case-files.zip", {}))
        self.open_button.clicked.connect(self._open)
        context.busy_changed.connect(self.setDisabled)
        self.follow(None, None)

    def follow(self, review: Review | None, row: EventRow | None) -> None:
        """Call it whenever the chosen event or a verdict changes: a file that was written no longer answers to them."""
        self._review, self._row = review, row
        self.one.setEnabled(self._has_events(is_draft=True))
        self.every.setEnabled(bool(review and any(is_taken(one, False) for one in review.events)))
        self._show(None)

    def _has_events(self, is_draft: bool) -> bool:
        review, row = self._review, self._row
        return bool(
            review and row and any(one["mmsi"] == row["mmsi"] and is_taken(one, is_draft) for one in review.events)
        )

    def _write_one(self) -> None:
        if self._row:
            mmsi, is_draft = self._row["mmsi"], not self._has_events(is_draft=False)
            self._write(f"{case_name(mmsi, is_draft)}.pdf", {"mmsi": [mmsi], "draft": is_draft})

    def _write(self, name: str, values: dict[str, object]) -> None:
        self.starting.emit()
        if not (self._review and (study := self._context.study)):
            return
        folder, ending = Path(self._context.recall("export_folder", study.folder.parent)), Path(name).suffix
        chosen, _ = QFileDialog.getSaveFileName(
            self, tr(CASES.title), str(folder / name), f"{ending[1:].upper()} (*{ending})"
        )
        if not chosen:
            return
        target = Path(chosen if chosen.lower().endswith(ending) else chosen + ending)
        self._context.remember("export_folder", target.parent)
        # The dialog asked only about the name as it was typed.
        values |= {
            "violations": self._review.path,
            "output": target,
            "overwrite": target == Path(chosen) and target.exists(),
        }
        self._context.run(CASES.name, values, self._show)

    def _show(self, outcome: Outcome | None) -> None:
        self._written = Path(outcome["output"] if outcome else "")
        self.outcome.show_outcome(outcome)
        for widget in (self.outcome, self.open_button):
            widget.setVisible(outcome is not None)

    def _open(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._written))):
            self._context.warn(tr("No program answered: open '{path}' yourself.", path=self._written))
