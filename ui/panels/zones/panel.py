"""Make zones, and set their rules."""

import re
from collections.abc import Callable

from qgis.core import (
    Qgis,
    QgsApplication,
    QgsFeatureRequest,
    QgsGeometry,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from ....core.base.errors import UserError
from ....core.base.sample import SAMPLE_ZONES, is_sample
from ....core.base.words import Text, joined, say
from ....core.violations.layout import VIOLATIONS
from ....core.violations.steps import CentrelineOutcome
from ....core.zones.attributes import Understood, understand
from ....core.zones.rules import OWN_ZONES, PRESETS, WHALE_PRESET
from ...base.words import tooltip, tr
from ...layers.chart import shown_cells
from ...shell.context import Context
from ...tools.own_layer import OwnLayer, Values
from ...tools.sketch import Points, Sketch
from ...widgets.text import Note
from ..base import Panel
from ..traffic.chart import ask_for_cell
from .bridge import bridge_zone, clicked_bearing
from .cell import cell_zones
from .features import Zones, as_zone, in_degrees, not_yet_in, values_of, zones_from
from .form import Amount, RulesForm
from .whales import whale_rules

_UNNAMED = say("Zone {number}")
_NOTICE = "QLabel { background: rgba(230, 159, 0, 50); padding: 4px }"


class ZonesPanel(Panel):
    title = say("Zones")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.sketch = Sketch(context.iface)
        self.sketch.deactivated.connect(lambda: self._prompt(""))
        self.zones = OwnLayer(context, OWN_ZONES, VIOLATIONS)
        self.zones.edited.connect(lambda: self._fill(self._chosen()))
        # Push buttons have a least width, at which four do not fit the dock.
        self.draw_button, self.bridge_button, self.selection_button, self.chart_button, self.delete_button = (
            QToolButton() for _ in range(5)
        )
        self.delete_button.setIcon(QgsApplication.getThemeIcon("/mActionDeleteSelected.svg"))
        self.delete_button.setToolTip(tooltip(tr("Delete the chosen zone.")))
        self.delete_button.clicked.connect(self._delete)
        buttons, listed = QHBoxLayout(), QHBoxLayout()
        for button, title, slot, words in (
            (self.draw_button, tr("Draw"), self._draw, tr("Click the corners of a new zone on the map.")),
            (
                self.bridge_button,
                tr("From a bridge"),
                self._bridge,
                tr("Make a zone above and below a line that you draw or have selected."),
            ),
            (
                self.selection_button,
                tr("From selection"),
                self._take_selection,
                tr("Make a zone of the polygons selected in any layer."),
            ),
            (
                self.chart_button,
                tr("From chart"),
                self._take_chart,
                tr("Make zones of a chart's traffic lanes and prohibited areas."),
            ),
        ):
            button.setText(title)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            button.clicked.connect(slot)
            button.setToolTip(tooltip(words))
            buttons.addWidget(button)
        buttons.setSpacing(2)
        self.hint, self.problem, self.list = Note(), Note(), QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(4 * (self.fontMetrics().height() + 3) + 4)
        self.list.currentItemChanged.connect(self._show_zone)
        self.list.itemDoubleClicked.connect(self._zoom)
        self.form = RulesForm(self._direction_tools())
        self.form.edited.connect(self._save_rules)
        self.form.preset_chosen.connect(self._apply_preset)
        for note in (self.problem, self.form.unread):
            note.setStyleSheet(_NOTICE)
        self.column.addLayout(buttons)
        self.column.addWidget(self.hint)
        self.column.addWidget(self._bridge_row())
        listed.addWidget(self.list)
        listed.addWidget(self.delete_button, 0, Qt.AlignmentFlag.AlignTop)
        self.column.addLayout(listed)
        self.column.addWidget(self.form)
        self.column.addWidget(self.problem)
        self.column.addStretch()

    def refresh(self) -> None:
        self.sketch.end()
        if (study := self.context.study) and not OWN_ZONES.path(study).exists():
            # A study that was analysed by the command brings the zones that it was judged by.
            result = self.context.result_path(VIOLATIONS.name)
            if source := f"{result}|layername=zones" if result else str(SAMPLE_ZONES) * is_sample(study):
                layer = QgsVectorLayer(source, "", "ogr")
                self._add(zones_from(layer, layer.getFeatures())[0], is_judged=result is not None)
        self._fill(self._chosen())

    def shut_down(self) -> None:
        self.sketch.end()
        self.sketch.deleteLater()

    def _direction_tools(self) -> QWidget:
        self.direction_button = QPushButton(tr("Set on map"))
        menu = QMenu(self.direction_button)
        choices: list[tuple[str, Callable[[], None]]] = [
            (tr("Point upstream with two clicks"), self._point_upstream),
            (tr("Swap upstream and downstream"), self._reverse),
            (tr("Draw a centreline"), self._draw_centreline),
            (tr("Centreline from the traffic"), lambda: self._derive("traffic")),
            (tr("Centreline from the zone's shape"), lambda: self._derive("shape")),
            (tr("Remove the centreline"), lambda: self._change({"centreline": None})),
        ]
        for words, slot in choices:
            menu.addAction(words, slot)
        menu.insertSeparator(menu.actions()[2])
        self.direction_button.setMenu(menu)
        return self.direction_button

    def _bridge_row(self) -> QWidget:
        self.reaches = QWidget()
        self.up_m, self.down_m = (Amount(100_000, tr("m"), "0", 0) for _ in range(2))
        row = QHBoxLayout(self.reaches)
        row.setContentsMargins(0, 0, 0, 0)
        for words, box, metres in ((tr("Upstream"), self.up_m, 1000), (tr("Downstream"), self.down_m, 500)):
            box.put(metres)
            box.setSingleStep(100)
            row.addWidget(QLabel(words))
            row.addWidget(box, 1)
        return self.reaches

    def _prompt(self, words: str, for_bridge: bool = False) -> None:
        self.reaches.setVisible(for_bridge)
        self.hint.setText(words or ("" if self.list.count() else tr("No zone yet. Make one, then set its rules.")))

    def _chosen(self) -> int | None:
        item = self.list.currentItem()
        return item.data(Qt.ItemDataRole.UserRole) if item else None

    def _values(self) -> Values:
        layer, fid = self.context.layer("zones"), self._chosen()
        return {} if layer is None or fid is None else values_of(layer.getFeature(fid))

    def _fill(self, chosen: int | None) -> None:
        layer = self.zones.layer()
        self.list.blockSignals(True)
        self.list.clear()
        request = QgsFeatureRequest().setFlags(Qgis.FeatureRequestFlag.NoGeometry)
        for feature in layer.getFeatures(request) if layer is not None else ():
            item = QListWidgetItem(str(values_of(feature).get("name") or ""), self.list)
            item.setData(Qt.ItemDataRole.UserRole, feature.id())
            if feature.id() == chosen or self.list.count() == 1:
                self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        self._prompt("")
        self._show_zone()

    def _show_zone(self) -> None:
        layer, fid = self.context.layer("zones"), self._chosen()
        for widget in (self.form, self.delete_button):
            widget.setEnabled(layer is not None and fid is not None)
        if layer is not None:
            layer.selectByIds([fid] if fid is not None and self.isVisible() else [])
        if zone := self._read():
            self.form.show_rules(zone.rules)
            self._advise()

    def _read(self) -> Understood | None:
        """None if the chosen zone's fields were filled in wrongly with QGIS's own tools."""
        try:
            return understand(self._values(), "")
        except UserError as error:
            self.form.setEnabled(False)
            self.problem.setText(str(error))
            return None

    def showEvent(self, event: object) -> None:
        self.zones.loaded()
        self._fill(self._chosen())

    def hideEvent(self, event: object) -> None:
        if (layer := self.context.layer("zones")) is not None:
            layer.removeSelection()

    def _advise(self) -> None:
        if (zone := self._read()) is None:
            return
        rules = zone.rules
        if rules.directional and rules.up_bearing is None and not zone.centreline:
            self.problem.setText(tr("Set the upstream direction, or the limits by direction cannot be judged."))
        elif self._chosen() is not None and not (rules.kinds or rules.berth):
            self.problem.setText(tr("This zone has no rule yet: choose a preset, or fill in a limit."))
        else:
            self.problem.setText("")

    def _save_rules(self) -> None:
        try:
            rules = self.form.rules()
        except UserError as error:
            self.problem.setText(tr("Not saved. {cause}", cause=str(error)))
            return
        self._change(rules.as_fields(), refill=False)

    def _apply_preset(self, key: str) -> None:
        """What belongs to the place, and not to the rule, stays."""
        layer, zone = self.context.layer("zones"), self._read()
        if layer is None or zone is None:
            return
        preset, old = PRESETS[key], zone.rules
        with self.context.explained():
            if key == WHALE_PRESET:
                preset, sentence = whale_rules(layer.getFeature(self._chosen()).geometry())
                self.context.tell(sentence)
            is_unnamed = re.sub(r"\d+", "{number}", old.name) in ("", tr(_UNNAMED))
            is_free = not self.list.findItems(preset.name, Qt.MatchFlag.MatchExactly)
            name = preset.name if preset.name and is_unnamed and is_free else old.name
            rules = preset.but(name=name, up_bearing=old.up_bearing, exempt_ids=old.exempt_ids, unread=old.unread)
            self._change(rules.as_fields())
            self.form.more.setCollapsed(not preset.start_day)

    def _change(self, values: Values, refill: bool = True) -> None:
        if (fid := self._chosen()) is None:
            return
        with self.context.explained():
            self.zones.change(fid, values)
        self.list.currentItem().setText(str(self._values().get("name") or ""))
        (self._show_zone if refill else self._advise)()

    def _add(self, zones: Zones, is_judged: bool = False) -> None:
        with self.context.explained():
            self.zones.add([(as_zone(area), values) for area, values in zones], _UNNAMED, is_judged)
        layer = self.context.layer("zones")
        ids = layer.allFeatureIds() if layer is not None else []
        # Unsaved features count down from -1.
        self._fill(min(ids, key=lambda fid: fid if fid < 0 else 1 / fid, default=None))

    def _delete(self) -> None:
        layer, fid = self.context.layer("zones"), self._chosen()
        question = tr("Delete the zone '{name}' and its rules?", name=self._values().get("name") or "")
        buttons = QMessageBox.StandardButton
        box = QMessageBox(QMessageBox.Icon.Question, tr("Sealane"), question, buttons.Yes | buttons.No, self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        if layer is not None and fid is not None and box.exec() == buttons.Yes:
            with self.context.explained():
                self.zones.delete(fid)
            self._fill(None)

    def _zoom(self) -> None:
        if (layer := self.context.layer("zones")) is not None:
            self.context.zoom_to(layer.getFeature(self._chosen()).geometry().boundingBox())

    def _draw(self) -> None:
        self.sketch.begin(lambda corners: self._add([(QgsGeometry.fromPolygonXY([corners]), {})]), 3)
        self._prompt(tr("Click the zone's corners on the map; right-click to finish. Esc gives up."))

    def _bridge(self) -> None:
        def ask_side(bridge: Points) -> None:
            self.sketch.begin(lambda points: finish(bridge, points), 1, 1)
            self._prompt(tr("Now click in the fairway, some way upstream of the bridge."), for_bridge=True)

        def finish(bridge: Points, points: Points) -> None:
            area, bearing = bridge_zone(bridge, points[0], self.up_m.get() or 0, self.down_m.get() or 0)
            self._add([(area, {"up_bearing": bearing})])

        active = self.context.iface.activeLayer()
        if active in _with_selected(Qgis.GeometryType.Line):
            with self.context.explained():
                line = in_degrees(active.selectedFeatures()[0].geometry(), active)
                ask_side(line.simplify(1e-6).coerceToType(Qgis.WkbType.LineString)[0].asPolyline())
            return
        self.sketch.begin(ask_side, 2, 2)
        self._prompt(tr("Click the two ends of the bridge on the map."), for_bridge=True)

    def _take_selection(self) -> None:
        layers = [one for one in _with_selected(Qgis.GeometryType.Polygon) if one is not self.context.layer("zones")]
        if not layers:
            self.context.warn(tr("No polygon is selected: select some on the map, in a chart or any other layer."))
            return
        layer = active if (active := self.context.iface.activeLayer()) in layers else layers[0]
        with self.context.explained():
            self._add_new(*zones_from(layer, layer.selectedFeatures()))

    def _take_chart(self) -> None:
        if cells := shown_cells() or list(filter(None, [ask_for_cell(self, self.context)])):
            with self.context.explained():
                self._add_new(*cell_zones(cells))

    def _add_new(self, zones: Zones, remarks: list[Text]) -> None:
        new = not_yet_in(self.zones.loaded(), zones)
        sentences = [say("Zones added: {n}.", n=len(new))]
        if len(new) < len(zones):
            sentences.append(say("There already: {n}.", n=len(zones) - len(new)))
        self.context.tell(joined([*sentences, *remarks], " "))  # a failure to save them takes its place
        if new:
            self._add(new)

    def _point_upstream(self) -> None:
        self.sketch.begin(lambda points: self._change({"up_bearing": clicked_bearing(*points)}), 2, 2)
        self._prompt(tr("Click the zone's downstream end, then its upstream end."))

    def _reverse(self) -> None:
        if (bearing := self.form.amounts["up_bearing"].get()) is not None:
            self._change({"up_bearing": (bearing + 180) % 360})

    def _draw_centreline(self) -> None:
        def done(points: Points) -> None:
            wkt = QgsGeometry.fromPolylineXY(points).asWkt(6)
            self._change({"centreline": wkt, "up_bearing": clicked_bearing(points[0], points[-1])})

        self.sketch.begin(done, 2)
        self._prompt(tr("Click along the fairway from downstream to upstream; right-click to finish."))

    def _derive(self, source: str) -> None:
        layer, fid = self.context.layer("zones"), self._chosen()
        if layer is None:
            return

        def done(outcome: CentrelineOutcome) -> None:
            self._fill(fid)
            if self._chosen() == fid:
                self._change({"centreline": outcome["centrelines"][0]})

        only = QgsProcessingFeatureSourceDefinition(layer.id())
        only.filterExpression = f"@id = {fid}"
        self.context.run("centreline", {"zones": only, "source": source}, done)


def _with_selected(kind: Qgis.GeometryType) -> list[QgsVectorLayer]:
    layers = (layer for layer in QgsProject.instance().mapLayers().values() if isinstance(layer, QgsVectorLayer))
    return [layer for layer in layers if layer.geometryType() == kind and layer.selectedFeatureCount()]
