"""Install Sealane as an analyst would, on a stock QGIS: `python scripts/check_install.py CONDA`.

It downloads QGIS and the engine's packages, so it is no part of CI. The pictures land in build/screenshots/.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
QGIS = ROOT / "build" / "stock-qgis"
WORK = ROOT / "build" / "install"


def play() -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    from desktop import harness

    shutil.rmtree(WORK, ignore_errors=True)
    # The scenario has a home of its own. With the real cache, a second run downloads nothing.
    cache = subprocess.check_output([sys.executable, "-m", "pip", "cache", "dir"], text=True).strip()
    variables = {"PIP_CACHE_DIR": cache, "XDG_DATA_HOME": str(WORK / "home" / "data")}
    if (settings := Path.home() / ".config" / "pip" / "pip.conf").is_file():
        variables["PIP_CONFIG_FILE"] = os.environ.get("PIP_CONFIG_FILE", str(settings))
    facts = harness.play(harness.HERE / "first_install.py", WORK, timeout_s=3000, variables=variables)
    for name, fact in facts.items():
        print(f"{name}: {fact}")


def main(conda: str) -> int:
    if not (QGIS / "bin" / "qgis").exists():
        subprocess.run(
            [conda, "create", "-y", "-q", "-p", QGIS, "--override-channels", "-c", "conda-forge", "qgis=3.40"],
            check=True,
        )
    # Nothing of the development environment may lend a hand.
    clean = {name: value for name, value in os.environ.items() if sys.prefix not in value and "CONDA" not in name}
    clean["PATH"] = os.pathsep.join(folder for folder in os.get_exec_path() if sys.prefix not in folder)
    return subprocess.run([conda, "run", "-p", QGIS, "python", __file__, "--inside"], env=clean).returncode


if __name__ == "__main__":
    sys.exit(play() if sys.argv[1] == "--inside" else main(sys.argv[1]))
