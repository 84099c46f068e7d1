"""A step is declared once, and becomes a command, a Processing algorithm and a dock action."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from .errors import UserError
from .outcome import Outcome
from .progress import Progress
from .results import holds_layers, read_record
from .settings import Settings
from .study import Study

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

    def run(self, given: Mapping[str, Any], progress: Progress, **paths: Any) -> Outcome:
        """A setting that is not given has its default or, if it is inherited, the value that the study holds."""
        folder = paths["output"] if given.get("add") else paths.get("study")
        held = Study(folder).manifest()["settings"] if folder and Study(folder).manifest_path.is_file() else {}
        inherited = {
            spec.name: held[spec.name] for spec in self.settings.specs() if spec.inherited and spec.name in held
        }
        settings = self.settings(**{**inherited, **given})
        for port in self.ports:
            if port.kind == "new_file" and paths.get(port.name):
                self._check_target(port, paths)
        outcome: Outcome = engine_module(self.module).run(**paths, settings=settings, progress=progress)
        return outcome

    def _check_target(self, port: Port, paths: dict[str, Any]) -> None:
        """A step replaces its own earlier result, but never an input or a GeoPackage with other work in it."""
        target: Path = paths[port.name]
        if port.suffixes and target.suffix.lower() not in port.suffixes:
            raise UserError(
                "Cannot write '{file}': give it a name that ends in {names}.",
                file=target.name,
                names=", ".join(port.suffixes),
            )
        if not target.is_file():
            return
        given = (value if isinstance(value, list) else [value] for name, value in paths.items() if name != port.name)
        if any(path and path.exists() and path.samefile(target) for some in given for path in some):
            raise UserError("'{path}' is an input of this step: choose another name for the result.", path=target)
        if holds_layers(target) and read_record(target, self.name) is None:
            raise UserError(
                "'{path}' holds other layers, which would be lost: choose another name, or delete it.", path=target
            )


@cache
def engine_module(name: str) -> ModuleType:
    """Declarations name their code below `core`, and do not import it: QGIS reads them, but lacks its packages."""
    return importlib.import_module(f"..{name}", __package__)


STUDY = Port("study", "study", "Study", "The study folder that the AIS was loaded into.")


def output(label: str, help: str, *suffixes: str) -> Port:
    return Port("output", "new_file", label, help, ("-o", "--output"), suffixes=suffixes)
