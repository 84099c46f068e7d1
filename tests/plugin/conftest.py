import sys
import traceback

import pytest
from desktop.robot import Robot
from qgis.core import QgsProject
from qgis.PyQt.QtCore import QCoreApplication, QEvent, Qt

from sealane import classFactory


@pytest.fixture
def robot(qgis_iface, qgis_processing, tmp_path, monkeypatch):
    """The plugin, loaded into an empty project. An exception in a slot fails the test."""
    failures = []
    monkeypatch.setattr(sys, "excepthook", lambda *error: failures.append("".join(traceback.format_exception(*error))))
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QgsProject.instance().clear()
    QgsProject.instance().setPresetHomePath(str(tmp_path))
    plugin = classFactory(qgis_iface)
    plugin.initGui()
    plugin.dock.setParent(None)
    plugin.dock.resize(380, 620)
    plugin.dock.show()
    yield Robot(qgis_iface, plugin.dock, tmp_path, tmp_path)
    plugin.unload()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    QgsProject.instance().clear()
    assert not failures, failures[0]
