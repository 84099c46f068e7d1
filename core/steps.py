"""A step is declared once, and becomes a command, a Processing algorithm and a dock action."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import Any, Literal

from .progress import Progress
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
        module = importlib.import_module(f".{self.module}", __package__)
        outcome: Outcome = module.run(**paths, settings=settings, progress=progress)
        return outcome


STUDY = Port("study", "study", "Study", "The study folder that the AIS was loaded into.")


def output(label: str, help: str, *suffixes: str) -> Port:
    return Port("output", "new_file", label, help, ("-o", "--output"), suffixes=suffixes)
