"""A layer of the analyst's own work in the study, such as zones or gates. Every change is saved at once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProject,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsVectorLayerUtils,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QMetaType, QObject, pyqtSignal

from ...core.base.errors import UserError
from ...core.base.results import made_from, read_record, write_record
from ...core.base.schema import Result
from ...core.base.words import Text
from ..base.words import tr
from ..shell.context import WGS84, Context

Values = dict[str, Any]
_TYPES = {str: QMetaType.Type.QString, float: QMetaType.Type.Double, bool: QMetaType.Type.Bool}


class OwnLayer(QObject):
    edited = pyqtSignal()  # with QGIS's own tools

    def __init__(self, context: Context, result: Result, feeds: Result) -> None:
        """`feeds` is the result that is made from it."""
        super().__init__()
        self.context, self.result, self.feeds, self._layout = context, result, feeds, result.layers[0]
        self._followed, self._is_saving, self._was_current = "", False, False

    def layer(self) -> QgsVectorLayer | None:
        """None before its first feature, or if it was taken out of the project."""
        layer = self.context.layer(self.result.name)
        if layer is not None and layer.id() != self._followed:
            self._followed = layer.id()
            # A file from an earlier release lacks the fields that have come since.
            if (lacking := self._lacking(layer)) and layer.dataProvider().addAttributes(lacking):
                layer.updateFields()
                self.context.show(self.result.name)
            layer.beforeCommitChanges.connect(self._before_saving)
            layer.afterCommitChanges.connect(self._after_saving)
            for signal in (layer.afterCommitChanges, layer.afterRollBack, layer.editCommandEnded):
                signal.connect(self._tell)
        return layer

    def loaded(self) -> QgsVectorLayer | None:
        """Put back in the project if it was taken out."""
        if self.layer() is None:
            self.context.show(self.result.name)
        return self.layer()

    def add(self, features: list[tuple[QgsGeometry, Values]], unnamed: Text, is_copy: bool = False) -> None:
        """`unnamed` has a {number}. `is_copy` says that the result was made from the same features elsewhere."""
        if (study := self.context.study) and not self.result.path(study).exists():
            self._create(self.result.path(study))
        with self._editing() as layer:
            names = {str(feature["name"]) for feature in layer.getFeatures()}
            for shape, values in features:
                unused = (name for number in count(1) if (name := tr(unnamed).format(number=number)) not in names)
                names.add(name := values.get("name") or next(unused))
                layer.addFeature(
                    QgsVectorLayerUtils.createFeature(layer, shape, _by_index(layer, values | {"name": name}))
                )
        if is_copy:
            self._tie()
            self.context.show(self.feeds.name)

    def change(self, fid: int, values: Values) -> None:
        with self._editing() as layer:
            layer.changeAttributeValues(fid, _by_index(layer, values))

    def delete(self, fid: int) -> None:
        with self._editing() as layer:
            layer.deleteFeature(fid)

    def _tie(self) -> None:
        """From now on, a change of this layer makes the result stale."""
        if (study := self.context.study) and (record := read_record(path := self.feeds.path(study))):
            with suppress(UserError):  # a result that is locked stays as it is
                write_record(path, record | made_from(self.feeds.made_from, self.result.path(study), study))

    def _lacking(self, layer: QgsVectorLayer | None) -> list[QgsField]:
        declared = (one for one in self._layout.fields if layer is None or layer.fields().lookupField(one.name) < 0)
        return [QgsField(one.name, _TYPES[one.kind]) for one in declared]

    def _create(self, path: Path) -> None:
        options, kind = QgsVectorFileWriter.SaveVectorOptions(), QgsWkbTypes.parseType(self._layout.geometry)
        options.driverName, options.layerName = "GPKG", self._layout.name
        fields, transforms = QgsFields(self._lacking(None)), QgsProject.instance().transformContext()
        QgsVectorFileWriter.create(str(path), fields, kind, WGS84, transforms, options)  # `_editing` tells of a failure

    @contextmanager
    def _editing(self) -> Iterator[QgsVectorLayer]:
        """If the analyst has the layer in edit mode, the change joins theirs, and is saved with them."""
        layer = self.loaded()
        if (
            layer is not None
            and not self._lacking(layer)
            and ((is_theirs := layer.isEditable()) or layer.startEditing())
        ):
            # A drawing that is under way would put the old labels back into the canvas's cache.
            self.context.iface.mapCanvas().stopRendering()
            self._is_saving = True
            layer.beginEditCommand(tr(self.result.title))
            yield layer
            layer.endEditCommand()
            if not (is_saved := is_theirs or layer.commitChanges()):
                layer.rollBack()
            self._is_saving = False
            layer.triggerRepaint()
            if is_saved:
                return
        raise UserError(
            "{file} cannot be saved: check that the study's folder may be written to.", file=self.result.file
        )

    def _before_saving(self) -> None:
        record = self.context.record(self.feeds.name)
        self._was_current = record is not None
        if record and "made_from" not in record:  # version 0.1.0 did not record it
            self._tie()

    def _after_saving(self) -> None:
        if self._was_current != (self.context.record(self.feeds.name) is not None) and not self.context.busy:
            self.context.show(self.feeds.name)
            self.context.changed.emit()

    def _tell(self) -> None:
        if not self._is_saving:
            self.edited.emit()


def _by_index(layer: QgsVectorLayer, values: Values) -> dict[int, Any]:
    return {layer.fields().lookupField(name): value for name, value in values.items()}
