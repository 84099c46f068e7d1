"""How an area declares its layers, and the parts of a style that all of them share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsEditorWidgetSetup,
    QgsExpression,
    QgsMapLayer,
    QgsPalLayerSettings,
    QgsProviderRegistry,
    QgsTextFormat,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)
from qgis.PyQt.QtCore import QMetaType
from qgis.PyQt.QtGui import QColor

from ...core.base.vessels import SHIP_TYPES
from ..base.words import later, tr

LOOK_PROPERTY = "sealane/look"
# Okabe and Ito's colours for colour-blind readers, without the yellow, which is lost on a light chart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY = "#8c8c8c"
_SHARED_ALIASES = {
    "voyage_id": later("Voyage"),
    "route_id": later("Route"),
    "mmsi": later("MMSI"),
    "ship_type": later("Ship type"),
    "ship_length_m": later("Ship length (m)"),
    "start_time": later("Start (UTC)"),
    "end_time": later("End (UTC)"),
    "n_fixes": later("Fixes"),
    "length_m": later("Length (m)"),
    "mean_sog": later("Mean speed (kn)"),
}


@dataclass(frozen=True, eq=False)
class Look:
    """One layer of a result."""

    name: str  # in the GeoPackage
    title: str
    style: Callable[[Any], None]  # sets the renderer and labels; runs again whenever the result changes
    aliases: Mapping[str, str] = field(default_factory=dict)  # field -> words, with the unit
    tip: tuple[str, ...] = ()  # the fields of the map tip; the first heads it
    times: tuple[str, ...] = ()  # for the time slider: the start and end fields, or a single one
    visible: bool = True
    editable: bool = False
    covers: str = ""  # a layer that this one draws again, and which is switched off while this one is loaded


@dataclass(frozen=True, eq=False)
class Result:
    """A file in the study, shown as one group of layers."""

    step: str
    title: str
    file: str
    looks: tuple[Look, ...]  # the top one first

    @property
    def is_raster(self) -> bool:
        return self.file.endswith(".tif")


def file_of(layer: QgsMapLayer) -> Path | None:
    path = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()).get("path")
    return Path(path).resolve() if path else None


def dress(layer: QgsMapLayer, look: Look) -> None:
    layer.setName(tr(look.title))
    layer.setCustomProperty(LOOK_PROPERTY, look.name)
    if isinstance(layer, QgsVectorLayer):
        layer.setReadOnly(not look.editable)
        _name_fields(layer, {**_SHARED_ALIASES, **look.aliases})
        _set_tip(layer, [name for name in look.tip if layer.fields().indexOf(name) >= 0])
        _set_times(layer, look.times)
    look.style(layer)
    layer.triggerRepaint()


def write_labels(layer: QgsVectorLayer, labels: QgsPalLayerSettings, colour: str, italic: bool = False) -> None:
    """Bold, or else italic, with a halo so that they read on any chart."""
    text = QgsTextFormat()
    text.setSize(8)
    text.setColor(QColor(colour))
    text.setForcedBold(not italic)
    text.setForcedItalic(italic)
    text.buffer().setEnabled(True)
    text.buffer().setSize(0.7)
    labels.setFormat(text)
    layer.setLabeling(QgsVectorLayerSimpleLabeling(labels))
    layer.setLabelsEnabled(True)


def _name_fields(layer: QgsVectorLayer, aliases: Mapping[str, str]) -> None:
    for index, column in enumerate(layer.fields()):
        if column.name() in aliases:
            layer.setFieldAlias(index, tr(aliases[column.name()]))
        if column.name() == "ship_type":
            words = [{tr(title): key} for key, title in SHIP_TYPES.items()]
            layer.setEditorWidgetSetup(index, QgsEditorWidgetSetup("ValueMap", {"map": words}))


def _set_tip(layer: QgsVectorLayer, names: list[str]) -> None:
    if not names:
        return
    rows = "".join(
        f"<tr><td>{escape(layer.fields().field(name).displayName())}&nbsp;</td><td>{_as_html(layer, name)}</td></tr>"
        for name in names[1:]
    )
    layer.setMapTipTemplate(f"<b>{_as_html(layer, names[0])}</b><table>{rows}</table>")
    layer.setDisplayExpression(QgsExpression.quotedColumnRef(names[0]))


def _as_html(layer: QgsVectorLayer, name: str) -> str:
    """A ship may call itself `<img src=...>`."""
    column = QgsExpression.quotedColumnRef(name)
    text = {
        QMetaType.Type.Double: f"format_number({column}, if(abs({column}) < 100, 1, 0))",
        QMetaType.Type.QDateTime: f"format_date({column}, 'yyyy-MM-dd HH:mm:ss')",
    }.get(layer.fields().field(name).type(), f"represent_value({column})")
    return f"[% if({column} IS NULL, '–', replace({text}, array('&', '<', '>'), array('&amp;', '&lt;', '&gt;'))) %]"


def _set_times(layer: QgsVectorLayer, times: tuple[str, ...]) -> None:
    if not times:
        return
    properties, modes = layer.temporalProperties(), Qgis.VectorTemporalMode
    properties.setMode(
        modes.FeatureDateTimeStartAndEndFromFields if times[1:] else modes.FeatureDateTimeInstantFromField
    )
    properties.setStartField(times[0])
    properties.setEndField(times[-1])
    properties.setIsActive(True)
