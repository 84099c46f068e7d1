"""What the engine and the dock both need to know of S-57. QGIS may import this."""

from pathlib import Path

from ..base.errors import UserError

RULED_CLASSES = (
    *("TSSLPT", "TSSCRS", "TSSRON", "TSEZNE", "DWRTPT", "FAIRWY", "ISTZNE", "PRCARE", "RESARE", "ACHARE", "ACHBRT"),
    *("CBLARE", "PIPARE", "DMPGRD", "DRGARE", "ICNARE", "MARCUL", "MIPARE", "OSPARE", "SPLARE", "SUBTLN", "TESARE"),
)
"""The parts of a separation scheme, and the classes of area that may have a RESTRN."""


def unreadable_cell(path: Path) -> UserError:
    return UserError("'{name}' is no readable S-57 cell: choose an unencrypted .000 file.", name=path.name)
