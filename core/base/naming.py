"""The name of a column or field, however it was typed. QGIS may import this."""

import re
import unicodedata

NAME_CHARACTERS = 200  # the rest of a longer one is ignored


def words_of(name: str) -> str:
    """`lastPositionUTC` as `last position utc`."""
    name = unicodedata.normalize("NFKC", name[-NAME_CHARACTERS:])
    name = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]|\d)", " ", name)
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))
