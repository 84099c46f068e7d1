"""Write under a temporary name and rename when complete, so that a failed run spoils nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psutil

from ..base.errors import UserError

_SCRATCH = ".sealane-"
JOURNALS = ("-wal", "-shm", "-journal")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write to. On success it, and any files written beside it, move next to `target`."""
    refuse_if_in_use(target)
    with scratch_folder(target.parent) as scratch:
        yield scratch / target.name
        refuse_if_in_use(target)
        # What other programs kept beside the old file would spoil the new one: a database's journal is replayed
        # into it, a raster's statistics and pyramids show the old values, and a shapefile's index hides features.
        indexes = (target.with_suffix(end) for end in (".qix", ".sbn", ".sbx") if target.suffix.lower() == ".shp")
        for stale in (*(Path(f"{target}{end}") for end in (*JOURNALS, ".aux.xml", ".ovr")), *indexes):
            stale.unlink(missing_ok=True)
        for written in scratch.iterdir():
            written.replace(target.parent / written.name)


@contextmanager
def appearing_whole(target: Path, scratch: Path) -> Iterator[str]:
    """For a working file: a cluster may run a task again while another reads what the first run wrote."""
    draft = scratch / uuid4().hex
    yield str(draft)
    draft.replace(target)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder in `parent`. Those that killed runs left there are removed first."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=f"{_SCRATCH}{os.getpid()}-", dir=parent))
    except OSError as error:
        raise UserError(
            "Cannot write to '{parent}' ({cause}): choose another folder.", parent=parent, cause=error.strerror
        ) from None
    for other in parent.glob(f"{_SCRATCH}[0-9]*-*"):
        owner = other.name.split("-")[1]
        if owner.isdigit() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(other, ignore_errors=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def refuse_if_in_use(target: Path) -> None:
    """Renaming over a GeoPackage that QGIS has open can corrupt it. Windows refuses that by itself."""
    if psutil.WINDOWS or not target.is_file():
        return
    path = str(target.resolve())
    for process in psutil.process_iter(["name", "open_files"]):
        if any(file.path == path for file in process.info["open_files"] or ()):
            raise UserError(
                "'{path}' is open in {name}: close it there, or choose another name.",
                path=target,
                name=process.info["name"],
            )
