"""The files that some events' fixes came from, whether they are still the same, and the fixes' lines in them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Literal

from ..ais.hashes import hashes_of
from ..ais.originals import Fix, Original, find_originals
from ..ais.sources import Source
from ..base.clock import seconds
from ..base.errors import UserError
from ..base.progress import Progress
from ..base.study import InputRecord, Manifest
from ..violations.sheet.episode import Episode, Party

Condition = Literal["unchanged", "changed", "gone", "unproved", "unreadable"]
_MOST_IDLE = 10  # files that are listed though they gave the ship no line


@dataclass(frozen=True, eq=False)
class SourceFile:
    record: InputRecord
    name: str  # without the analyst's folders
    state: Condition  # "unproved" if it is there, but no hash was kept to compare it with
    hashes_now: dict[str, str]

    @property
    def was_searched(self) -> bool:
        return self.state in ("unchanged", "unproved")


@dataclass(frozen=True)
class Provenance:
    files: list[SourceFile]
    lines: dict[Fix, tuple[SourceFile, Original]]
    n_inputs: int
    timezone: str  # by which version 0.1.0 read all of them

    def files_of(self, episodes: Iterable[Episode]) -> list[SourceFile]:
        fixes = _listed_fixes(episodes)
        own, quoted = (
            [one for one in self.files if _covered(one.record, fixes)],
            {self.lines[fix][0] for fix in fixes & self.lines.keys()},
        )
        idle = {one for one in own if one.was_searched and one not in quoted}
        return [one for one in own if len(idle) <= _MOST_IDLE or one not in idle]


def provenance_of(manifest: Manifest, episodes: Iterable[Episode], progress: Progress) -> Provenance:
    """Each file that covers the time of a fix is read once."""
    fixes, files, lines = _listed_fixes(episodes), [], dict[Fix, tuple[SourceFile, Original]]()
    records, hashed = [one for one in manifest["inputs"] if _covered(one, fixes)], cache(hashes_of)
    for done, record in enumerate(records):
        own, name = progress.part(done / len(records), (done + 1) / len(records)), _name(record["path"])
        own(0, "Reading {file}", file=name)
        state: Condition = "gone"
        now, found = {}, {}
        try:
            if source := _source(record["path"]):
                now, then = hashed(Source(source.path)), record.get("sha256")
                state = "unproved" if not then else "unchanged" if then == now else "changed"
                if state != "changed" and (sought := _covered(record, fixes) - lines.keys()):
                    found = find_originals(source, record, manifest["settings"], sought, own)
        except (UserError, OSError, KeyError):  # the last: an archive has lost the member
            state = "unreadable"
        files.append(SourceFile(record, name, state, now))
        lines |= {fix: (files[-1], original) for fix, original in found.items()}
    return Provenance(files, lines, len(manifest["inputs"]), manifest["settings"]["timezone"])


def fix_of(party: Party, fix: int) -> Fix:
    tracks = party.tracks
    sent = (None if tracks.derived[fix] else tracks.sog[fix]), party.course[fix], tracks.heading[fix]
    sog, cog, heading = (None if value is None or value != value else float(value) for value in sent)
    return Fix(
        party.mmsi, round(1000 * tracks.time_s[fix]), tracks.lon.item(fix), tracks.lat.item(fix), sog, cog, heading
    )


def _listed_fixes(episodes: Iterable[Episode]) -> set[Fix]:
    spans = ((party, episode.listed(party)) for episode in episodes for party in episode.parties)
    return {fix_of(party, fix) for party, span in spans for fix in range(span.start, span.stop)}


def _covered(record: InputRecord, fixes: Collection[Fix]) -> set[Fix]:
    """A list of ships has no period, and version 0.1.0 kept none."""
    if not record.get("period"):
        return set(fixes)
    start_ms, end_ms = (round(1000 * seconds(end)) for end in record["period"])
    return {fix for fix in fixes if start_ms <= fix.time_ms <= end_ms}


def _name(path: str) -> str:
    """Of a path from any system; a member of an archive is named with that."""
    *folders, name = PureWindowsPath(path).parts
    return "/".join([*[one for one in folders if one.lower().endswith(".zip")][-1:], name])


def _source(path: str) -> Source | None:
    if (whole := Path(path)).exists():
        return Source(whole)
    archive = next((one for one in whole.parents if one.is_file()), None)
    return Source(archive, whole.relative_to(archive).as_posix()) if archive else None
