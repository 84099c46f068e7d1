"""How the map answers with 200,000 voyages, in the real desktop, beside QGIS's default style on the same file."""

import csv
import gzip
import os
import shutil
import subprocess
import time
from datetime import datetime, timedelta
from pathlib import Path

WEEKS = 22


def play(robot):
    from qgis.core import QgsLineSymbol, QgsProject, QgsRectangle, QgsSingleSymbolRenderer

    canvas = robot.iface.mapCanvas()

    def timed(action):
        """Seconds until the map is complete, and the longest that the window did not answer."""
        canvas.clearCache()
        start = time.monotonic()
        action()
        robot.longest_freeze_s = time.monotonic() - start
        drawn = []
        listening = canvas.mapCanvasRefreshed.connect(lambda: drawn.append(True))
        robot.wait(lambda: drawn and not canvas.isDrawing())
        canvas.mapCanvasRefreshed.disconnect(listening)
        return time.monotonic() - start, robot.longest_freeze_s

    opening = timed(lambda: robot.context.open_study(Path(os.environ["SEALANE_STUDY"])))
    layer = robot.context.layer("voyages")
    views = {"whole study": layer.extent(), "upper bay": QgsRectangle(-74.09, 40.63, -73.96, 40.73)}
    ours = {name: timed(lambda box=box: robot.context.zoom_to(box)) for name, box in views.items()}
    robot.picture("many-voyages")
    layer.setRenderer(QgsSingleSymbolRenderer(QgsLineSymbol()))
    plain = {name: timed(lambda box=box: robot.context.zoom_to(box)) for name, box in views.items()}
    count = layer.featureCount()
    QgsProject.instance().clear()
    return {"count": count, "opening": opening, "ours": ours, "plain": plain}


def repeated_week(sample, path):
    with gzip.open(sample, "rt") as file:
        header, *rows = csv.reader(file)
    at = next(index for index, name in enumerate(header) if "time" in name.lower())
    times = {row[at]: datetime.fromisoformat(row[at]) for row in rows}
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(header)
        for week in range(WEEKS):
            later = {text: (moment + timedelta(weeks=week)).isoformat() for text, moment in times.items()}
            table.writerows([*row[:at], later[row[at]], *row[at + 1 :]] for row in rows)
    return path


def main():
    from measure import ROOT, SEALANE, WORK, table  # isort: skip
    from desktop import harness

    work = WORK / "map"
    shutil.rmtree(work / "desktop", ignore_errors=True)
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "study" / "study.json").exists():
        ais = repeated_week(ROOT / "resources" / "sample" / "new-york-week.csv.gz", work / "weeks.csv")
        subprocess.run([*SEALANE, "voyages", ais, "-o", work / "study"], check=True, stdout=subprocess.DEVNULL)
        ais.unlink()
    got = harness.play(__file__, work / "desktop", variables={"SEALANE_STUDY": str(work / "study")}, timeout_s=900)
    rows = [["open the study", f"{got['opening'][1]:.2f}", f"{got['opening'][0]:.1f}", "", ""]]
    for name, (seconds, freeze_s) in got["ours"].items():
        plain_s = got["plain"][name][0]
        rows.append(
            [f"zoom: {name}", f"{freeze_s:.2f}", f"{seconds:.1f}", f"{plain_s:.1f}", f"{seconds / plain_s:.2f}"]
        )
    columns = ["Action", "Longest freeze (s)", "Map complete (s)", "In QGIS's default style (s)", "Ratio"]
    table(f"The map with {got['count']:,} voyages", columns, rows)


if __name__ == "__main__":
    main()
