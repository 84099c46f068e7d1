"""What QGIS runs for harness.py: install the zip, play the scenario, report, and quit."""

import faulthandler
import json
import os
import runpy
import sys
import traceback
from pathlib import Path

import pyplugin_installer
import qgis.utils
from qgis.core import Qgis, QgsApplication, QgsNetworkAccessManager, QgsNetworkRequestParameters, QgsProject
from qgis.PyQt.QtCore import QCoreApplication, Qt, QTimer
from qgis.PyQt.QtWidgets import QDockWidget


def main():
    job = json.loads(os.environ["SEALANE_SCENARIO"])
    sys.path.insert(0, job["tests"])
    from desktop.robot import Robot

    faulthandler.enable(sys.__stderr__)
    faulthandler.dump_traceback_later(job["timeout_s"], file=sys.__stderr__, exit=True)
    report = {"errors": [], "requests": [], "result": None}

    def record(*failure):
        report["errors"].append("".join(traceback.format_exception(*failure)))
        print(report["errors"][-1], file=sys.__stderr__, flush=True)

    sys.excepthook = record
    qgis.utils.showException = lambda kind, error, trace, *_, **__: sys.excepthook(kind, error, trace)
    QgsNetworkAccessManager.instance().requestAboutToBeCreated[QgsNetworkRequestParameters].connect(
        lambda asked: report["requests"].append(asked.request().url().toString())
    )
    QgsApplication.messageLog().messageReceived[str, str, Qgis.MessageLevel].connect(
        lambda text, tag, _: tag == "Sealane" and print(text, file=sys.__stderr__, flush=True)
    )
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    iface = qgis.utils.iface
    iface.mainWindow().setGeometry(0, 0, job["screen"][0], job["screen"][1] - 28)
    iface.mainWindow().findChild(QDockWidget, "Browser").hide()
    iface.newProject()
    robot = Robot(iface, None, Path(job["work"]), Path(job["pictures"]))
    try:
        pyplugin_installer.instance().installFromZipFile(job["zip"])
        robot.dock = qgis.utils.plugins["sealane"].dock
        iface.messageBar().clearWidgets()
        robot.pause(0.2)
        report["result"] = runpy.run_path(job["scenario"])["play"](robot)
    except Exception:
        report["errors"].append(traceback.format_exc())
        robot.picture(f"{Path(job['scenario']).stem}-failed")
    Path(job["work"], "report.json").write_text(json.dumps(report))
    for layer in QgsProject.instance().mapLayers().values():
        if layer.isEditable():
            layer.rollBack()
    robot.wait(lambda: not QgsApplication.taskManager().countActiveTasks(), 5, required=False)
    if report["errors"]:
        qgis.utils.unloadPlugin("sealane")  # ends any engine
        os._exit(1)
    QgsProject.instance().setDirty(False)
    iface.actionExit().trigger()


QTimer.singleShot(0, main)
