"""Voyages and stops as tables with WKB geometry, ready for the GeoPackage."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from ..ais.rows import Rows
from ..files.gis import lines, write_rows
from ..geo.geodesy import KNOT_MS, to_lonlat
from ..tracks.motion import Motion
from .splitting import Spans

_VESSELS = pa.schema(
    [("mmsi", pa.string()), ("name", pa.string()), ("ship_type", pa.string()), ("length_m", pa.float64())]
)


def instants(time_ms: np.ndarray) -> pa.Array:
    return pa.array(time_ms, pa.timestamp("ms", tz="UTC"))


def vessel_table(vessels: dict[str, dict[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist([{"mmsi": mmsi, **known} for mmsi, known in vessels.items()], _VESSELS)


def voyage_table(voyages: Spans, rows: Rows, motion: Motion, vessels: pa.Table) -> pa.Table:
    fixes, offsets = voyages.fixes()
    length_m = voyages.over_legs(np.add, motion.metres)
    figures = {
        "n_fixes": np.diff(offsets),
        "length_m": length_m,
        "mean_sog": length_m / motion.seconds_between(voyages.first, voyages.last) / KNOT_MS,
    }
    return _table("voyage_id", voyages, rows, vessels, figures, lines(rows.lon[fixes], rows.lat[fixes], offsets))


def stop_table(stops: Spans, rows: Rows, motion: Motion, vessels: pa.Table, in_voyage: np.ndarray) -> pa.Table:
    """A stop counts only its own fixes: its first and last may be a voyage's."""
    fixes, offsets = stops.fixes()
    counts = np.diff(offsets)
    sums = np.add.reduceat(motion.xyz[fixes], offsets[:-1]) if len(stops) else np.empty((0, 3))
    figures = {
        "n_fixes": counts - in_voyage[stops.first] - in_voyage[stops.last],
        "duration_s": motion.seconds_between(stops.first, stops.last),
    }
    return _table("stop_id", stops, rows, vessels, figures, shapely.points(*to_lonlat(sums / counts[:, None])))


def _table(key: str, spans: Spans, rows: Rows, vessels: pa.Table, figures: dict[str, Any], shapes: Any) -> pa.Table:
    ships = vessels.take(rows.vessel[spans.first])
    return pa.table(
        {
            key: np.arange(len(spans)),
            "mmsi": ships["mmsi"],
            "start_time": instants(rows.time_ms[spans.first]),
            "end_time": instants(rows.time_ms[spans.last]),
            **figures,
            "name": ships["name"],
            "ship_type": ships["ship_type"],
            "ship_length_m": ships["length_m"],
            "geom": pa.array(shapely.to_wkb(shapes), pa.large_binary()),
        }
    )


def write_layer(path: Path, name: str, geometry_type: str, tables: Iterator[pa.Table]) -> None:
    """Write the tables as one layer, holding one at a time, and number their first column through."""
    first = next(tables)
    failures: list[BaseException] = []
    written = 0

    def batches() -> Iterator[pa.RecordBatch]:
        nonlocal written
        try:
            for table in chain([first], tables):
                yield from table.set_column(0, table.field(0), pc.add(table[0], written)).to_batches()
                written += len(table)
        except BaseException as failure:  # GDAL would pass on only its text
            failures.append(failure)
            raise

    stream = pa.RecordBatchReader.from_batches(first.schema, batches())
    try:
        write_rows(path, name, geometry_type, stream, lambda: written)
    finally:
        if failures:
            raise failures[0]
