"""Runs inside release 0.1.0, and uses its names. It stores all that an analyst can, and notes what was on offer."""

import json
import os
from pathlib import Path

from desktop import river
from qgis.core import QgsApplication, QgsGeometry, QgsPointXY, QgsProject
from qgis.PyQt.QtTest import QTest

from sealane.core.cli import _parser, execute

OUT = Path(os.environ["OUT"])
RULES = {"name": "Bridge 桥", "up_bearing": 0, "min_up_kn": 2, "max_up_kn": 10, "no_passing": True, "no_turning": True}


def test_store_a_study(robot):
    study = OUT / "study"
    execute(["voyages", *(str(river.write(OUT / f"{day}.csv", day)) for day in range(4)), "-o", str(study)])
    execute(["routes", str(study), "-o", str(study / "routes.gpkg"), "--training-steps", "30"])
    execute(["density", str(study), "-o", str(study / "density.tif")])
    robot.context.open_study(study)
    area = QgsGeometry.fromPolygonXY([[QgsPointXY(*corner) for corner in river.CORNERS]])
    robot.panel("ZonesPanel")._add([(area, RULES)])
    robot.run(robot.panel("ViolationsPanel").button)
    gates = robot.panel("GatesPanel")
    gates.drawn._add([QgsPointXY(*river.degrees(east_m, -1000)) for east_m in (-400, 400)])
    robot.run(gates.button)
    review = robot.panel("ReviewPanel")
    robot.click_row(review.table, 0)
    QTest.keyClicks(review.note, "Seen on radar")
    robot.click(review.confirm)
    robot.click(review.dismiss)
    zones = ["--zones", str(study / "zones.gpkg")]
    execute(["train", str(study), *zones, "--name", "spring", "--training-steps", "20", "--no-compare"])
    model = ["--model", str(study / "models" / "spring.safetensors")]
    execute(["violations", str(study), *zones, *model, "-o", str(OUT / "with-my-model.gpkg")])
    assert QgsProject.instance().write(str(OUT / "project.qgz"))

    (commands,) = (action.choices for action in _parser()._actions if action.dest == "step")
    algorithms = QgsApplication.processingRegistry().providerById("sealane").algorithms()
    noted = {
        "layers": robot.layer_names(),
        "compliance": review.review.compliance()["rows"],
        "flags": {name: list(command._option_string_actions) for name, command in commands.items()},
        "outputs": {one.id(): [output.name() for output in one.outputDefinitions()] for one in algorithms},
        "parameters": {one.id(): [each.toVariantMap() for each in one.parameterDefinitions()] for one in algorithms},
    }
    (OUT / "noted.json").write_text(json.dumps(noted, default=lambda null: None))
