"""Steps that only read a study's AIS run side by side; one that changes it runs alone. A lock dies with its process."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from filelock import ReadWriteLock, Timeout

from ..base.errors import UserError
from ..base.progress import Progress
from ..base.study import Study
from .atomic import recover, writing_into

_LOCK = ".sealane-lock"
_held: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())  # one step may run others


@contextmanager
def locked(study: Study, alone: bool, progress: Progress, creating: bool = False) -> Iterator[None]:
    """Wait for the study, and mend what a killed run left in it."""
    folder, path = study.folder.resolve(), study.folder / _LOCK
    existed = folder.is_dir()
    if folder in _held.get() or not (creating or existed):
        yield
        return
    if creating:
        if folder.is_file():
            raise UserError("'{folder}' is a file: choose a new or empty folder for the study.", folder=folder)
        with writing_into(folder):
            path.touch()
    token = _held.set(_held.get() | {folder})
    try:
        with _waiting_for(path, alone, progress):
            recover(folder)
            yield
    finally:
        _held.reset(token)
        if not study.manifest_path.is_file() or not study.fixes_path.exists():
            _leave_no_trace(path, existed)


@contextmanager
def _waiting_for(path: Path, alone: bool, progress: Progress) -> Iterator[None]:
    try:
        path.touch()
    except OSError:  # a study that cannot be written to can still be read
        yield
        return
    with closing(ReadWriteLock(path, is_singleton=False)) as lock:
        while True:
            try:
                (lock.acquire_write if alone else lock.acquire_read)(blocking=False)
                break
            except Timeout:  # SQLite's own wait would be deaf to Cancel
                progress(0.0, "Waiting for another step in this study")
                time.sleep(0.1)
            except (sqlite3.Error, OSError) as error:
                if not alone:
                    break
                raise UserError(
                    "The study cannot be locked ({cause}): delete '{path}', or move the study to another drive.",
                    cause=error,
                    path=path,
                ) from None
        yield


def _leave_no_trace(path: Path, existed: bool) -> None:
    """In a folder that has not become a study, unless another step now holds the lock."""
    with suppress(OSError, sqlite3.Error):
        with closing(ReadWriteLock(path, is_singleton=False)) as lock:
            lock.acquire_write(blocking=False)
        path.unlink()
        if not existed:
            path.parent.rmdir()
