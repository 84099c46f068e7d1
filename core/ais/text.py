"""A text file as blocks of whole lines."""

import io
from collections.abc import Generator

import charset_normalizer

from ..base.errors import UserError
from . import limits
from .errors import Question
from .sources import Source

_HEAD_BYTES = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]


def detect_encoding(source: Source) -> str:
    with source.open() as stream:
        head = io.BufferedReader(stream).read(_HEAD_BYTES)
    if len(head) == _HEAD_BYTES:
        head = _whole_characters(head)
    matches = charset_normalizer.from_bytes(head, cp_isolation=_ENCODINGS, threshold=1.0)
    # Bytes are hardly ever valid UTF-8 by chance, however odd a ship's name may look.
    fitting = [name for match in matches for name in match.could_be_from_charset]
    return "utf_8" if "utf_8" in fitting or not fitting else fitting[0]


def _whole_characters(head: bytes) -> bytes:
    """Up to a line's end, at a length that also suits two- and four-byte encodings."""
    end = len(head)
    while (end := head.rfind(b"\n", 0, end)) > 0:
        if end % 4 == 0:
            return head[:end]
    return head[: head.rfind(b"\n") + 1] or head


def blocks(source: Source, encoding: str, characters: int) -> Generator[tuple[str, float], None, None]:
    """Whole lines, about so many characters at a time, with the share of the file read so far."""
    with source.open() as stream:
        try:
            text = io.TextIOWrapper(io.BufferedReader(stream), encoding, errors="replace")
        except LookupError:
            raise Question(
                "'{encoding}' is no text encoding: name one such as utf-8, gbk or cp1252.", encoding=encoding
            ) from None
        while block := text.read(characters):
            block += text.readline(limits.LINE_CHARACTERS + 1)
            _refuse_long_lines(block, source.name)
            yield block.lstrip("\ufeff"), stream.share


def _refuse_long_lines(block: str, file: str) -> None:
    start = 0
    while len(block) - start > limits.LINE_CHARACTERS:
        start = block.rfind("\n", start, start + limits.LINE_CHARACTERS + 1) + 1
        if start == 0:
            raise UserError(
                "'{file}' has a line of over {most:,} characters: choose a file with one AIS report to a line.",
                file=file,
                most=limits.LINE_CHARACTERS,
            )
