"""A made-up reach that runs north, with one violation of each kind under the Wuhan rules, and a lawful ship."""

from datetime import UTC, datetime

from fleet import Fleet

START = datetime(2024, 5, 6, 13, 0, tzinfo=UTC)
LON, LAT = 4.0, 52.0
SPEEDER = "<b>=RASH</b>"


def degrees(east_m, north_m):
    return tuple(Fleet(None, LON, LAT).degrees((east_m, north_m)).tolist())


CORNERS = [degrees(*corner) for corner in ((-400, -1500), (400, -1500), (400, 1500), (-400, 1500))]
# Name: the minute it sets out, where, its course, and legs of (seconds, knots, degrees turned).
SHIPS = {
    SPEEDER: (0, (60, -2200), 0, [(300, 8), (180, 13), (480, 8)]),
    "SLOW BARGE": (30, (90, -2200), 0, [(1700, 5)]),
    "EAGER": (36, (10, -2200), 0, [(950, 9)]),
    "UNDECIDED": (70, (80, -2200), 0, [(500, 8), (60, 4), (150, 3, -180), (60, 4), (500, 8)]),
    "DAWDLER": (100, (70, -2200), 0, [(600, 6), (500, 1.2), (750, 6)]),
    "LAWFUL": (140, (-70, 2200), 180, [(720, 12)]),
}


def write(path, days_later=0):
    fleet = Fleet(None, LON, LAT, start_s=START.timestamp() + 86_400 * days_later)
    for number, (name, (minute, place, course, legs)) in enumerate(SHIPS.items()):
        fleet.sail(str(244_000_001 + number), legs, place, course, 60 * minute, VesselName=name)
    return fleet.write(path)
