"""The study folder: what lies where, and its manifest. docs/formats.md describes the files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, TypedDict

from .clock import DAY_S, Period, seconds
from .errors import UserError
from .words import from_json

FORMAT_VERSION = 1


class InputRecord(TypedDict):
    path: str
    bytes: int
    format: str
    rows_read: int
    columns: dict[str, str]
    speed_unit: str
    coordinate_unit: str
    date_order: str | None


class RowCounts(TypedDict):
    rows_read: int
    rows_kept: int
    dropped: dict[str, int]


_Imported = TypedDict("_Imported", {"import": RowCounts})


class Manifest(_Imported):
    format_version: int
    version: str
    import_id: str  # changes with any fix, voyage or vessel
    inputs: list[InputRecord]
    skipped: dict[str, str]
    settings: dict[str, Any]
    n_vessels: int
    n_voyages: int
    n_stops: int
    fixes: dict[str, int]
    distance_m: dict[str, int]
    period: list[str]
    bbox: list[float]
    observed: list[list[str]]
    observed_days: float
    summary: list[str]


@dataclass(frozen=True)
class Study:
    folder: Path

    @classmethod
    def open(cls, folder: Path | str) -> Study:
        """The study in `folder`, or a clear error if there is none that this version can read."""
        study = cls(Path(folder))
        study.manifest()
        return study

    def manifest(self) -> Manifest:
        if not self.manifest_path.is_file():
            raise UserError(
                "'{folder}' is not a Sealane study: load AIS into it first, or choose another.", folder=self.folder
            )
        try:
            manifest: Manifest = from_json(self.manifest_path.read_bytes())
            newer = manifest["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError):
            raise UserError(
                "'{path}' is damaged: load the AIS into this study again.", path=self.manifest_path
            ) from None
        if newer:
            raise UserError("'{folder}' was made by a newer Sealane: upgrade Sealane to open it.", folder=self.folder)
        return manifest

    def observed_days(self, period: Period) -> float:
        """The part of a period that the AIS really covers."""
        spans = (map(seconds, span) for span in self.manifest()["observed"])
        return (
            sum(max(min(last_s, period.end_s) - max(first_s, period.start_s), 0) for first_s, last_s in spans) / DAY_S
        )

    def was_loaded_from(self, file: Path) -> bool:
        """Also where the file is an archive around an input, or has been moved since."""
        manifest = self.manifest()
        sizes = dict.fromkeys(manifest["skipped"]) | {one["path"]: one.get("bytes") for one in manifest["inputs"]}
        return any(
            (PureWindowsPath(name).name, size) == (file.name, file.stat().st_size)
            or any(path.is_file() and path.samefile(file) for path in (Path(name), *Path(name).parents))
            for name, size in sizes.items()
        )

    @property
    def manifest_path(self) -> Path:
        return self.folder / "study.json"

    @property
    def fixes_path(self) -> Path:
        return self.folder / "fixes.parquet"

    @property
    def vessels_path(self) -> Path:
        return self.folder / "vessels.parquet"

    @property
    def voyages_path(self) -> Path:
        return self.folder / "voyages.gpkg"

    @property
    def verdicts_path(self) -> Path:
        return self.folder / "verdicts.jsonl"

    @property
    def models_path(self) -> Path:
        return self.folder / "models"
