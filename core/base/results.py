"""What made a result: each result GeoPackage holds one JSON record in the table `sealane_info`."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from .. import VERSION
from .errors import DISK_FULL, UserError
from .settings import Settings
from .study import Study

_RASTERS = (".tif", ".tiff")  # their record lies beside them, where the standard library can read it


def provenance(step: str, study: Study, settings: Settings, **details: Any) -> dict[str, Any]:
    """The record for a result of `step`; `details` are the step's own figures and curves."""
    return {
        "step": step,
        "version": VERSION,
        "made": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "study": str(study.folder.resolve()),
        "import_id": study.manifest()["import_id"],
        "settings": settings.as_dict(),
        **details,
    }


def write_info(path: Path, info: dict[str, Any]) -> None:
    if path.suffix.lower() in _RASTERS:
        Path(f"{path}.json").write_text(json.dumps(info))
        return
    with writing(path) as database:
        database.execute("CREATE TABLE sealane_info (json TEXT)")
        database.execute("INSERT INTO sealane_info VALUES (?)", [json.dumps(info)])


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction on a result that is still being made."""
    try:
        with closing(sqlite3.connect(path)) as database, database:
            yield database
    except sqlite3.OperationalError:
        raise UserError(DISK_FULL) from None


def read_info(path: Path) -> dict[str, Any] | None:
    """The record of a result, or None for a file that Sealane did not make."""
    if path.suffix.lower() in _RASTERS:
        with suppress(OSError, ValueError):
            return dict(json.loads(Path(f"{path}.json").read_bytes()))
        return None
    rows = _query(path, "SELECT json FROM sealane_info")
    return json.loads(rows[0][0]) if rows else None


def holds_layers(path: Path) -> bool:
    return bool(_query(path, "SELECT 1 FROM gpkg_contents"))


def is_stale(info: dict[str, Any], study: Study) -> bool:
    """Whether the study's AIS has changed since the result was made."""
    return bool(info["import_id"] != study.manifest()["import_id"])


def _query(path: Path, sql: str) -> list[Any]:
    """No rows where the file is no database or lacks the table. It takes no lock and leaves no journal."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as database:
            return database.execute(sql).fetchall()
    except sqlite3.Error:
        return []
