"""Routes, and the clusters, corridors and strays that come with them."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path

from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsRendererCategory,
    QgsRuleBasedRenderer,
    QgsSimpleLineSymbolLayer,
    QgsSymbol,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor

from ..base.words import later, tr
from .look import COLOURS, GREY, Look, Result, write_labels
from .ranking import Route, main_routes, ranked, share_in_words
from .voyages import TIMES, track_symbol

_INK = "#22303c"
_VIRIDIS = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")


def _file(layer: QgsVectorLayer) -> Path:
    return Path(layer.source().rpartition("|layername=")[0])


def _routes(layer: QgsVectorLayer) -> None:
    path = _file(layer)
    routes, main = ranked(path), main_routes(path)
    most = max((route["n_voyages"] for route in routes), default=1)
    # Busy routes lie on top: under a quiet one they would look quiet. Arrows lie above all, to show both ways.
    levels = sorted({route["n_voyages"] for route in main})
    categories = []
    for route in main:
        weight, level = math.sqrt(route["n_voyages"] / most), 1 + levels.index(route["n_voyages"])
        symbol = _arrow_line(route["colour"], weight, level, len(levels) + 1)
        categories.append(QgsRendererCategory(route["route_id"], symbol, _legend(route)))
    if len(main) < len(routes):
        categories.append(QgsRendererCategory(None, _arrow_line(GREY, 0, 0, 0), tr("Other routes"), False))
    renderer = QgsCategorizedSymbolRenderer("route_id", categories)
    renderer.setUsingSymbolLevels(True)
    layer.setRenderer(renderer)
    layer.setName(share_in_words(path))


def _legend(route: Route) -> str:
    return tr("{name}: {count} voyages").format(name=route["name"], count=f"{route['n_voyages']:,}")


def _arrow_line(colour: str, weight: float, level: int, arrow_level: int) -> QgsLineSymbol:
    width_mm = 0.3 + 1.0 * weight
    casing, line = QgsSimpleLineSymbolLayer(QColor(255, 255, 255, 200), width_mm + 0.4), QgsSimpleLineSymbolLayer()
    line.setColor(QColor(colour))
    line.setWidth(width_mm)
    for stroke in (casing, line):
        stroke.setRenderingPass(level)
        stroke.setPenCapStyle(Qt.PenCapStyle.RoundCap)
        stroke.setPenJoinStyle(Qt.PenJoinStyle.RoundJoin)
    head = {"color": colour, "outline_color": "white", "outline_width": "0.2"}
    head |= {"name": "filled_arrowhead", "size": str(2.2 + 1.4 * width_mm)}
    arrows = QgsMarkerLineSymbolLayer(True, 32)
    # Off the middle, where it would meet the arrow of the route's return.
    arrows.setOffsetAlongLine(7)
    arrows.setRenderingPass(arrow_level)
    arrows.setSubSymbol(QgsMarkerSymbol.createSimple(head))
    return QgsLineSymbol([casing, line, arrows])


def _by_colour(layer: QgsVectorLayer, symbol: Callable[[str], QgsSymbol]) -> QgsRuleBasedRenderer.Rule:
    """One rule for each colour of the main routes."""
    root = QgsRuleBasedRenderer.Rule(None)
    for colour, routes in _colour_groups(main_routes(_file(layer))).items():
        root.appendChild(QgsRuleBasedRenderer.Rule(symbol(colour), filterExp=_among(routes), label=_names(routes)))
    return root


def _colour_groups(routes: list[Route]) -> dict[str, list[Route]]:
    return {colour: same for colour in COLOURS if (same := [route for route in routes if route["colour"] == colour])}


def _names(routes: list[Route]) -> str:
    return ", ".join(route["name"] for route in routes[:3]) + (", …" if routes[3:] else "")


def _among(routes: list[Route]) -> str:
    return f"route_id IN ({', '.join(str(route['route_id']) for route in routes) or 'NULL'})"


def _clusters(layer: QgsVectorLayer) -> None:
    count, main = layer.featureCount(), main_routes(_file(layer))
    categories = []
    for colour, routes in _colour_groups(main).items():
        symbol = track_symbol(_tint(colour), count)
        symbol.symbolLayer(0).setRenderingPass(1)
        categories.append(QgsRendererCategory([route["route_id"] for route in routes], symbol, _names(routes)))
    categories.append(QgsRendererCategory(None, track_symbol("#b4c6d6", count), tr("On other routes")))
    categories.append(QgsRendererCategory(-1, track_symbol("#b8b8b8", count), tr("On no route (noise)")))
    renderer = QgsCategorizedSymbolRenderer("route_id", categories)
    # Levels put colour over grey, but QGIS then holds every track in memory and shows nothing until the end.
    renderer.setUsingSymbolLevels(count < 50_000)
    layer.setRenderer(renderer)
    chosen = layer.selectionProperties()
    chosen.setSelectionRenderingMode(Qgis.SelectionRenderingMode.CustomSymbol)
    chosen.setSelectionSymbol(QgsLineSymbol.createSimple({"color": "20,20,20,170", "width": "0.25"}))


def _tint(colour: str) -> str:
    """Where tracks pile up they reach their full colour, and the route must still stand out on them."""
    return str(QColor(*(255 - round(0.55 * (255 - part)) for part in QColor(colour).getRgb()[:3])).name())


def _corridors(layer: QgsVectorLayer) -> None:
    def band(colour: str) -> QgsSymbol:
        symbol = QgsFillSymbol.createSimple({"outline_color": colour, "outline_width": "0.2"})
        symbol.setColor(QColor(colour.replace("#", "#38")))
        return symbol

    layer.setRenderer(QgsRuleBasedRenderer(_by_colour(layer, band)))


def _decoded(layer: QgsVectorLayer) -> None:
    def dashes(colour: str) -> QgsSymbol:
        return QgsLineSymbol.createSimple({"color": colour, "width": "0.4", "line_style": "dash"})

    layer.setRenderer(QgsRuleBasedRenderer(_by_colour(layer, dashes)))


def _points(layer: QgsVectorLayer) -> None:
    root, main = QgsRuleBasedRenderer.Rule(None), _among(main_routes(_file(layer)))
    for low, colour in zip(range(0, 25, 5), _VIRIDIS, strict=True):
        is_top = colour == _VIRIDIS[-1]
        test = f"{main} AND mean_sog >= {low}" + ("" if is_top else f" AND mean_sog < {low + 5}")
        label = (tr("{low} kn and more") if is_top else tr("{low} to {high} kn")).format(low=low, high=low + 5)
        dot = QgsMarkerSymbol.createSimple({"color": colour, "size": "1.8", "outline_color": "white"})
        root.appendChild(QgsRuleBasedRenderer.Rule(dot, filterExp=test, label=label))
    layer.setRenderer(QgsRuleBasedRenderer(root))


def _off_route(layer: QgsVectorLayer) -> None:
    root = QgsRuleBasedRenderer.Rule(None)
    bold = QgsLineSymbol.createSimple({"color": "#882255", "width": "0.4"})
    bold.symbolLayer(0).setRenderingPass(1)
    faint = QgsLineSymbol.createSimple({"color": "196,140,168,110", "width": "0"})
    for test, label, symbol in (("rank <= 20", tr("The 20 furthest"), bold), ("rank > 20", tr("Others"), faint)):
        root.appendChild(QgsRuleBasedRenderer.Rule(symbol, filterExp=test, label=label))
    layer.setRenderer(QgsRuleBasedRenderer(root))


def _ends(layer: QgsVectorLayer) -> None:
    names = sorted({route[end] for route in main_routes(_file(layer)) for end in ("from_end", "to_end")})
    test = f"name IN ({', '.join(QgsExpression.quotedValue(name) for name in names) or 'NULL'})"
    dot = QgsMarkerSymbol.createSimple(
        {"color": "white", "size": "1.7", "outline_color": _INK, "outline_width": "0.35"}
    )
    root = QgsRuleBasedRenderer.Rule(None)
    root.appendChild(QgsRuleBasedRenderer.Rule(dot, filterExp=test, label=tr("End of a route")))
    layer.setRenderer(QgsRuleBasedRenderer(root))
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.placement, labels.dist = "name", Qgis.LabelPlacement.AroundPoint, 1.2
    write_labels(layer, labels, _INK)


_ROUTE_FIELDS = {
    "name": later("Name"),
    "from_end": later("From"),
    "to_end": later("To"),
    "return_id": later("Return route"),
    "n_voyages": later("Voyages"),
    "n_vessels": later("Vessels"),
    "per_day": later("Voyages per day"),
    "mean_cog": later("Mean course (°)"),
    "spread_m": later("Spread of its voyages (m)"),
    "ship_length_m": later("Mean ship length (m)"),
    "ship_types": later("Ship types"),
    "share": later("Share of the traffic (0 to 1)"),
}
_POINT_FIELDS = {
    "along_m": later("From the start (m)"),
    "n_crossings": later("Crossings"),
    "mean_cog": later("Mean course (°)"),
}
_STRAY_FIELDS = {"rank": later("Rank"), "name": later("Ship"), "distance_m": later("Distance from a route (m)")}
RESULT = Result(
    "routes",
    later("Routes"),
    "routes.gpkg",
    (
        Look("route_ends", later("Route ends"), _ends, {"name": later("Name")}),
        Look(
            "routes",
            later("Routes"),
            _routes,
            _ROUTE_FIELDS,
            tip=("name", "n_voyages", "n_vessels", "per_day", "mean_sog", "length_m", "spread_m", "ship_types"),
        ),
        Look(
            "route_points",
            later("Speed along routes"),
            _points,
            _POINT_FIELDS,
            tip=("route_id", "along_m", "mean_sog", "mean_cog", "n_crossings"),
            visible=False,
        ),
        Look("decoded_routes", later("Routes before refinement"), _decoded, tip=("route_id",), visible=False),
        Look(
            "off_route",
            later("Off route"),
            _off_route,
            _STRAY_FIELDS,
            tip=("mmsi", "name", "rank", "distance_m", *TIMES),
            times=TIMES,
            visible=False,
        ),
        Look("corridors", later("Corridors (90% of the traffic)"), _corridors, tip=("route_id",), visible=False),
        Look(
            "clusters",
            later("Clusters"),
            _clusters,
            _STRAY_FIELDS,
            tip=("mmsi", "voyage_id", "route_id", "distance_m", *TIMES),
            times=TIMES,
            covers="voyages",
        ),
    ),
)
