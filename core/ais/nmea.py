"""Raw NMEA logs. A row is one sentence; pyais decodes it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import pyarrow as pa

from ..base.vessels import ATTRIBUTES
from ..files.limits import TEXT_CHARACTERS
from . import reasons, text
from .resolution import LONG_RANGE
from .sheet import Batch, Sheet
from .sources import Source

SENTENCE = re.compile(r"[!$][A-Z]{2}VD[MO],(\d),(\d),(\w*),(\w?),([^,*]*),\d\*[0-9A-Fa-f]{2}")
_TAG_BLOCK = re.compile(r"\\([^\\]*)\\")
_TAG_TIME = re.compile(r"(?:^|,)c:(\d+(?:\.\d+)?)")
_PGHP = re.compile(r"\$PGHP,1,(\d{4}),(\d+),(\d+),(\d+),(\d+),(\d+),(\d+),")
_STAMP = re.compile(
    r"(?<![\w.:+-])(?:(?:\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}[T_\s,;]+|[A-Za-z]{3}\s+\d\d?\s+|\d{4} )"
    r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
    r"(?:\s?[AP]M)?(?:\s?(?:Z|UTC|[-+]\d\d:?\d\d))?|\d{8}[T_ ]\d{6}Z?|(?:\d{9,10}|\d{13,14})(?:\.\d+)?)(?![\w:])"
)
_SCHEMA = pa.schema(
    [("mmsi", pa.string()), ("time", pa.string())]
    + [(name, pa.float64()) for name in ("lon", "lat", "sog", "cog", "heading")]
    + [(one.spellings.split()[0], pa.string()) for one in ATTRIBUTES]
    + [("message type", pa.int64())]
)
_LINE_CHARACTERS = 200  # generous, because rows of Python objects weigh much more than columns
_FROM_SHIPS = {1, 2, 3, 5, 18, 19, 24, 27}
_STATIC = {5, 19, 24}
_FROM_STATIONS = {4, 9, 21}  # base stations, aircraft, buoys


def is_nmea(head: str) -> bool:
    return bool(SENTENCE.search(head))


def open_nmea(source: Source, encoding: str) -> Sheet:
    def batches(wanted: list[int], rows: int) -> Iterator[Batch]:
        log = _Log()
        for block, share in text.blocks(source, encoding, min(rows, 50_000) * _LINE_CHARACTERS):
            log.dropped = Counter()
            found = [row for line in block.split("\n") if (row := log.read(line))]
            yield Batch(_columns(found, wanted), share, log.dropped)
        yield Batch(_columns([], wanted), 1.0, Counter({reasons.BROKEN: sum(map(len, log.waiting.values()))}))

    return Sheet("NMEA", _SCHEMA.names, batches, standard_units=True)


def _columns(rows: list[tuple[Any, ...]], wanted: list[int]) -> list[pa.Array]:
    return [pa.array([row[index] for row in rows], _SCHEMA.types[index]) for index in wanted]


class _Log:
    """Turns lines into rows. It holds what spans lines: a $PGHP time, and the parts of long messages."""

    def __init__(self) -> None:
        self.dropped: Counter[str] = Counter()
        self.waiting: dict[tuple[str, ...], list[tuple[str, str | None]]] = {}
        self._announced: str | None = None
        self._begun = False

    def read(self, line: str) -> tuple[Any, ...] | None:
        if len(line) > TEXT_CHARACTERS:
            self.dropped[reasons.BROKEN] += 1
            return None
        sentence = SENTENCE.search(line)
        if not sentence:
            self._other_line(line)
            return None
        self._begun = True
        time = _time_beside(line[: sentence.start()], line[sentence.end() :]) or self._announced
        count, number, *identity, _ = sentence.groups()
        if number == count:
            self._announced = None
        if not _checksum_holds(sentence[0]):
            self.dropped[reasons.CHECKSUM] += 1
            return None
        parts = [(sentence[0], time)]
        if count != "1":
            key = (count, *identity)
            earlier = self.waiting.pop(key, [])
            if number == "1":
                self.dropped[reasons.BROKEN] += len(earlier)
            else:
                parts = earlier + parts
            if len(parts) != int(number):
                self.dropped[reasons.BROKEN] += len(parts)
                return None
            if number != count:
                self.waiting[key] = parts
                return None
        return self._row(parts)

    def _row(self, parts: list[tuple[str, str | None]]) -> tuple[Any, ...] | None:
        fields = _decode(*(sentence for sentence, _ in parts))
        if isinstance(fields, str):
            self.dropped[fields] += len(parts)
            return None
        self.dropped[reasons.NO_POSITION] += len(parts) - 1
        return (fields[0], next((time for _, time in parts if time), None), *fields[1:])

    def _other_line(self, line: str) -> None:
        if pghp := _PGHP.search(line):
            self._announced = "{}-{:0>2}-{:0>2}T{:0>2}:{:0>2}:{:0>2}.{:0>3}Z".format(*pghp.groups())
        elif (tags := _TAG_BLOCK.fullmatch(line.strip())) and (time := _TAG_TIME.search(tags[1])):
            self._announced = time[1]
        elif re.search(r"\$[A-Z]{4,},.*\*|^\s*#|^[\s,;]*$", line):
            pass  # another instrument, a comment or an empty row
        elif self._begun or "VDM" in line:  # what comes before the first sentence is a title or a header
            self.dropped[reasons.BROKEN] += 1
            self._announced = None


def _time_beside(before: str, after: str) -> str | None:
    for tags in _TAG_BLOCK.findall(before):
        if time := _TAG_TIME.search(tags):
            return time[1]
    stamps = _STAMP.findall(_TAG_BLOCK.sub(" ", before)) + _STAMP.findall(after)[::-1]
    # Nine digits may be an MMSI, so they are the last resort.
    stamp = min(stamps, key=lambda stamp: len(stamp) == 9, default=None)
    return stamp and stamp.replace(";", " ")


def _checksum_holds(sentence: str) -> bool:
    from pyais.util import checksum

    return bool(checksum(sentence[1:-3].encode()) == int(sentence[-2:], 16))


@lru_cache(maxsize=10_000)  # static messages repeat every few minutes
def _decode(*sentences: str) -> tuple[Any, ...] | str:
    """A message's fields as `_SCHEMA` orders them, less the time; or the reason to drop it."""
    import pyais
    from pyais.exceptions import AISBaseException

    payload = sentences[0].split(",")[5]
    kind = (ord(payload[0]) - 48) if payload else 0
    if kind in _FROM_STATIONS:  # no fix, but its time shows that the receiver was listening
        return "station", *[None] * (len(_SCHEMA) - 3), kind
    if kind not in _FROM_SHIPS:
        return reasons.NO_POSITION
    if kind in (1, 2, 3, 18) and len(payload) < 28:  # a shortened position decodes to a wrong one
        return reasons.BROKEN
    try:
        message = pyais.decode(*sentences)
    except (AISBaseException, ValueError):
        return reasons.BROKEN
    lon, lat, sog, cog, heading = (
        getattr(message, name, None) for name in ("lon", "lat", "speed", "course", "heading")
    )
    if kind == LONG_RANGE and sog == 63:  # its own "not available"
        sog = None
    if message.mmsi is None:
        return reasons.BROKEN
    about = (_attribute(message, one.nmea) if kind in _STATIC else None for one in ATTRIBUTES)
    return f"{message.mmsi:09d}", lon, lat, sog, cog, heading, *about, kind


def _attribute(message: Any, names: tuple[str, ...]) -> str | None:
    values = [value for name in names if (value := getattr(message, name, None))]
    return None if not values else values[0] if isinstance(values[0], str) else str(sum(values))
