"""Put a study's results into the project, keep them current, and let go of files that are about to be replaced."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsLayerTree,
    QgsLayerTreeGroup,
    QgsLayerTreeLayer,
    QgsLayerTreeNode,
    QgsMapLayer,
    QgsMemoryProviderUtils,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsVectorLayer,
)

from ...core.areas import current_results
from ...core.base.errors import UserError
from ...core.base.schema import Result
from ...core.base.study import Study
from ..base.words import tr
from .catalogue import LOOKS, STACK
from .look import LOOK_PROPERTY, Look, dress, file_of

_STEP, _STUDY, _RELEASED = "sealane/step", "sealane/study", "sealane/released"
# Processing owns a post-processor's C++ half; the Python half is lost unless something refers to it.
_dressers: list[_Dresser] = []


def tree() -> QgsLayerTree:
    return QgsProject.instance().layerTreeRoot()


def sources(result: Result, path: Path) -> dict[Look, str]:
    """The data source of each layer that the file really has."""
    names = {part.name() for part in QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(str(path))}
    looks = (look for look in LOOKS if look.result is result and (look.is_raster or look.name in names))
    return {look: str(path) if look.is_raster else f"{path}|layername={look.name}" for look in looks}


def layer_of(study: Study, name: str) -> QgsMapLayer | None:
    """The layer of the study that was loaded under this name."""
    files = [look.result.path(study) for look in LOOKS if look.name == name]
    return next((layer for layer in _reading(*files) if layer.customProperty(LOOK_PROPERTY) == name), None)


def show(study: Study, result: Result) -> None:
    """Make the project's layers match the file. Those that stay keep their id, so print layouts keep them too."""
    project, path = QgsProject.instance(), result.path(study)
    wanted = sources(result, path) if result in current_results(study) else {}
    loaded = {layer.customProperty(LOOK_PROPERTY): layer for layer in _reading(path)}
    for position, (look, source) in enumerate(wanted.items()):
        layer = loaded.pop(look.name, None)
        if layer is not None:
            dress(layer, look)
            continue
        layer = QgsRasterLayer(source) if look.is_raster else _vector_layer(source, look)
        dress(layer, look)
        project.addMapLayer(layer, False)
        group = _group(study, result)
        _fold(group.insertLayer(min(position, len(group.children())), layer), look)
        switch(study, look.covers, False)
    for look in LOOKS:
        if look.name in loaded:
            switch(study, look.covers, True)
    project.removeMapLayers([layer.id() for name, layer in loaded.items() if name])
    for group in tree().findGroups(True):
        if group.customProperty(_STEP) and not group.children():
            group.parent().removeChildNode(group)


def show_only(study: Study) -> None:
    """Switch the groups of other studies off, and this one's on."""
    for group in tree().findGroups(True):
        if group.customProperty(_STUDY):
            group.setItemVisibilityChecked(_belongs(group, study))
            group.setExpanded(_belongs(group, study))


def switch(study: Study, name: str, on: bool) -> None:
    """Tick or untick one of the study's layers in the layer tree."""
    layer = layer_of(study, name)
    if layer is not None and (node := tree().findLayer(layer)):
        node.setItemVisibilityChecked(on)


def release(path: Path) -> None:
    """Close a file that a run will replace. Its layers stay in the project, empty, until `restore`."""
    for layer in _reading(path):
        if layer.isEditable():
            raise UserError(
                "The layer '{name}' is being edited, and this step replaces its file: stop editing it first.",
                name=layer.name(),
            )
        layer.setCustomProperty(_RELEASED, [layer.source(), layer.providerType()])
        if isinstance(layer, QgsVectorLayer):
            empty = QgsMemoryProviderUtils.createMemoryLayer("", layer.fields(), layer.wkbType(), layer.crs())
            layer.setDataSource(empty.source(), layer.name(), "memory")
        else:
            layer.setDataSource("", layer.name(), layer.providerType())


def restore() -> None:
    """Open released files again. Also mends a project that was saved during a run."""
    for layer in QgsProject.instance().mapLayers().values():
        if released := layer.customProperty(_RELEASED):
            layer.removeCustomProperty(_RELEASED)
            layer.setDataSource(released[0], layer.name(), released[1])


def load_on_completion(look: Look, source: str, context: QgsProcessingContext) -> None:
    """Have Processing add the layer, when it runs the algorithm for its own dialog."""
    details = QgsProcessingContext.LayerDetails(tr(look.title), context.project(), look.name)
    details.forceName, details.groupName = True, tr(look.result.title)
    details.layerSortKey = len(LOOKS) - LOOKS.index(look)
    _dressers.append(_Dresser(look))
    details.setPostProcessor(_dressers[-1])
    context.addLayerToLoadOnCompletion(source, details)


class _Dresser(QgsProcessingLayerPostProcessorInterface):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        dress(layer, self.look)
        if node := context.project().layerTreeRoot().findLayer(layer):
            _fold(node, self.look)


def _vector_layer(source: str, look: Look) -> QgsVectorLayer:
    options = QgsVectorLayer.LayerOptions(QgsProject.instance().transformContext(), False)
    options.forceReadOnly = look.result.step is not None
    return QgsVectorLayer(source, "", "ogr", options)


def _fold(node: QgsLayerTreeLayer, look: Look) -> None:
    node.setItemVisibilityChecked(look.visible)
    node.setExpanded(False)


def _reading(*paths: Path) -> list[QgsMapLayer]:
    files = {path.resolve() for path in paths}
    return [layer for layer in QgsProject.instance().mapLayers().values() if file_of(layer) in files]


def _belongs(group: QgsLayerTreeNode, study: Study) -> bool:
    """Told by the layers, whose paths follow a project that is moved together with its study."""
    files = (file_of(node.layer()) for node in group.findLayers() if node.layer() is not None)
    return any(file and file.parent == study.folder.resolve() for file in files)


def _group(study: Study, result: Result) -> QgsLayerTreeGroup:
    root = tree()
    top = next((g for g in root.findGroups(True) if g.customProperty(_STUDY) and _belongs(g, study)), None)
    if top is None:
        top = root.insertGroup(0, study.folder.name)
        top.setCustomProperty(_STUDY, True)
    groups = {node.customProperty(_STEP): node for node in top.children() if QgsLayerTree.isGroup(node)}
    if result.name not in groups:
        above = [other.name for other in STACK[: STACK.index(result)]]
        groups[result.name] = top.insertGroup(sum(step in groups for step in above), tr(result.title))
        groups[result.name].setCustomProperty(_STEP, result.name)
    return groups[result.name]
