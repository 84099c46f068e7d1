"""A package's data of the whole world, cut once into tiles, so that a study reads only its own."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from ..base.cache import cache_folder
from ..base.progress import Progress
from ..base.results import address_of, query, writing
from ..files.atomic import DRAFTS, scratch_folder
from ..geo.land import Tile

TileRows = Iterable[tuple[Tile, str, bytes]]  # what there is of each kind on each tile


class Index:
    def __init__(self, package: str, make: Callable[[], TileRows], progress: Progress, edition: int = 1) -> None:
        """`edition` goes up whenever `make` gives other rows."""
        self.path: Path = cache_folder() / f"{package}-{version(package)}-{edition}.sqlite"
        if self._is_whole():
            return
        progress(0.0, "Indexing the world's shores and places, once")
        with scratch_folder(self.path.parent) as scratch, FileLock(self.path.with_suffix(".lock")):
            if not self._is_whole():
                with writing(draft := scratch / DRAFTS / self.path.name) as database:
                    database.execute("CREATE TABLE tiles (x, y, kind, content, PRIMARY KEY (x, y, kind))")
                    rows = ((*tile, kind, content) for tile, kind, content in make())
                    database.executemany("INSERT INTO tiles VALUES (?, ?, ?, ?)", rows)
                draft.replace(self.path)

    def read(self, tiles: Iterable[Tile], kind: str) -> dict[Tile, bytes]:
        with closing(sqlite3.connect(f"{address_of(self.path)}?mode=ro&immutable=1", uri=True)) as database:
            wanted = "SELECT content FROM tiles WHERE x = ? AND y = ? AND kind = ?"
            return {tile: row[0] for tile in tiles for row in database.execute(wanted, (*tile, kind))}

    def _is_whole(self) -> bool:
        return bool(query(self.path, "SELECT 1 FROM tiles ORDER BY rowid DESC LIMIT 1"))
