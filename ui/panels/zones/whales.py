"""The right-whale preset for a zone that the analyst has drawn."""

from collections import Counter

from qgis.core import QgsGeometry, QgsPointXY

from ....core.base.errors import UserError
from ....core.base.words import Text, say
from ....core.zones.rules import PRESETS, WHALE_PRESET, Rules
from ....core.zones.whales import WHALE_AREAS

_MOST = 0.8  # of a zone: neither a drawing nor the outlines are exact


def whale_rules(zone: QgsGeometry) -> tuple[Rules, Text]:
    """The rules of the area that a zone lies in, and a sentence on them."""
    outlines = (QgsGeometry.fromPolygonXY([[QgsPointXY(*corner) for corner in one.outline]]) for one in WHALE_AREAS)
    shares = {
        area: share
        for area, outline in zip(WHALE_AREAS, outlines, strict=True)
        if (share := zone.makeValid().intersection(outline).area()) > 0
    }
    if not shares:
        return PRESETS[WHALE_PRESET], say(
            "This zone lies in no area of 50 CFR 224.105. It has the season from 1 November to 30 April: check it."
        )
    by_season = Counter[tuple[str, str]]()
    for area, share in shares.items():
        by_season[area.season] += share
    ((season, share),) = by_season.most_common(1)
    if share < _MOST * sum(shares.values()):
        raise UserError(
            "This zone covers areas with different seasons ({names}): draw a zone for each, or select NOAA's polygons.",
            names=", ".join(area.name for area in shares),
        )
    area = max((one for one in shares if one.season == season), key=shares.__getitem__)
    if share < _MOST * zone.area():
        return area.rules.but(name="", basis=""), say(
            "This zone has the season of '{name}', but reaches well beyond that area, so it cites no law.",
            name=area.name,
        )
    return area.rules, say(
        "This zone has the season of '{name}'. The law holds only within that area's own limits.", name=area.name
    )
