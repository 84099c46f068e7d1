"""A made-up reach that runs north, with one violation of each kind under the Wuhan rules, and a lawful ship."""

import csv
import math
from datetime import datetime, timedelta, timezone

START = datetime(2024, 5, 6, 13, 0, tzinfo=timezone.utc)
LON, LAT = 4.0, 52.0
SPEEDER = "<b>=RASH</b>"
KNOT = 1852 / 3600


def degrees(east_m, north_m):
    return LON + east_m / (111_320 * math.cos(math.radians(LAT))), LAT + north_m / 111_270


CORNERS = [degrees(*corner) for corner in ((-400, -1500), (400, -1500), (400, 1500), (-400, 1500))]
# Name: the minute it sets out, where, its course, and legs of (seconds, knots, degrees turned).
SHIPS = {
    SPEEDER: (0, (60, -2200), 0, [(300, 8, 0), (180, 13, 0), (480, 8, 0)]),
    "SLOW BARGE": (30, (90, -2200), 0, [(1700, 5, 0)]),
    "EAGER": (36, (10, -2200), 0, [(950, 9, 0)]),
    "UNDECIDED": (70, (80, -2200), 0, [(500, 8, 0), (60, 4, 0), (150, 3, -180), (60, 4, 0), (500, 8, 0)]),
    "DAWDLER": (100, (70, -2200), 0, [(600, 6, 0), (500, 1.2, 0), (750, 6, 0)]),
    "LAWFUL": (140, (-70, 2200), 180, [(720, 12, 0)]),
}


def write(path, days_later=0):
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["MMSI", "BaseDateTime", "LON", "LAT", "SOG", "COG", "VesselName"])
        for number, (name, (minute, (east, north), course, legs)) in enumerate(SHIPS.items()):
            time = START + timedelta(days=days_later, minutes=minute)
            for seconds, knots, turn in legs:
                for _ in range(seconds // 10):
                    place = [f"{value:.6f}" for value in degrees(east, north)]
                    table.writerow([244_000_001 + number, f"{time:%FT%T}", *place, knots, f"{course % 360:.1f}", name])
                    course += turn / (seconds // 10)
                    east += 10 * knots * KNOT * math.sin(math.radians(course))
                    north += 10 * knots * KNOT * math.cos(math.radians(course))
                    time += timedelta(seconds=10)
    return path
