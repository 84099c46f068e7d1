"""How a step says how far it is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from .words import say


@dataclass(frozen=True)
class Progress:
    """Call it with the share done, 0 to 1, and a few words. With no listener it does nothing."""

    listener: Callable[[float, str], None] | None = None
    start: float = 0.0
    end: float = 1.0

    def __call__(self, share: float, text: str, **values: object) -> None:
        if self.listener:
            self.listener(self._overall(share), say(text, **values))

    def part(self, start: float, end: float) -> Progress:
        """The progress of a stage that takes from `start` to `end` of this one."""
        return Progress(self.listener, self._overall(start), self._overall(end))

    def _overall(self, share: float) -> float:
        return self.start + (self.end - self.start) * min(max(share, 0.0), 1.0)


SILENT = Progress()
