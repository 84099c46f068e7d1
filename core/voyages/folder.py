"""Put an import's files into the study folder, and nothing else at risk."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..base.errors import UserError
from ..base.study import FORMAT_VERSION, Study
from ..files.atomic import JOURNALS, refuse_if_in_use, scratch_folder
from .earlier import EXITS

_RESUME = ".sealane-resume"
_SYSTEM_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}


def check_target(study: Study) -> None:
    if study.folder.exists() and not study.folder.is_dir():
        raise UserError("'{folder}' is a file: choose a new or empty folder for the study.", folder=study.folder)
    names = {path.name for path in study.folder.iterdir()} if study.folder.exists() else set()
    if any(not name.startswith(".sealane-") and name not in _SYSTEM_FILES for name in names):
        manifest = study.manifest_path.read_bytes() if study.manifest_path.is_file() else b""
        # A study with a damaged manifest is mended by importing again.
        if b'"import_id"' not in manifest and not {study.fixes_path.name, study.vessels_path.name} <= names:
            raise UserError(
                "'{folder}' holds other files and is no study: choose a new or empty folder.", folder=study.folder
            )
        with suppress(ValueError, KeyError, TypeError):
            if json.loads(manifest)["format_version"] > FORMAT_VERSION:
                raise UserError(
                    "'{folder}' was made by a newer Sealane: upgrade, or choose another folder.", folder=study.folder
                )
    refuse_if_in_use(study.voyages_path)


@contextmanager
def workspace(study: Study) -> Iterator[tuple[Path, Path]]:
    """A folder that outlasts a failed run, for the files already read, and one that does not."""
    existed, store = study.folder.exists(), study.folder / _RESUME
    try:
        with scratch_folder(study.folder) as scratch:
            store.mkdir(exist_ok=True)
            yield store, scratch
        shutil.rmtree(store, ignore_errors=True)
    finally:
        with suppress(OSError):  # they go only if empty
            store.rmdir()
            if not existed:
                study.folder.rmdir()


def swap_in(draft: Study, study: Study) -> None:
    """Replace the study's AIS by the draft's: all of it or, if a rename fails or is interrupted, none."""
    refuse_if_in_use(study.voyages_path)
    old = draft.folder.with_name("old")
    old.mkdir()
    # A journal left by the old database would be replayed into the new one.
    journals = [f"{study.voyages_path.name}{journal}" for journal in JOURNALS]
    names = [study.voyages_path.name, *journals, study.fixes_path.name, study.vessels_path.name, EXITS]
    moves = [(study.folder / name, old / name) for name in names if os.path.lexists(study.folder / name)]
    moves += [(draft.folder / name, study.folder / name) for name in names if (draft.folder / name).exists()]
    try:
        for source, target in [*moves, (draft.manifest_path, study.manifest_path)]:
            source.replace(target)
    except BaseException:
        if draft.manifest_path.exists():
            for source, target in reversed(moves):
                if target.exists() and not source.exists():
                    target.replace(source)
        raise
