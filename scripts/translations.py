"""Bring resources/i18n/*.ts up to date with the code, and compile them: `python scripts/translations.py`.

Qt's own lupdate would miss the steps, settings and tables, which the engine declares without Qt.
"""

from __future__ import annotations

import ast
import importlib
import runpy
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "resources" / "i18n"
CONTEXT = "Sealane"
OUTCOME_KEYS = ("title", "columns", "x_label", "y_label", "label")


def texts() -> set[str]:
    """Everything that reaches `tr` word for word."""
    runpy.run_path(str(ROOT / "launch.py"))["load"]()
    found: set[str] = set()
    for file in [ROOT / "plugin.py", *(ROOT / "ui").rglob("*.py")]:
        tree = ast.parse(file.read_bytes())
        found |= {*marked(tree), *in_outcomes(tree), *borrowed_from_the_engine(tree)}
    for file in (ROOT / "core").rglob("*.py"):
        if file.stem not in ("report", "overview", "maps", "figures", "sources"):  # the report's page is in English
            found |= {*in_outcomes(ast.parse(file.read_bytes()))}
    return {text for text in found | {*declared()} if any(letter.isalpha() for letter in text)}


def marked(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("tr", "later"):
            yield from literals(node.args[0], {})


def in_outcomes(tree: ast.Module) -> Iterator[str]:
    """Progress texts, and the headings of tables and plots."""
    values: dict[str, list[ast.expr]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AugAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            values.setdefault(ast.unparse(target), []).append(node.value)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and "progress" in ast.unparse(node.func) and len(node.args) == 2:
            yield from literals(node.args[1], {})
        elif isinstance(node, ast.Dict):
            pairs = {getattr(key, "value", None): value for key, value in zip(node.keys, node.values, strict=True)}
            if "title" in pairs or "label" in pairs:
                yield from (text for key in OUTCOME_KEYS if key in pairs for text in literals(pairs[key], values))


def literals(node: ast.expr, values: dict[str, list[ast.expr]]) -> Iterator[str]:
    """The whole texts that an expression can give. `values` holds what the module assigns to each name."""
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.Name(name):
            yield from (text for value in values.get(name, []) for text in literals(value, {**values, name: []}))
        case ast.Starred(value):
            yield from literals(value, values)
        case ast.IfExp(_, first, second):
            yield from (*literals(first, values), *literals(second, values))
        case ast.List(items) | ast.Tuple(items):
            yield from (text for item in items for text in literals(item, values))


def borrowed_from_the_engine(tree: ast.Module) -> Iterator[str]:
    """The words in the engine's tables of names, such as SHIP_TYPES, that a module imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("core"):
            module = importlib.import_module(f"sealane.{node.module}")
            for table in (getattr(module, alias.name, None) for alias in node.names):
                if isinstance(table, dict):
                    yield from (words for words in table.values() if isinstance(words, str) and words[:1].isupper())


def declared() -> Iterator[str]:
    """The words of every step, port and setting. The dock has some settings of its own."""
    importlib.import_module("sealane.plugin")
    everyone = importlib.import_module("sealane.core.base.settings").Settings.__subclasses__()
    classes = [settings for settings in everyone if settings.__module__.startswith("sealane.ui")]
    for step in importlib.import_module("sealane.core.catalogue").STEPS.values():
        yield from (step.title, step.help, *(text for port in step.ports for text in (port.label, port.help)))
        classes.append(step.settings)
    for spec in (spec for settings in classes for spec in settings.specs()):
        yield from (spec.label, spec.help, spec.unit, *spec.choices.values())


def read(file: Path) -> dict[str, str]:
    """Each text of a .ts file with its translation, which is empty if there is none yet."""
    messages = ElementTree.parse(file).iter("message")
    return {message.findtext("source", ""): message.findtext("translation", "") for message in messages}


def write(file: Path, translations: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language=file.stem.partition("_")[2], sourcelanguage="en_GB")
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for text, translation in sorted(translations.items()):
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        ElementTree.SubElement(message, "translation", {} if translation else {"type": "unfinished"}).text = translation
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)
    file.write_text(f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{body}\n', encoding="utf-8")


def main() -> None:
    wanted, lacking = texts(), []
    for file in sorted(FOLDER.glob("*.ts")):
        known = read(file)
        write(file, {text: known.get(text, "") for text in wanted})
        subprocess.run(["lrelease", "-silent", file], check=True)
        lacking += [f"{file.name}: {text}" for text in sorted(wanted) if not known.get(text)]
    if lacking:
        sys.exit("\n".join(["Translate these in the .ts file, then run this again:", *lacking]))


if __name__ == "__main__":
    main()
