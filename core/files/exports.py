"""Shapefiles, CSV and GeoJSON have no room to say who wrote them, so their folder keeps a list of fingerprints.

An export that has been edited since is the analyst's own work, and no longer matches.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from .targets import family_of

_LIST = ".sealane-exports"


def note_export(draft: Path, folder: Path) -> None:
    """Before the draft moves to `folder`, so that no kill leaves it there unlisted. The list may be a colleague's."""
    if not _is_listed(line := _fingerprint(draft), folder):
        with suppress(PermissionError), (folder / _LIST).open("a", encoding="ascii") as file:
            file.write(f"\n{line}")


def is_export(path: Path) -> bool:
    with suppress(OSError):
        return (path.parent / _LIST).is_file() and _is_listed(_fingerprint(path), path.parent)
    return False


def _is_listed(fingerprint: str, folder: Path) -> bool:
    return (folder / _LIST).is_file() and fingerprint.encode() in (folder / _LIST).read_bytes()


def _fingerprint(path: Path) -> str:
    tables = [one for one in family_of(path) if one.suffix.lower() == ".dbf"]
    digest = hashlib.sha256()
    for part in (path, *tables[:1]):
        with part.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()[:32]
