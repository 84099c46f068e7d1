"""The `export` step."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..base.errors import UserError
from ..base.progress import Progress
from ..base.results import read_info
from ..base.steps import Outcome
from ..files import gis
from ..files.atomic import replacing
from ..files.gis import Layer
from ..violations.export import with_verdicts
from . import fields
from .steps import ExportSettings

_SHAPEFILE_INDEXES = (".qix", ".sbn", ".sbx")


def run(source: Path, output: Path, settings: ExportSettings, progress: Progress) -> Outcome:
    progress(0.0, "Reading the layer")
    name = settings.layer or gis.layer_names(source)[0]
    layer = with_verdicts(source, name, gis.read_layer(source, name))
    if settings.routes:
        layer = _of_routes(layer, name, settings.routes)

    progress(0.4, f"Writing {output.name}")
    kind = output.suffix.lower()
    with replacing(output) as path:
        if kind == ".gpkg":
            gis.write_geopackage(path, {name: layer}, {"step": "export", "source": read_info(source)})
        elif kind == ".geojson":
            options = {"RFC7946": "YES", "COORDINATE_PRECISION": "7"}
            gis.write_layer(path, name, replace(layer, fields=fields.times_as_text(layer.fields)), "GeoJSON", **options)
        elif kind == ".csv":
            options = {"GEOMETRY": "AS_WKT", "WRITE_BOM": "YES"}  # Excel reads UTF-8 only after a BOM
            gis.write_layer(path, name, replace(layer, fields=fields.for_spreadsheet(layer.fields)), "CSV", **options)
        else:
            shortened = replace(layer, fields=fields.for_shapefile(layer.fields))
            gis.write_layer(path, path.stem, shortened, "ESRI Shapefile", encoding="UTF-8", RESIZE="YES")
            for ending in _SHAPEFILE_INDEXES:  # an index of the earlier file would hide features of this one
                output.with_suffix(ending).unlink(missing_ok=True)
    return {"summary": [f"Wrote {len(layer.geometries):,} rows of '{name}' to {output}."], "output": str(output)}


def _of_routes(layer: Layer, name: str, route_ids: tuple[str, ...]) -> Layer:
    if "route_id" not in layer.fields:
        raise UserError(f"The layer '{name}' does not belong to routes: export it without a choice of routes.")
    kept = np.isin(np.asarray(layer.fields["route_id"]).astype(str), route_ids)
    columns = {field: values.filter(pa.array(kept)) for field, values in layer.fields.items()}
    return Layer(layer.geometry_type, layer.geometries[kept], columns)
