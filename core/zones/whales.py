"""The ten seasonal management areas of 50 CFR 224.105, which protects right whales. QGIS may import this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..base.naming import words_of
from .rules import PRESETS, WHALE_PRESET, Rules

_Outline = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class WhaleArea:
    name: str  # as in NOAA's layer
    season: tuple[str, str]
    outline: _Outline  # rough, and over land too: it tells which area a zone lies in, and no ship is judged by it

    @property
    def rules(self) -> Rules:
        start_day, end_day = self.season
        return PRESETS[WHALE_PRESET].but(
            name=self.name, start_day=start_day, end_day=end_day, timezone="America/New_York", basis="50 CFR 224.105"
        )


def _box(west: float, south: float, east: float, north: float) -> _Outline:
    return (west, south), (east, south), (east, north), (west, north)


_MID_ATLANTIC = "11-01", "04-30"
_OUTER_CAPE = (-70.2, 42.2), (-70.2, 42.06), (-70.07, 42.03), (-69.98, 41.9), (-69.98, 41.667)
WHALE_AREAS = [
    WhaleArea("Southeast U.S.", ("11-15", "04-15"), _box(-81.5, 29.75, -80.86, 31.45)),
    WhaleArea(
        "Mid-Atlantic U.S. (South)",
        _MID_ATLANTIC,
        ((-81.4, 31.45), (-80.86, 31.45), (-79.0, 32.6), (-77.5, 33.6), (-77.5, 34.2), (-79.2, 34.2), (-81.4, 32.2)),
    ),
    WhaleArea("Mid-Atl Morehead City/Beaufort", _MID_ATLANTIC, _box(-77.1, 34.35, -76.25, 34.9)),
    WhaleArea("Mid-Atl Chesapeake Bay", _MID_ATLANTIC, _box(-76.05, 36.65, -75.5, 37.35)),
    WhaleArea("Mid-Atl Delaware Bay", _MID_ATLANTIC, _box(-75.1, 38.5, -74.55, 39.15)),
    WhaleArea("Mid-Atl New York/New Jersey", _MID_ATLANTIC, _box(-74.02, 40.15, -73.45, 40.6)),
    WhaleArea("Mid-Atl Block Island Sound", _MID_ATLANTIC, _box(-71.9, 40.55, -70.6, 41.35)),
    WhaleArea("NE U.S. Cape Cod Bay", ("01-01", "05-15"), ((-70.75, 41.667), (-70.75, 42.2), *_OUTER_CAPE)),
    WhaleArea(
        "NE U.S. Off Race Point",
        ("03-01", "04-30"),
        ((-69.75, 41.667), (-69.75, 42.5), (-70.5, 42.5), (-70.5, 42.2), *_OUTER_CAPE),
    ),
    WhaleArea(
        "NE U.S. Great South Channel",
        ("04-01", "07-31"),
        ((-69.75, 42.5), (-67.45, 42.5), (-67.14, 42.15), (-69.083, 41.0), (-69.75, 41.667)),
    ),
]
_BY_NAME = {words_of(area.name): area for area in WHALE_AREAS}


def noaa_values(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """The rules of a polygon from NOAA's layer, which names each area in `Restr_Area` and says no more."""
    names = (words_of(str(value)) for field, value in attributes.items() if field.lower() == "restr_area")
    area = _BY_NAME.get(next(names, ""))
    return dict(vars(area.rules)) if area else {}
