"""The SHA-256 of the files that AIS comes from, by which a case file shows that they are still the same."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from .sources import Source

_BLOCK_BYTES = 1 << 22


def hashes_of(source: Source, is_over: Callable[[], bool] = bool) -> dict[str, str]:
    """By the name of each of its files; of the archive, for a member of one."""
    found = {}
    for path in _lasting(source):
        digest = hashlib.sha256()
        with path.open("rb", buffering=0) as file:
            while block := file.read(_BLOCK_BYTES):
                if is_over():
                    raise CancelledError
                digest.update(block)
        found[path.name] = digest.hexdigest()
    return found


class Hasher:
    """It works on a thread of its own, which does not hold up the others, while the files are read."""

    def __init__(self) -> None:
        self._pool, self._over = ThreadPoolExecutor(1), threading.Event()
        self._started: dict[Path, tuple[object, Future[dict[str, str]]]] = {}

    def start(self, sources: Iterable[Source]) -> None:
        """Before they are read."""
        for path, source in {source.path: source for source in sources}.items():
            self._started[path] = _state(source), self._pool.submit(hashes_of, source, self._over.is_set)

    def of(self, source: Source) -> Callable[[], dict[str, str]]:
        """Calling it waits. A file that changed meanwhile, as a live log does, has none: it is not what was read."""

        def wait() -> dict[str, str]:
            before, future = self._started[source.path]
            with suppress(OSError):
                hashes = future.result()
                if _state(source) == before:
                    return hashes
            return {}

        return wait

    def close(self) -> None:
        self._over.set()
        self._pool.shutdown(cancel_futures=True)


def _lasting(source: Source) -> list[Path]:
    """QGIS leaves empty journals and locks beside a layer that it only shows."""
    files = (path for path in source.files if path.is_file() and path.suffix != ".lock")
    return [path for path in files if path == source.path or path.stat().st_size]


def _state(source: Source) -> object:
    return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, _lasting(source))]
