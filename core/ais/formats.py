"""Open a file of any format as a sheet."""

import errno
import lzma
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import pyarrow as pa

from ..base.errors import UserError, explain
from . import containers, delimited, nmea, text
from .sheet import Batch, Sheet
from .sources import LAYERS, PARQUET, WORKBOOKS, Source
from .steps import ReadSettings

_HEAD_CHARACTERS = 1 << 16


@contextmanager
def open_sheet(source: Source, settings: ReadSettings) -> Iterator[Sheet]:
    """A failure to read the file comes as a sentence that names it. The caller's own, such as a full disk, pass."""
    with ExitStack() as stack:
        with _blaming(source):
            sheet = _open(source, settings, stack)

        def batches(wanted: list[int], rows: int) -> Generator[Batch, None, None]:
            with _blaming(source):
                yield from sheet.batches(wanted, rows)

        yield replace(sheet, batches=lambda wanted, rows: stack.enter_context(closing(batches(wanted, rows))))


@contextmanager
def _blaming(source: Source) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowInvalid) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        if isinstance(error, OSError) and error.errno:  # the system's own failure says nothing of the content
            error.filename = error.filename or str(source.path)
            raise UserError(explain(error)) from None
        cause = str(error).split("\n")[0].split(". ")[0].rstrip(".")
        raise UserError(
            "'{file}' is damaged or cut off ({cause}): fetch or save it again.", file=source.name, cause=cause
        ) from None


def _open(source: Source, settings: ReadSettings, stack: ExitStack) -> Sheet:
    if source.suffix in LAYERS:
        return containers.open_layer(source, settings.layer)
    with source.open() as stream:
        magic = stream.read(8) or b""
    if not magic:
        raise UserError("'{file}' is empty: choose a file with AIS rows in it.", file=source.name)
    if magic.startswith(b"PAR1") or source.suffix in PARQUET:
        return containers.open_parquet(source, stack)
    # Web exports call their CSV .xls, so the content has to agree with the name.
    if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        if source.suffix in WORKBOOKS:
            return containers.open_workbook(source, settings.layer, stack)
        if source.suffix == ".zip":
            raise UserError(
                "'{file}' is cut off, or is an archive within an archive: fetch or unpack it.", file=source.name
            )
    encoding = settings.encoding or text.detect_encoding(source)
    with closing(text.blocks(source, encoding, _HEAD_CHARACTERS)) as blocks:
        head, _ = next(blocks, ("", 0))
    if nmea.is_nmea(head):
        return nmea.open_nmea(source, encoding)
    is_binary = sum(letter < " " and not letter.isspace() for letter in head[:1000]) > 10
    if is_binary or head.lstrip().startswith(("{", "<?xml")):
        return containers.open_layer(source, settings.layer)
    return delimited.open_delimited(source, encoding, head)
