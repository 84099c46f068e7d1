"""The steps as Processing algorithms, in QGIS and in `qgis_process`."""

import json
import os
import runpy
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path
from threading import current_thread, main_thread

import pytest
from desktop import harbour
from qgis import processing
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsVectorLayer,
)

from sealane.core.base.sample import SAMPLE_ZONES
from sealane.core.base.steps import Step
from sealane.core.catalogue import STEPS
from sealane.core.cli import execute
from sealane.ui import ROOT
from sealane.ui.algorithms import ports
from sealane.ui.base import engine
from sealane.ui.widgets.form import SettingsForm

pytestmark = pytest.mark.usefixtures("robot")


def manifest(folder):
    return json.loads(Path(folder, "study.json").read_text())


@pytest.fixture
def received(monkeypatch):
    """The settings that reach a step through the real command line, which then does no work."""
    seen = []
    monkeypatch.setattr(Step, "run", lambda step, given, progress, **ports: seen.append(given) or {"summary": []})
    monkeypatch.setattr(engine, "run", lambda arguments, feedback: execute(arguments))
    return seen


def ports_of(step, csv):
    return {port.name: [csv] if port.kind == "ais" else csv for port in step.ports if not port.optional}


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_every_step_is_an_algorithm_with_help(step):
    algorithm = QgsApplication.processingRegistry().algorithmById(f"sealane:{step.name}")
    assert algorithm.shortHelpString()
    names = [part.name.upper() for part in (*step.ports, *step.settings.specs())]
    assert set(names) <= {parameter.name() for parameter in algorithm.parameterDefinitions()}
    assert all(parameter.help() for parameter in algorithm.parameterDefinitions())


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_an_untouched_form_gives_the_engines_defaults(robot, step, harbour_csv, received):
    form = SettingsForm(step.settings.specs(), robot.context)
    robot.context.ask(step.name, ports_of(step, harbour_csv) | form.values(), lambda outcome: None, pytest.fail)
    robot.wait(lambda: received, 10)
    assert step.settings(**received[0]) == step.settings()
    assert not [spec for spec in step.settings.specs() if spec.inherited and spec.name in received[0]]


def test_awkward_settings_reach_the_engine_unchanged(robot, harbour_csv, received):
    step = STEPS["voyages"]
    wanted = replace(
        step.settings(),
        bbox="170.5,-20,-175,-10",
        start="2024-05-06T13:30:00Z",
        timezone="-03:00",
        columns=("lon=x, east", "lat=--y"),
        ship_types=("cargo", "unknown"),
        speed_unit="kmh",
        stop_kn=0.0,
        year=2019,
        add=True,
    )
    form = SettingsForm(step.settings.specs(), robot.context)
    form.set_values(wanted.as_dict())
    robot.context.ask("voyages", ports_of(step, harbour_csv) | form.values(), lambda outcome: None, pytest.fail)
    robot.wait(lambda: received, 10)
    assert step.settings(**received[0]) == wanted


def test_a_script_may_name_a_choice_or_number_it(tmp_path, received):
    for method in ("md", 1):
        values = {"STUDY": str(tmp_path), "OUTPUT": str(tmp_path / "r.gpkg"), "METHOD": method}
        processing.run("sealane:routes", values | {"SHIP_TYPES": "tanker,tug", "REFINE": False, "END": "2024-05-06"})
    assert {(got["method"], got["ship_types"], got["refine"]) for got in received} == {("md", ("tanker", "tug"), False)}
    assert received[0]["end"] == "2024-05-06"
    with pytest.raises(QgsProcessingException, match="METHOD"):
        processing.run("sealane:routes", values | {"METHOD": "guess"})


def test_a_layers_filter_selection_and_crs_are_honoured(in_shanghai, harbour_csv, tmp_path):
    uri = f"{harbour_csv.as_uri()}?xField=LON&yField=LAT&crs=EPSG:4326"
    values = {"INPUT": QgsVectorLayer(uri, "ais", "delimitedtext"), "TARGET_CRS": "EPSG:32631", "OUTPUT": "memory:"}
    layer = processing.run("native:reprojectlayer", values)["OUTPUT"]
    # Only the analyst's setting of the layer says where it is: one UTM zone, or 6°, further east.
    layer.setCrs(QgsCoordinateReferenceSystem("EPSG:32632"))
    QgsProject.instance().addMapLayer(layer)
    layer.setSubsetString("VesselType != 52")
    processing.run("sealane:voyages", {"AIS_LAYER": layer, "OUTPUT": str(tmp_path / "filtered")})
    study = manifest(tmp_path / "filtered")
    assert study["n_voyages"] == 40 + 16
    assert study["bbox"][0] == pytest.approx(10.0, abs=1e-4)
    assert study["period"][0] == harbour.START.isoformat()
    layer.selectByExpression("VesselType = 80")
    selected = QgsProcessingFeatureSourceDefinition(layer.id(), True)
    processing.run("sealane:voyages", {"AIS_LAYER": selected, "OUTPUT": str(tmp_path / "selected")})
    assert manifest(tmp_path / "selected")["n_voyages"] == 16


def test_results_arrive_grouped_and_styled(analysed_harbour, tmp_path, monkeypatch):
    monkeypatch.setattr("processing.gui.Postprocessing.iface", None)  # the stand-in has no layer tree view
    values = {"STUDY": str(analysed_harbour), "OUTPUT": str(tmp_path / "lanes.gpkg"), "METHOD": "md"}
    results = processing.runAndLoadResults("sealane:routes", values)
    group = QgsProject.instance().layerTreeRoot().findGroup("Routes")
    nodes = {node.layer().customProperty("sealane/look"): node for node in group.findLayers()}
    assert list(nodes).index("routes") < list(nodes).index("clusters")
    assert nodes["routes"].layer().source() == results["ROUTES_LAYER"]
    assert 2 * len(nodes["routes"].layer().renderer().categories()) == nodes["routes"].layer().featureCount() > 0
    assert nodes["routes"].isVisible() and not nodes["corridors"].isVisible()


def test_qgis_process_runs_the_installed_zip(harbour_csv, tmp_path):
    package = runpy.run_path(str(ROOT / "scripts" / "build_zip.py"))["build"](tmp_path)
    zipfile.ZipFile(package).extractall(tmp_path / "plugins")
    variables = {"QGIS_CUSTOM_CONFIG_PATH": str(tmp_path), "QGIS_PLUGINPATH": str(tmp_path / "plugins")}

    def qgis_process(*words):
        return subprocess.run(["qgis_process", *words], env=os.environ | variables, capture_output=True, text=True)

    assert qgis_process("plugins", "enable", "sealane").returncode == 0
    run = qgis_process("run", "sealane:voyages", "--json", "--", f"FILES={harbour_csv}", f"OUTPUT={tmp_path / 'study'}")
    assert run.returncode == 0, run.stderr
    assert QgsVectorLayer(json.loads(run.stdout)["results"]["VOYAGES_LAYER"]).featureCount() == harbour.VOYAGES
    run = qgis_process("run", "sealane:routes", "--", f"STUDY={tmp_path}", f"OUTPUT={tmp_path / 'r.gpkg'}", "METHOD=md")
    assert run.returncode != 0
    assert "is not a Sealane study" in run.stderr and "Traceback" not in run.stderr


def test_a_layer_is_looked_at_only_in_the_main_thread(robot, received, monkeypatch, tmp_path):
    """Else an edit of it as the step starts crashes QGIS."""
    threads, whole_file = [], ports._whole_file
    monkeypatch.setattr(ports, "_whole_file", lambda *given: threads.append(current_thread()) or whole_file(*given))
    zones = QgsProject.instance().addMapLayer(QgsVectorLayer(str(SAMPLE_ZONES), "zones", "ogr"))
    robot.context.run("violations", {"study": tmp_path, "zones": zones, "output": tmp_path / "found.gpkg"})
    robot.finish()
    assert len(received) == 1 and threads == [main_thread()]
