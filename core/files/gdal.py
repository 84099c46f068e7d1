"""pyogrio, for paths that are plain paths. Import it from here."""

import pyogrio
import pyogrio.raw
import pyogrio.util

# It takes every path for a web address: a folder called "Urgent!" becomes an archive, and a name ends at a semicolon.
pyogrio.util._parse_uri = lambda path: (path, "", "")

__all__ = ["pyogrio"]
