"""Labels that show text as it is, and folds."""

from qgis.gui import QgsCollapsibleGroupBoxBasic
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from ..base.words import shown
from ..layers.look import translucent


class Note(QLabel):
    """Wrapped plain text, which takes no room while it is empty."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWordWrap(True)
        # A long path has no place to wrap, and would widen the dock.
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        self.setSizePolicy(policy)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(shown(text))
        if not text or self.parentWidget():
            self.setHidden(not text)

    def mark(self, colour: str) -> None:
        """Tint it. The tint is translucent, so that the theme's own text colour reads on it."""
        style = f"background: {translucent(colour, 45)}; border-left: 3px solid {colour}; padding: 4px"
        self.setStyleSheet(f"QLabel {{ {style} }}")


class Fold(QgsCollapsibleGroupBoxBasic):
    """A titled box that opens on a click."""

    def __init__(self, title: str, content: QWidget, folded: bool = True) -> None:
        super().__init__(title)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.addWidget(content)
        self.setCollapsed(folded)
