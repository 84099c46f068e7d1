"""A step's files and folders as Processing parameters. The engine sees only files, so layers are written to one."""

import re
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from qgis.core import (
    Qgis,
    QgsFeatureRequest,
    QgsFeatureSink,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from ...core.base.errors import UserError
from ...core.base.steps import Port
from ..base.engine import Cancelled
from ..base.words import tr
from ..layers.look import file_of

AIS_LAYER = "AIS_LAYER"
Opened: TypeAlias = Path | QgsProcessingFeatureSource | UserError | None
"""A layer's own file, its features to copy, why it cannot be read, or nothing if none is given."""
_BATCH = 5000


def parameters(port: Port) -> list[QgsProcessingParameterDefinition]:
    name, label, types = port.name.upper(), tr(port.label), Qgis.ProcessingSourceType
    if port.kind == "ais":
        made = QgsProcessingParameterMultipleLayers(name, label, types.File, optional=True)
    elif port.kind in ("polygons", "lines"):
        geometry = types.VectorPolygon if port.kind == "polygons" else types.VectorLine
        made = QgsProcessingParameterFeatureSource(name, label, [geometry], optional=port.optional)
    elif port.kind == "new_study":
        made = QgsProcessingParameterFolderDestination(name, label, optional=port.optional)
    elif port.kind == "new_file":
        made = QgsProcessingParameterFileDestination(name, label, file_filter(port), optional=port.optional)
        # The algorithm would never hear of a yes in this dialog; its own parameter asks instead.
        made.setMetadata({"widget_wrapper": {"dontconfirmoverwrite": True}})
    elif port.kind == "study":
        made = QgsProcessingParameterFile(name, label, Qgis.ProcessingFileParameterBehavior.Folder)
    else:
        made = QgsProcessingParameterFile(name, label, optional=port.optional, fileFilter=file_filter(port))
    made.setHelp(tr(port.help))
    if port.kind != "ais":
        return [made]
    layer = QgsProcessingParameterFeatureSource(AIS_LAYER, tr("AIS layer"), [types.VectorPoint], optional=True)
    layer.setHelp(tr("A point layer of AIS fixes, in place of files. Its filter, selection and CRS are honoured."))
    return [made, layer]


def file_filter(port: Port) -> str:
    names = (suffix.lstrip(".") for suffix in port.suffixes)
    return ";;".join(f"{name.upper()} (*.{name})" for name in names)


def opened_layer(
    port: Port, algorithm: QgsProcessingAlgorithm, values: dict[str, Any], context: QgsProcessingContext
) -> Opened:
    """Only the main thread may look at a layer, which the analyst can edit while a step runs."""
    name = AIS_LAYER if port.kind == "ais" else port.name.upper()
    given = values.get(name) if port.kind in ("ais", "polygons", "lines") else None
    if not given and not hasattr(given, "id"):  # a layer with no features is false too
        return None
    if isinstance(given, str) and Path(given).is_file():
        return Path(given)
    if name != AIS_LAYER and (file := _whole_file(given, context)):
        return file
    source = algorithm.parameterAsSource(values, name, context)
    return UserError(algorithm.invalidSourceError(values, name)) if source is None else source


def paths(
    port: Port,
    layer: Opened,
    algorithm: QgsProcessingAlgorithm,
    values: dict[str, Any],
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> list[Path]:
    """What the engine gets for this port: nothing, where an optional one is left empty."""
    name = port.name.upper()
    if port.kind == "ais":
        found = algorithm.parameterAsFileList(values, name, context) if values.get(name) else []
        found += _layer_as_file(layer, context, feedback)
        if not found:
            raise UserError("No AIS is chosen: choose files or a point layer.")
    elif port.kind in ("polygons", "lines"):
        found = _layer_as_file(layer, context, feedback)
    elif port.kind in ("new_study", "new_file"):
        found = [algorithm.parameterAsFileOutput(values, name, context)]
    else:
        found = [algorithm.parameterAsFile(values, name, context)]
    return [Path(path).absolute() for path in found if path]


def _whole_file(given: Any, context: QgsProcessingContext) -> Path | None:
    """The file of a layer that shows all of it as it is. A result made from the file can tell when it changes."""
    layer = QgsProcessingUtils.mapLayerFromString(given, context, False) if isinstance(given, str) else given
    if (
        not isinstance(layer, QgsVectorLayer)
        or layer.providerType() != "ogr"
        or layer.isModified()
        or layer.subsetString()
    ):
        return None
    provider, file = layer.dataProvider(), file_of(layer)
    is_as_saved = layer.crs() == provider.crs() and layer.fields().names() == provider.fields().names()
    is_alone = len(QgsProviderRegistry.instance().querySublayers(str(file))) == 1
    return file if file and file.suffix.lower() in (".gpkg", ".shp", ".geojson") and is_as_saved and is_alone else None


def _layer_as_file(source: Opened, context: QgsProcessingContext, feedback: QgsProcessingFeedback) -> list[str]:
    if isinstance(source, UserError):
        raise source
    if source is None or isinstance(source, Path):
        return [str(source)] if source else []
    feedback.setProgressText(tr("Copying the layer for the engine"))
    stem = re.sub(r"\W+", "_", source.sourceName())[:60]
    path = QgsProcessingUtils.generateTempFilename(f"{stem}.gpkg", context)
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName = "GPKG", "features"
    # The layer's own `fid` field need not be unique.
    options.layerOptions = ["SPATIAL_INDEX=NO", "FID=sealane_row"]
    writer = QgsVectorFileWriter.create(
        path, source.fields(), source.wkbType(), source.sourceCrs(), context.transformContext(), options
    )
    features = source.getFeatures(QgsFeatureRequest(), Qgis.ProcessingFeatureSourceFlag.SkipGeometryValidityChecks)
    while batch := list(islice(features, _BATCH)):
        if feedback.isCanceled():
            raise Cancelled
        if not writer.addFeatures(batch, QgsFeatureSink.Flag.FastInsert):
            raise UserError(
                "The layer '{name}' cannot be copied ({cause}): save it as a file and choose that.",
                name=source.sourceName(),
                cause=writer.errorMessage(),
            )
    del writer  # closes the file
    return [path]
