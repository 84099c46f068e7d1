"""The `cases` step."""

import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from ..base.errors import UserError
from ..base.outcome import Outcome
from ..base.progress import Progress
from ..base.results import current_record
from ..base.sample import CAVEAT, is_sample
from ..base.study import Study
from ..base.words import counted, joined, say
from ..drawing.figures import house_style
from ..files.atomic import replacing
from ..files.chart import Chart
from ..land.making import land_of
from ..land.steps import LAND_CREDIT
from ..tracks.reading import Scope
from ..tracks.table import read_vessels
from ..violations.layout import VIOLATIONS
from ..violations.review.result import Review
from ..violations.review.tally import EventRow
from ..violations.sheet.episode import Episode, read_episodes
from .choice import case_name, is_taken
from .document import Materials, case_pdf
from .provenance import Provenance, provenance_of
from .steps import MAKER, CaseSettings

_MOST_NAMED = 5


def run(
    study: Path, violations: Path | None, area: Path | None, output: Path, settings: CaseSettings, progress: Progress
) -> Outcome:
    opened = Study.open(study)
    current_record(path := violations or VIOLATIONS.path(opened), VIOLATIONS.name, opened)
    review, is_zip = Review.open(path), output.suffix.lower() == ".zip"
    offered = _within(review.events, opened, Scope.of(settings, area), settings.mmsi)
    rows = [row for row in offered if is_taken(row, settings.draft)]
    _check(rows, settings, is_zip)

    progress(0.0, "Reading the study")
    episodes, ships = read_episodes(review, opened, rows), defaultdict[str, list[Episode]](list)
    for episode in episodes:
        ships[episode.row["mmsi"]].append(episode)
    provenance, land = provenance_of(opened.manifest(), episodes, progress.part(0.05, 0.5)), land_of(opened)
    chart = Chart(list(land.tiles.values()), rivers=land.rivers, credit=LAND_CREDIT)
    materials = Materials(settings, chart, provenance, review.record, [CAVEAT] * is_sample(opened))

    with replacing(output) as draft, house_style():
        if is_zip:
            _write_zip(draft, ships, materials, progress.part(0.5, 1))
        else:
            draft.write_bytes(case_pdf(episodes, materials, progress.part(0.5, 1)))
    files = counted("{n:,} case file", "{n:,} case files", len(ships))
    written = say("Wrote {files} to {path}. Violations: {n:,}.", files=files, path=output, n=len(rows))
    return {"summary": [written, *_remarks(offered, episodes, provenance)], "output": str(output)}


def _within(events: list[EventRow], study: Study, scope: Scope, mmsis: tuple[str, ...]) -> list[EventRow]:
    vessels = read_vessels(study).to_pylist()
    scope.ships.require_known(vessels)
    ships = {ship["mmsi"] for ship, is_wanted in zip(vessels, scope.ships.takes(vessels), strict=True) if is_wanted}
    ships &= set(mmsis) or ships
    there = scope.area.holds(np.array([row["lon"] for row in events]), np.array([row["lat"] for row in events]))
    return [
        row
        for row, is_there in zip(events, there, strict=True)
        if is_there and row["mmsi"] in ships and scope.period.overlaps(row["start_s"], row["end_s"])
    ]


def _check(rows: list[EventRow], settings: CaseSettings, is_zip: bool) -> None:
    ships = {row["mmsi"] for row in rows}
    if lacking := [mmsi for mmsi in settings.mmsi if mmsi not in ships]:
        raise UserError(
            "Ship {mmsi} has no confirmed violation here: check the MMSI, or confirm one under Review.", mmsi=lacking[0]
        )
    if not ships:
        raise UserError("There is no confirmed violation here: confirm some under Review first.")
    if len(ships) > 1 and not is_zip:
        raise UserError(
            "A PDF is for one ship, and {n:,} have violations: name one under 'Accused ships' (--mmsi), "
            "or write a .zip with a PDF for each.",
            n=len(ships),
        )


def _write_zip(path: Path, ships: dict[str, list[Episode]], materials: Materials, progress: Progress) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment, taken = f"({MAKER})".encode(), set[str]()
        for done, (mmsi, own) in enumerate(sorted(ships.items())):
            stem = case_name(mmsi, any(episode.row["verdict"] != "confirmed" for episode in own))
            while stem.lower() in taken:  # ids that are no MMSIs may differ only in what a file's name cannot hold
                stem += "_"
            taken.add(stem.lower())
            archive.writestr(
                f"{stem}.pdf", case_pdf(own, materials, progress.part(done / len(ships), (done + 1) / len(ships)))
            )


def _remarks(offered: list[EventRow], episodes: list[Episode], provenance: Provenance) -> list[str]:
    said: list[str] = []
    if drafts := {one.row["mmsi"] for one in episodes if one.row["verdict"] != "confirmed"}:
        said.append(say("Marked as drafts, since they hold events that nobody has confirmed: {n:,}.", n=len(drafts)))
    if changed := sum(row["changed"] for row in offered):
        said.append(say("Left out, because they changed since review: {n:,}.", n=changed))
    if lost := [one.name for one in provenance.files if not one.was_searched]:
        names = joined(
            lost[:_MOST_NAMED] + [say("and {n:,} more", n=len(lost) - _MOST_NAMED)] * (len(lost) > _MOST_NAMED)
        )
        said.append(say("Moved, changed or unreadable since loading, and so not quoted: {files}.", files=names))
    if any(one.is_released for one in episodes):
        said.append(say("An earlier Sealane worded these events, with rounded times: detect again for exact ones."))
    return said
