"""Values that are saved with the QGIS project."""

from typing import Any

from qgis.core import QgsProject

from ...core.base.words import from_json, to_json

_SCOPE = "sealane"


def remember(key: str, value: Any) -> None:
    """Keep a JSON value. The key is letters, digits and underscores."""
    QgsProject.instance().writeEntry(_SCOPE, key, to_json(value))


def recall(key: str, default: Any = None) -> Any:
    text, found = QgsProject.instance().readEntry(_SCOPE, key)
    return from_json(text) if found else default
