"""Hold a plugin package to the rules of plugins.qgis.org: `python scripts/check_zip.py FILE.zip`."""

from __future__ import annotations

import configparser
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

MAX_BYTES = 25_000_000
REQUIRED = ("name", "description", "version", "qgisMinimumVersion", "author", "about")
# The site asks for these too, and only whoever publishes the plugin can know them.
BEFORE_UPLOAD = ("email", "homepage", "repository", "tracker")
PROGRAM_SUFFIXES = {".pyc", ".pyo", ".pyd", ".so", ".dll", ".dylib", ".exe", ".whl", ".bat", ".cmd", ".sh", ".ps1"}


def faults(path: Path) -> Iterator[str]:
    if path.stat().st_size > MAX_BYTES:
        yield f"the package has {path.stat().st_size:,} bytes, over the limit of {MAX_BYTES:,}"
    with zipfile.ZipFile(path) as package:
        for entry in package.infolist():
            name = PurePosixPath(entry.filename)
            if name.parts[0] != "sealane":
                yield f"{name} is outside the plugin's folder"
            if any(part.startswith((".", "__pycache__", "__MACOSX")) for part in name.parts):
                yield f"{name} is hidden or generated"
            if name.suffix.lower() in PROGRAM_SUFFIXES or entry.external_attr >> 16 & 0o111:
                yield f"{name} is a program"
        about = metadata(package)
        yield from (f"metadata.txt has no {key}" for key in REQUIRED if not about.get(key))
        for needed in ("__init__.py", "LICENSE", about.get("icon", "icon.png")):
            if f"sealane/{needed}" not in package.namelist():
                yield f"{needed} is missing"
        yield from bandit(package)


def metadata(package: zipfile.ZipFile) -> configparser.SectionProxy:
    parser = configparser.ConfigParser()
    parser.read_string(package.read("sealane/metadata.txt").decode())
    return parser["general"]


def bandit(package: zipfile.ZipFile) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        package.extractall(folder)
        command = [sys.executable, "-m", "bandit", "--quiet", "--format", "json", "--output", "found.json", "-r", "."]
        subprocess.run(command, cwd=folder, capture_output=True)
        report = json.loads(Path(folder, "found.json").read_bytes())
    for error in report["errors"]:
        yield f"{error['filename']}: {error['reason']}"
    for found in report["results"]:
        yield f"{found['filename']}:{found['line_number']}: Bandit {found['test_id']}: {found['issue_text']}"


if __name__ == "__main__":
    target = Path(sys.argv[1])
    if found := list(faults(target)):
        sys.exit("\n".join(found))
    print(f"{target}: {target.stat().st_size / 1e6:.1f} MB; size, content and Bandit pass.")
    if unset := [key for key in BEFORE_UPLOAD if key not in metadata(zipfile.ZipFile(target))]:
        print(f"Before an upload, add to metadata.txt: {', '.join(unset)}.")
