"""Values that are saved with the QGIS project."""

import json
from typing import Any

from qgis.core import QgsProject

from ...core.base.words import from_json, to_json

_SCOPE = "sealane"


def remember(key: str, value: Any) -> None:
    """Keep a JSON value. The key is letters, digits and underscores."""
    QgsProject.instance().writeEntry(
        _SCOPE, key, to_json(value) if isinstance(value, dict) else json.dumps(value, default=str)
    )


def recall(key: str, default: Any = None) -> Any:
    text, found = QgsProject.instance().readEntry(_SCOPE, key)
    return (from_json if text.startswith("{") else json.loads)(text) if found else default
