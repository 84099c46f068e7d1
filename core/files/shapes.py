"""Open a layer that the analyst supplies, such as zones or gates, or say what is wrong with it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pyogrio
import pyogrio.raw
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from ..base.errors import UserError

_GDAL_TYPES = {"line": ("LineString", "Curve", "Unknown"), "polygon": ("Polygon", "Unknown")}


@dataclass(frozen=True)
class Shapes:
    geometries: np.ndarray  # in `crs`; None where a feature has none
    crs: str
    fields: list[tuple[str, np.ndarray]]


def read_shapes(path: Path, thing: str, kind: Literal["line", "polygon"], most: int, most_vertices: int) -> Shapes:
    """`thing` is the analyst's word for one feature. Of several layers, the one with its plural is read."""
    if not path.exists():
        raise UserError(f"The {thing}s file '{path}' does not exist: check the path.")
    try:
        about, _, wkb, columns = pyogrio.raw.read(
            path, layer=_layer(path, f"{thing}s", kind), force_2d=True, max_features=most + 1, datetime_as_string=True
        )
    except (DataSourceError, DataLayerError, UnicodeError):
        raise UserError(f"'{path.name}' is no readable {kind} layer: save the {thing}s as a GeoPackage.") from None
    geometries = shapely.from_wkb([] if wkb is None else wkb, on_invalid="fix")
    if len(geometries) > most:
        raise UserError(f"'{path.name}' has more than {most:,} {thing}s: keep those of your area.")
    if path.suffix.lower() in (".geojson", ".json") and _features_written(path) > len(geometries):
        raise UserError(f"'{path.name}' has features that cannot be read: give each one the type 'Feature'.")
    if shapely.get_num_coordinates(geometries).sum() > most_vertices:
        raise UserError(f"'{path.name}' has more than {most_vertices:,} vertices: simplify the {kind}s.")
    dimension, other = (1, "polygons") if kind == "line" else (2, "lines")
    if not np.isin(shapely.get_dimensions(geometries), (-1, dimension)).all():
        raise UserError(f"'{path.name}' holds points or {other}: {thing}s must be {kind}s.")
    if not (shapely.length(geometries) > 0).any():
        raise UserError(f"'{path.name}' holds no {thing}: draw one, or choose a {kind} layer.")
    if not about["crs"]:
        raise UserError(f"'{path.name}' has no coordinate system: assign one and save the layer again.")
    return Shapes(geometries, about["crs"], list(zip(about["fields"], columns, strict=True)))


def _layer(path: Path, wanted: str, kind: str) -> str | None:
    layers = pyogrio.list_layers(path)
    names = [name for name, gdal_type in layers if any(word in (gdal_type or "") for word in _GDAL_TYPES[kind])]
    named = [name for name in names if name.lower() == wanted]
    if len(names) > 1 and not named:
        raise UserError(f"'{path.name}' has several {kind} layers ({', '.join(names)}): name the right one '{wanted}'.")
    return str((named or names)[0]) if names else None


def _features_written(path: Path) -> int:
    """GDAL passes over a GeoJSON feature whose type is misspelt, without a word."""
    try:
        return len(json.loads(path.read_bytes())["features"])
    except (ValueError, KeyError, TypeError):
        return 0
