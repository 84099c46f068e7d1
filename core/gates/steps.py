from __future__ import annotations

from dataclasses import dataclass

from ..base.settings import Settings, setting
from ..base.steps import STUDY, Port, Step, output
from ..base.vessels import SHIP_TYPES


@dataclass(frozen=True)
class TrafficSettings(Settings):
    ship_types: tuple[str, ...] = setting(
        (), "Ship types", "Count only ships of these types; all if none is chosen.", choices=SHIP_TYPES
    )
    start: str = setting("", "From", "Count only from this date or time on (UTC).", editor="datetime", advanced=True)
    end: str = setting(
        "", "Until", "Count only up to this time, or to the end of this date (UTC).", editor="datetime", advanced=True
    )
    unseen_min: float = setting(
        5.0,
        "Longest trusted leg",
        "A leg between two fixes that takes longer than this, and is over 1 km long, is unobserved: "
        "it may cut across land, so it is counted apart.",
        unit="min",
        within=(0.1, 10_080),
        advanced=True,
    )


@dataclass(frozen=True)
class GateSettings(TrafficSettings):
    clear_m: float = setting(
        10.0,
        "Clear of the gate",
        "A ship under way must get this far from a gate before its next crossing counts as another. "
        "0 counts every cut of the line, even the jitter of a moored ship.",
        unit="m",
        within=(0, 500),
        advanced=True,
    )
    bins: int = setting(20, "Histogram bars", "The number of bars across each gate.", within=(1, 200), advanced=True)


@dataclass(frozen=True)
class DensitySettings(TrafficSettings):
    cell_m: float | None = setting(
        None, "Cell size", "The side of a cell. Unset, it suits the extent.", unit="m", within=(1, 1_000_000)
    )
    bbox: str = setting("", "Area", "Map only west,south,east,north, in degrees.", editor="bbox")
    stopped: bool = setting(False, "Include ships at rest", "Also count the time at berth and at anchor.")


STEPS: tuple[Step, ...] = (
    Step(
        "gates",
        "Count traffic at gates",
        "Lists every crossing of each gate, with counts by direction and ship type and a histogram across the gate.",
        (
            STUDY,
            Port("gates", "lines", "Gates", "Lines in any CRS, straight or bent, named by a field name.", ("--gates",)),
            output("Crossings", "The GeoPackage to write, with the layers crossings, gates and histograms.", ".gpkg"),
        ),
        GateSettings,
        "gates.run",
    ),
    Step(
        "density",
        "Map traffic density",
        "Shares the time of each leg among the cells that it crosses, and writes ship-hours per km² as a GeoTIFF.",
        (STUDY, output("Density", "The GeoTIFF to write: band 1 has all legs, band 2 the observed.", ".tif", ".tiff")),
        DensitySettings,
        "density.run",
    ),
)
