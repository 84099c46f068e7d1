"""A chart's lane and prohibited areas become zones with one click, and a layer of the analyst's own brings a doubt."""

from pathlib import Path

from desktop import river
from desktop.robot import add_layer
from qgis.core import QgsProject, QgsRectangle

CELL = Path(river.__file__).resolve().parents[3] / "shared" / "data" / "chart" / "US5WA22M.000"


def play(robot):
    panel = robot.panel("AisPanel")
    robot.type(panel.files, river.write(robot.work / "river.csv"))
    robot.run(panel.button)
    if CELL.is_file():
        take_the_chart(robot)
    uri = "Polygon?crs=EPSG:4326&field=name:string&field=Entry prohibited:string&field=speed:double"
    own = add_layer("own", uri, [QgsRectangle(-122.47, 47.29, -122.455, 47.3).asWktPolygon(), "Range", "yes", 5])
    own.selectAll()
    panel = robot.panel("ZonesPanel")
    robot.click(panel.selection_button)
    assert panel.form.flags["no_entry"].isChecked() and "speed=5" in robot.text(panel)
    QgsProject.instance().removeMapLayer(own)
    robot.context.zoom_to(QgsRectangle(-122.48, 47.25, -122.41, 47.335))
    QgsProject.instance().layerTreeRoot().findLayer(robot.context.layer("zones")).setExpanded(True)
    panel.list.setCurrentRow(0)
    robot.picture("zones_styles")
    panel.list.setCurrentRow(panel.list.count() - 1)
    robot.picture("zones_doubt")


def take_the_chart(robot):
    robot.answer_file_dialog(CELL)
    robot.click(robot.panel("ChartPanel").cell_button)
    panel = robot.panel("ZonesPanel")
    for _ in range(2):
        robot.click(panel.chart_button)
    assert panel.list.count() == 6 and panel.form.amounts["lane_deg"].text() == "50 °"
    robot.picture("zones_chart")
