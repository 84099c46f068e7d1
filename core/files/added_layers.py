"""What the analyst has saved into a result's GeoPackage, such as layers and styles, goes on into the next result."""

import sqlite3
from collections.abc import Collection
from pathlib import Path

from ..base.results import address_of, quoted, read_record, writing

_BOOKKEEPING = ("gpkg_", "rtree_", "sqlite_")


def keep_added_layers(old: Path, draft: Path, superseded: Collection[str] = ()) -> None:
    """Tables are copied as they are, so that rasters and anything else that GDAL would not write back stay too."""
    record = read_record(draft) if draft.suffix.lower() == ".gpkg" else None
    if not (record and read_record(old, record["step"])):
        return
    with writing(draft) as database:
        database.execute("ATTACH ? AS old", [f"{address_of(old)}?mode=ro"])
        entries = database.execute("SELECT type, name, tbl_name, sql FROM old.sqlite_master WHERE sql > ''").fetchall()
        tables = {name.lower() for kind, name, *_ in entries if kind in ("table", "view")}
        own = {name for name in tables if name.startswith("sealane_")} | {name.lower() for name in superseded}
        own |= {name for name in _names(database) if not name.startswith(_BOOKKEEPING)}
        if all(name in own or name.startswith(_BOOKKEEPING) for name in tables):
            return
        own |= {f"rtree_{name}_geom{part}" for name in own for part in ("", "_node", "_rowid", "_parent")}
        # Rows go in before the triggers exist, which call GDAL's own functions.
        for kind, name, table, sql in sorted(
            entries, key=lambda entry: (entry[0] != "table", "VIRTUAL" not in entry[3])
        ):
            if table.lower() in own or name.startswith("sqlite_"):
                continue
            if is_new := name.lower() not in _names(database):
                database.execute(sql)
            if kind == "table" and (is_new or name.startswith("gpkg_")):
                _copy_rows(database, name, own if name.startswith("gpkg_") else ())


def _names(database: sqlite3.Connection) -> set[str]:
    return {name.lower() for (name,) in database.execute("SELECT name FROM main.sqlite_master")}


def _copy_rows(database: sqlite3.Connection, table: str, unless_of: Collection[str]) -> None:
    """`unless_of` are the layers whose rows in the GeoPackage's own lists are left behind."""
    ours, theirs = (
        [row[1] for row in database.execute(f"PRAGMA {file}.table_info({quoted(table)})")] for file in ("main", "old")
    )
    columns = ", ".join(quoted(name) for name in ours if name in theirs)
    left = list(unless_of) if "table_name" in theirs else []
    wanted = f"WHERE lower(coalesce(table_name, '')) NOT IN ({', '.join('?' * len(left))})" if left else ""
    database.execute(
        f"INSERT OR IGNORE INTO main.{quoted(table)} ({columns}) SELECT {columns} FROM old.{quoted(table)} {wanted}",  # nosec B608
        left,
    )
