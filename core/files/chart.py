"""The parts of an S-57 cell that the report draws."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from ..base.errors import UserError
from .gdal import pyogrio

_CHART_CLASSES = ("DEPARE", "DRGARE", "LNDARE", "BRIDGE")


@dataclass(frozen=True)
class Chart:
    depth_areas: Any = ()
    dredged_areas: Any = ()
    land: Any = ()
    bridges: Any = ()


def read_chart(path: Path | None) -> Chart:
    if path is None:
        return Chart()
    try:
        names = set(pyogrio.list_layers(path)[:, 0])
        if "DSID" in names:
            found: Any = (
                pyogrio.raw.read(path, name, columns=[])[2] if name in names else [] for name in _CHART_CLASSES
            )
            return Chart(*(shapely.from_wkb(wkb, on_invalid="ignore") for wkb in found))
    except (DataSourceError, DataLayerError):
        pass
    raise UserError("'{path}' is no readable S-57 cell: choose an unencrypted .000 file.", path=path)
