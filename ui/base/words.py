"""All interface text passes through here."""

import gettext
from html import escape
from typing import Any

from qgis.PyQt.QtCore import QLocale

from ...core.base.words import in_words, say
from .. import ROOT

LANGUAGES = ROOT / "resources" / "i18n"
_catalogue = gettext.NullTranslations()


def speak(language: str) -> None:
    """English where we have no translation. QLocale turns QGIS's `zh-Hans` into `zh_CN`, and `zh-Hant` into `zh_TW`."""
    global _catalogue
    _catalogue = gettext.translation("sealane", LANGUAGES, [QLocale(language).name()], fallback=True)


def tr(template: str, /, **values: Any) -> str:
    """A text of ours in the user's language."""
    return str(shown(say(template, **values)))


def shown(value: Any) -> Any:
    """Translated if it is a `Text`. Anything else may be a user's own, and stays as it is."""
    return in_words(value, lambda template: template and _catalogue.gettext(template))


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, and wraps only HTML. This one wraps, and shows `text` as it is."""
    return f"<p>{escape(shown(text))}</p>"
