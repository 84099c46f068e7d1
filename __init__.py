"""Sealane: shipping routes and violations from raw AIS."""

from typing import Any


def classFactory(iface: Any) -> Any:
    """QGIS's entry point. The import is late because the engine loads this package without QGIS."""
    from .plugin import SealanePlugin

    return SealanePlugin(iface)
