"""The time zone of each zone's waters, which a result keeps for the review and for files that give local time."""

from ..base.progress import Progress
from ..geo.nautical import nautical_zone
from ..land.places import timezone_at
from ..zones.reading import Zone


def local_timezones(zones: list[Zone], progress: Progress) -> dict[str, str]:
    """By the zone's name: its own `timezone`, else that of the nearest town, else the nautical zone."""

    def of(zone: Zone) -> str:
        middle = zone.area.representative_point()
        return str(zone.rules.timezone or timezone_at(middle.x, middle.y, progress) or nautical_zone(middle.x))

    return {zone.rules.name: of(zone) for zone in zones}
