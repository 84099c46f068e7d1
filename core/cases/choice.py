"""Which events a case file holds, and what it is called. QGIS may import this."""

import re

from ..violations.review.tally import EventRow


def is_taken(row: EventRow, is_draft: bool) -> bool:
    return row["verdict"] == "confirmed" or (is_draft and not (row["verdict"] or row["changed"]))


def case_name(mmsi: str, is_draft: bool) -> str:
    """Without its ending. A supplier's own id may hold anything."""
    return f"case-{re.sub(r'[^A-Za-z0-9-]', '_', mmsi)[:64]}{'-draft' * is_draft}"
