import json

import pytest
from desktop import river
from fleet import WUHAN
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QTableWidget

from sealane.core.cli import execute
from sealane.core.violations.review.verdicts import Verdicts


def detect(robot, *flags):
    study = robot.work / "study"
    ring = [*river.CORNERS, river.CORNERS[0]]
    zone = {"type": "Feature", "properties": WUHAN, "geometry": {"type": "Polygon", "coordinates": [ring]}}
    (robot.work / "zones.geojson").write_text(json.dumps(zone))
    files = ["--zones", str(robot.work / "zones.geojson"), "-o", str(study / "violations.gpkg")]
    execute(["violations", str(study), *files, "--detector", "rules", *flags])
    robot.context.open_study(study)


@pytest.fixture
def panel(robot):
    days = [str(river.write(robot.work / f"{day}.csv", day)) for day in (0, 1)]
    execute(["voyages", *days, "-o", str(robot.work / "study")])
    detect(robot)
    return robot.panel("ReviewPanel")


def shown(panel, column=1):
    return [panel.model.index(row, column).data() for row in range(panel.model.rowCount())]


def test_the_table_filters_and_sorts_and_keeps_the_chosen_event(robot, panel):
    assert shown(panel) == ["Too fast", "Overtaking", "U-turn", "Too slow"] * 2
    robot.click_row(panel.table, 2)
    panel.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert shown(panel)[:4] == ["Too slow", "Too slow", "U-turn", "U-turn"]
    assert panel.table.currentIndex().row() == 2 and panel.row["kind"] == "u_turn"
    robot.type(panel.filters.ship, "barge")
    assert shown(panel, 2) == ["EAGER", "EAGER"], "the overtaken ship is found too"
    assert panel.row is None and not panel.confirm.isEnabled()
    panel.filters.period.editors["start"].put("2024-05-07T00:00:00Z")
    panel.filters.period.editors["timezone"].put("Asia/Shanghai")
    assert (shown(panel, 3), shown(panel, 4)) == (["05-07 13:43"], ["21:43"])
    panel.filters.kind.setCurrentText("U-turn")
    assert shown(panel) == []


def test_a_verdict_is_saved_shown_on_the_map_and_can_be_taken_back(robot, panel):
    def on_the_map():
        return [event["verdict"] or None for event in robot.context.layer("violations").getFeatures()][:2]

    robot.click_row(panel.table, 0)
    robot.click(panel.dismiss)
    robot.click(panel.confirm)
    assert on_the_map() == ["dismissed", "confirmed"]
    panel.filters.verdict.setCurrentText("Dismissed")
    robot.click_row(panel.table, 0)
    robot.click(panel.dismiss)
    assert on_the_map() == [None, "confirmed"]
    assert [given.verdict for given in Verdicts(robot.context.study.verdicts_path).current] == ["confirmed"]


def test_a_note_is_saved_without_a_click_and_stays_with_its_event(robot, panel):
    robot.click_row(panel.table, 0)
    QTest.keyClicks(panel.note, "x'); --")
    robot.click_row(panel.table, 1)
    QTest.keyClicks(panel.note, "second")
    robot.wait(lambda: len(Verdicts(robot.context.study.verdicts_path).current) == 2, 5)
    notes = {given.event.kind: given.note for given in Verdicts(robot.context.study.verdicts_path).current}
    assert notes == {"overspeed": "x'); --", "overtaking": "second"}


def test_a_repeat_offender_filters_the_table(robot, panel):
    panel.offenders_fold.setCollapsed(False)
    robot.pause(0.05)
    robot.click_row(panel.offenders.findChild(QTableWidget), 0)
    assert shown(panel, 2) == [river.SPEEDER] * 2


def test_a_verdict_that_matches_no_event_stays_listed(robot, panel):
    robot.click_row(panel.table, 0)
    robot.click(panel.confirm)
    detecting = robot.panel("ViolationsPanel")
    detecting.form.set_values({"detector": "rules", "tolerance_kn": 5})
    robot.run(detecting.button)
    assert "Too fast" not in shown(robot.panel("ReviewPanel"))
    assert panel.unmatched.outcome["tables"][0]["rows"][0][:3] == ["Confirmed", "Too fast", "244000001"]


def test_a_verdict_that_cannot_be_saved_is_not_shown_as_saved(robot, panel):
    robot.context.study.verdicts_path.mkdir()
    robot.click_row(panel.table, 0)
    robot.click(panel.confirm)
    assert "not saved" in robot.notice and not panel.confirm.isChecked()
    assert panel.table.currentIndex().row() == 0
