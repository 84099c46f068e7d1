"""Values that are saved with the QGIS project."""

import json
from typing import Any

from qgis.core import QgsProject

_SCOPE = "sealane"


def remember(key: str, value: Any) -> None:
    """Keep a JSON value. The key is letters, digits and underscores."""
    QgsProject.instance().writeEntry(_SCOPE, key, json.dumps(value, default=str))


def recall(key: str, default: Any = None) -> Any:
    text, found = QgsProject.instance().readEntry(_SCOPE, key)
    return json.loads(text) if found else default
