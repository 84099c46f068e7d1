import os
import re
import shutil
from collections import Counter
from pathlib import Path
from struct import pack

import pyogrio
import pytest
from desktop.robot import add_layer
from fleet import Fleet, straight
from qgis.core import QgsPointXY, QgsProject, QgsVectorLayer

from sealane.core.files.chart import read_chart
from sealane.ui.layers import chart
from sealane.ui.panels.output import report

BACKDROP = ["rivers", "land", "sea"]


@pytest.fixture
def waters(robot):
    waters = Fleet(robot.work).ship(straight((0, -950), (0, 999))).ship(straight((300, 999), (300, -950))).load()
    robot.context.open_study(waters.study)
    return waters


def test_drawn_gates_are_saved_renamed_and_deleted(robot, waters):
    panel = robot.panel("GatesPanel")
    robot.click(panel.button)
    assert "no gate yet" in robot.notice
    for y in (0, 500):
        panel.drawn._add([QgsPointXY(*point) for point in waters.degrees([(-500, y), (500, y)])])
    robot.pause(0.05)
    panel.drawn.list.item(0).setText("<b>Sound")
    robot.pause(0.05)
    robot.click(panel.drawn.delete_button)
    saved = QgsVectorLayer(str(waters.study / "gate_lines.gpkg"))
    assert [gate["name"] for gate in saved.getFeatures()] == ["<b>Sound"]


def test_any_line_layer_is_counted(robot, waters):
    layer = add_layer("My lines", "LineString?crs=EPSG:3857", ["LINESTRING (444000 6800125, 445500 6800125)"])
    panel = robot.panel("GatesPanel")
    assert panel.source.currentLayer() is None
    panel.source.setLayer(layer)
    robot.run(panel.button)
    assert [row["direction"] for row in robot.context.layer("crossings").getFeatures()] == ["northbound"]
    assert robot.layer_names().index("gates") < robot.layer_names().index("voyages")


def test_density_leaves_the_map_when_the_ais_changes(robot, waters):
    waters.run("density", "density.tif")
    robot.context.open_study(waters.study)
    panel = robot.panel("DensityPanel")
    assert "density" in robot.layer_names() and "0.3 ship-hours" in robot.text(panel)
    robot.context.iface.mapCanvas().waitWhileRendering()  # a drawing under way holds the files open
    QgsProject.instance().removeMapLayers([robot.context.layer(name).id() for name in ("voyages", "stops", *BACKDROP)])
    robot.context.open_study(waters.ship(straight((0, 0), (900, 900))).load().study)
    robot.pause(0.05)
    assert "density" not in robot.layer_names() and "run its step again" in robot.text(panel)


def test_the_report_opens_and_says_when_it_is_behind(robot, waters, monkeypatch):
    panel, opened = robot.panel("ReportPanel"), []
    monkeypatch.setattr(report.QDesktopServices, "openUrl", lambda url: not opened.append(url.toLocalFile()))
    assert not panel.open_button.isEnabled()
    (waters.study / "report.html").write_text("")
    panel.refresh()
    robot.click(panel.open_button)
    assert opened == [str(waters.study / "report.html")] and "write it again" not in robot.text(panel)
    os.utime(waters.study / "report.html", (0, 0))
    panel.refresh()
    assert "write it again" in robot.text(panel)


def test_tiles_come_only_on_request_once_and_under_all_but_the_land(robot, waters, monkeypatch):
    local = [(name, robot.work.as_uri() + "/{z}/{x}/{y}.png", *rest) for name, _, *rest in chart.TILES]
    monkeypatch.setattr(chart, "TILES", local)
    panel, before = robot.panel("ChartPanel"), robot.layer_names()
    assert all(layer.providerType() != "wms" for layer in QgsProject.instance().mapLayers().values())
    for _ in range(2):
        robot.click(panel.online_button)
    assert robot.layer_names() == [*before[:-3], "OpenSeaMap", "OpenStreetMap", *BACKDROP]
    assert QgsProject.instance().count() == len(before) + 2
    assert all(layer.isValid() for layer in QgsProject.instance().mapLayers().values())


def test_a_cell_is_drawn_and_goes_into_the_report(robot, waters, real_data):
    cell = real_data / "chart" / "US5MA12M.000"
    layers = {layer.name(): layer for layer in chart.add_cell(cell)}
    assert layers["Lateral buoys"].featureCount() == 65 and robot.layer_names()[-4:] == ["Depth areas", *BACKDROP]
    red = layers["Lateral buoys"].renderer().rootRule().children()[0].filterExpression()
    assert 20 < len(list(layers["Lateral buoys"].getFeatures(red))) < 45
    assert robot.panel("ReportPanel").values()["chart"] == cell.resolve()


def test_a_file_that_is_no_cell_is_refused(robot):
    (robot.work / "notes.000").write_text("no chart")
    robot.answer_file_dialog(robot.work / "notes.000")
    robot.click(robot.panel("ChartPanel").cell_button)
    assert "no readable S-57 cell" in robot.notice and not robot.layer_names()


def test_an_inland_chart_s_own_classes_are_drawn(robot, real_data):
    """A sea chart is made an inland one: every other feature of three classes gets the inland class's code."""
    content = bytearray((real_data / "chart" / "US5MA12M.000").read_bytes())
    for sea, inland in ((11, 17011), (42, 17003), (17, 17061)):
        for found in list(re.finditer(b"(?s)\x1ed.{4}[\1-\3][\1\2](%s)..\1\x1e" % re.escape(pack("<H", sea)), content))[
            ::2
        ]:
            content[slice(*found.span(1))] = pack("<H", inland)
    (cell := robot.work / "INLAND.000").write_bytes(content)

    def counts(path):
        found = Counter()
        for layer in chart.add_cell(path):
            found[layer.name()] += layer.featureCount()
        return found

    inland, sea = counts(cell), counts(real_data / "chart" / "US5MA12M.000")
    assert (inland["Waterway buoys"], inland["Lateral buoys"]) == (33, 32)
    assert (inland["Bridges"], inland["Depth areas"]) == (sea["Bridges"], sea["Depth areas"])
    assert {"bridge", "BRIDGE", "depare"} <= set(pyogrio.list_layers(cell)[:, 0])
    assert len(read_chart(cell).bridges) == sea["Bridges"]


def test_a_cell_s_updates_are_applied_and_its_lanes_show_their_way(robot, real_data):
    def drawn(path):
        layers = {layer.name(): layer for layer in chart.add_cell(path)}
        return layers, {name: [one.geometry().asWkt() for one in layer.getFeatures()] for name, layer in layers.items()}

    bare = drawn(Path(shutil.copy(real_data / "chart" / "US5WA22M.000", robot.work)))[1]
    layers, updated = drawn(real_data / "chart" / "US5WA22M.000")
    assert updated != bare
    arrow = layers["Traffic lanes"].renderer().rootRule().children()[0].symbol().symbolLayer(1).subSymbol()
    assert arrow.dataDefinedAngle().asExpression().strip('"') == "ORIENT"
    assert read_chart(real_data / "chart" / "US5WA22M.000").lanes_deg.tolist() == [50]
