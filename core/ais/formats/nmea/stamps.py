"""The time that stands on a sentence's own line.

A log's lines differ mostly in their digits. So the patterns run once for each shape: the text with all digits as 0.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...times import ZONE_HOURS
from .lines import Lines

_AS_SHAPE = bytes.maketrans(b"123456789", b"000000000")
_RECEIVED = re.compile(rb'"rxtime" ?: ?"(\d{14})"')  # AIS-catcher's, in UTC
_TAG_BLOCKS = re.compile(rb"(?:\\[^\\]*\\)+$")
_TAG_TIME = re.compile(rb"[\\,]c:(\d+(?:\.\d+)?)[,*\\]")
_CLOCK = rb"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[AP]M)?"
_ZONE = (
    rb"(?:\s?(?:UTC|GMT)(?:[-+]\d\d?(?::?\d\d)?)?|\s?Z|\s?[-+]\d\d:?\d\d|[-+]\d\d| (?:%s))?"
    % "|".join(ZONE_HOURS).encode()
)
_STAMP = re.compile(
    rb'(?:(?<![\w.:+-])|(?<=":))(?:'
    rb"(?:\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}[T_:\s,;]+|\d{4} )%(clock)s%(zone)s"
    rb"|[A-Za-z]{3}\s+\d\d?\s+%(clock)s%(zone)s(?: \d{4})?"
    rb"|\d{8}[T_ ]\d{6}(?:\.\d+)?%(zone)s"
    rb"|(?:\d{10}|\d{13,14}|\d{16}|\d{19})(?:\.\d+)?"
    rb")(?!\w|[-/.:]\d)" % {b"clock": _CLOCK, b"zone": _ZONE}
)
_FRACTION = re.compile(rb"(?:(?<=:00)[.,]|(?<=0{10})\.)0+")
_MARK = re.compile(rb"[!$][A-Z][A-Z\d]")
_WHOLE = re.compile(rb"[^*\\]*\*[\dA-Fa-f]{2}")
_UTC, _TAGGED, _BEFORE, _AFTER, _NONE = range(5)  # the best first

_Found = tuple[int, int, int]  # how good, start, stop


def stamps_of(lines: Lines, which: np.ndarray) -> pa.Array:
    """For each of these lines, its time as it is written; null if it has none."""
    shapes = lines.block.translate(_AS_SHAPE)
    first, after = lines.start[which], lines.star[which] + 3
    prefixes = lines.texts(first, lines.mark[which], shapes)
    usual = max(Counter(prefixes[:: len(prefixes) // 100 + 1].to_pylist()).items(), key=itemgetter(1), default=(b"",))[
        0
    ]
    leading = _by_shape(prefixes, partial(_leading, n_stamps=len(_STAMP.findall(usual)) or 1))
    trailing = _by_shape(lines.texts(after, lines.end[which], shapes), _trailing)
    leads = leading[:, 0] <= trailing[:, 0]
    rank, start, stop = np.where(leads[:, None], leading, trailing).T
    if 2 * (rank == _UTC).sum() > len(rank):  # a line that lacks it was cut, and the logger's clock may be local
        rank = np.where(rank == _UTC, rank, _NONE)
    origin = np.where(leads, first, after)
    stamps = pc.replace_substring(lines.texts(origin + start, origin + stop).cast(pa.string()), ";", " ")
    if (rank == _UTC).any():
        stamps = pc.if_else(rank == _UTC, pc.binary_join_element_wise(stamps, "Z", ""), stamps)
    return pc.if_else(rank == _NONE, None, stamps)


def _by_shape(texts: pa.Array, find: Callable[[bytes], _Found]) -> np.ndarray:
    coded = texts.dictionary_encode()
    shapes, index = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    found = [find(shape) for shape in shapes]
    # A time that ends its line, and is only the beginning of the usual one, has been cut off.
    forms = [_FRACTION.sub(b"", shape[start:stop]) for shape, (_, start, stop) in zip(shapes, found, strict=True)]
    counts: Counter[bytes] = Counter()
    for form, count in zip(forms, np.bincount(index).tolist(), strict=True):
        counts[form] += count
    usual = max(counts, key=lambda form: (counts[form], len(form)), default=b"")
    for number, (shape, form, (rank, _, stop)) in enumerate(zip(shapes, forms, found, strict=True)):
        if rank == _AFTER and form != usual and usual.startswith(form + shape[stop:]):
            found[number] = _NONE, 0, 0
    return np.asarray(np.array(found, np.int64).reshape(-1, 3)[index])


def _leading(text: bytes, n_stamps: int = 1) -> _Found:
    """The first of as many times as a line usually has. An earlier one is left from a line that was cut off."""
    if received := [*_RECEIVED.finditer(text)]:
        return _UTC, *received[-1].span(1)
    blocks = _TAG_BLOCKS.search(text.rstrip(b' "')) if b"\\" in text else None
    if blocks and (tagged := [*_TAG_TIME.finditer(text, blocks.start())]):
        return _TAGGED, *tagged[-1].span(1)
    stamps = [*_STAMP.finditer(text.partition(b"\\")[0])]
    return (_BEFORE, *stamps[-n_stamps:][0].span()) if stamps else (_NONE, 0, 0)


def _trailing(text: bytes) -> _Found:
    if received := _RECEIVED.search(text):
        return _UTC, *received.span(1)
    stamps = [*_STAMP.finditer(text)]
    return (_AFTER, *stamps[-1].span()) if stamps else (_NONE, 0, 0)


def one_to_a_line(block: bytes) -> Lines:
    """Some loggers put a message's parts on one line, and a line that was cut off runs on into the next."""
    lines = Lines(block)
    if not lines.is_crowded.any():
        return lines
    parts, done, counts = [], 0, np.ones(len(lines), int)
    for index in np.flatnonzero(lines.is_crowded).tolist():
        parts += [block[done : lines.start[index]], b"\n".join(_parted(lines.line(index)))]
        done, counts[index] = lines.end[index], parts[-1].count(b"\n") + 1
    parted = Lines(b"".join([*parts, block[done:]]))
    parted.origin = lines.origin.repeat(counts)
    return parted


def _parted(line: bytes) -> Iterator[bytes]:
    """Each sentence with the text that is its own."""
    starts = [mark.start() for mark in _MARK.finditer(line)]
    *texts, last = (line[start:stop] for start, stop in zip(starts, [*starts[1:], len(line)], strict=True))
    first = before = line[: starts[0]]
    ending = last[whole.end() :] if (whole := _WHOLE.match(last)) else b""
    for text in texts:
        if not (whole := _WHOLE.match(text)):
            yield text[:7]
            before = _prefix_within(text, first)
        elif not re.search(rb"\w\w", between := text[whole.end() :]):  # both belong to one record
            yield before + whole[0] + (ending if b'"' in between else b"")
        elif _leading(first)[0] != _NONE or between.endswith(b"\\"):
            yield before + whole[0]
            before = between
        else:
            yield before + text
            before = b""
    yield before + last


def _prefix_within(cut: bytes, example: bytes) -> bytes:
    """The beginning of the next line, at the end of a cut sentence. It has a checksum, or the example's shape."""
    if blocks := _TAG_BLOCKS.search(cut):
        return blocks[0]
    prefix = cut[len(cut) - len(example) :]
    return prefix if prefix.translate(_AS_SHAPE) == example.translate(_AS_SHAPE) else b""
