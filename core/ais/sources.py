"""What the user named, as a list of files to read: folders and archives are opened out."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from ..base.errors import UserError
from . import limits

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
PARQUET = {".parquet", ".geoparquet", ".pq"}
LAYERS = [
    ".gpkg",
    ".shp",
    ".geojsonl",
    ".geojsons",
    ".fgb",
    ".gdb",
    ".kml",
    ".kmz",
    ".gml",
    ".sqlite",
    ".tab",
    ".mif",
    ".vrt",
]
# What lies beside the data in a supplier's folder or archive.
_COMPANIONS = {".dbf", ".shx", ".prj", ".cpg", ".qix", ".sbn", ".sbx", ".qml", ".qmd", ".qgs", ".qgz", ".xsd"}
_COMPANIONS |= {".gfs", ".csvt", ".md", ".pdf", ".doc", ".docx", ".htm", ".html", ".png", ".jpg", ".ini", ".db"}
_COMPANIONS |= {".md5", ".sha256", ".gpkg-wal", ".gpkg-shm", ".map", ".id", ".mid"}
_ZIP_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA}
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}


@dataclass(frozen=True)
class Source:
    path: Path
    member: str = ""  # within a zip archive

    @property
    def name(self) -> str:
        return f"{self.path.name}/{self.member}" if self.member else self.path.name

    @property
    def full_path(self) -> str:
        return str(self.path / self.member)

    @property
    def suffix(self) -> str:
        """The ending that tells the format: `.csv` for `a.csv.gz`."""
        name = PurePosixPath(self.name.lower())
        return PurePosixPath(name.stem).suffix if name.suffix in (".gz", ".bz2", ".xz", ".zst") else name.suffix

    @property
    def files(self) -> list[Path]:
        """Those on the disk that hold it. Some formats keep their data in several."""
        path = self.path
        if path.is_dir():
            return sorted(path.iterdir())
        ends = (".dat", ".dbf", ".gpkg-wal", ".prj")
        return [path, *(other for end in ends if (other := path.with_suffix(end)).exists())]

    @contextmanager
    def open(self) -> Iterator[Unpacked]:
        with ExitStack() as stack:
            file = stack.enter_context(self.path.open("rb"))
            stream: Any = file
            size = self.path.stat().st_size
            start = 0
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(file))
                entry = archive.getinfo(self.member)
                if entry.flag_bits & 1 or entry.compress_type not in _ZIP_METHODS:
                    raise UserError(
                        "'{file}' has a password or an unusual compression: unpack it first.", file=self.name
                    )
                stream, size, start = stack.enter_context(archive.open(entry)), entry.compress_size, entry.header_offset
            magic = stream.peek(8)
            for mark, unpacker in _UNPACKERS.items():
                if magic.startswith(mark):
                    stream = stack.enter_context(unpacker(stream))
            yield Unpacked(self.name, stream, lambda: file.tell() - start, size)


class Unpacked(io.RawIOBase):
    """A file's bytes after decompression, refused once they outgrow the packed ones beyond reason."""

    def __init__(self, name: str, stream: IO[bytes], position: Callable[[], int], size: int) -> None:
        self._name, self._stream, self._position, self._size, self._given = name, stream, position, size, 0

    @property
    def share(self) -> float:
        return self._position() / max(self._size, 1)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        self._given += count
        if self._given > max(limits.UNPACK_FREE_BYTES, limits.UNPACK_RATIO * self._position()):
            raise UserError(
                "'{file}' unpacks to over {most} times its size, which no AIS does: "
                "check the file, or unpack it first.",
                file=self._name,
                most=limits.UNPACK_RATIO,
            )
        return count


def find_sources(paths: Sequence[Path]) -> list[Source]:
    sources: list[Source] = []
    for path in paths:
        if not path.exists():
            raise UserError("'{path}' does not exist: check the path.", path=path)
        found = [source for file in _files(path.resolve()) for source in _members(file)]
        if not found:
            raise UserError("'{path}' holds no AIS files: choose another folder or archive.", path=path)
        sources += found
    return sources


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir() or path.suffix.lower() == ".gdb":
        yield path
        return
    for child in map(path.joinpath, _data_among(sorted(child.name for child in path.iterdir()))):
        # A study kept among its own inputs must not be read back in, and a linked folder can form a loop.
        passed_over = child.is_dir() and (child.is_symlink() or (child / "study.json").exists())
        if not passed_over:
            yield from _files(child)


def _members(path: Path) -> list[Source]:
    if path.suffix.lower() != ".zip" or not zipfile.is_zipfile(path):
        return [Source(path)]
    try:
        with zipfile.ZipFile(path) as archive:
            names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    except zipfile.BadZipFile:
        return [Source(path)]  # reading it names the damage
    databases = {name[: name.lower().index(".gdb/") + 4] for name in names if ".gdb/" in name.lower()}
    files = {name for name in names if ".gdb/" not in name.lower()}
    return [Source(path, name) for name in _data_among(sorted(files | databases))]


def _data_among(names: list[str]) -> list[str]:
    """XML beside other files describes them."""
    names = [name for name in names if all(map(_may_be_data, name.split("/")))]
    return [name for name in names if not name.lower().endswith(".xml")] or names


def _may_be_data(name: str) -> bool:
    name = name.lower()
    hidden_or_notes = name.startswith((".", "~$", "__macosx", "_success", "readme", "license", "licence"))
    return not hidden_or_notes and PurePosixPath(name).suffix not in _COMPANIONS
