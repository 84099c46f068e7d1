"""Failures that the user can mend."""

import errno

from .words import Text, say

DISK_FULL = say("Writing failed, most likely as the disk is full: free some space or choose another folder.")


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
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return DISK_FULL
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return say(
            "Access to {where} is denied: close any program using it, or choose a folder you may write to.", where=where
        )
    return say(
        "Cannot use {where} ({cause}): check the path and run again.", where=where, cause=error.strerror or error
    )
