"""Layers of a violations result with the study's current verdicts, for export."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..base.results import read_info
from ..files.gis import Layer
from .layers import BREACH_TYPES, VERDICT_TYPES, columns
from .review.result import Review
from .review.tally import breaches, transit_fields


def with_verdicts(path: Path, name: str, layer: Layer) -> Layer:
    """`layer` is the layer `name` of the result at `path`, or some rows of it. Other layers come back as they are."""
    if name not in ("violations", "transits") or (read_info(path) or {}).get("step") != "violations":
        return layer
    events = Review.open(path).events
    if name == "violations":
        by_id = {row["event_id"]: row for row in events}
        rows = [by_id[event_id] for event_id in layer.fields["event_id"].to_pylist()]
        return replace(layer, fields={**layer.fields, **columns(rows, VERDICT_TYPES)})
    breached = breaches(events)
    transits = zip(layer.fields["transit_id"].to_pylist(), layer.fields["status"].to_pylist(), strict=True)
    rows = [transit_fields(status, breached.get(transit_id)) for transit_id, status in transits]
    return replace(layer, fields={**layer.fields, **columns(rows, BREACH_TYPES)})
