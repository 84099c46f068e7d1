"""Every way a run can fail gives one sentence, and leaves the earlier results whole and on the map."""

import sys
import time
import venv

import psutil
import pytest
from desktop import harbour
from qgis.core import QgsProject, QgsSettings, QgsVectorLayer

from sealane.ui.base import engine


@pytest.fixture
def fails_with(robot, harbour_study):
    def contents():
        return {path: path.read_bytes() for path in harbour_study.glob("*.*") if path.suffix in (".gpkg", ".json")}

    def on_the_map():
        return {
            key: (layer.featureCount(), layer.renderer().dump(), layer.attributeAliases(), layer.readOnly())
            for key, layer in QgsProject.instance().mapLayers().items()
        }

    files, layers = contents(), on_the_map()

    def check(words):
        robot.finish()
        assert words in robot.notice
        assert "\n" not in robot.notice and robot.notice.endswith(".")
        assert contents() == files and on_the_map() == layers
        assert not robot.engines()

    return check


@pytest.fixture
def use_python():
    yield lambda path: QgsSettings().setValue(engine.INTERPRETER_KEY, str(path))
    QgsSettings().remove(engine.INTERPRETER_KEY)


def load(robot, file, folder):
    panel = robot.panel("AisPanel")
    robot.type(panel.files, file)
    robot.type(panel.folder, folder)
    robot.click(panel.button)


def train_for_ever(robot):
    robot.context.run("routes", {"training_steps": 100_000})
    robot.wait(lambda: "Train" in robot.dock.stage.text())


@pytest.mark.parametrize(
    ("text", "words"), [("", "empty"), ("MMSI,BaseDateTime,LON\n244000001,2024-05-06T00:00:00,4.1\n", "atitude")]
)
def test_a_faulty_file(robot, harbour_study, fails_with, text, words):
    (robot.work / "faulty.csv").write_text(text)
    load(robot, robot.work / "faulty.csv", harbour_study)
    fails_with(words)


def test_an_unwritable_folder(robot, harbour_csv, fails_with):
    # Below a file, which stops the superuser too.
    load(robot, harbour_csv, harbour_csv / "study")
    fails_with(str(harbour_csv))


def test_too_few_voyages(robot, fails_with):
    robot.context.layer("voyages").selectByIds([1, 2])
    panel = robot.panel("RoutesPanel")
    robot.click(panel.only_selected)
    robot.click(panel.button)
    fails_with("2 ")


def test_a_killed_engine(robot, fails_with):
    train_for_ever(robot)
    robot.engines()[0].kill()
    fails_with("stopped from outside")


def test_cancel_ends_an_engine_that_does_not_answer_and_its_workers(robot, fails_with, use_python):
    deaf = robot.work / "deaf"
    deaf.write_text("#!/bin/sh\ntrap '' TERM\nsleep 60 &\nsleep 60\n")
    deaf.chmod(0o755)
    use_python(deaf)
    robot.context.run("routes", {})
    robot.wait(lambda: robot.engines() and len(robot.engines()[0].children()) == 2, 10)
    workers, asked = robot.engines()[0].children(), time.monotonic()
    robot.click(robot.dock.cancel_button)
    robot.finish()
    assert time.monotonic() - asked < 2
    fails_with("Cancelled")
    robot.wait(lambda: all(not it.is_running() or it.status() == psutil.STATUS_ZOMBIE for it in workers), 2)


def test_a_python_without_the_packages(robot, fails_with, use_python):
    venv.create(robot.work / "bare", symlinks=sys.platform != "win32")
    use_python(robot.work / "bare" / "bin" / "python")
    robot.context.run("routes", {})
    fails_with("lacks the package")


def test_a_python_that_is_gone(robot, fails_with, use_python):
    use_python(robot.work / "gone")
    robot.context.run("routes", {})
    fails_with("cannot start")


def test_a_layer_with_unsaved_edits_stops_the_run_that_would_replace_it(robot, harbour_study):
    mine = QgsProject.instance().addMapLayer(QgsVectorLayer(f"{harbour_study}/routes.gpkg|layername=routes", "Mine"))
    assert mine.startEditing() and mine.deleteFeature(1)
    robot.context.run("routes", {})
    assert "'Mine' is being edited" in robot.notice and not robot.context.busy
    assert (mine.featureCount(), robot.context.layer("routes").featureCount()) == (5, 6)
    mine.rollBack()


def test_a_study_that_was_moved_away(robot, harbour_study):
    harbour_study.rename(robot.work / "elsewhere")
    robot.context.run("routes", {})
    robot.finish()
    assert "is not a Sealane study" in robot.notice and robot.context.study is None


def test_closing_the_project_ends_the_run(robot, harbour_study):
    robot.context.run("routes", {"training_steps": 100_000})
    robot.wait(robot.engines)
    QgsProject.instance().clear()
    assert not robot.engines() and not robot.context.busy and robot.context.study is None


def test_a_project_saved_during_a_run_opens_with_its_results(robot, harbour_study):
    robot.context.run("routes", {"training_steps": 100_000})
    assert QgsProject.instance().write(str(robot.work / "saved.qgs"))
    assert QgsProject.instance().read(str(robot.work / "saved.qgs"))
    assert robot.context.layer("clusters").featureCount() == harbour.VOYAGES
