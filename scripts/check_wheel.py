"""Install the engine from a wheel, then from git, and analyse the sample with each: `python scripts/check_wheel.py`.

Both are made from the last commit, and run outside the checkout. It downloads the engine's packages, so it is no
part of CI.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pyogrio

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / "build" / "wheel-env"
PIP = (ENVIRONMENT / "bin" / "python", "-m", "pip", "--quiet")


def call(folder: Path, *command: object) -> None:
    # The development environment's PROJ and GDAL data must not stand in for what the wheels bring.
    clean = {name: value for name, value in os.environ.items() if sys.prefix not in value} | {"PATH": os.defpath}
    subprocess.run([str(word) for word in command], cwd=folder, env=clean, check=True)


def install_and_analyse(source: object, work: Path) -> dict[str, int]:
    """The rows of each shapefile that `sealane analyse` writes from the installed sample."""
    call(work, *PIP, "uninstall", "--yes", "sealane")
    call(work, *PIP, "install", source, *cpu_torch())
    [sample] = ENVIRONMENT.glob("lib/python3.??/site-packages/sealane/resources/sample")
    [ais], study = sample.glob("*.csv.gz"), work / "study"
    shutil.rmtree(study / "export", ignore_errors=True)  # the study's trained model stays, to halve the time
    call(work, ENVIRONMENT / "bin" / "sealane", "analyse", ais, "-o", study, "--zones", sample / "zones.geojson")
    rows = {name: pyogrio.read_info(study / "export" / f"{name}.shp")["features"] for name in ("routes", "violations")}
    if not all(rows.values()):
        sys.exit(f"{source} gave an empty result: {rows}")
    return rows


def cpu_torch() -> list[str]:
    """Where pip's sources have a CPU build, it spares the gigabytes of CUDA."""
    listed = subprocess.check_output([sys.executable, "-m", "pip", "index", "versions", "torch"], text=True)
    return [f"torch=={version}" for version in re.findall(r"[\d.]+\+cpu", listed)[:1]]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        call(work, sys.executable, "-m", "venv", ENVIRONMENT)
        call(work, shutil.which("git"), "clone", "--quiet", ROOT, "clone")
        call(work, *PIP, "wheel", "--no-deps", "--wheel-dir", work, work / "clone")
        [wheel] = work.glob("*.whl")
        shutil.rmtree(work / "clone")
        for source in (wheel, f"git+{ROOT.as_uri()}"):
            print(f"{source}: {install_and_analyse(source, work)}", flush=True)


if __name__ == "__main__":
    main()
