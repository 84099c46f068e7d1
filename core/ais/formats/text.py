"""A text file as blocks of characters."""

import codecs
import io
from collections.abc import Collection, Generator, Iterator
from contextlib import closing, contextmanager
from typing import TextIO

from ...base.errors import UserError
from .. import limits
from ..errors import Question
from ..sources import Source, Unpacked

_DETECTED_BYTES = 1 << 20
# Among more candidates, a few accented names are taken for Thai or Korean.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030", "cp1252"]


def detect_encoding(source: Source) -> str:
    with source.open() as stream:
        head = io.BufferedReader(stream).read(_DETECTED_BYTES + 1)
    if head.isascii():  # there is nothing to detect
        return "utf-8"
    import chardet

    found = chardet.detect(head, max_bytes=_DETECTED_BYTES, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return codecs.lookup(found["encoding"] or "utf-8").name


def head_of(source: Source, encoding: str, characters: int) -> str:
    """Only to tell the format by: a byte that does not fit is replaced."""
    with _decoded(source, encoding, "replace") as (text, _):
        return text.read(characters).lstrip("\ufeff")


def pieces(source: Source, encoding: str, characters: int) -> Generator[tuple[str, float], None, None]:
    """So many characters at a time, with the share of the file read so far."""
    with _decoded(source, encoding, "strict") as (text, stream):
        while piece := text.read(characters):
            yield piece.lstrip("\ufeff"), stream.share


def blocks(
    source: Source, encoding: str, characters: int, errors: str = "strict", first: int = 0
) -> Generator[tuple[str, float], None, None]:
    """Like `pieces`, in whole lines. The `first` may have a size of its own."""
    with _decoded(source, encoding, errors) as (text, stream):
        while block := text.read(first or characters):
            first = 0
            block += text.readline(limits.LINE_CHARACTERS + 1)
            _refuse_long_lines(block, source.name)
            yield block.lstrip("\ufeff"), stream.share


def lines_at(source: Source, encoding: str, numbers: Collection[int]) -> dict[int, str]:
    """These lines, counted from 1 as `blocks` parts them."""
    found, done, wanted = {}, 0, sorted(numbers, reverse=True)
    with closing(blocks(source, encoding, 1 << 22, "replace")) as every:
        while wanted and (block := next(every, ("", 0))[0]):
            end = done + block.count("\n") + (not block.endswith("\n"))
            lines = block.split("\n") if wanted[-1] <= end else []
            while wanted and wanted[-1] <= end:
                number = wanted.pop()
                found[number] = lines[number - done - 1]
            done = end
    return found


@contextmanager
def _decoded(source: Source, encoding: str, errors: str) -> Iterator[tuple[TextIO, Unpacked]]:
    with source.open() as stream:
        try:
            text = io.TextIOWrapper(io.BufferedReader(stream), encoding, errors)
        except LookupError:
            raise Question(
                "'{encoding}' is no text encoding: name one such as utf-8, gbk or cp1252.", encoding=encoding
            ) from None
        try:
            yield text, stream
        except UnicodeError:
            raise UserError(
                "Line {line:,} of '{file}' is not {encoding} text: "
                "set 'Text encoding' (--encoding) to the file's own, such as cp1252, gbk or cp932.",
                line=_line_of_misfit(source, encoding) if errors == "strict" else 1,
                file=source.name,
                encoding=encoding,
            ) from None


def _line_of_misfit(source: Source, encoding: str) -> int:
    """The first that reads differently when bad bytes are dropped and when they are replaced."""
    line = 1
    with _decoded(source, encoding, "ignore") as (one, _), _decoded(source, encoding, "replace") as (other, _):
        while (part := one.readline(limits.LINE_CHARACTERS)) == other.readline(limits.LINE_CHARACTERS) and part:
            line += part.endswith("\n")
    return line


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
