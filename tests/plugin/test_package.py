"""The package that QGIS installs."""

import runpy
import zipfile
from pathlib import Path

import pytest

from sealane.core import VERSION

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return runpy.run_path(str(ROOT / "scripts" / "build_zip.py"))["build"](tmp_path_factory.mktemp("zip"))


def test_the_zip_has_the_version_of_the_engine(package):
    assert package.name == f"sealane-{VERSION}.zip"


def test_the_zip_check_names_what_the_site_would_refuse(tmp_path):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        bad.writestr("sealane/metadata.txt", "[general]\nname=Sealane\n")
        bad.writestr("sealane/__init__.py", "eval(input())")
        bad.writestr("sealane/.git/config", "")
        bad.writestr("sealane/fast.so", bytes(25_000_001))
        bad.writestr("stray.txt", "")
    found = "\n".join(runpy.run_path(str(ROOT / "scripts" / "check_zip.py"))["faults"](tmp_path / "bad.zip"))
    for words in ("over the limit", "is hidden", "is a program", "outside", "no version", "LICENSE is missing", "B307"):
        assert words in found
