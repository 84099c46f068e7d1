"""Build the package that QGIS installs: `python scripts/build_zip.py [FOLDER]`."""

from __future__ import annotations

import configparser
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FILES = (
    "metadata.txt",
    "__init__.py",
    "plugin.py",
    "launch.py",
    "requirements.txt",
    "pyproject.toml",
    "LICENSE",
    "README.md",
    "CHANGELOG.md",
)
FOLDERS = ("core", "ui", "resources")


def build(folder: Path) -> Path:
    metadata = configparser.ConfigParser()
    metadata.read(ROOT / "metadata.txt", encoding="utf-8")
    target = folder / f"sealane-{metadata['general']['version']}.zip"
    below = (path.relative_to(ROOT) for name in FOLDERS for path in (ROOT / name).rglob("*") if path.is_file())
    kept = (path for path in below if not any(part.startswith(".") or part == "__pycache__" for part in path.parts))
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as package:
        for path in [*map(Path, FILES), *sorted(kept)]:
            package.write(ROOT / path, Path("sealane", path))
    return target


if __name__ == "__main__":
    print(build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"))
