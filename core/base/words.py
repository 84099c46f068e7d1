"""Sentences that can be translated after they were put together.

A `Text` is its English sentence, which the command prints and files keep. It also remembers its template and values,
so the dock can show it in the analyst's language. `scripts/translations.py` lists the calls that mark a text.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any

FLAG = re.compile(r" \(--[^()]*\)")
"""A sentence names a setting by its label, and adds its flag in brackets for the command line alone."""


class Text(str):
    template: str
    values: dict[str, Any]


def say(template: str, /, **values: Any) -> Text:
    """Among the values, only a `Text` is translated: what users have named stays as it is."""
    if isinstance(template, Text):
        return say(template.template, **template.values | values) if values else template
    text = Text(template.format(**values) if values else template)
    text.template = template
    text.values = {name: one if isinstance(one, (str, int, float)) else _plain(one) for name, one in values.items()}
    return text


def counted(one: str, several: str, n: int) -> Text:
    return say(one if n == 1 else several, n=n)


def joined(parts: Iterable[str], separator: str = ", ") -> Text:
    values = {f"part{number}": part for number, part in enumerate(parts)}
    return say(separator.join(f"{{{name}}}" for name in values), **values)


def in_words(value: Any, translate: Callable[[str], str] = str) -> Any:
    """A `Text` as the dock and the report show it, without flags. Any other value comes back as it is."""
    if not isinstance(value, Text):
        return value
    template = FLAG.sub("", translate(value.template))
    values = {name: in_words(one, translate) for name, one in value.values.items()}
    return template.format(**values) if values else template


def to_json(record: Any, indent: int | None = None) -> str:
    """Plain JSON in English. A mapping gains the key `wording`: the place of each `Text`, and that text `packed`."""
    wording = [[place, packed(text)] for place, text in _texts(record, [])] if isinstance(record, Mapping) else []
    return json.dumps({**record, "wording": wording} if wording else record, indent=indent, default=str)


def from_json(text: str | bytes) -> Any:
    record = json.loads(text)
    for (*within, key), one in record.pop("wording", ()) if isinstance(record, dict) else ():
        reduce(getitem, within, record)[key] = unpacked(one)
    return record


def packed(value: Any) -> Any:
    """Ready for JSON: a `Text` as its template and values."""
    if not isinstance(value, Text):
        return value
    return [value.template, {name: packed(one) for name, one in value.values.items()}]


def unpacked(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return say(value[0], **{name: unpacked(one) for name, one in value[1].items()})


def _plain(value: Any) -> Any:
    """A number of numpy's as one of Python's; a path or an error as text."""
    return value.item() if hasattr(value, "item") else str(value)


def _texts(value: Any, place: list[str | int]) -> Iterator[tuple[list[str | int], Text]]:
    if isinstance(value, Text):
        yield place, value
    elif isinstance(value, Mapping | list | tuple):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _texts(item, [*place, key])
