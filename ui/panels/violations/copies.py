"""The copy of the verdicts in the result's own fields, from which the map draws them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from osgeo import ogr

from ....core.violations.layout import EVENTS, VERDICT_FIELDS


def write_copies(path: Path, rows: list[tuple[str, int, Mapping[str, object]]]) -> bool:
    """Through GDAL itself: for an edit QGIS would give the file a journal that outlasts it."""
    with suppress(RuntimeError):  # whether GDAL raises or returns its errors is set for the whole of QGIS
        if file := ogr.Open(str(path), update=1):
            file.StartTransaction()
            if not _add_missing_fields(file.GetLayerByName(EVENTS.name)):
                return False
            for name, fid, fields in rows:
                feature = (layer := file.GetLayerByName(name)).GetFeature(fid)
                for field, value in fields.items():
                    feature[field] = value
                if layer.SetFeature(feature):
                    return False
            return bool(file.CommitTransaction() == ogr.OGRERR_NONE)
    return False


def _add_missing_fields(layer: ogr.Layer) -> bool:
    """To a result of release 0.1.0."""
    for one in VERDICT_FIELDS:
        if layer.GetLayerDefn().GetFieldIndex(one.name) < 0:
            field = ogr.FieldDefn(one.name, ogr.OFTInteger if one.kind is bool else ogr.OFTString)
            field.SetSubType(ogr.OFSTBoolean if one.kind is bool else ogr.OFSTNone)
            if layer.CreateField(field):
                return False
    return True
