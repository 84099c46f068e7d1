"""The `violations` step."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..base.progress import Progress
from ..base.results import provenance, write_info
from ..base.steps import Outcome
from ..base.study import Study
from ..files.atomic import replacing
from ..files.gis import Layer, write_layer
from ..rules.detect import bound, combine, find_events
from ..rules.events import Event
from ..rules.reading import heard_without_position, read_scenes
from ..rules.scene import Scene
from ..zones.reading import Zone, read_zones
from .evidence import write_evidence
from .layers import findings, zone_layers
from .review.result import Review
from .review.summary import outcome_of
from .review.verdicts import Verdicts
from .steps import ViolationSettings


def run(
    study: Path, zones: Path, output: Path, settings: ViolationSettings, progress: Progress, model: Path | None = None
) -> Outcome:
    opened, areas = Study.open(study), read_zones(zones)
    verdicts, unlocated = Verdicts(opened.verdicts_path), heard_without_position(opened)
    detect = _detector(settings.detector, model)
    with replacing(output) as path:
        transits = _write_findings(path, read_scenes(opened, areas, settings, progress.part(0, 0.95)), detect)
        progress(0.95, "Applying verdicts")
        for name, layer in zone_layers(areas).items():
            write_layer(path, name, layer)
        fields = {name: unlocated[name] for name in unlocated.column_names}
        write_layer(path, "no_position", Layer("Point", np.full(len(unlocated), None), fields))
        details: dict[str, Any] = {
            "zones": {zone.rules.name: zone.rules.as_fields() for zone in areas},
            "model": str(model) if model else None,
            "transits": transits,
            "problems": list(_problems(areas)),
            "study_from_here": _relative(study, output.parent),
        }
        review = Review(path, details, verdicts)
        review.store()
        outcome = outcome_of(review)
        write_info(path, provenance("violations", opened, settings, **details, **outcome))
    return {**outcome, "output": str(output), "n_events": len(review.events)}


def _detector(choice: str, path: Path | None) -> Callable[[Scene], list[Event]]:
    if choice == "rules":
        return find_events
    from ..classifier.detector import judge, load_model

    model = load_model(path)

    def detect(scene: Scene) -> list[Event]:
        if not scene.binding.any():
            return []
        found = find_events(scene) if choice == "both" else []
        scores, seen = judge(model, scene, found)
        return combine(found, scores, bound(scene, seen))

    return detect


def _write_findings(path: Path, scenes: Iterable[Scene], detect: Callable[[Scene], list[Event]]) -> list[list[Any]]:
    """Gives rows of zone, status, reason, number of transits and judged metres."""
    n_events = n_transits = 0
    counts, metres = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for scene in scenes:
        found = findings(scene, detect(scene), n_events, n_transits)
        append = path.exists()
        for name, layer in (("violations", found.violations), ("transits", found.transits)):
            if len(layer.geometries) or not append:
                write_layer(path, name, layer, append=append)
        write_evidence(path, scene, enumerate(found.events, n_events))
        fields = found.transits.fields
        for status, why, judged_m in zip(
            fields["status"], fields["reason"].to_pylist(), fields["judged_m"], strict=True
        ):
            counts[scene.zone.rules.name, status, why] += 1
            metres[scene.zone.rules.name, status, why] += judged_m
        n_events += len(found.events)
        n_transits += len(found.transits.geometries)
    return [[*key, count, float(metres[key])] for key, count in counts.items()]


def _relative(folder: Path, start: Path) -> str:
    with suppress(ValueError):  # on Windows, no path leads to another drive
        return Path(os.path.relpath(folder.resolve(), start.resolve())).as_posix()
    return str(folder.resolve())


def _problems(zones: list[Zone]) -> Iterator[str]:
    for zone in zones:
        if zone.rules.directional and zone.upstream.problem:
            yield f"In '{zone.rules.name}', limits by direction were not judged: {zone.upstream.problem}."
        if not (zone.rules.directional or zone.rules.undirected):
            yield f"'{zone.rules.name}' has no rule: give it max_kn, no_passing or another."
