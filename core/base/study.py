"""The study folder: what lies where, and its manifest. docs/formats.md describes the files."""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from .errors import UserError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Study:
    folder: Path

    @classmethod
    def open(cls, folder: Path | str) -> Study:
        """The study in `folder`, or a clear error if there is none that this version can read."""
        study = cls(Path(folder))
        study.manifest()
        return study

    def manifest(self) -> dict[str, Any]:
        if not self.manifest_path.is_file():
            raise UserError(f"'{self.folder}' is not a Sealane study: load AIS into it first, or choose another.")
        try:
            manifest: dict[str, Any] = json.loads(self.manifest_path.read_bytes())
            newer = manifest["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError):
            raise UserError(f"'{self.manifest_path}' is damaged: load the AIS into this study again.") from None
        if newer:
            raise UserError(f"'{self.folder}' was made by a newer Sealane: upgrade Sealane to open it.")
        return manifest

    def observed_s(self, start_s: float, end_s: float) -> float:
        """The seconds of a period that the AIS really covers."""
        spans = ([datetime.fromisoformat(end).timestamp() for end in span] for span in self.manifest()["observed"])
        return sum(max(min(last_s, end_s) - max(first_s, start_s), 0.0) for first_s, last_s in spans)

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
