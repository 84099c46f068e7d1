"""Play a scenario in the real QGIS desktop: under Xvfb, in a new profile, with the plugin installed from its zip.

A scenario is a file with `play(robot)`; see robot.py. It runs inside QGIS, where there is no pytest.
"""

import json
import os
import runpy
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

_PROFILE = """
[core]
NewsFeed\\httpsfeedqgisorg\\disabled=true
[app]
askToSaveMemoryLayers=false
news-feed\\items\\httpsfeedqgisorg\\disabled=true
[fonts]
downloadMissingFonts=false
[plugin-manager]
automatically-check-for-updates=false
[qgis]
askToSaveProjectChanges=false
enableMapTips=true
[UI]
UITheme={theme}
[locale]
overrideFlag=true
userLocale={locale}
"""


def is_available():
    return bool(shutil.which("xvfb-run") and shutil.which("qgis"))


def play(
    scenario, work, *, pictures=None, theme="default", locale="en_GB", timeout_s=300, variables=None, screen=(1366, 768)
):
    """Raises AssertionError, with QGIS's traceback, if the scenario fails. Returns what `play` returned."""
    work = Path(work).resolve()
    settings = work / "profiles" / "default" / "QGIS" / "QGIS3.ini"
    settings.parent.mkdir(parents=True)
    settings.write_text(_PROFILE.format(theme=theme, locale=locale))
    (work / "home" / "Documents").mkdir(parents=True)
    (work / "tmp").mkdir()  # QGIS takes any layer below the temporary folder for a scratch layer
    job = {
        "scenario": str(Path(scenario).resolve()),
        "work": str(work),
        "pictures": str(pictures or ROOT / "build" / "screenshots"),
        "zip": str(runpy.run_path(str(ROOT / "scripts" / "build_zip.py"))["build"](work)),
        "timeout_s": timeout_s,
        "screen": screen,
        "tests": str(HERE.parent),
    }
    dropped = ("QT_QPA_PLATFORM", "QGIS_CUSTOM_CONFIG_PATH", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    environment |= {
        "HOME": str(work / "home"),
        "TMPDIR": str(work / "tmp"),
        "SEALANE_SCENARIO": json.dumps(job),
        **(variables or {}),
    }
    command = [
        "xvfb-run",
        "-a",
        "-s",
        "-screen 0 {}x{}x24 -dpi 96".format(*screen),
        "qgis",
        "--nologo",
        "--noversioncheck",
    ]
    command += ["--profiles-path", str(work), "--code", str(HERE / "start.py")]
    with (work / "qgis.log").open("w") as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, start_new_session=True)
        try:
            status = process.wait(timeout_s + 60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
    log = (work / "qgis.log").read_text().partition("Extension modules")[0][-4000:]
    assert (work / "report.json").exists(), f"QGIS ended with status {status} before the scenario did:\n{log}"
    report = json.loads((work / "report.json").read_text())
    assert not report["errors"], "\n".join([*report["errors"], log])
    assert not report["requests"], f"QGIS used the network: {report['requests']}"
    assert status == 0, f"QGIS crashed as it closed, with status {status}:\n{log}"
    return report["result"]
