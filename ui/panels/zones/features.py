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
from ....core.base.words import Text
from ....core.geo.dateline import longest_edge, spans_date_line
from ....core.zones.attributes import understand
from ....core.zones.remarks import field_remarks, unread_remarks
from ....core.zones.rules import Rules, distinct_names
from ...shell.context import WGS84
from ...tools.own_layer import Values

Zones = list[tuple[QgsGeometry, Values]]


def values_of(feature: QgsFeature) -> Values:
    """All of a feature's attributes, as plain values."""
    values: Values = {}
    for name, value in zip(feature.fields().names(), feature.attributes(), strict=True):
        if QgsVariantUtils.isNull(value):
            values[name] = None
        else:
            values[name] = value.toString(Qt.DateFormat.ISODate) if isinstance(value, QDate | QDateTime) else value
    return values


def zones_from(layer: QgsVectorLayer, features: Iterable[QgsFeature]) -> tuple[Zones, list[Text]]:
    """With remarks on their fields. Those that bring no more than a name, such as fairways, make one zone together."""
    zones, plain, read = [], [], []
    for feature in features:
        area = in_degrees(feature.geometry(), layer)
        read.append(one := understand(values_of(feature), "", layer.storageType() == "ESRI Shapefile"))
        if one.rules == Rules(one.rules.name):
            plain.append((area.makeValid(), one.rules.name))
        else:
            zones.append((area, one.rules.as_fields() | {"centreline": one.centreline or None}))
    if plain:
        zones.append((QgsGeometry.unaryUnion([area for area, _ in plain]), {"name": plain[0][1]}))
    return zones, [*unread_remarks([one.rules for one in read]), *field_remarks(read)]


def not_yet_in(own: QgsVectorLayer | None, zones: Zones) -> Zones:
    """Without those that have rules and are there already, and each under a name of its own.

    A zone is known by its shape with either its name or its rules, since the analyst may have changed the other.
    """
    there = [(one.geometry(), values_of(one)) for one in (own.getFeatures() if own is not None else ())]

    def is_there(area: QgsGeometry, values: Values) -> bool:
        rules = {field: value or None for field, value in values.items() if field != "name"}
        return bool(rules) and any(
            (values["name"] == old["name"] or rules == {field: old.get(field) or None for field in rules})
            and area.isGeosEqual(shape)
            for shape, old in there
        )

    new = [(area, values) for area, values in _named(zones, []) if not is_there(as_zone(area), values)]
    return _named(new, [str(old["name"]) for _, old in there])


def _named(zones: Zones, taken: list[str]) -> Zones:
    names = distinct_names([*taken, *(values["name"] or "" for _, values in zones)])[len(taken) :]
    return [(area, one | {"name": one["name"] and name}) for (area, one), name in zip(zones, names, strict=True)]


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
