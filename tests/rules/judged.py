"""A fleet put before the rules, with no files in between."""

from datetime import UTC, datetime
from itertools import repeat

from fleet import SQUARE, WUHAN, Fleet

from sealane.core.base.vessels import UNKNOWN_VESSEL
from sealane.core.rules.detect import find_events
from sealane.core.rules.scene import scene_of
from sealane.core.rules.settings import RuleSettings
from sealane.core.tracks.reading import Scope
from sealane.core.violations.layers import Findings
from sealane.core.zones.reading import Zone
from sealane.core.zones.rules import Rules

NOON = datetime(2024, 6, 1, 12, tzinfo=UTC).timestamp()


class Waters(Fleet):
    def __init__(self, lon=4.0, lat=52.0, turned=0.0, start_s=NOON):
        super().__init__(None, lon, lat, turned, start_s)

    def zone(self, area=SQUARE, centreline=None, berth=None, **rules):
        rules = rules or WUHAN
        if "up_bearing" in rules:
            rules = rules | {"up_bearing": (rules["up_bearing"] + self.turned) % 360}
        berths = (Zone(self.shape(berth), Rules(berth=True)),) if berth else ()
        return Zone(self.shape(area), Rules("Reach", **rules), self.shape(centreline), berths)

    def scene(self, fleet=None, derived=False, settings=None, **zone):
        ships = {mmsi: {**UNKNOWN_VESSEL, **ship} for mmsi, ship in (fleet or {}).items()}
        return scene_of(self.tracks(derived), self.zone(**zone), ships, settings or RuleSettings())

    def events(self, **options):
        return find_events(self.scene(**options))

    def kinds(self, **options):
        return [(event.kind, event.mmsi) for event in self.events(**options)]

    def transits(self, **options):
        scene = self.scene(**options)
        layers = Findings(scene, find_events(scene), Scope(), None, 0).layers(repeat(None))
        return layers["transits"].rows()
