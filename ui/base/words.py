"""All interface text passes through here."""

from html import escape

from qgis.PyQt.QtCore import QCoreApplication


def tr(text: str) -> str:
    """The text in the user's language. Put values in afterwards: `tr("{n} routes").format(n=3)`."""
    return str(QCoreApplication.translate("Sealane", text))


def later(text: str) -> str:
    """Marks a constant for translation; whatever shows it calls `tr`."""
    return text


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, and wraps only HTML. This one wraps, and shows `text` as it is."""
    return f"<p>{escape(text)}</p>"
