"""Layers of a violations result with the study's current verdicts, for export."""

from pathlib import Path

import numpy as np

from ..files.gis import Layer
from .layout import BREACH_FIELDS, DOUBT_FIELDS, EVENTS, TRANSITS, VERDICT_FIELDS
from .review.result import Review
from .review.tally import breaches, transit_fields
from .steps import VerdictSettings


def up_to_date(path: Path, name: str, layer: Layer, settings: VerdictSettings) -> Layer:
    """Kept to confirmed events, a transit stays only if it has one, and its figures count no others."""
    if name not in (EVENTS.name, TRANSITS.name):
        return layer
    events = [row for row in Review.open(path).events if row["verdict"] == "confirmed" or not settings.only_confirmed]
    if name == EVENTS.name:
        by_id = {row["event_id"]: row for row in events}
        layer = layer.only(np.isin(layer.fields["event_id"].to_numpy(), list(by_id)))
        rows = [by_id[event_id] for event_id in layer.fields["event_id"].to_pylist()]
        return layer.with_fields([*DOUBT_FIELDS, *VERDICT_FIELDS], rows)
    breached = breaches(events)
    if settings.only_confirmed:
        layer = layer.only(np.isin(layer.fields["transit_id"].to_numpy(), list(breached)))
    transits = zip(layer.fields["transit_id"].to_pylist(), layer.fields["status"].to_pylist(), strict=True)
    return layer.with_fields(BREACH_FIELDS, [transit_fields(status, breached.get(one)) for one, status in transits])
