"""A layer that the analyst supplies, such as zones, gates or an area: in degrees, valid and whole at the date line."""

import json
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from ..base.errors import UserError
from ..base.words import Text, say
from ..geo.dateline import longest_edge, spans_date_line
from .gdal import pyogrio
from .limits import refuse_deep_json

_GDAL_TYPES = {"line": ("LineString", "Curve", "Unknown"), "polygon": ("Polygon", "Unknown")}


@dataclass(frozen=True)
class Shapes:
    geometries: np.ndarray  # None where a feature has none
    fields: list[tuple[str, np.ndarray]]


def read_shapes(
    path: Path, name: str, things: Text, kind: Literal["line", "polygon"], most: int, most_vertices: int
) -> Shapes:
    """`things` is the analyst's word for the features. Of several layers, the one called `name` is read."""
    words = {"file": path.name, "things": things, "shapes": say("lines") if kind == "line" else say("polygons")}
    if not path.exists():
        raise UserError("'{path}' does not exist: check the path.", path=path)
    if is_json := path.suffix.lower() in (".geojson", ".json"):
        refuse_deep_json(path.read_bytes(), path.name)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # GDAL would quote a whole cell that it cannot read
            about, _, wkb, columns = pyogrio.raw.read(
                path, layer=_layer(path, name, kind), force_2d=True, max_features=most + 1, datetime_as_string=True
            )
    except (DataSourceError, DataLayerError, UnicodeError):
        raise UserError(
            "'{file}' is no readable layer of {shapes}: save the {things} as a GeoPackage.", **words
        ) from None
    geometries = shapely.from_wkb([] if wkb is None else wkb, on_invalid="fix")
    if len(geometries) > most:
        raise UserError("'{file}' has more than {most:,} {things}: keep those that you need.", most=most, **words)
    if is_json and _features_written(path) > len(geometries):
        raise UserError("'{file}' has features that cannot be read: give each one the type 'Feature'.", file=path.name)
    if shapely.get_num_coordinates(geometries).sum() > most_vertices:
        raise UserError("'{file}' has more than {most:,} vertices: simplify the {shapes}.", most=most_vertices, **words)
    if not np.isin(shapely.get_dimensions(geometries), (-1, 1 if kind == "line" else 2)).all():
        raise UserError("'{file}' holds other shapes: {things} must be {shapes}.", **words)
    if not (shapely.length(geometries) > 0).any():
        raise UserError("'{file}' holds no {things}: draw some, or choose a layer of {shapes}.", **words)
    if not about["crs"]:
        raise UserError("'{file}' has no coordinate system: assign one and save the layer again.", file=path.name)
    transformer = to_degrees(about["crs"], path.name)
    shapes = np.array([shape and _in_degrees(_plain(shape, kind), transformer, path) for shape in geometries], object)
    if kind == "polygon":
        shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    return Shapes(shapes, list(zip(about["fields"], columns, strict=True)))


def to_degrees(crs: str, file: str) -> Any:
    """A transformer from `crs` to longitude and latitude; None if there is nothing to do."""
    if not crs or crs.upper() in ("EPSG:4326", "OGC:CRS84"):
        return None
    import pyproj  # most AIS is in degrees, and loads sooner without it

    try:
        if pyproj.CRS(crs).name.lower().startswith("undefined"):
            raise UserError("'{file}' names no CRS: assign one to the layer.", file=file)
        return pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError:
        raise UserError(
            "The CRS of '{file}' ('{crs}') is not known: name one such as EPSG:32618.", file=file, crs=crs[:60]
        ) from None


def _plain(shape: shapely.Geometry, kind: str) -> shapely.Geometry:
    """Of a collection, however nested, its lines or its polygons."""
    if shape.geom_type != "GeometryCollection":
        return shape
    parts = shapely.get_parts(shape)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts = shapely.get_parts(parts)
    dimension, gather = (1, shapely.multilinestrings) if kind == "line" else (2, shapely.multipolygons)
    return gather(parts[shapely.get_dimensions(parts) == dimension])


def _in_degrees(shape: shapely.Geometry, transformer: Any, path: Path) -> shapely.Geometry:
    degrees = shapely.transform(shape, transformer.transform, interleaved=False) if transformer else shape
    corners = shapely.get_coordinates(degrees)
    if not (np.abs(corners) <= (540, 90)).all():
        raise UserError("'{file}' lies off the Earth in its coordinate system: assign the right one.", file=path.name)
    is_across = spans_date_line(corners[:, 0].tolist())
    if transformer and transformer.source_crs.is_projected:
        dense = shapely.segmentize(
            shape, longest_edge(shape.length, transformer.source_crs.axis_info[0].unit_conversion_factor)
        )
        curved = shapely.transform(dense, transformer.transform, interleaved=False)
        # An edge that jumps the rim of its map is not meant to run back across it.
        if spans_date_line(shapely.get_coordinates(curved)[:, 0].tolist()) or not is_across:
            degrees = curved
    return shapely.transform(degrees, lambda x, y: (x % 360, y), interleaved=False) if is_across else degrees


def _layer(path: Path, wanted: str, kind: str) -> str | None:
    layers = pyogrio.list_layers(path)
    names = [name for name, gdal_type in layers if any(word in (gdal_type or "") for word in _GDAL_TYPES[kind])]
    named = [name for name in names if name.lower() == wanted]
    if len(names) > 1 and not named:
        raise UserError(
            "'{file}' has several layers ({names}): name the right one '{wanted}'.",
            file=path.name,
            names=", ".join(names),
            wanted=wanted,
        )
    return str((named or names)[0]) if names else None


def _features_written(path: Path) -> int:
    """GDAL passes over a GeoJSON feature whose type is misspelt, without a word."""
    try:
        return len(json.loads(path.read_bytes())["features"])
    except (ValueError, KeyError, TypeError):
        return 0
