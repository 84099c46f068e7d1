import pytest
from desktop import river
from desktop.robot import add_layer
from qgis.core import QgsDistanceArea, QgsPointXY, QgsProject, QgsRectangle, QgsVectorLayer
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QMessageBox

from sealane.core.cli import execute
from sealane.core.zones.reading import read_zones
from sealane.ui.layers.chart import add_cell


@pytest.fixture
def panel(robot):
    execute(["voyages", str(river.write(robot.work / "river.csv")), "-o", str(robot.work / "study")])
    robot.context.open_study(robot.work / "study")
    canvas = robot.iface.mapCanvas()
    canvas.setDestinationCrs(QgsProject.instance().crs())
    canvas.setFixedSize(600, 600)
    canvas.window().show()
    robot.context.zoom_to(QgsRectangle(*river.degrees(-2000, -2000), *river.degrees(2000, 2000)))
    return robot.panel("ZonesPanel")


def enter(robot, box, number):
    robot.type(box, number)
    QTest.keyClick(box, Qt.Key.Key_Return)


def saved(robot):
    """The zones as the engine reads them from the disk."""
    return read_zones(robot.work / "study" / "zones.gpkg")


def selected_layer(robot, uri, *features):
    layer = add_layer("chart", uri, *features)
    layer.selectAll()
    robot.iface.setActiveLayer(layer)
    return layer


def square(west):
    return f"POLYGON (({west} 6800000, {west + 900} 6800000, {west + 900} 6801000, {west} 6801000, {west} 6800000))"


def add_a_zone(robot, panel):
    selected_layer(robot, "Polygon?crs=EPSG:3857", [square(445_000)])
    robot.click(panel.selection_button)


def test_selected_polygons_make_one_zone_unless_they_bring_rules(robot, panel):
    robot.click(panel.selection_button)
    assert "No polygon is selected" in robot.notice
    uri = "Polygon?crs=EPSG:3857&field=MAX_KN:double"
    selected_layer(robot, uri, [square(444_000), None], [square(444_900), None], [square(447_000), 6.0])
    robot.click(panel.selection_button)
    limited, joined = saved(robot)
    assert (limited.rules.max_kn, joined.rules.max_kn) == (6, None)
    assert joined.area.geom_type == "Polygon" and joined.area.area == pytest.approx(2 * limited.area.area)
    assert panel.list.currentItem().text() == joined.rules.name == "Zone 2"


def test_a_bridge_line_makes_a_zone_with_its_distances_and_direction(robot, panel):
    ends = ", ".join("{} {}".format(*river.degrees(east, 0)) for east in (-200, 200))
    selected_layer(robot, "LineString?crs=EPSG:4326", [f"LINESTRING ({ends})"])
    robot.click(panel.bridge_button)
    enter(robot, panel.up_m, 1200)
    robot.click_map(*river.degrees(0, -1500))
    (zone,) = saved(robot)
    earth, (_, south, _, north) = QgsDistanceArea(), zone.area.bounds
    earth.setEllipsoid("EPSG:7030")
    metres = [earth.measureLine(QgsPointXY(river.LON, river.LAT), QgsPointXY(river.LON, lat)) for lat in (south, north)]
    assert metres == pytest.approx([1200, 500], abs=5)
    assert zone.rules.up_bearing == pytest.approx(180, abs=1)


def test_limits_typed_in_km_h_are_saved_in_knots_and_others_stay_exact(robot, panel):
    add_a_zone(robot, panel)
    enter(robot, panel.form.amounts["max_dn_kn"], 13)
    panel.form.unit.setCurrentIndex(1)
    assert panel.form.amounts["max_dn_kn"].text() == "24.1 km/h"
    enter(robot, panel.form.amounts["max_up_kn"], 20)
    rules = saved(robot)[0].rules
    assert (rules.max_up_kn, rules.max_dn_kn) == (pytest.approx(20 / 1.852), 13)
    enter(robot, panel.form.amounts["min_up_kn"], 30)
    assert "Not saved" in robot.text(panel) and saved(robot)[0].rules == rules


def test_the_seasonal_preset_and_an_exemption_reach_the_engine(robot, panel):
    add_a_zone(robot, panel)
    QTest.keyClick(panel.form.preset, Qt.Key.Key_End)
    assert "lies in no area" in robot.notice
    panel.form.exempt.setCheckedItems(["Pilot"])
    enter(robot, panel.form.exempt_ids, "369970000 36699")
    assert "nine digits" in robot.text(panel)
    enter(robot, panel.form.exempt_ids, "369970000 366999000")
    rules = saved(robot)[0].rules
    assert (rules.max_kn, rules.min_len_m, rules.start_day, rules.end_day) == (10, 19.8, "11-01", "04-30")
    assert (rules.exempt, rules.exempt_ids, rules.basis) == (("pilot", "authority"), ("369970000", "366999000"), "")


def test_a_centreline_is_drawn_swapped_derived_and_removed(robot, panel):
    add_a_zone(robot, panel)
    actions = {action.text(): action for action in panel.direction_button.menu().actions()}
    actions["Draw a centreline"].trigger()
    for place in ((0, -1000), (300, 0), (0, 1000)):
        robot.click_map(*river.degrees(*place))
    robot.click_map(*river.degrees(0, 1000), Qt.MouseButton.RightButton)
    upstream = saved(robot)[0].upstream.line
    actions["Swap upstream and downstream"].trigger()
    assert len(upstream.coords) == 3 and saved(robot)[0].upstream.line == upstream.reverse()
    actions["Centreline from the traffic"].trigger()
    robot.finish()
    line = saved(robot)[0].centreline
    assert len(line.coords) > 3 and line.coords[0][1] > line.coords[-1][1], robot.notice
    actions["Remove the centreline"].trigger()
    assert saved(robot)[0].centreline is None


def test_a_shape_with_no_area_makes_no_zone_and_deleting_asks_first(robot, panel):
    robot.click(panel.draw_button)
    for place in ((0, 0), (0, 900), (0, 0)):
        robot.click_map(*river.degrees(*place))
    robot.click_map(*river.degrees(0, 0), Qt.MouseButton.RightButton)
    assert "no area" in robot.notice and panel.list.count() == 0
    add_a_zone(robot, panel)
    for answer, left in ((QMessageBox.StandardButton.No, 1), (QMessageBox.StandardButton.Yes, 0)):
        QTimer.singleShot(0, lambda answer=answer: QApplication.activeModalWidget().button(answer).click())
        robot.click(panel.delete_button)
        assert robot.context.layer("zones").featureCount() == panel.list.count() == left
    robot.click(robot.panel("ViolationsPanel").button)
    assert "no zone to judge by" in robot.notice and panel.isVisible()


def test_other_spellings_are_copied_and_a_doubt_stays_until_it_is_disregarded(robot, panel):
    uri = (
        "Polygon?crs=EPSG:3857&field=speedLimit:double&field=overtaking:string&field=no_wake:integer&field=owner:string"
    )
    selected_layer(robot, uri, [square(444_000), 6.0, "no", 1, "Port"])
    robot.click(panel.selection_button)
    assert "no_wake=1" in robot.notice and "owner" in robot.notice and "no_wake=1" in robot.text(panel)
    enter(robot, panel.form.amounts["lane_deg"], 0)
    (zone,) = saved(robot)
    assert (zone.rules.max_kn, zone.rules.no_passing, zone.rules.lane_deg, zone.unread) == (6, True, 0, ("no_wake",))
    robot.click(panel.form.disregard_button)
    assert saved(robot)[0].unread == () and "no_wake" not in robot.text(panel)


@pytest.mark.parametrize(
    ("box", "meant"),
    [
        ((-70.5, 41.85, -70.2, 42.1), ("NE U.S. Cape Cod Bay", "01-01", "05-15", "50 CFR 224.105")),
        ((-70.4, 42.25, -69.8, 42.45), ("NE U.S. Off Race Point", "03-01", "04-30", "50 CFR 224.105")),
        ((-81.3, 30, -79, 31), ("Zone 1", "11-15", "04-15", "")),
        ((-70.5, 41.9, -69.5, 42.4), ("Zone 1", "", "", "")),
    ],
)
def test_the_whale_preset_takes_the_season_of_the_place(robot, panel, box, meant):
    selected_layer(robot, "Polygon?crs=EPSG:4326", [QgsRectangle(*box).asWktPolygon()])
    robot.click(panel.selection_button)
    QTest.keyClick(panel.form.preset, Qt.Key.Key_End)
    rules = saved(robot)[0].rules
    assert (rules.name, rules.start_day, rules.end_day, rules.basis) == meant
    assert ("different seasons" in robot.notice) == (rules.max_kn is None)


def test_noaas_polygons_give_the_dock_the_zones_that_they_give_the_command(robot, panel, real_data):
    path = real_data / "official" / "right-whale-zones" / "right_whale_SMA_all_po.shp"
    QgsProject.instance().addMapLayer(QgsVectorLayer(str(path), "NOAA")).selectAll()
    for _ in range(2):
        robot.click(panel.selection_button)
    by_name = [{zone.rules.name: zone.rules for zone in zones} for zones in (saved(robot), read_zones(path))]
    assert by_name[0] == by_name[1] and panel.list.count() == 10


def test_a_chart_gives_the_commands_zones_once_however_often_it_is_clicked(robot, panel, real_data):
    cell = real_data / "chart" / "US5WA22M.000"
    robot.answer_file_dialog(cell)
    robot.click(panel.chart_button)
    assert "Zones added: 6." in robot.notice and "left out: 9." in robot.notice
    for ours, theirs in zip(saved(robot), read_zones(cell), strict=True):
        assert ours.rules == theirs.rules and ours.area.equals(theirs.area)
    enter(robot, panel.form.name, "Renamed")
    assert saved(robot)[-1].rules.name == "Renamed"
    layers = {layer.name(): layer for layer in add_cell(cell)}
    robot.click(panel.chart_button)
    assert "Zones added: 0. There already: 6." in robot.notice
    layers["Traffic lanes"].selectAll()
    robot.click(panel.selection_button)
    assert "There already: 1." in robot.notice and len(saved(robot)) == 6
