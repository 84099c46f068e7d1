"""Who gives the verdicts."""

from qgis.core import QgsApplication, QgsSettings
from qgis.PyQt.QtWidgets import QLineEdit

from ...base.words import tooltip, tr

_KEY = "sealane/reviewer"


def reviewer_name() -> str:
    """Kept in the user's QGIS profile, and so in no project or study that a colleague may open."""
    return str(QgsSettings().value(_KEY, "", type=str) or _usual_name())


class ReviewerBox(QLineEdit):
    def __init__(self) -> None:
        super().__init__(reviewer_name())
        self.setPlaceholderText(_usual_name())
        self.setToolTip(tooltip(tr("Your name, which is recorded with each verdict that you give.")))
        self.textChanged.connect(lambda name: QgsSettings().setValue(_KEY, name.strip()))


def _usual_name() -> str:
    # A Unix account's full name may go on with empty fields for a room and telephones.
    return str(QgsApplication.userFullName().strip(", ") or QgsApplication.userLoginName())
