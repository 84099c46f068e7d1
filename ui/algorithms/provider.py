"""The Sealane entry of the Processing toolbox."""

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ...core import VERSION
from ...core.catalogue import STEPS
from .. import ICON
from ..base.words import tr
from .step import StepAlgorithm


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "sealane"

    def name(self) -> str:
        return tr("Sealane")

    def icon(self) -> QIcon:
        return QIcon(str(ICON))

    def versionInfo(self) -> str:
        return VERSION

    def loadAlgorithms(self) -> None:
        for step in STEPS.values():
            self.addAlgorithm(StepAlgorithm(step))
