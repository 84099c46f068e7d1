"""Layers of a violations result with the study's current verdicts, for export."""

from pathlib import Path
from typing import Any

from ..base.settings import Settings
from ..files.gis import Layer
from .layout import BREACH_FIELDS, EVENTS, TRANSITS, VERDICT_FIELDS
from .review.result import Review
from .review.tally import breaches, transit_fields


def up_to_date(path: Path, name: str, layer: Layer, settings: Settings) -> Layer:
    if name not in (EVENTS.name, TRANSITS.name):
        return layer
    events = Review.open(path).events
    if name == EVENTS.name:
        by_id = {row["event_id"]: row for row in events}
        rows: list[Any] = [by_id[event_id] for event_id in layer.fields["event_id"].to_pylist()]
        return layer.with_fields(VERDICT_FIELDS, rows)
    breached = breaches(events)
    transits = zip(layer.fields["transit_id"].to_pylist(), layer.fields["status"].to_pylist(), strict=True)
    rows = [transit_fields(status, breached.get(transit_id)) for transit_id, status in transits]
    return layer.with_fields(BREACH_FIELDS, rows)
