"""The study's zones.gpkg. Every change is saved at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateTransform,
    QgsCsException,
    QgsFeature,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProject,
    QgsVariantUtils,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)
from qgis.PyQt.QtCore import QDate, QDateTime, QMetaType, Qt

from ....core.base.errors import UserError
from ....core.zones.rules import FIELD_TYPES, field_key, rules_from
from ...base.words import tr
from ...layers.zones import RESULT
from ...shell.context import WGS84, Context

Values = dict[str, Any]
_TYPES = {str: QMetaType.Type.QString, float: QMetaType.Type.Double, bool: QMetaType.Type.Bool}


def zones_path(context: Context) -> Path | None:
    return context.study.folder / RESULT.file if context.study else None


def zones_layer(context: Context, create: bool = False) -> QgsVectorLayer | None:
    """The study's zones, put back in the project if they were taken out; None if it has none yet."""
    path = zones_path(context)
    if path and create and not path.exists():
        _create(path)
    if path and path.exists() and context.layer("zones") is None:
        context.show("zones")
    return context.layer("zones")


def values_of(feature: QgsFeature) -> Values:
    """A feature's zone fields, however its layer spells them."""
    values = {}
    for name, value in zip(feature.fields().names(), feature.attributes(), strict=True):
        if field_key(name) in FIELD_TYPES and not QgsVariantUtils.isNull(value):
            is_date = isinstance(value, QDate | QDateTime)
            values[field_key(name)] = value.toString(Qt.DateFormat.ISODate) if is_date else value
    return values


def zones_from(layer: QgsVectorLayer, features: Iterable[QgsFeature]) -> list[tuple[QgsGeometry, Values]]:
    """Features that have rules stay apart. Those with none, such as a chart's, make one zone together."""
    zones, plain = [], []
    for feature in features:
        area, given = in_degrees(feature.geometry(), layer), values_of(feature)
        rules = rules_from(given, "")
        if rules.directional or rules.undirected or rules.berth:
            zones.append((area, rules.as_fields() | {"centreline": given.get("centreline")}))
        else:
            plain.append((area.makeValid(), rules.name))
    if plain:
        zones.append((QgsGeometry.unaryUnion([area for area, _ in plain]), {"name": plain[0][1]}))
    return zones


def in_degrees(geometry: QgsGeometry, layer: QgsVectorLayer) -> QgsGeometry:
    if not layer.crs().isValid():
        raise UserError(tr("The layer '{name}' has no coordinate system: assign one first.").format(name=layer.name()))
    # An edge that is straight on the layer's map is curved in degrees.
    shape = QgsGeometry(geometry) if layer.crs().isGeographic() else geometry.densifyByDistance(geometry.length() / 100)
    try:
        shape.transform(QgsCoordinateTransform(layer.crs(), WGS84, QgsProject.instance()))
    except QgsCsException:
        sentence = tr("The layer '{name}' lies off the Earth in its coordinate system: assign the right one.")
        raise UserError(sentence.format(name=layer.name())) from None
    return shape


def add(context: Context, zones: list[tuple[QgsGeometry, Values]]) -> None:
    layer = zones_layer(context, create=True)
    if layer is None:
        raise UserError(tr("The study's zones.gpkg cannot be opened: move it away, and add the zone again."))
    names = {values_of(feature).get("name") for feature in layer.getFeatures()}
    features = []
    for area, values in zones:
        shape = area.makeValid(Qgis.MakeValidMethod.Structure)
        if not shape.convertGeometryCollectionToSubclass(Qgis.GeometryType.Polygon) and shape.area() <= 0:
            raise UserError(tr("That shape has no area: give the zone at least three corners."))
        (shape,) = shape.coerceToType(Qgis.WkbType.MultiPolygon)
        unused = (tr("Zone {number}").format(number=number) for number in range(1, len(names) + 2))
        name = values.get("name") or next(name for name in unused if name not in names)
        names.add(name)
        features.append(QgsVectorLayerUtils.createFeature(layer, shape, _by_index(layer, values | {"name": name})))
    with _editing(layer):
        layer.addFeatures(features)


def change(layer: QgsVectorLayer, fid: int, values: Values) -> None:
    with _editing(layer):
        layer.changeAttributeValues(fid, _by_index(layer, values))


def delete(layer: QgsVectorLayer, fid: int) -> None:
    with _editing(layer):
        layer.deleteFeature(fid)


def _create(path: Path) -> None:
    fields = QgsFields()
    for name, kind in FIELD_TYPES.items():
        fields.append(QgsField(name, _TYPES[kind]))
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName = "GPKG", "zones"
    transforms = QgsProject.instance().transformContext()
    writer = QgsVectorFileWriter.create(str(path), fields, Qgis.WkbType.MultiPolygon, WGS84, transforms, options)
    if writer.hasError() != QgsVectorFileWriter.WriterError.NoError:
        raise UserError(tr("Cannot write '{path}': move the study to a folder you may write to.").format(path=path))


def _by_index(layer: QgsVectorLayer, values: Values) -> dict[int, Any]:
    indexed = {layer.fields().lookupField(name): value for name, value in values.items()}
    return {index: value for index, value in indexed.items() if index >= 0}


@contextmanager
def _editing(layer: QgsVectorLayer) -> Iterator[None]:
    """If the analyst has the layer in edit mode, the change joins theirs, and is saved with them."""
    if layer.isEditable():
        yield
        return
    if layer.startEditing():
        yield
        if layer.commitChanges():
            return
        layer.rollBack()
    raise UserError(tr("The zones cannot be saved: check that the study's folder may be written to."))
