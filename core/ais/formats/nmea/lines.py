"""Where the sentences lie in a block of a log, and whether their checksums hold."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from ....files.limits import TEXT_CHARACTERS

PADDING = 128  # bytes after the block, so that one may look past the end of any line
_HEX = np.array([int(chr(byte), 16) if chr(byte) in "0123456789abcdefABCDEF" else -256 for byte in range(256)])
_CAPITAL = np.array([65 <= byte <= 90 for byte in range(256)])
_DIGIT = np.array([48 <= byte <= 57 for byte in range(256)])


class Lines:
    """Arrays with an entry for each line. Only a line's first sentence is looked at."""

    def __init__(self, block: bytes) -> None:
        """The block ends with a line end."""
        self.block = block
        self.data = data = np.frombuffer(block + bytes(PADDING), np.uint8)
        self.end = np.flatnonzero(data == ord("\n"))
        self.start = np.append(0, self.end[:-1] + 1)
        marks = np.flatnonzero((data == ord("!")) | (data == ord("$")))
        marks = marks[_CAPITAL[data[marks + 1]] & (_CAPITAL | _DIGIT)[data[marks + 2]]]
        first = marks.searchsorted(np.append(self.start, len(block)))
        fits = self.end - self.start <= TEXT_CHARACTERS
        self.is_crowded = (np.diff(first) > 1) & fits
        self.mark = np.minimum(np.append(marks, len(block))[first[:-1]], self.end)  # the ! or $
        self.origin = np.arange(len(self.end))  # the line that each was, before crowded ones were parted

    def __len__(self) -> int:
        return len(self.end)

    def line(self, index: int) -> bytes:
        return self.block[self.start[index] : self.end[index]]

    def texts(self, starts: np.ndarray, stops: np.ndarray, data: bytes | None = None) -> pa.Array:
        """Ranges of the block, or of `data` that is laid out like it. They are in order and do not overlap."""
        offsets = np.append(np.column_stack([starts, stops]), len(self.block)).astype(np.int32)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data or self.block)]
        return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers).take(np.arange(0, len(offsets) - 1, 2))

    @cached_property
    def _stars(self) -> np.ndarray:
        return np.append(np.flatnonzero(self.data == ord("*")), len(self.block))

    @cached_property
    def _commas(self) -> np.ndarray:
        return np.append(np.flatnonzero(self.data == ord(",")), [len(self.block)] * 6)

    @cached_property
    def star(self) -> np.ndarray:
        return np.asarray(np.minimum(self._stars[self._stars.searchsorted(self.mark)], self.end))

    @cached_property
    def is_whole(self) -> np.ndarray:
        """Whether the line has a sentence of any kind, up to its checksum."""
        fits = self.end - self.start <= TEXT_CHARACTERS
        return np.asarray(fits & (self.star < self.end) & (self._byte_after(self.star) >= 0))

    @cached_property
    def is_ais(self) -> np.ndarray:
        """Whether it begins as a sentence of AIS does."""
        v, d, kind = (self.data[self.mark + at] for at in (3, 4, 5))
        return np.asarray((self.mark + 5 < self.end) & (v == ord("V")) & (d == ord("D")) & np.isin(kind, list(b"MO")))

    @cached_property
    def is_sound(self) -> np.ndarray:
        """Whether the checksums hold: the sentence's, and those of any tag blocks before it."""
        sound = ~self.is_whole | (self._checksum(self.mark, self.star) == self._byte_after(self.star))
        slashes = np.flatnonzero(self.data == ord("\\"))
        opening, closing = slashes[:-1], slashes[1:]
        line = self.end.searchsorted(opening)
        star = self._stars[self._stars.searchsorted(opening)]
        sealed = (star < closing) & (closing <= self.mark[line]) & (closing - star <= 3)
        # Some programs write a checksum under 16 with one digit.
        given = np.where(closing - star == 2, _HEX[self.data[star + 1]], self._byte_after(star))
        failed = np.flatnonzero(sealed)[self._checksum(opening[sealed], star[sealed]) != given[sealed]]
        # Norway's relay puts a group before the other tags, and leaves their checksum as it was.
        comma = np.minimum(self._commas[self._commas.searchsorted(opening[failed])], star[failed])
        is_relayed = (self.data[opening[failed] + 1] == ord("g")) & (
            self._checksum(comma, star[failed]) == given[failed]
        )
        sound[line[failed[~is_relayed]]] = False
        return np.asarray(sound)

    def fields(self, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The six commas of each of these AIS sentences, and whether it has the form of one."""
        every, mark = self._commas, self.mark[lines]
        commas = np.lib.stride_tricks.sliding_window_view(every, 6)[every.searchsorted(mark)]
        formed = (commas[:, 0] == mark + 6) & (commas[:, 2] == mark + 10) & (commas[:, 5] < self.star[lines])
        return commas, formed & _DIGIT[self.data[mark + 7]] & _DIGIT[self.data[mark + 9]]

    def _byte_after(self, star: np.ndarray) -> np.ndarray:
        """Negative where two hex digits do not follow."""
        return np.asarray(_HEX[self.data[star + 1]] * 16 + _HEX[self.data[star + 2]])

    def _checksum(self, after: np.ndarray, before: np.ndarray) -> np.ndarray:
        bounds = np.column_stack([after + 1, before]).ravel()
        return np.asarray(np.bitwise_xor.reduceat(self.data, bounds)[::2]) if len(bounds) else bounds
