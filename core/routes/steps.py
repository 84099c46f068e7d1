"""The route methods, the steps that run them, and their result."""

from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass, replace
from typing import Any

from ..base.outcome import Outcome
from ..base.schema import LENGTH, MEAN_SOG, MMSI, N_CROSSINGS, N_VESSELS, TIMES, VOYAGE_ID, Field, Layout, Result
from ..base.scope import AREA
from ..base.settings import setting
from ..base.steps import STUDY, Step, output
from ..base.vessels import SHIP_FIELDS, SHIP_MEASURES
from ..base.words import say
from .settings import GruSettings, MdSettings, SearchSettings, SelectionSettings


@dataclass(frozen=True)
class Method:
    """Its `module`, below `core`, has `find(search, settings, progress)`, which gives a `Found`."""

    key: str
    words: str
    module: str
    settings: type[SearchSettings]
    whole_voyages: bool  # or parts of them
    compared: Mapping[str, Mapping[str, Any]]  # its rows under "Compare methods", with the settings of each
    refines: bool = False  # it also gives each route as it was before


_LANES = {
    "md": say("MD-DBSCAN"),
    "dtw": say("Lanes by DTW"),
    "lcss": say("Lanes by LCSS"),
    "none": say("Lanes by TRACLUS alone"),
}
_METHODS = [
    Method(
        "gru",
        say("Whole voyages (GRU auto-encoder)"),
        "routes.methods.gru.find",
        GruSettings,
        True,
        {say("GRU auto-encoder"): {}},
        refines=True,
    ),
    Method(
        "md",
        say("Shared lanes (merge distance)"),
        "routes.methods.md.find",
        MdSettings,
        False,
        {name: {"similarity": key} for key, name in _LANES.items()},
    ),
]
METHODS = {method.key: method for method in _METHODS}


@dataclass(frozen=True)
class RouteSettings(SearchSettings):
    method: str = setting(
        "gru",
        "Method",
        "The GRU auto-encoder groups whole voyages, from berth to berth. Merge-distance DBSCAN groups "
        "parts of voyages, and finds the lanes that different voyages share.",
        choices={key: method.words for key, method in METHODS.items()},
    )


class RoutesOutcome(Outcome):
    chosen: dict[str, float | list[float]]  # from the data
    n_voyages: int
    observed_days: float


_OWN_SETTINGS = dict.fromkeys(method.settings for method in reversed(_METHODS) if method.settings is not SearchSettings)
_STEP = Step(
    "routes",
    "Extract routes",
    "Finds the routes that a study's voyages follow, with their traffic, their corridors and the voyages "
    "that keep to none of them.",
    (STUDY, AREA, output("Routes", "The GeoPackage to write the routes to.", ".gpkg")),
    make_dataclass("AllRouteSettings", [], bases=(*_OWN_SETTINGS, RouteSettings), frozen=True),
    "routes.run",
)
COMPARE = Step(
    "compare",
    "Compare methods",
    "Runs both route methods and the classical ones on a study's earlier voyages, and scores their routes "
    "on the later ones.",
    (
        STUDY,
        AREA,
        output("Comparison", "The CSV file to write the table to.", ".csv", signature="Method,Routes,Noise,D_avg"),
    ),
    SelectionSettings,
    "routes.compare.run",
)

ROUTE_ID, _NAME = Field("route_id", int, "Route"), Field("name", str, "Name")
_MEAN_COG, _DISTANCE = (
    Field("mean_cog", float, "Mean course (°)"),
    Field("distance_m", float, "Distance from a route (m)"),
)
_ROUTE_FIELDS = [
    *(ROUTE_ID, _NAME, Field("from_end", str, "From"), Field("to_end", str, "To")),
    *(Field("return_id", int, "Return route"), Field("n_voyages", int, "Voyages"), N_VESSELS),
    Field("per_day", float, "Voyages per day"),
    Field("share", float, "Share of the traffic (0 to 1)"),
    *(MEAN_SOG, _MEAN_COG, LENGTH, Field("spread_m", float, "Spread of its voyages (m)")),
    *(replace(one, label=say("{label}, mean", label=say(one.label))) for one in SHIP_MEASURES),
    Field("ship_types", str, "Ship types"),
]
_ALONG, _SPEED = Field("along_m", float, "From the start (m)"), Field("mean_sog", float, "Speed at this point (kn)")
_LAYERS = [
    Layout("routes", "LineString", "Routes", _ROUTE_FIELDS),
    Layout("clusters", "LineString", "Clusters", [VOYAGE_ID, ROUTE_ID, MMSI, *TIMES, _DISTANCE]),
    Layout("corridors", "Polygon", "Corridors (about nine voyages in ten)", [ROUTE_ID]),
    Layout(
        "off_route",
        "LineString",
        "Off route",
        [VOYAGE_ID, Field("rank", int, "Rank"), MMSI, *SHIP_FIELDS, *TIMES, _DISTANCE],
    ),
    Layout("route_ends", "Point", "Route ends", [_NAME]),
    Layout("route_points", "Point", "Speed along routes", [ROUTE_ID, _ALONG, N_CROSSINGS, _SPEED, _MEAN_COG]),
    Layout("decoded_routes", "LineString", "Routes before refinement", [ROUTE_ID]),
]
ROUTES = Result(
    "routes",
    "Routes",
    "routes.gpkg",
    _LAYERS,
    _STEP,
    section="routes.report",
    recount="routes.rates",
    export="routes.export",
)
