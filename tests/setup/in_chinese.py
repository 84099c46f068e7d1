"""A scenario for a QGIS that speaks Chinese. It returns every English word that the dock still shows."""

import re

from desktop import river
from fleet import WUHAN
from qgis.core import QgsApplication, QgsGeometry, QgsPointXY
from qgis.PyQt.QtWidgets import QAbstractButton, QGroupBox, QLabel, QTabBar

from sealane.core.base.words import say
from sealane.ui.widgets.outcome import TableView


def play(robot):
    assert QgsApplication.processingRegistry().algorithmById("sealane:routes").displayName() == "提取航路"
    robot.dock.show_setup()
    robot.dock.banner.options.setCollapsed(False)
    robot.picture("chinese")
    assert robot.iface.mainWindow().height() <= 768
    for name in robot.dock.panels:
        panel = robot.panel(name)
        assert panel.width() <= panel.parentWidget().width(), f"{name} is wider than the dock"
    robot.dock.banner.hide()
    robot.type((panel := robot.panel("AisPanel")).files, river.write(robot.work / "ais.csv"))
    robot.run(panel.button)
    area = QgsGeometry.fromPolygonXY([[QgsPointXY(*corner) for corner in river.CORNERS]])
    robot.panel("ZonesPanel").zones.add([(area, WUHAN)], say("Zone {number}"))
    robot.run(robot.panel("ViolationsPanel").button)
    robot.picture("chinese-detect")
    robot.click_row((review := robot.panel("ReviewPanel")).table, 1)
    assert "从 244000002 的船尾方向驶至其前方" in robot.text(review)
    robot.picture("chinese-review")
    robot.run(robot.panel("DensityPanel").button)
    (panel := robot.panel("RoutesPanel")).form.set_values({"min_voyages": 50})
    robot.click(panel.button)
    robot.finish()
    assert "每条航路最少航次数" in robot.notice and not re.search("[a-z]{3}", robot.notice)

    texts = [widget.text() for widget in robot.dock.findChildren((QLabel, QAbstractButton))]
    texts += [box.title() for box in robot.dock.findChildren(QGroupBox)]
    texts += [bar.tabText(index) for bar in robot.dock.findChildren(QTabBar) for index in range(bar.count())]
    for table in robot.dock.findChildren(TableView):
        texts += [cell for row in table.cells for cell in row]
    # Paths and links are no language, but a placeholder that was never filled counts.
    words = re.sub(r"<[^>]*>|/[^，。：]*|ais study|ais\.csv", "", "。".join(texts))
    return sorted(set(re.findall(r"[A-Za-z-]*[a-z]{3}[A-Za-z-]*|\{", words)))
