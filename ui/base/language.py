"""The translation for the language that QGIS itself speaks."""

from __future__ import annotations

from qgis.PyQt.QtCore import QLocale, QTranslator

from .. import ROOT

FOLDER = ROOT / "resources" / "i18n"


def translator(language: str) -> QTranslator:
    """An empty one where we have none. QLocale turns QGIS's `zh-Hans` into `zh_CN`, and `zh-Hant` into `zh_TW`."""
    found = QTranslator()
    found.load(f"sealane_{QLocale(language).name()}", str(FOLDER))
    return found
