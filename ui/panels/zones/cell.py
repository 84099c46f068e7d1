"""A chart's lanes and prohibited areas as zones."""

from pathlib import Path

from osgeo import gdal
from qgis.core import QgsGeometry

from ....core.base.words import Text
from ....core.files.s57 import RULED_CLASSES, unreadable_cell
from ....core.zones.attributes import understand
from ....core.zones.charted import ruled_areas
from ...tools.own_layer import Values
from .features import Zones


def cell_zones(paths: list[Path]) -> tuple[Zones, list[Text]]:
    """With remarks on what was left out."""
    found = [feature for path in paths for feature in _areas(path)]
    taken, remarks = ruled_areas([record for _, record in found], ", ".join(path.name for path in paths))
    return [(found[at][0], understand(found[at][1], "").rules.as_fields()) for at in taken], remarks


def _areas(path: Path) -> list[tuple[QgsGeometry, Values]]:
    try:
        cell = gdal.OpenEx(str(path), gdal.OF_VECTOR, allowed_drivers=["S57"])
    except RuntimeError:  # GDAL raises or gives None, as any other plugin has set it
        cell = None
    if cell is None:
        raise unreadable_cell(path)
    found = []
    for layer in map(cell.GetLayerByIndex, range(cell.GetLayerCount())):
        for feature in layer if layer.GetName().upper() in RULED_CLASSES else ():
            if (shape := feature.GetGeometryRef()) is not None and shape.GetDimension() == 2 and shape.Area() > 0:
                area = QgsGeometry()
                area.fromWkb(bytes(shape.ExportToIsoWkb()))
                found.append((area, feature.items()))
    return found
