"""The `coverage` step: the marks, the manifest and every result's figures per day change together."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from .areas import current_results
from .base.clock import DAY_S, Period, utc_text
from .base.coverage import MARKED, Coverage, Spell, observed_id, read_marks, uncovered, write_marks
from .base.errors import UserError
from .base.outcome import Outcome
from .base.progress import Progress
from .base.results import address_of, read_record, write_record, writing
from .base.schema import Result
from .base.scope import LegSettings
from .base.steps import engine_module
from .base.study import Manifest, Study
from .base.words import say, to_json
from .coverage.silences import find_coverage, heard_by, timeline_of
from .coverage.steps import CoverageSettings
from .files.atomic import DRAFTS, publish, scratch_folder
from .files.limits import TEXT_CHARACTERS
from .files.targets import family_of, refuse_if_in_use
from .tracks.table import read_tracks
from .voyages.manifest import period_sentence

_LISTED = 100


def run(study: Path, settings: CoverageSettings, progress: Progress) -> Outcome:
    opened = Study.open(study)
    manifest, marks = opened.manifest(), read_marks(opened.marks_path)
    coverage, is_judged = Coverage.found_in(manifest, marks), "silences" in manifest
    coverage = _marked(coverage if is_judged else replace(_judged(opened), marks=marks), settings)
    if not is_judged or coverage.marks != marks or coverage.days != manifest["observed_days"]:
        _store(opened, coverage, progress)
    return {"summary": coverage.sentences(), "tables": [coverage.table(_LISTED)], "output": str(study)}


def _judged(study: Study) -> Coverage:
    """Version 0.1.0 took every silence of over 12 hours for an outage, and no other."""
    tracks = next(tracks for tracks in read_tracks(study) if len(tracks))
    steps_s = np.diff(tracks.time_s)[np.diff(tracks.run) == 0]
    settings = LegSettings.among(study.manifest()["settings"])
    return find_coverage(heard_by(study), study, settings, float(np.median(steps_s)) if len(steps_s) else 0)


def _marked(coverage: Coverage, settings: CoverageSettings) -> Coverage:
    if len(settings.note) > TEXT_CHARACTERS:
        raise UserError("The note has over {most:,} characters: shorten it.", most=TEXT_CHARACTERS)
    marks, specs = list(coverage.marks), {spec.name: spec for spec in settings.specs()}
    for name in ("unmark", "outage", "observed"):
        for text in getattr(settings, name):
            period = Period.written(text, say(specs[name].label), name)
            mark = Spell(period.start_s, period.end_s, name == "outage", MARKED, settings.note.strip())
            if name != "unmark" and not coverage.touches(mark):
                raise UserError(
                    "'{text}' lies outside the study: mark a stretch that touches {start} to {end} UTC.",
                    text=text,
                    start=utc_text(coverage.start_s),
                    end=utc_text(coverage.end_s),
                )
            marks = uncovered(marks, [mark]) + [mark] * (name != "unmark")
    marked = replace(coverage, marks=marks)
    if settings.outage and marked.days * DAY_S < 1:
        raise UserError("That would leave no time observed: mark a shorter outage.")
    return marked


def _store(study: Study, coverage: Coverage, progress: Progress) -> None:
    manifest = study.manifest()
    results = {result: path for result, path in current_results(study).items() if result.recount}
    with scratch_folder(study.folder) as scratch:
        draft, old = Study(scratch / DRAFTS), [study.marks_path.name]
        if "silences" not in manifest:
            pq.write_table((heard := heard_by(study)).table(), draft.heard_path)
            manifest["timeline"] = timeline_of(heard)
            outdated = next((one for one in manifest["summary"] if one.startswith("They run from")), None)
            manifest["summary"] = [period_sentence(manifest) if one is outdated else one for one in manifest["summary"]]
        coverage.enter(manifest)
        for done, (result, path) in enumerate(results.items()):
            progress(done / len(results), "Counting per day again")
            _recount(result, path, result.path(draft), manifest)
            if result.path(draft).exists():
                refuse_if_in_use(path)
                old += [one.name for one in family_of(path)]
        write_marks(draft.marks_path, coverage.marks)
        new = sorted(path.name for path in draft.folder.iterdir())
        draft.manifest_path.write_text(to_json(manifest, indent=1), encoding="utf-8")
        publish(scratch, [*old, *new], [*new, draft.manifest_path.name])


def _recount(result: Result, path: Path, draft: Path, manifest: Manifest) -> None:
    """A raster stays as it is: only its record changes, which lies beside it."""
    if (record := read_record(path, result.name)) is None:
        return
    if path.suffix == ".gpkg":
        with writing(draft) as copy, closing(sqlite3.connect(f"{address_of(path)}?mode=ro", uri=True)) as source:
            source.backup(copy)
    period = Period.of(record["settings"].get("start", ""), record["settings"].get("end", ""))
    engine_module(result.recount).recount(draft, record, manifest, period)
    write_record(draft, {**record, "observed_id": observed_id(manifest)})
