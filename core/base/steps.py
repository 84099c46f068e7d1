"""A step is declared once, and becomes a command, a Processing algorithm and a dock action."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .errors import UserError
from .progress import Progress
from .results import holds_layers, read_info
from .settings import Settings

Outcome = dict[str, Any]
"""What a step returns, ready for JSON. Besides its own figures:

summary  sentences for the analyst
output   the path written
tables   optional: [{title, columns, rows}]
plots    optional: [{title, x_label, y_label, kind: "line" or "bar", x, y, marks: [{label, y}]}]
"""

PortKind = Literal["ais", "study", "polygons", "lines", "file", "new_study", "new_file"]


@dataclass(frozen=True)
class Port:
    """A file or folder that a step reads or writes. It arrives as a Path; "ais" as a list of them."""

    name: str
    kind: PortKind
    label: str
    help: str
    flags: tuple[str, ...] = ()  # none: given by position
    optional: bool = False
    suffixes: tuple[str, ...] = ()  # the first is the usual one


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    help: str
    ports: tuple[Port, ...]
    settings: type[Settings]
    module: str  # below `core`; its `run` takes the ports, `settings` and `progress` by name

    def run(self, settings: Settings, progress: Progress, **paths: Any) -> Outcome:
        for port in self.ports:
            if port.kind == "new_file" and paths.get(port.name):
                self._check_target(port, paths)
        module = importlib.import_module(f"..{self.module}", __package__)
        outcome: Outcome = module.run(**paths, settings=settings, progress=progress)
        return outcome

    def _check_target(self, port: Port, paths: dict[str, Any]) -> None:
        """A step replaces its own earlier result, but never an input or a GeoPackage with other work in it."""
        target: Path = paths[port.name]
        if port.suffixes and target.suffix.lower() not in port.suffixes:
            raise UserError(f"Cannot write '{target.name}': give it a name that ends in {' or '.join(port.suffixes)}.")
        if not target.is_file():
            return
        given = (value if isinstance(value, list) else [value] for name, value in paths.items() if name != port.name)
        if any(path and path.exists() and path.samefile(target) for some in given for path in some):
            raise UserError(f"'{target}' is an input of this step: choose another name for the result.")
        if holds_layers(target) and (read_info(target) or {}).get("step") != self.name:
            raise UserError(f"'{target}' holds other layers, which would be lost: choose another name, or delete it.")


STUDY = Port("study", "study", "Study", "The study folder that the AIS was loaded into.")


def output(label: str, help: str, *suffixes: str) -> Port:
    return Port("output", "new_file", label, help, ("-o", "--output"), suffixes=suffixes)
