"""A scenario for a QGIS that speaks Chinese. It returns every English text that the dock still shows."""

import re

from qgis.core import QgsApplication
from qgis.PyQt.QtWidgets import QAbstractButton, QGroupBox, QLabel, QTabBar


def play(robot):
    assert QgsApplication.processingRegistry().algorithmById("sealane:routes").displayName() == "提取航路"
    robot.dock.show_setup()
    robot.dock.banner.options.setCollapsed(False)
    robot.picture("chinese")
    assert robot.iface.mainWindow().height() <= 768
    for name in robot.dock.panels:
        panel = robot.panel(name)
        assert panel.width() <= panel.parentWidget().width(), f"{name} is wider than the dock"
    texts = [widget.text() for widget in robot.dock.findChildren((QLabel, QAbstractButton))]
    texts += [box.title() for box in robot.dock.findChildren(QGroupBox)]
    texts += [bar.tabText(index) for bar in robot.dock.findChildren(QTabBar) for index in range(bar.count())]
    return sorted({text for text in texts if re.search("[a-z]{4}", text) and not re.search("[\u4e00-\u9fff]", text)})
