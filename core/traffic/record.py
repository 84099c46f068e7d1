"""What made a raster. It lies beside the file, where the plugin can read it with the standard library alone."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any


def write_raster_info(path: Path, info: dict[str, Any]) -> None:
    Path(f"{path}.json").write_text(json.dumps(info))


def read_raster_info(path: Path) -> dict[str, Any] | None:
    """The record from `results.provenance`, or None for a file that Sealane did not make."""
    try:
        return dict(json.loads(Path(f"{path}.json").read_bytes())) if path.is_file() else None
    except (OSError, ValueError, TypeError):
        return None
