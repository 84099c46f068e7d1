"""What loads where QGIS's Python is too old for the plugin, as in the macOS installer of QGIS 3.40."""

from __future__ import annotations

import sys

from qgis.core import Qgis
from qgis.gui import QgisInterface


class TooOld:
    def __init__(self, iface: QgisInterface, oldest: tuple[int, int]) -> None:
        self.iface = iface
        self.sentence = (
            f"It needs Python {oldest[0]}.{oldest[1]} or newer, and this QGIS has "
            f"{sys.version_info[0]}.{sys.version_info[1]}: install the current QGIS from qgis.org."
        )

    def initProcessing(self) -> None:
        """There are no algorithms to offer."""

    def initGui(self) -> None:
        self.iface.messageBar().pushMessage("Sealane cannot run", self.sentence, Qgis.MessageLevel.Critical, 0)

    def unload(self) -> None:
        """Nothing was added."""
