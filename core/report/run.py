"""The `report` step."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path, PureWindowsPath
from typing import Any

import jinja2

from .. import VERSION
from ..ais import reasons
from ..base.progress import Progress
from ..base.steps import Outcome
from ..base.study import Study
from ..drawing import maps
from ..drawing.figures import COLOURS, bar_plot, house_style
from ..files.atomic import replacing
from ..gates import run as gate_figures
from ..rules.events import KINDS
from ..violations import report as cases
from ..violations.review.result import Review
from . import overview
from .sources import Source, find_sources, recipes
from .steps import ReportSettings

_RESOURCES = Path(__file__).resolve().parents[2] / "resources"


def run(
    study: Path, output: Path, chart: Path | None, settings: ReportSettings, progress: Progress, **results: Path | None
) -> Outcome:
    opened = Study.open(study)
    manifest, (sources, left_out), backdrop = opened.manifest(), find_sources(opened, results), maps.read_chart(chart)
    routes = _routes(sources["routes"]) if "routes" in sources else []
    gates = _labelled(sources["gates"].rows("gates"), "G") if "gates" in sources else []
    review, zones, confirmed = None, [], []
    if violations := sources.get("violations"):
        review, zones = Review.open(violations.path), [zone for zone in violations.rows("zones") if not zone["berth"]]
        confirmed = cases.confirmed(review, {row["event_id"]: row["shape"] for row in violations.rows("violations")})

    with replacing(output) as path, house_style():
        subjects = overview.Subjects(routes[: settings.max_routes], gates, zones, confirmed)
        named = {route[end] for route in subjects.routes for end in ("from_end", "to_end")}
        ends = [end for end in sources["routes"].rows("route_ends") if end["name"] in named] if routes else []
        routes_alone = overview.Subjects(subjects.routes, ends=ends)
        window, close_up = (overview.window_of(opened, shown) for shown in (subjects, routes_alone))
        coverage, (tracks, close_tracks) = overview.survey(opened, [window, close_up], progress.part(0, 0.3))
        progress(0.3, "Drawing the maps")
        page = {
            "title": settings.title.strip() or opened.folder.resolve().name,
            "settings": settings,
            "version": VERSION,
            "made": datetime.now(timezone.utc).isoformat(),
            "manifest": manifest,
            "is_sample": any((_RESOURCES / "sample" / _file_name(one["path"])).is_file() for one in manifest["inputs"]),
            "info": {step: source.info for step, source in sources.items()},
            "left_out": left_out,
            "chart": chart and chart.name,
            "coverage": coverage,
            "map": overview.study_map(window, backdrop, tracks, subjects),
            "routes_map": routes and overview.study_map(close_up, backdrop, close_tracks, routes_alone),
            "density_map": "density" in sources and overview.density_map(sources["density"], window, backdrop),
            "routes": subjects.routes,
            "other_routes": routes[settings.max_routes :],
            "gates": _with_plots(gates, sources["gates"]) if gates else [],
            "review": review,
            "zones": zones,
            "confirmed": confirmed,
            "sheets": _sheets(review, confirmed, zones, backdrop, progress.part(0.5, 1)) if review else [],
            "recipes": recipes(manifest, sources),
        }
        _template().stream(page).dump(str(path), "utf-8", "replace")
    return {"summary": _summary(output, sources, review, len(confirmed)) + left_out, "output": str(output)}


def _labelled(rows: list[dict[str, Any]], letter: str) -> list[dict[str, Any]]:
    return [row | {"label": f"{letter}{number}"} for number, row in enumerate(rows, 1)]


def _routes(source: Source) -> list[dict[str, Any]]:
    """Busiest first. A route shares its colour with its return."""
    routes, pairs = sorted(source.rows("routes"), key=lambda route: route["route_id"]), dict[int, int]()
    for route in routes:
        first = min(one for one in (route["route_id"], route["return_id"]) if one is not None)
        route |= {"colour": COLOURS[pairs.setdefault(first, len(pairs)) % len(COLOURS)]}
    return routes


def _with_plots(gates: list[dict[str, Any]], source: Source) -> list[dict[str, Any]]:
    return [
        gate | count | {"picture": count["n_crossings"] and bar_plot(gate_figures.histogram(count))}
        for gate, count in zip(gates, source.info["gates"], strict=True)
    ]


def _sheets(
    review: Review, confirmed: list[dict[str, Any]], zones: list[dict[str, Any]], chart: maps.Chart, progress: Progress
) -> Iterator[dict[str, Any]]:
    """Drawn one at a time as the page is written, so that their number does not add to memory."""
    by_name = {zone["name"]: zone for zone in zones}
    for done, case in enumerate(confirmed):
        progress(done / len(confirmed), "Drawing confirmed violations")
        yield cases.sheet(case, review.evidence(case["event_id"]), by_name[case["zone"]], chart)


def _template() -> jinja2.Template:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_RESOURCES / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"number": _number, "utc": _utc, "file_name": _file_name}
    pages.tests["figure"] = lambda cell: bool(re.fullmatch(r"[-\d,.%]*|not judged", str(cell)))
    pages.globals |= {"KINDS": KINDS, "REASONS": reasons.WORDS, "cases": cases, "position": maps.position}
    return pages.get_template("report.html")


def _number(value: float | None, digits: int = 0) -> str:
    return "" if value is None else f"{value:,.{digits}f}"


def _utc(time: str | float, seconds: bool = False) -> str:
    moment = datetime.fromisoformat(time) if isinstance(time, str) else datetime.fromtimestamp(time, timezone.utc)
    return f"{moment:%Y-%m-%d %H:%M:%S}" if seconds else f"{moment:%Y-%m-%d %H:%M}"


def _file_name(path: str) -> str:
    """Of a path from any system. A report is passed on, and folders tell of the analyst's computer."""
    return PureWindowsPath(path).name


def _summary(output: Path, sources: dict[str, Source], review: Review | None, n_confirmed: int) -> list[str]:
    sentences = [f"Wrote {output}, with: {', '.join(['data coverage', 'the map', *sources])}."]
    if review:
        waiting = sum(not row["verdict"] for row in review.events)
        sentences.append(f"Confirmed violations, each with a sheet: {n_confirmed:,}. Not yet reviewed: {waiting:,}.")
    return sentences
