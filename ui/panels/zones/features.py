"""Features of any layer as zones."""

from collections.abc import Iterable

from qgis.core import (
    Qgis,
    QgsCoordinateTransform,
    QgsCsException,
    QgsFeature,
    QgsGeometry,
    QgsProject,
    QgsUnitTypes,
    QgsVariantUtils,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QDate, QDateTime, Qt

from ....core.base.errors import UserError
from ....core.geo.dateline import longest_edge, spans_date_line
from ....core.zones.fields import field_key
from ....core.zones.rules import ZONE_AREAS, rules_from
from ...shell.context import WGS84
from ...tools.own_layer import Values


def values_of(feature: QgsFeature) -> Values:
    """A feature's zone fields, however its layer spells them."""
    values = {}
    for name, value in zip(feature.fields().names(), feature.attributes(), strict=True):
        if ZONE_AREAS.has(field_key(name)) and not QgsVariantUtils.isNull(value):
            is_date = isinstance(value, QDate | QDateTime)
            values[field_key(name)] = value.toString(Qt.DateFormat.ISODate) if is_date else value
    return values


def zones_from(layer: QgsVectorLayer, features: Iterable[QgsFeature]) -> list[tuple[QgsGeometry, Values]]:
    """Features that have rules stay apart. Those with none, such as a chart's, make one zone together."""
    zones, plain = [], []
    for feature in features:
        area, given = in_degrees(feature.geometry(), layer), values_of(feature)
        rules = rules_from(given, "")
        if rules.kinds or rules.berth:
            zones.append((area, rules.as_fields() | {"centreline": given.get("centreline")}))
        else:
            plain.append((area.makeValid(), rules.name))
    if plain:
        zones.append((QgsGeometry.unaryUnion([area for area, _ in plain]), {"name": plain[0][1]}))
    return zones


def in_degrees(geometry: QgsGeometry, layer: QgsVectorLayer) -> QgsGeometry:
    if not layer.crs().isValid():
        raise UserError("The layer '{name}' has no coordinate system: assign one first.", name=layer.name())
    unit_m = QgsUnitTypes.fromUnitToUnitFactor(layer.crs().mapUnits(), Qgis.DistanceUnit.Meters)
    shape = (
        QgsGeometry(geometry)
        if layer.crs().isGeographic()
        else geometry.densifyByDistance(longest_edge(geometry.length(), unit_m))
    )
    try:
        shape.transform(QgsCoordinateTransform(layer.crs(), WGS84, QgsProject.instance()))
    except QgsCsException:
        raise UserError(
            "The layer '{name}' lies off the Earth in its coordinate system: assign the right one.", name=layer.name()
        ) from None
    if (lons := [point.x() for point in shape.vertices()]) and spans_date_line(lons):
        for index, lon in enumerate(lons):
            shape.moveVertex(lon % 360, shape.vertexAt(index).y(), index)
    return shape


def as_zone(area: QgsGeometry) -> QgsGeometry:
    shape = area.makeValid(Qgis.MakeValidMethod.Structure)
    if not shape.convertGeometryCollectionToSubclass(Qgis.GeometryType.Polygon) and shape.area() <= 0:
        raise UserError("That shape has no area: give the zone at least three corners.")
    return shape.coerceToType(Qgis.WkbType.MultiPolygon)[0]
