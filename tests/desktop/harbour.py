"""A small made-up harbour whose routes are known: three lanes, each sailed both ways by one kind of ship."""

import csv
import math
import random
from datetime import datetime, timedelta, timezone

START = datetime(2024, 5, 6, tzinfo=timezone.utc)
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
    noise = random.Random(0)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["MMSI", "BaseDateTime", "LON", "LAT", "VesselName", "VesselType", "Length"])
        for number, (a, b, ship_type, length, vessels, voyages) in enumerate(lanes.values()):
            for voyage in range(2 * voyages):
                mmsi = 244_000_000 + 1000 * number + voyage // 2 % vessels
                aside = noise.gauss(0, 0.0003)
                for fix in range(FIXES_PER_VOYAGE):
                    share = abs(voyage % 2 - fix / (FIXES_PER_VOYAGE - 1))
                    bow = (0.004 + aside) * math.sin(math.pi * share)
                    lon, lat = (start + share * (end - start) + bow for start, end in zip(a, b, strict=True))
                    time = START + timedelta(hours=2 * voyage, minutes=fix)
                    name = AWKWARD_NAME if mmsi == 244_000_000 else f"SHIP {mmsi % 10_000}"
                    table.writerow(
                        [mmsi, f"{time:%Y-%m-%dT%H:%M:%S}", f"{lon:.5f}", f"{lat:.5f}", name, ship_type, length]
                    )
    return path
