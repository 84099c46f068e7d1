"""Failures that the user can mend."""

import errno
import os
import tempfile
from pathlib import Path

from .words import Text, say


class UserError(Exception):
    """One sentence that names the cause and the remedy; shown as it is, with no traceback."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(say(template, **values))

    def __str__(self) -> Text:
        return say(self.args[0])


class TooFewVoyages(UserError):
    """There are too few voyages for any route."""


def explain(error: OSError) -> Text:
    """The sentence for a failure of the file system."""
    where = f"'{error.filename}'" if error.filename else say("the file")
    if error.errno == errno.ENOSPC:
        return say("Writing failed, as the disk is full: free some space or choose another folder.")
    if error.errno == errno.EDQUOT:
        return say("Writing failed, as your disk quota is used up: free some space or choose another drive.")
    if error.errno == errno.EFBIG:
        return say(
            "Writing failed, as a file passed the size limit of this drive or account: choose another, or less data."
        )
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return say(
            "Access to {where} is denied: close any program using it, or choose a folder you may write to.", where=where
        )
    return say(
        "Cannot use {where} ({cause}): check the path and run again.", where=where, cause=error.strerror or error
    )


def failure_to_write(path: Path, cause: object) -> UserError:
    """GDAL and SQLite do not pass on why a write failed, so the folder is tried with a file a little larger."""
    try:
        with tempfile.TemporaryFile(dir=path.parent) as probe:
            probe.seek(max((one.stat().st_size for one in path.parent.iterdir()), default=0))
            probe.write(bytes(1 << 20))
            probe.flush()
            os.fsync(probe.fileno())
    except OSError as error:
        return UserError(explain(error))
    return UserError(
        "'{file}' could not be written whole ({cause}): run again, or choose another folder.",
        file=path.name,
        cause=cause if isinstance(cause, Text) else " ".join(str(cause).split())[:200],
    )
