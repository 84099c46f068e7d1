"""A log as a sheet. A row is one sentence."""

import re
from collections import Counter
from collections.abc import Generator, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....files.limits import TEXT_CHARACTERS
from ... import reasons
from ...sheet import Batch, Sheet, one_ahead
from ...sources import Source
from ...values import matches
from .. import text
from .clocks import Clocks
from .lines import PADDING, Lines
from .messages import MESSAGE_ROLES, Messages, is_of_use
from .parts import Joiner
from .stamps import one_to_a_line, stamps_of

SENTENCE = re.compile(r"[!$][A-Z][A-Z\d]VD[MO],\d,\d,\w*,\w*,[^,*\n]*,[^*\n]{0,20}\*[\dA-Fa-f]{2}")
_ROLES = ["mmsi", "time", *MESSAGE_ROLES, "station"]
_LINE = "line"
_LINE_CHARACTERS = 20  # under a line's length, so that a block's arrays stay in the processor's cache
_NO_ROW = r"^\s*#|^[\s,;]*$|^\s*\\[^\\]*\\\s*$"  # a comment, an empty row, a tag block alone


def open_nmea(source: Source, encoding: str, is_document: bool = False, numbered: bool = False) -> Sheet:
    """A document is JSON whose records do not have a line each."""

    def batches(wanted: list[int], rows: int) -> Generator[Batch, None, None]:
        log, roles = _Log(), [_ROLES[index] for index in wanted]
        asked = roles + [_LINE] * numbered
        # NMEA is ASCII. Noise on the line fails a checksum, and is counted.
        size = rows * _LINE_CHARACTERS
        for block, share in (
            _records(source, encoding, size) if is_document else text.blocks(source, encoding, size, "replace")
        ):
            if "\\u00" in block:  # some writers of JSON escape these letters
                block = re.sub(r"\\u00(3[cde]|60)", lambda code: chr(int(code[1], 16)), block, flags=re.IGNORECASE)
            columns, dropped = log.read(block.encode("ascii", "replace").removesuffix(b"\n") + b"\n", asked)
            yield Batch(columns[: len(roles)], share, dropped, lines=columns[-1] if numbered else None)
        yield Batch([pa.nulls(0) for _ in roles], 1.0, Counter({reasons.BROKEN: log.joiner.unfinished()}))

    roles = {role: index for index, role in enumerate(_ROLES)}
    return Sheet("NMEA", _ROLES, one_ahead(batches), roles=roles, standard_units=True)


def _records(source: Source, encoding: str, characters: int) -> Iterator[tuple[str, float]]:
    """A line for each innermost object."""
    left = ""
    for piece, share in text.pieces(source, encoding, characters):
        done, _, left = (left + piece).rpartition("}")
        left = left[-TEXT_CHARACTERS:]
        yield "\n".join(re.findall(r"\{[^{}]*\}", re.sub(r"\n\s*", "", done) + "}")), share


class _Log:
    """It holds what spans blocks."""

    def __init__(self) -> None:
        self.joiner, self._clocks, self._begun = Joiner(), Clocks(), False
        self._lines_read = 0

    def read(self, block: bytes, roles: list[str]) -> tuple[list[pa.Array], Counter[str]]:
        lines = one_to_a_line(block)
        sentences = np.flatnonzero(lines.is_ais & lines.is_whole)
        commas, formed = lines.fields(sentences)
        others = np.flatnonzero(~lines.is_ais)
        texts = lines.texts(lines.start[others], lines.end[others]).cast(pa.string())
        is_row = self._rows(lines, others, texts)
        dropped = Counter({reasons.BROKEN: int(is_row.sum() - formed.sum())})
        sound = formed & lines.is_sound[sentences]
        dropped[reasons.CHECKSUM] = int(formed.sum() - sound.sum())
        sentences, commas = sentences[sound], commas[sound]

        times = stamps_of(lines, sentences)
        if len(others) or times.null_count:
            times = pc.coalesce(
                times, self._clocks.announced(lines, others, texts, np.flatnonzero(is_row)).take(sentences)
            )
        messages, last, n_parts, times = self._messages(lines, sentences, commas, times, dropped)
        dropped[reasons.BROKEN] += self.joiner.orphans + int(n_parts[messages.is_broken].sum())
        dropped[reasons.NO_POSITION] += int((n_parts - 1)[~messages.is_broken].sum())
        self.joiner.orphans = 0
        tick, ticks = self._clocks.ticks(lines, others, texts)
        if times.null_count and ticks.null_count < len(ticks):
            place = messages.numbers("lon") + messages.numbers("lat") * 1j
            stopped = self._clocks.have_stopped(tick[last], len(ticks), messages.mmsi, place)
            times = pc.coalesce(times, ticks.take(pa.array(tick[last], mask=stopped)))

        own = {"mmsi": _ids(messages.mmsi), "time": times, "station": pa.array(messages.kind)}
        if _LINE in roles:
            own[_LINE] = pa.array(self._lines_read + 1 + lines.origin[last], mask=n_parts > 1)
            self._lines_read += block.count(b"\n")
        columns = [own[role] if role in own else messages.column(role) for role in roles]
        if messages.is_broken.any():
            columns = (
                pa.record_batch(columns, names=list(map(str, range(len(roles))))).filter(~messages.is_broken).columns
            )
        return columns, dropped

    def _rows(self, lines: Lines, others: np.ndarray, texts: pa.Array) -> np.ndarray:
        """The lines that are, or once were, AIS. What comes before the first sentence is a title or a header."""
        is_row = lines.is_ais.copy()
        is_row[others] = ~(lines.is_whole[others] | matches(texts, _NO_ROW))
        if not self._begun:
            self._begun = bool(lines.is_ais.any())
            is_row[: lines.is_ais.argmax() if self._begun else None] = False
        return is_row

    def _messages(
        self, lines: Lines, sentences: np.ndarray, commas: np.ndarray, times: pa.Array, dropped: Counter[str]
    ) -> tuple[Messages, np.ndarray, np.ndarray, pa.Array]:
        """Those of use, with each one's last line, its number of sentences, and its time."""
        start, length = commas[:, 4] + 1, commas[:, 5] - commas[:, 4] - 1
        n_parts, is_last = np.ones(len(start), int), lines.data[commas[:, 0] + 1] == ord("1")
        several, block = np.flatnonzero(~is_last), lines.block
        bounds = np.column_stack([lines.start[sentences[several]], lines.end[sentences[several]], commas[several]])
        whole = {}
        for at, (first, end, opening, *_, before, after), time in zip(
            several.tolist(), bounds.tolist(), times.take(several).to_pylist(), strict=True
        ):
            fields, payload = block[opening + 1 : before], block[before + 1 : after]
            if parts := self.joiner.add(block[first:end], fields, payload, time):
                whole[at] = parts
        ends, time_index = np.array(list(whole), int), np.arange(len(start))
        is_last[ends], n_parts[ends] = True, [parts.count for parts in whole.values()]
        length[ends] = [len(parts.payload) for parts in whole.values()]
        start[ends] = len(block) + np.cumsum(length[ends]) - length[ends]
        time_index[ends] = len(start) + np.arange(len(ends))
        times = pa.concat_arrays([times, pa.array([parts.time for parts in whole.values()], pa.string())])
        data = np.frombuffer(b"".join([block, *(parts.payload for parts in whole.values()), bytes(PADDING)]), np.uint8)
        kept = is_last & is_of_use(data[start])
        dropped[reasons.NO_POSITION] += int(n_parts[is_last & ~kept].sum())
        return Messages(data, start[kept], length[kept]), sentences[kept], n_parts[kept], times.take(time_index[kept])


def _ids(mmsi: np.ndarray) -> pa.Array:
    coded = pa.array(mmsi).dictionary_encode()
    ids = ["station" if one < 0 else f"{one:09d}" * (one > 0) for one in coded.dictionary.to_pylist()]
    return pa.DictionaryArray.from_arrays(coded.indices, pa.array(ids, pa.string()))
