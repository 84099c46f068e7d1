"""Result layers: lines from columns, and GeoPackages in EPSG:4326."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyogrio
import shapely

from ..base.errors import DISK_FULL, UserError
from ..base.results import holds_layers, write_info
from ..tracks.table import run_index


@dataclass(frozen=True)
class Layer:
    geometry_type: str  # "Point", "LineString", "Polygon", ...
    geometries: np.ndarray  # of shapely objects
    fields: Mapping[str, Any]  # numpy or Arrow arrays; NaN is written as null, objects as text


def timestamps(time_s: np.ndarray) -> pa.Array:
    """A field of UTC times from seconds since 1970."""
    return pa.array(np.round(np.asarray(time_s) * 1000).astype(np.int64), pa.timestamp("ms", tz="UTC"))


def lines(lon: np.ndarray, lat: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """One line per run. A line over the date line goes on past 180°, not back round the world."""
    if len(lon) == 0:
        return np.empty(0, dtype=object)
    run = run_index(offsets)
    laps = np.cumsum(np.round(np.diff(lon, prepend=lon[0]) / 360))
    lon = lon - 360 * (laps - laps[offsets[:-1]][run])
    return np.asarray(shapely.linestrings(lon, lat, indices=run))


def write_geopackage(path: Path, layers: Mapping[str, Layer], info: dict[str, Any]) -> None:
    """Write a new file; give it the path from `atomic.replacing`, and `info` from `results.provenance`."""
    for name, layer in layers.items():
        write_layer(path, name, layer)
    write_info(path, info)


def write_layer(path: Path, name: str, layer: Layer, driver: str = "GPKG", **options: Any) -> None:
    columns = {field: _arrow(values) for field, values in layer.fields.items()}
    table = pa.table({**columns, "geom": pa.array(shapely.to_wkb(layer.geometries), pa.binary())})
    write_rows(path, name, layer.geometry_type, table, lambda: len(table), driver, **options)


def write_rows(
    path: Path, name: str, geometry_type: str, rows: Any, count: Callable[[], int], driver: str = "GPKG", **options: Any
) -> None:
    """Write an Arrow table or stream whose column `geom` is WKB. `count` says afterwards how many rows it had."""
    shape = {"geometry_name": "geom", "geometry_type": geometry_type, "crs": "EPSG:4326"}
    try:
        before = pyogrio.read_info(path, layer=name)["features"] if options.get("append") else 0
        pyogrio.write_arrow(rows, path, layer=name, driver=driver, **shape, **options)
        # GDAL commits and builds the index as it closes the file, and says nothing if that fails.
        info = pyogrio.read_info(path, layer=name if driver == "GPKG" else None, force_feature_count=True)
        whole = info["features"] == before + count() and (
            driver != "GPKG" or info["capabilities"]["fast_spatial_filter"]
        )
    except (RuntimeError, OSError):  # pyogrio's errors are all of the first kind
        whole = False
    if not whole:
        raise UserError(DISK_FULL)


def layer_names(path: Path) -> list[str]:
    """The layers of a result, the main one first."""
    names = []
    if holds_layers(path):
        names = [name for name, geometry_type in pyogrio.list_layers(path) if geometry_type]
    if not names:
        raise UserError(f"'{path}' is missing or is no GeoPackage: choose a Sealane result.")
    return names


def read_layer(path: Path, name: str, **options: Any) -> Layer:
    """A layer that Sealane wrote; its fields come as Arrow arrays."""
    names = layer_names(path)
    if name not in names:
        raise UserError(f"'{path}' has no layer '{name}': choose from {', '.join(names)}.")
    about, table = pyogrio.read_arrow(path, layer=name, **options)
    geometries = shapely.from_wkb(table[about["geometry_name"]].to_numpy())
    return Layer(about["geometry_type"], geometries, {field: table[field] for field in about["fields"]})


def _arrow(values: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    values = np.asarray(values)
    return pa.array(values, pa.string() if values.dtype.kind in "OU" else None, from_pandas=True)
