"""Open a file of any format as a sheet."""

import errno
import lzma
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial

import pyarrow as pa

from ...base.errors import UserError, explain
from ...files.limits import TEXT_CHARACTERS
from ..columns.names import known_names, role_named
from ..sheet import Batch, Sheet
from ..sources import LAYERS, PARQUET, WORKBOOKS, Source
from ..steps import ReadSettings
from . import containers, delimited, documents, json_lines, text
from .calendar import with_time_joined
from .nmea.log import SENTENCE, open_nmea
from .records import records_sheet

_FAILURES = (
    OSError,
    EOFError,
    RuntimeError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    pa.ArrowInvalid,
)
_HEAD_CHARACTERS = 1 << 16
# What GDAL knows better: layers of points, and anything that names its CRS.
_GIS_JSON = re.compile(
    r'(?s)^(?=.*"FeatureCollection")(?=.*Point")|"(crs|spatialReference|coordRefSys|Topology)"\s*[:,]\s*["{]'
)
_GIS_XML = re.compile(r"opengis\.net|<OGRVRT|<kml")


@contextmanager
def open_sheet(source: Source, settings: ReadSettings, numbered: bool = False) -> Iterator[Sheet]:
    """A failure to read the file comes as a sentence that names it. The caller's own, such as a full disk, pass.

    If `numbered`, the batches of a table or a log that is text have their `lines`.
    """
    with ExitStack() as stack:
        with _blaming(source):
            sheet = with_time_joined(_open(source, settings, stack, numbered))

        def batches(wanted: list[int], rows: int) -> Generator[Batch, None, None]:
            with _blaming(source):
                yield from sheet.batches(wanted, rows)

        yield replace(sheet, batches=lambda wanted, rows: stack.enter_context(closing(batches(wanted, rows))))


@contextmanager
def _blaming(source: Source) -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        if isinstance(error, OSError) and error.errno:  # the system's own failure says nothing of the content
            error.filename = error.filename or str(source.path)
            raise UserError(explain(error)) from None
        cause = str(error).split("\n")[0].split(". ")[0].rstrip(".")
        raise UserError(
            "'{file}' is damaged or cut off ({cause}): fetch or save it again.", file=source.name, cause=cause
        ) from None


def _open(source: Source, settings: ReadSettings, stack: ExitStack, numbered: bool) -> Sheet:
    if source.suffix in LAYERS or (source.suffix == ".gpx" and settings.layer):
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
    return replace(_open_text(source, settings, encoding, numbered), encoding=encoding)


def _open_text(source: Source, settings: ReadSettings, encoding: str, numbered: bool) -> Sheet:
    head = text.head_of(source, encoding, _HEAD_CHARACTERS)
    start, top = head.lstrip(), head.lstrip().partition("\n")[0]
    is_document = bool(re.match(r'\{\s*["}]|\[\s*([\[{"\]]|$)', start))
    if sentence := SENTENCE.search(head):
        above, _, before = head[: sentence.start()].rpartition("\n")
        line = before + head[sentence.start() :].partition("\n")[0]
        is_spread = is_document and (line.count("{") not in (1, 2) or len(line) > TEXT_CHARACTERS or "[{" in line)
        if not _is_decoded(head if is_spread else line if "{" in line else above, is_spread):
            return open_nmea(source, encoding, is_spread, numbered and not is_spread)
    is_binary = sum(letter < " " and not letter.isspace() for letter in head[:1000]) > 10
    is_xml = bool(re.match(r"<[?!]|<[\w:.-]+(\s+[\w:.-]+=|\s*>\s*<)", start))
    has_header = "{" not in top and known_names(re.split(r"[,;\t|]", top)) > 1
    if not (is_binary or is_xml or has_header) and json_lines.is_json_lines(head) and not _is_one_layer(start):
        return records_sheet("JSON", source.name, partial(json_lines.line_records, source, encoding))
    if is_binary or (is_document and _GIS_JSON.search(head)) or (is_xml and _GIS_XML.search(head[:2000])):
        return containers.open_layer(source, settings.layer)
    if is_document or is_xml:
        read = documents.xml_records if is_xml else documents.json_records
        return records_sheet("XML" if is_xml else "JSON", source.name, partial(read, source, encoding))
    return delimited.open_delimited(source, encoding, numbered)


def _is_decoded(text: str, is_spread: bool) -> bool:
    """Whether a header or a record names fields of a fix, beside which the sentences are only kept."""
    names = set(re.findall(r'"([^"]+)"\s*:', text) if "{" in text else re.split(r'[,;\t|"\n]', text[:8000]))
    # AIS-catcher's lines may give the position, and leave all else in the sentences.
    return (is_spread or "rxtime" not in names) and {"mmsi", "lon", "lat"} <= set(map(role_named, names))


def _is_one_layer(head: str) -> bool:
    return bool(_GIS_JSON.search(head)) and head.count('"features"') == 1
