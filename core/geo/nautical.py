"""Local time on the open sea."""

from .dateline import near


def nautical_zone(lon: float) -> str:
    """An hour for every 15° of longitude, named as both `find_zone` and Qt read it."""
    hours = round(near(lon, 0) / 15)
    return f"UTC{hours:+03d}:00" if hours else "UTC"
