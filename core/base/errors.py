"""Failures that the user can mend."""

import errno

DISK_FULL = "Writing failed, most likely as the disk is full: free some space or choose another folder."


class UserError(Exception):
    """One sentence that names the cause and the remedy; shown as it is, with no traceback."""


class TooFewVoyages(UserError):
    """There are too few voyages for any route."""


def explain(error: OSError) -> str:
    """The sentence for a failure of the file system."""
    where = f"'{error.filename}'" if error.filename else "the file"
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return DISK_FULL
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return f"Access to {where} is denied: close any program using it, or choose a folder you may write to."
    return f"Cannot use {where} ({error.strerror or error}): check the path and run again."
