"""Draw a zone, detect, open an event, dismiss it, run again with other settings, and find the verdict kept."""

import json

from desktop import river
from qgis.core import Qgis, QgsProject, QgsRectangle
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest


def play(robot):
    panel = robot.panel("AisPanel")
    robot.type(panel.files, river.write(robot.work / "river.csv"))
    robot.run(panel.button)
    draw_a_zone(robot)
    detect(robot)
    dismiss_the_overspeed(robot)
    replay_and_confirm_the_overtaking(robot)
    detect_again(robot)


def events(robot):
    return {event["kind"]: event for event in robot.context.layer("violations").getFeatures()}


def draw_a_zone(robot):
    panel = robot.panel("ZonesPanel")
    robot.context.zoom_to(QgsRectangle(*river.degrees(-2000, -2300), *river.degrees(2000, 2300)))
    robot.click(panel.draw_button)
    for corner in river.CORNERS:
        robot.click_map(*corner)
    robot.click_map(*river.CORNERS[-1], Qt.MouseButton.RightButton)
    robot.type(panel.form.name, "Bridge reach")
    QTest.keyClick(panel.form.preset, Qt.Key.Key_Down)
    assert "Set the upstream direction" in robot.text(panel)
    panel.direction_button.menu().actions()[0].trigger()
    robot.click_map(*river.degrees(0, -1400))
    robot.click_map(*river.degrees(0, 1400))
    (zone,) = robot.context.layer("zones").getFeatures()
    assert (zone["name"], zone["max_up_kn"], zone["no_passing"], zone["up_bearing"]) == ("Bridge reach", 10, True, 0)
    robot.picture("zones")


def detect(robot):
    panel = robot.panel("ViolationsPanel")
    robot.run(panel.button)
    found = {kind: event["name"] for kind, event in events(robot).items()}
    assert found == {"overspeed": river.SPEEDER, "overtaking": "EAGER", "u_turn": "UNDECIDED", "underspeed": "DAWDLER"}
    robot.wait(lambda: "Violations: 4" in robot.text(panel), 5)
    names = robot.layer_names()
    assert names.index("violations") < names.index("zones") < names.index("voyages")
    robot.picture("violations")
    robot.click(panel.review_button)


def dismiss_the_overspeed(robot):
    panel, canvas = robot.dock.panels["ReviewPanel"], robot.iface.mapCanvas()
    assert panel.isVisible()
    before = canvas.extent().height()
    robot.click_row(panel.table, 0)
    assert canvas.extent().height() < before
    assert f"Too fast: {river.SPEEDER}" in robot.text(panel)
    assert "2024-05-06 13:05:00 UTC (09:05:00 EDT)" in robot.text(panel), robot.text(panel)
    assert [series["label"] for series in panel.plot.series] == [river.SPEEDER, "Limit"]
    robot.type(panel.note, "Pilot boat on call")
    robot.picture("review_overspeed")
    robot.click(panel.dismiss)
    saved = json.loads(robot.context.study.verdicts_path.read_text().splitlines()[-1])
    assert (saved["verdict"], saved["note"]) == ("dismissed", "Pilot boat on call")
    assert events(robot)["overspeed"]["verdict"] == "dismissed"


def replay_and_confirm_the_overtaking(robot):
    panel, canvas = robot.dock.panels["ReviewPanel"], robot.iface.mapCanvas()
    event = events(robot)["overtaking"]
    assert panel.row["kind"] == "overtaking", "a verdict moves on to the next event"
    assert event["start_time"] < canvas.temporalRange().begin() < event["end_time"]
    robot.picture("review")

    def lead():
        first, second = (band.asGeometry().centroid().asPoint().y() for band, _ in panel.replay.marks)
        return first - second

    robot.click(panel.play)
    robot.wait(lambda: lead() < -100, 5)
    robot.wait(lambda: lead() > 100, 30)
    robot.iface.mainWindow().activateWindow()
    robot.wait(panel.table.hasFocus, 5)
    for key in (Qt.Key.Key_N, Qt.Key.Key_P, Qt.Key.Key_C):
        QTest.keyClick(panel.table, key)
    assert events(robot)["overtaking"]["verdict"] == "confirmed"


def detect_again(robot):
    panel, layers = robot.panel("ViolationsPanel"), robot.layer_names()
    assert robot.iface.mapCanvas().temporalController().navigationMode() == Qgis.TemporalNavigationMode.Disabled
    robot.wait(lambda: "Violations: 3" in robot.text(panel), 5)
    robot.type(panel.form.editors["tolerance_kn"], 1.5)
    robot.run(panel.button)
    assert robot.context.record("violations")["settings"]["tolerance_kn"] == 1.5
    assert robot.layer_names() == layers
    found = events(robot)
    assert set(found) == {"overspeed", "overtaking", "u_turn"}
    assert (found["overspeed"]["verdict"], found["overspeed"]["note"]) == ("dismissed", "Pilot boat on call")
    assert found["overtaking"]["verdict"] == "confirmed"
    lawful = {transit["name"] for transit in robot.context.layer("transits").getFeatures() if transit["compliant"]}
    assert lawful == {river.SPEEDER, "SLOW BARGE", "DAWDLER", "LAWFUL"}
    review = robot.panel("ReviewPanel")
    robot.click_row(review.table, 0)
    assert review.dismiss.isChecked() and review.note.text() == "Pilot boat on call"
    robot.picture("review_kept")
    assert QgsProject.instance().write(str(robot.work / "river.qgz"))
