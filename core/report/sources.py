"""The results that go into a report, and the commands that make them again."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from ..base.errors import UserError
from ..base.results import is_stale, read_info
from ..base.settings import Spec
from ..base.study import Study
from ..catalogue import STEPS
from ..files import gis
from .steps import RESULT_FILES


@dataclass(frozen=True)
class Source:
    path: Path
    info: dict[str, Any]

    def rows(self, layer: str) -> list[dict[str, Any]]:
        """The fields of each feature, and its `shape`."""
        found = gis.read_layer(self.path, layer)
        columns = {name: values.to_pylist() for name, values in found.fields.items()} | {"shape": found.geometries}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def find_sources(study: Study, given: Mapping[str, Path | None]) -> tuple[dict[str, Source], list[str]]:
    """The current results by step, and a sentence for each file of the study that had to be left out."""
    sources, left_out = {}, []
    for step, name in RESULT_FILES.items():
        path = given[step] or study.folder / name
        info = read_info(path)
        if info and info["step"] == step and not is_stale(info, study):
            sources[step] = Source(path, info)
            continue
        cause = "was made from other AIS than the study now holds"
        if not info or info["step"] != step:
            cause = f"is no {step} result" if path.exists() else "does not exist"
        remedy = f"run '{STEPS[step].title}' again"
        if given[step]:
            raise UserError(f"'{path}' {cause}: {remedy}, or choose another file.")
        if path.exists():
            left_out.append(f"Left out: {name} {cause}; {remedy}.")
    return sources, left_out


def recipes(manifest: dict[str, Any], sources: Mapping[str, Source]) -> list[dict[str, Any]]:
    """For the import and each result: its command, and every setting in words."""
    area = ["--area", "AREA"] if manifest["settings"].get("area") else []
    found = [_recipe("voyages", ["FILES", "-o", "STUDY", *area], manifest)]
    for step, source in sources.items():
        inputs = {"gates": ["--gates", source.path.name], "violations": ["--zones", source.path.name]}.get(step, [])
        model = ["--model", PureWindowsPath(source.info["model"]).name] if source.info.get("model") else []
        found.append(_recipe(step, ["STUDY", *inputs, *model, "-o", f"STUDY/{RESULT_FILES[step]}"], source.info))
    return found


def _recipe(name: str, ports: list[str], record: dict[str, Any]) -> dict[str, Any]:
    # An import that added files is made again in one run, from all of them.
    values = {spec.name: record["settings"].get(spec.name, spec.default) for spec in STEPS[name].settings.specs()}
    specs = [spec for spec in STEPS[name].settings.specs() if spec.name not in ("add", "scheduler")]
    flags = [flag for spec in specs for flag in _flags(spec, values[spec.name])]
    return {
        "title": STEPS[name].title,
        "command": shlex.join(["sealane", name, *ports, *flags]),
        "version": record["version"],
        "made": record.get("made"),
        "settings": [(spec.label, words) for spec in specs if (words := _in_words(spec, values[spec.name]))],
    }


def _flags(spec: Spec, value: Any) -> list[str]:
    if (tuple(value) if spec.kind == "list" else value) == spec.default:
        return []
    if spec.kind == "bool":
        return [spec.flag if value else f"--no-{spec.flag[2:]}"]
    return [f"{spec.flag}={','.join(value) if spec.kind == 'list' else value}"]


def _in_words(spec: Spec, value: Any) -> str:
    if spec.kind == "bool":
        return "yes" if value else "no"
    if spec.kind == "list":
        return f"{len(value):,} chosen" if len(value) > 12 else ", ".join(spec.choices.get(one, one) for one in value)
    if spec.kind in ("int", "float"):
        return "automatic" if value is None else f"{value:,.10g} {spec.unit}".strip()
    return str(spec.choices.get(value, value))
