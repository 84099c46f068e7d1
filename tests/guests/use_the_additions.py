"""Runs inside a copy of Sealane that has gained a violation kind, a route method and a vessel attribute."""

import os
import shutil

import pytest
from fleet import Fleet, rows_of, sealane, straight
from page import Page
from qgis.core import QgsProject, QgsVectorLayer
from qgis.PyQt.QtWidgets import QCheckBox

from sealane.core.zones.reading import read_zones


@pytest.fixture
def fleet(robot):
    fleet = Fleet(robot.work)
    for number in range(6):
        track = straight((10 * number, -2500), (10 * number, 2440), 21)
        fleet.ship(track, start_s=3600 * number, knots=8, name=f"SHIP {number}", AirDraught=5.5 + number)
    panel = robot.panel("AisPanel")
    robot.type(panel.files, fleet.write(robot.work / "ais.csv"))
    robot.type(panel.folder, fleet.study)
    robot.run(panel.button)
    return fleet


def exported(robot, layer):
    panel = robot.panel("ExportPanel")
    panel.layer.setCurrentIndex(panel.layer.findData(layer))
    robot.answer_file_dialog(robot.work / f"{layer}.shp")
    robot.run(panel.button)
    return rows_of(robot.work / f"{layer}.shp")


def reported(robot):
    robot.run((panel := robot.panel("ReportPanel")).button)
    return Page(panel.path)


def test_the_kind_and_the_attribute(robot, fleet):
    shutil.copy(os.environ["OLDER_ZONES"], fleet.study / "zones.gpkg")
    assert QgsVectorLayer(str(fleet.study / "zones.gpkg")).fields().lookupField("no_north") < 0
    robot.context.open_study(fleet.study)
    boxes = robot.panel("ZonesPanel").findChildren(QCheckBox)
    robot.click(next(box for box in boxes if box.text() == "No sailing north"))
    (zone,) = read_zones(fleet.study / "zones.gpkg")
    assert (zone.rules.no_north, zone.rules.max_kn, zone.rules.name) == (True, 12, "Older")

    robot.run(robot.panel("ViolationsPanel").button)  # with the model, which has never heard of the kind
    layer = robot.context.layer("violations")
    assert "Sailing north" in [item.label() for item in layer.renderer().legendSymbolItems()]
    assert layer.attributeDisplayName(layer.fields().lookupField("height_m")) == "Height (m)"
    review = robot.panel("ReviewPanel")
    review.filters.kind.setCurrentText("Sailing north")
    assert [review.model.index(row, 1).data() for row in range(review.model.rowCount())] == ["Sailing north"] * 6
    robot.click_row(review.table, 2)
    assert "Sailed north." in robot.text(review)
    robot.click(review.confirm)

    rows = exported(robot, "violations")
    assert [(row["kind"], row["value"], row["height_m"]) for row in rows] == [
        ("northbound", 8, 5.5 + n) for n in range(6)
    ]
    page = reported(robot)
    assert all(words in page.text for words in ("Sailing north: SHIP 2", "Height (m) 7.5", "Speed northwards 8 kn"))
    assert "at most 12 kn; no sailing north" in page.text

    more = Fleet().ship(straight((0, 0), (3000, 0)), mmsi=244_000_099).write(robot.work / "more.csv")
    QgsProject.instance().clear()
    sealane("voyages", more, "-o", fleet.study, "--add")
    heights = [row["height_m"] for row in rows_of(fleet.study / "voyages.gpkg", "voyages")]
    assert heights == [5.5, 6.5, 7.5, 8.5, 9.5, 10.5, None]


def test_the_method_and_the_attribute(robot, fleet):
    panel = robot.panel("RoutesPanel")
    panel.form.editors["method"].field.setCurrentText("Follow the first")
    robot.run(panel.button)
    assert [(route["n_voyages"], route["height_m"]) for route in robot.context.layer("routes").getFeatures()] == [
        (6, 8)
    ]
    assert [(route["n_voyages"], route["height_m"]) for route in exported(robot, "routes")] == [(6, 8)]
    page = reported(robot)
    assert "1 route carries 100% of the 6 voyages" in page.text and any(
        "--method=first" in one for one in page.commands
    )
    (table,) = fleet.run("compare", "comparison.csv", "--min-voyages", 2)["tables"]
    assert "First ship" in [row[0] for row in table["rows"]]
