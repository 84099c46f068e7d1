"""Sealane: shipping routes and violations from raw AIS."""

import sys
from typing import Any

OLDEST_PYTHON = (3, 10)


def classFactory(iface: Any) -> Any:
    """QGIS's entry point. The import is late because the engine loads this package without QGIS."""
    if sys.version_info[:2] < OLDEST_PYTHON:
        from .ui.setup.too_old import TooOld

        return TooOld(iface, OLDEST_PYTHON)
    from .plugin import SealanePlugin

    return SealanePlugin(iface)
