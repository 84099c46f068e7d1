"""A small made-up harbour whose routes are known: three lanes, each sailed both ways by one kind of ship."""

from datetime import UTC, datetime

import numpy as np
from fleet import Fleet

START = datetime(2024, 5, 6, tzinfo=UTC)
# Name: the two ends, the AIS ship type, ship length, vessels, and voyages each way.
LANES = {
    "ferry": ((4.00, 52.00), (4.06, 52.01), 60, 40, 2, 20),
    "tugs": ((4.00, 52.04), (4.08, 52.06), 52, 25, 12, 12),
    "tankers": ((4.14, 51.97), (4.12, 52.07), 80, 240, 4, 8),
}
VOYAGES = 2 * sum(lane[-1] for lane in LANES.values())
FIXES_PER_VOYAGE = 25
AWKWARD_NAME = "<b>A&B</b>"


def write(path, lanes=LANES):
    fleet, bow = Fleet(start_s=START.timestamp()), np.sin(np.linspace(0, np.pi, FIXES_PER_VOYAGE))[:, None]
    for number, (a, b, ship_type, length, vessels, voyages) in enumerate(lanes.values()):
        for voyage in range(2 * voyages):
            mmsi = 244_000_000 + 1000 * number + voyage // 2 % vessels
            way = np.linspace(a, b, FIXES_PER_VOYAGE) + bow * fleet.random.normal(0.004, 0.0003)
            name = AWKWARD_NAME if mmsi == 244_000_000 else f"SHIP {mmsi % 10_000}"
            about = {"kind": ship_type, "name": name, "Length": length}
            fleet.ship(way[:: (-1) ** voyage].round(5), mmsi, start_s=7200 * voyage, in_degrees=True, **about)
    return fleet.write(path)
