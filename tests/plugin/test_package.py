"""The package that QGIS installs, and the two rules on imports that let it load on any QGIS."""

import ast
import runpy
import sys
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import pytest

from sealane.core import VERSION

ROOT = Path(__file__).resolve().parents[2]
QT = {"qgis", "PyQt5", "PyQt6", "PySide6", "processing"}


def file_of(module):
    path = ROOT.joinpath(*module.split(".")[1:])
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def modules_in(folder):
    names = (".".join(("sealane", *path.relative_to(ROOT).with_suffix("").parts)) for path in folder.rglob("*.py"))
    return [name.removesuffix(".__init__") for name in names]


def imports(module):
    """Every module that this one names, at the top or inside a function, with the packages above each."""
    file = file_of(module)
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    names = set()
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names |= {base, *(f"{base}.{alias.name}" for alias in node.names)}
    names = {name.rsplit(".", up)[0] for name in names for up in range(name.count(".") + 1)}
    return {name for name in names if "." not in name or (name.startswith("sealane.") and file_of(name))} - {"sealane"}


def outside_needs(modules):
    """The packages beyond the standard library that these modules lead to, and who imports each."""
    todo, seen, needs = list(modules), set(modules), {}
    while todo:
        module = todo.pop()
        for name in imports(module) - seen:
            seen.add(name)
            if name.startswith("sealane."):
                todo.append(name)
            elif name not in sys.stdlib_module_names:
                needs[name] = module
    return needs


def test_the_qgis_side_needs_only_qgis_and_the_standard_library():
    needs = outside_needs(["sealane.plugin", *modules_in(ROOT / "ui")])
    assert needs.keys() == {"qgis"}, needs


def test_the_engine_knows_nothing_of_qgis():
    engine = modules_in(ROOT / "core")
    needs = outside_needs(engine)
    assert "numpy" in needs
    assert not QT & needs.keys(), needs
    ours = {name for module in engine for name in imports(module) if name.startswith("sealane.")}
    assert ours <= set(engine)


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
