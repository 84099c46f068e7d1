"""The time observed, additions and replacing files, in the dock and in Processing."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import processing
import pytest
from ais.ships import Loaded, Ship, changed
from fleet import START_S, Fleet, straight, write
from qgis.core import QgsProcessingException
from qgis.PyQt.QtCore import QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QMessageBox

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def fleet(robot):
    """A ship an hour for two days, unheard from 06:00 to 17:00."""
    fleet = Fleet(robot.work)
    for hour in (hour for hour in range(48) if not 6 <= hour % 24 < 17):
        fleet.ship(straight((0, -7300), (0, 7500), 21), None, 180, 3600 * hour, 8)
    fleet.load().crossings([(-500, 0), (500, 0)])
    robot.context.open_study(fleet.study)
    return fleet


def test_marks_by_list_and_by_timeline_change_the_map_and_the_tables(robot, fleet, in_shanghai):
    def per_day():
        return next(robot.context.layer("gates").getFeatures())["per_day"]

    def at(hour):
        return QPoint(round(panel.timeline.x_of(START_S + 3600 * hour)), 20)

    panel = robot.panel("CoveragePanel")
    assert panel.table.rowCount() == 2 and "2.0 days observed" in robot.text(panel) and per_day() == 13
    robot.click(panel.buttons["outage"])
    assert "No stretch is chosen" in robot.notice
    panel.table.selectAll()
    robot.type(panel.note, "Mast down, twice")
    robot.run(panel.buttons["outage"])
    assert per_day() == pytest.approx(24) and panel.table.item(1, 4).text() == "Marked by the analyst: Mast down, twice"
    assert "24.0" in [cell for row in robot.context.record("gates")["tables"][0]["rows"] for cell in row]
    assert "2 outages" in robot.text(robot.panel("AisPanel"))

    robot.panel("CoveragePanel")
    QTest.mouseClick(panel.timeline, LEFT, pos=at(10))
    robot.run(panel.buttons["unmark"])
    assert per_day() == pytest.approx(26 / 37 * 24)
    QTest.mousePress(panel.timeline, LEFT, pos=at(36))
    QTest.mouseRelease(panel.timeline, LEFT, pos=at(27))
    robot.run(panel.buttons["observed"])
    assert per_day() == pytest.approx(26 / 43 * 24, rel=0.01)


def test_a_second_day_is_added_in_the_studys_time_zone(robot):
    days = [Ship(start=datetime(2023, 6, day, 9, tzinfo=UTC)).sail().rows for day in (1, 2)]
    local = {"BaseDateTime": lambda time: time.astimezone(ZoneInfo("Europe/Paris")).replace(tzinfo=None)}
    first, second = (write(robot.work / f"{n}.csv", changed(rows, **local)) for n, rows in enumerate(days))
    panel = robot.panel("AisPanel")
    robot.type(panel.files, first)
    robot.type(panel.form.editors["timezone"], "Europe/Paris")
    robot.run(panel.button)
    robot.type(panel.files, second)
    robot.click(panel.form.editors["add"].field)
    assert panel.form.editors["timezone"].field.lineEdit().placeholderText() == "Europe/Paris"
    robot.run(panel.button)
    Loaded(robot.context.study.folder).holds(days[0] + days[1])


def test_the_file_dialogs_yes_replaces_a_file_but_never_the_ais(robot, fleet):
    def say_yes():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            box.button(QMessageBox.StandardButton.Yes).click()

    (timer := QTimer(interval=30, timeout=say_yes)).start()
    panel, mine, ais = robot.panel("ExportPanel"), robot.work / "mine.csv", (robot.work / "ais.csv").read_bytes()
    panel.format.setCurrentIndex(panel.format.findData(".csv"))
    mine.write_text("mine")
    for path in (mine, robot.work / "ais.csv"):
        robot.answer_file_dialog(path)
        robot.click(panel.button)
        robot.finish()
    timer.stop()
    assert "voyage_id" in mine.read_text() and (robot.work / "ais.csv").read_bytes() == ais
    assert "an input of the study" in robot.notice


def test_processing_replaces_a_file_only_with_leave(robot, fleet):
    (mine := robot.work / "mine.tif").write_text("mine")
    values = {"STUDY": str(fleet.study), "OUTPUT": str(mine), "LOAD": False}
    with pytest.raises(QgsProcessingException, match="allow 'Overwrite'"):
        processing.run("sealane:density", values)
    processing.run("sealane:density", values | {"OVERWRITE": True})
    assert mine.read_bytes().startswith(b"II")
