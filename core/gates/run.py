"""The `gates` step."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from ..base.errors import UserError
from ..base.progress import Progress
from ..base.results import provenance
from ..base.steps import Outcome
from ..base.study import Study
from ..base.vessels import SHIP_TYPES
from ..files import gis
from ..files.atomic import replacing
from ..geo.geodesy import RADIUS_M
from ..tracks.reading import Traffic
from .crossings import find_crossings
from .reading import Gate, read_gates
from .steps import GateSettings

Count = dict[str, Any]
"""The figures of one gate, as the result's record keeps them under `gates`."""

_FIRST = ("northbound", "eastbound", "inbound")
_MOST_PLOTS = 10
_TALLEST_BAR = 0.25  # of the gate's length


def run(study: Path, gates: Path, output: Path, settings: GateSettings, progress: Progress) -> Outcome:
    source, lines = Study.open(study), read_gates(gates)
    traffic = Traffic(source, settings)
    with replacing(output) as path:
        crossings = _find(traffic, lines, settings.clear_m, progress.part(0, 0.9))
        progress(0.9, "Writing crossings")
        counts = [_count(*pair, settings.bins, traffic.observed_days) for pair in zip(lines, crossings, strict=True)]
        layers = {
            "crossings": _crossings_layer(lines, crossings),
            "gates": _gates_layer(lines, counts),
            "histograms": _histograms_layer(lines, counts),
        }
        outcome = {
            "summary": _summary(counts, settings),
            "tables": [by_direction(counts), by_type(counts)],
            "plots": [histogram(count) for count in counts if count["n_crossings"]][:_MOST_PLOTS],
            "gates": counts,
        }
        gis.write_geopackage(path, layers, provenance("gates", source, settings, **outcome))
    return {**outcome, "output": str(output)}


def _find(traffic: Traffic, gates: list[Gate], clear_m: float, progress: Progress) -> list[pa.Table]:
    """For each gate its crossings in order of time, with the particulars of each ship."""
    parts = [
        [find_crossings(legs, gate, clear_m) for gate in gates] for legs in traffic.parts(progress, "Finding crossings")
    ]
    if not parts:
        raise UserError("The study has no ship of the chosen types: choose others, or none to count all.")
    in_period = (pc.field("time_s") >= traffic.start_s) & (pc.field("time_s") <= traffic.end_s)
    ships = traffic.vessels.select(["mmsi", "name", "ship_type", "length_m"])
    return [
        pa.concat_tables(tables)
        .filter(in_period)
        .join(ships, "mmsi")
        .sort_by([("time_s", "ascending"), ("mmsi", "ascending")])
        for tables in zip(*parts, strict=True)
    ]


def _count(gate: Gate, crossings: pa.Table, bins: int, days: float) -> Count:
    """Crossings on unobserved legs are in `n_unseen` alone."""
    seen, edges = crossings.filter(pc.field("observed")), np.linspace(0, gate.length_m, bins + 1)
    ways = []
    for way, direction in sorted(gate.directions.items(), key=lambda item: item[1] not in _FIRST):
        rows = seen.filter(pc.field("way") == way)
        offset_m = rows["offset_m"].to_numpy().clip(0, gate.length_m)
        ways.append(
            {
                "way": way,
                "direction": direction,
                "n_crossings": len(rows),
                "n_unseen": len(crossings.filter(pc.field("way") == way)) - len(rows),
                "n_vessels": pc.count_distinct(rows["mmsi"]).as_py(),
                "per_day": len(rows) / days if days else None,
                "mean_sog": pc.mean(rows["sog"]).as_py(),
                "mean_offset_m": float(offset_m.mean()) if len(rows) else None,
                "sd_offset_m": float(offset_m.std(ddof=1)) if len(rows) > 1 else None,
                "ship_types": dict(Counter(rows["ship_type"].to_pylist())),
                "histogram": np.histogram(offset_m, edges)[0].tolist(),
            }
        )
    return {
        "name": gate.name,
        "length_m": gate.length_m,
        "ends": [gate.segments[0, 0].tolist(), gate.segments[-1, 1].tolist()],
        "n_crossings": len(seen),
        "n_unseen": len(crossings) - len(seen),
        "n_vessels": pc.count_distinct(seen["mmsi"]).as_py(),
        "per_day": len(seen) / days if days else None,
        "ways": ways,
    }


def _crossings_layer(gates: list[Gate], crossings: list[pa.Table]) -> gis.Layer:
    rows = pa.concat_tables(crossings)
    gate_id, way = np.repeat(np.arange(len(gates)), [len(table) for table in crossings]), rows["way"].to_numpy()
    words = np.array([(gate.name, gate.directions[1], gate.directions[-1]) for gate in gates], object)
    fields = {
        "gate_id": gate_id,
        "gate": words[gate_id, 0],
        "time": gis.timestamps(rows["time_s"].to_numpy()),
        "direction": words[gate_id, way],
        **{name: rows[name] for name in ("way", "mmsi", "name", "ship_type")},
        "ship_length_m": rows["length_m"],
        **{name: rows[name].to_numpy().round(1) for name in ("sog", "cog", "offset_m", "leg_s")},
        **{name: rows[name] for name in ("observed", "voyage_id")},
    }
    return gis.Layer("Point", shapely.points(rows["lon"].to_numpy(), rows["lat"].to_numpy()), fields)


def _gates_layer(gates: list[Gate], counts: list[Count]) -> gis.Layer:
    fields: dict[str, Any] = {"gate_id": np.arange(len(gates)), "name": [gate.name for gate in gates]}
    fields |= {name: [count[name] for count in counts] for name in ("n_crossings", "n_unseen", "n_vessels")}
    fields |= {name: np.array([count[name] for count in counts], float) for name in ("per_day", "length_m")}
    for side, way in (("right", 1), ("left", -1)):
        ways = [next(one for one in count["ways"] if one["way"] == way) for count in counts]
        fields[f"to_{side}"] = [one["direction"] for one in ways]
        fields[f"n_{side}"] = [one["n_crossings"] for one in ways]
    return gis.Layer("MultiLineString", np.array([gate.line for gate in gates], object), fields)


def _histograms_layer(gates: list[Gate], counts: list[Count]) -> gis.Layer:
    """Bars that stand on the gate and point the way that their ships go."""
    corners, rows = [], []
    for gate_id, (gate, count) in enumerate(zip(gates, counts, strict=True)):
        tallest = max(max(way["histogram"]) for way in count["ways"])
        for way in count["ways"]:
            edges = np.linspace(0, gate.length_m, len(way["histogram"]) + 1)
            middles, segment = gate.place((edges[:-1] + edges[1:]) / 2)
            for bar in np.flatnonzero(way["histogram"]):
                metres = np.radians(RADIUS_M) * np.array([np.cos(np.radians(middles[bar, 1])), 1])
                along = np.diff(gate.segments[segment[bar]], axis=0)[0] * metres
                along /= np.hypot(*along)
                height_m = way["histogram"][bar] / tallest * _TALLEST_BAR * gate.length_m
                half, up = along * edges[1] / 2, way["way"] * np.array([along[1], -along[0]]) * height_m
                corners.append(middles[bar] + np.array([-half, half, up + half, up - half]) / metres)
                rows.append((gate_id, gate.name, way["direction"], *edges[bar : bar + 2], way["histogram"][bar]))
    kinds = {"gate_id": int, "gate": object, "direction": object, "from_m": float, "to_m": float, "n_crossings": int}
    fields: Any = {name: np.array([row[at] for row in rows], kind) for at, (name, kind) in enumerate(kinds.items())}
    return gis.Layer("Polygon", shapely.polygons(np.reshape(corners, (-1, 4, 2))), fields)


def _summary(counts: list[Count], settings: GateSettings) -> list[str]:
    seen, unseen = (sum(count[key] for count in counts) for key in ("n_crossings", "n_unseen"))
    sentences = [f"Crossings: {seen:,}, at {len(counts):,} {'gate' if len(counts) == 1 else 'gates'}."]
    if unseen:
        sentences.append(
            f"Counted apart: {unseen:,} on unobserved legs, over 1 km and {settings.unseen_min:g} min each; "
            "for sparse AIS raise 'Longest trusted leg' (--unseen-min)."
        )
    if not seen + unseen:
        sentences.append("No ship crossed: check that the gates lie across the traffic.")
    return sentences


def by_direction(counts: list[Count]) -> dict[str, Any]:
    figures = {
        "n_crossings": ("Crossings", 0),
        "per_day": ("Per day", 1),
        "n_unseen": ("Unobserved", 0),
        "n_vessels": ("Vessels", 0),
        "mean_sog": ("Mean speed (kn)", 1),
        "mean_offset_m": ("Mean offset (m)", 0),
        "sd_offset_m": ("SD of offset (m)", 0),
    }
    rows = [
        [count["name"], way["direction"]]
        + ["" if way[key] is None else f"{way[key]:,.{digits}f}" for key, (_, digits) in figures.items()]
        for count in counts
        for way in count["ways"]
    ]
    columns = ["Gate", "Direction", *(words for words, _ in figures.values())]
    return {"title": "Crossings by direction", "columns": columns, "rows": rows}


def by_type(counts: list[Count]) -> dict[str, Any]:
    ways = [(count["name"], way) for count in counts for way in count["ways"]]
    kinds = [kind for kind in SHIP_TYPES if any(kind in way["ship_types"] for _, way in ways)]
    rows = [[name, way["direction"], *(way["ship_types"].get(kind, 0) for kind in kinds)] for name, way in ways]
    columns = ["Gate", "Direction", *(SHIP_TYPES[kind] for kind in kinds)]
    return {"title": "Crossings by ship type", "columns": columns, "rows": rows}


def histogram(count: Count) -> dict[str, Any]:
    bins = len(count["ways"][0]["histogram"])
    middles = ((np.arange(bins) + 0.5) * count["length_m"] / bins).tolist()
    return {
        "title": count["name"],
        "kind": "bar",
        "x_label": "Offset from the start of the gate (m)",
        "y_label": "Crossings",
        "series": [{"label": way["direction"], "x": middles, "y": way["histogram"]} for way in count["ways"]],
    }
