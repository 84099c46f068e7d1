"""The commands that make a report's results again."""

import shlex
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from ..base.schema import Result
from ..base.settings import Spec
from ..base.steps import Step
from ..base.study import Manifest
from ..drawing.sheet import Section
from ..voyages.steps import VOYAGES_STEP


class Command(NamedTuple):
    title: str
    command: str
    record: Mapping[str, Any]
    settings: list[tuple[str, str]]  # each label, and its value in words


def recipes(manifest: Manifest, sections: Mapping[Result, Section]) -> list[Command]:
    found = [_recipe(VOYAGES_STEP, ["FILES", "-o", "STUDY"], manifest, {})]
    for result, section in sections.items():
        words = ["STUDY", *[f"--{result.made_from}", section.path.name] * bool(result.made_from)]
        words += ["--model", PureWindowsPath(model).name] if (model := section.record.get("model")) else []
        if result.step:
            found.append(
                _recipe(result.step, [*words, "-o", f"STUDY/{result.file}"], section.record, manifest["settings"])
            )
    return found


def _recipe(step: Step, ports: list[str], record: Mapping[str, Any], held: Mapping[str, Any]) -> Command:
    """`held` are the study's settings, which the step inherits."""
    # An import that added files is made again in one run, from all of them.
    specs = [spec for spec in step.settings.specs() if spec.name not in ("add", "scheduler")]
    usual = {spec.name: held.get(spec.name, spec.default) if spec.inherited else spec.default for spec in specs}
    values = usual | {
        name: tuple(value) if isinstance(value, list) else value for name, value in record["settings"].items()
    }
    flags = [_flag(spec, values[spec.name]) for spec in specs if values[spec.name] != usual[spec.name]]
    command = shlex.join(["sealane", step.name, *ports, *["--area", "AREA"] * bool(values.get("area")), *flags])
    return Command(
        step.title,
        command,
        record,
        [(spec.label, words) for spec in specs if (words := _shown(spec, values[spec.name]))],
    )


def _flag(spec: Spec, value: Any) -> str:
    if spec.kind == "bool":
        return spec.flag if value else f"--no-{spec.flag[2:]}"
    return f"{spec.flag}={','.join(value) if spec.kind == 'list' else value}"


def _shown(spec: Spec, value: Any) -> str:
    if spec.kind == "bool":
        return "yes" if value else "no"
    if spec.kind == "list":
        return f"{len(value):,} chosen" if len(value) > 12 else ", ".join(spec.choices.get(one, one) for one in value)
    if spec.kind in ("int", "float"):
        return "automatic" if value is None else f"{value:,.10g} {spec.unit}".strip()
    return str(spec.choices.get(value, value))
