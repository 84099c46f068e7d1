"""A study's own examples: its traffic in the zones, labelled by the rules and by the analyst."""

from collections import Counter

from numpy.random import Generator

from ..base.errors import UserError
from ..base.progress import Progress
from ..base.results import read_record
from ..base.study import Study
from ..classifier.detector import judge
from ..classifier.model_file import Model
from ..classifier.moments import SCORED
from ..rules.detect import as_candidates, combine, find_events
from ..rules.events import Event
from ..rules.reading import read_scenes
from ..rules.scene import Scene
from ..rules.settings import RuleSettings
from ..tracks.reading import Scope, Traffic
from ..violations.layout import VIOLATIONS
from ..violations.review.verdicts import Verdicts
from ..zones.reading import Zone
from .examples import Examples, Labels, lessons, passing_lessons, pool

MOST_WINDOWS = 18_000
LEAST_EVENTS, LEAST_VESSELS = 10, 3
_COPIES = 2
_DENSE_S = 20.0


def own_examples(
    study: Study, scope: Scope, zones: list[Zone], model: Model, rng: Generator, progress: Progress
) -> tuple[Examples, Counter[str]]:
    """The examples, and how many events were "unreviewed", "confirmed" and "dismissed"."""
    verdicts, names = Verdicts(study.verdicts_path), {zone.rules.name for zone in zones}
    examples, counts, vessels = pool([]), Counter[str](), set()
    settings = _settings_of_last_detection(study)
    for scene in read_scenes(Traffic(study, scope, settings), zones, settings, progress, clipped=True):
        if not scene.binding.any():
            continue
        labels = _labels(scene, model, verdicts, names)
        for name, events in {
            "unreviewed": labels.events,
            "confirmed": labels.confirmed,
            "dismissed": labels.dismissed,
        }.items():
            counts[name] += sum(scene.period.holds(event.start_s) for event in events)
            vessels |= {event.mmsi for event in events}
        parts = [examples, lessons(scene, labels, _COPIES, MOST_WINDOWS // (_COPIES + 1), rng)]
        if scene.zone.rules.no_passing:
            parts.append(passing_lessons(scene, MOST_WINDOWS // 10, rng))
        examples = pool(parts).at_most(MOST_WINDOWS, rng)
    if counts.total() < LEAST_EVENTS or len(vessels) < LEAST_VESSELS:
        raise UserError(
            "Training needs at least {events} events by {vessels} vessels, and these zones have {n} by {ships}: "
            "add more days of AIS or more zones, or keep to the present model.",
            events=LEAST_EVENTS,
            vessels=LEAST_VESSELS,
            n=counts.total(),
            ships=len(vessels),
        )
    if len(set(examples.mmsi[examples.labels.any(axis=1)])) < 2:
        raise UserError(
            "Training needs violations by at least 2 vessels to learn from, and the others are dismissed or heard too "
            "seldom: add more days of AIS or more zones, or keep to the present model."
        )
    return examples, counts


def _settings_of_last_detection(study: Study) -> RuleSettings:
    """So that the labels are the events that the analyst has been reviewing."""
    record = read_record(VIOLATIONS.path(study), VIOLATIONS.name)
    return RuleSettings.among((record or study.manifest())["settings"])


def _labels(scene: Scene, model: Model, verdicts: Verdicts, zone_names: set[str]) -> Labels:
    """Where fixes are sparse the rules' silence proves nothing, and must not teach the model to be as blind."""
    found = [event for event in find_events(scene) if event.kind in SCORED]
    events = combine(found, [0.0] * len(found), as_candidates(scene, judge(model, scene, [])[1]))
    matched = zip(events, verdicts.match(events), strict=True)
    unreviewed = [event for event, given in matched if not (given and given.verdict)]
    ruled = [event for event in unreviewed if event.detector != "model"]
    undecided = [e for e in unreviewed if e.detector == "model" and e.end_s - e.start_s > _DENSE_S * (e.n_fixes - 1)]
    reviewed: dict[str, list[Event]] = {"confirmed": [], "dismissed": [], "": []}
    for given in verdicts.current:
        event = given.event
        fixes = scene.during(event.mmsi, event.start_s, event.end_s)
        # A verdict belongs to its own zone, unless that has been renamed since.
        here = event.zone == scene.zone.rules.name or event.zone not in zone_names
        if here and event.kind in SCORED and fixes is not None and scene.binding[fixes].any():
            reviewed[given.verdict].append(event)
    return Labels(ruled, reviewed["confirmed"], reviewed["dismissed"], undecided)
