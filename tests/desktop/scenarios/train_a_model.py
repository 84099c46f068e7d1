"""Train on my data: cancel once, train, read the figures, and detect with the new model."""

from qgis.core import QgsProject, QgsVectorLayer

from sealane.core.simulation import scripts
from sealane.core.simulation.scene import simulate


def play(robot):
    fixes, zones = simulate(1, rounds=3, interval_s=60, scripts=scripts.PLANTED).write(robot.work)
    panel = robot.panel("AisPanel")
    robot.type(panel.files, fixes)
    robot.run(panel.button)
    models = robot.context.study.models_path

    panel = robot.panel("TrainingPanel")
    robot.click(panel.button)
    assert "There is no zone to judge by" in robot.notice

    layer = QgsProject.instance().addMapLayer(QgsVectorLayer(str(zones), "My zones"))
    detect = robot.panel("ViolationsPanel")
    detect.zones.setLayer(layer)
    detect.zones.activated.emit(detect.zones.currentIndex())

    panel = robot.panel("TrainingPanel")
    robot.click(panel.button)
    assert robot.context.busy
    robot.context.cancel()
    robot.finish()
    assert not list(models.glob("*"))

    panel.form.set_values({"name": "My river", "training_steps": 60})
    robot.run(panel.button)
    assert [path.name for path in models.iterdir()] == ["My river.safetensors"]
    assert [table["rows"][-1][0] for table in panel.outcome.outcome["tables"]] == ["SVM", "Overtaking"]
    robot.picture("train")
    robot.picture("train-panel", panel)

    robot.click(panel.use_button)
    assert detect.isVisible()
    assert detect.values()["model"] == str(models / "My river.safetensors")
