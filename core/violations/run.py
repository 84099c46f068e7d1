"""The `violations` step."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import groupby
from pathlib import Path

from ..base.outcome import Outcome
from ..base.progress import Progress
from ..base.results import write_record
from ..base.schema import provenance
from ..base.study import Study
from ..files.atomic import replacing
from ..files.gis import from_rows, write_geopackage, write_layer
from ..rules.detect import as_candidates, combine, find_events
from ..rules.events import Event
from ..rules.reading import read_scenes
from ..rules.scene import Scene
from ..tracks.reading import Scope, Traffic
from ..zones.problems import problems
from ..zones.reading import read_zones
from .evidence import write_evidence
from .layers import Findings, zone_layers
from .layout import EVENTS, TRANSITS, UNLOCATED, VIOLATIONS, ViolationsRecord
from .local_time import local_timezones
from .review.result import Review
from .review.summary import outcome_of
from .review.verdicts import Verdicts
from .steps import ViolationSettings


def run(
    study: Path,
    zones: Path,
    model: Path | None,
    area: Path | None,
    output: Path,
    settings: ViolationSettings,
    progress: Progress,
) -> Outcome:
    opened, areas = Study.open(study), read_zones(zones)
    traffic, verdicts = Traffic(opened, Scope.of(settings, area), settings), Verdicts(opened.verdicts_path)
    record: ViolationsRecord = {
        **provenance(VIOLATIONS, opened, output, settings, area, zones),
        "zones": {zone.rules.name: zone.rules.as_fields() for zone in areas},
        "timezones": local_timezones(areas, progress),
        "model": str(model) if model else None,
        "problems": list(problems(areas)),
    }
    detect = _detector(settings.detector, model)
    unlocated = [
        ship for ship in traffic.vessels.to_pylist() if not ship["n_fixes"] and traffic.scope.ships.takes([ship])[0]
    ]
    layers = {layout.name: from_rows(layout, [], []) for layout in (EVENTS, TRANSITS)} | zone_layers(areas)
    layers[UNLOCATED.name] = from_rows(UNLOCATED, [None] * len(unlocated), unlocated)
    with replacing(output) as path:
        write_geopackage(path, layers, record)
        scenes = read_scenes(traffic, areas, settings, progress.part(0, 0.95))
        record["transits"] = _write_findings(path, scenes, detect, traffic.scope, verdicts, record["zones"])
        outcome = outcome_of(Review(path, record, opened))
        write_record(path, {**record, **outcome})
    return {**outcome, "output": str(output)}


def _write_findings(
    path: Path,
    scenes: Iterable[Scene],
    detect: Callable[[Scene], list[Event]],
    scope: Scope,
    verdicts: Verdicts,
    zones: Collection[str],
) -> list[tuple[str, str, str | None, int, float]]:
    taken_ids, n_transits = set[int](), 0
    counts, metres = Counter[tuple[str, str, str | None]](), Counter[tuple[str, str, str | None]]()
    # A verdict may pass from one zone to another, so all the zones of a period are matched together.
    for _, of_period in groupby(scenes, lambda scene: scene.period):
        found = []
        for scene in of_period:
            found.append(own := Findings(scene, detect(scene), scope, taken_ids, n_transits))
            write_evidence(path, scene, zip(own.event_ids, own.events, strict=True))
            taken_ids.update(own.event_ids)
            n_transits += len(own.transits["mmsi"])
        given = iter(verdicts.match([event for own in found for event in own.events], zones))
        for own in found:
            for name, layer in own.layers(given).items():
                if len(layer.geometries):
                    write_layer(path, name, layer, append=True)
            for zone, status, why, judged in zip(
                *map(own.transits.__getitem__, ("zone", "status", "reason", "judged_m")), strict=True
            ):
                counts[zone, status, why] += 1
                metres[zone, status, why] += judged
    return [(*key, count, float(metres[key])) for key, count in counts.items()]


def _detector(choice: str, path: Path | None) -> Callable[[Scene], list[Event]]:
    if choice == "rules":
        return find_events
    from ..classifier.detector import judge  # torch takes seconds to load
    from ..classifier.model_file import load_model

    model = load_model(path)

    def detect(scene: Scene) -> list[Event]:
        found = find_events(scene) if choice == "both" else []
        scores, seen = judge(model, scene, found) if found or scene.binding.any() else ([], [])
        return combine(found, scores, as_candidates(scene, seen))

    return detect
