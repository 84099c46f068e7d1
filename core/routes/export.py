"""Exported routes carry their rank and colour, so that another program can draw them as the map does."""

from pathlib import Path

from ..base.schema import Field
from ..files.gis import Layer
from .ranking import RankSettings, ranked


def up_to_date(path: Path, name: str, layer: Layer, settings: RankSettings) -> Layer:
    if name != "routes":
        return layer
    by_id = {route["route_id"]: route for route in ranked(path, settings.rank_by)}
    rows = [by_id[route_id] for route_id in layer.fields["route_id"].to_pylist()]
    return layer.with_fields([Field("rank", int, "Rank"), Field("colour", str, "Colour")], rows)
