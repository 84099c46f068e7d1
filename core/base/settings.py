"""Declare a setting once; flags, Processing parameters and the dock's forms derive from it."""

from __future__ import annotations

import dataclasses
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

from .errors import UserError

T = TypeVar("T")
Kind = Literal["bool", "int", "float", "text", "choice", "list"]


@dataclasses.dataclass(frozen=True)
class Spec:
    """All that a form or a parser needs to know about one setting."""

    name: str
    kind: Kind
    default: Any  # None, for a number, means "not set": the help says what then happens
    label: str
    help: str
    unit: str
    low: float | None
    high: float | None
    choices: dict[str, str]  # value -> words; for a "choice", or a "list" of fixed values
    advanced: bool
    editor: str  # a hint for forms, such as "bbox", "timezone" or "datetime"

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def check(self, value: Any) -> None:
        if value is None and self.default is None:
            return
        if self.low is not None and self.high is not None and not self.low <= value <= self.high:
            span = f"{self.low:g} and {self.high:g} {self.unit}".strip()
            raise UserError(f"'{self.label}' ({self.flag}) is {value:g}: set it between {span}.")
        if self.choices:
            for item in value if self.kind == "list" else [value]:
                if item not in self.choices:
                    known = ", ".join(self.choices)
                    raise UserError(f"'{self.label}' ({self.flag}) cannot be '{item}': choose from {known}.")


def setting(
    default: T,
    label: str,
    help: str,
    *,
    unit: str = "",
    within: tuple[float, float] | None = None,
    choices: dict[str, str] | None = None,
    advanced: bool = False,
    editor: str = "",
) -> T:
    """A field of a `Settings` class, typed bool, int, float, `float | None`, str or `tuple[str, ...]`."""
    low, high = within or (None, None)
    about = {"label": label, "help": help, "unit": unit, "low": low, "high": high}
    about_form = {"choices": choices or {}, "advanced": advanced, "editor": editor}
    return cast(T, dataclasses.field(default=default, metadata={**about, **about_form}))


@dataclasses.dataclass(frozen=True)
class Settings:
    """Base of every step's settings. A value out of range is refused when the object is made."""

    def __post_init__(self) -> None:
        for spec in self.specs():
            spec.check(getattr(self, spec.name))

    @classmethod
    def specs(cls) -> list[Spec]:
        hints = get_type_hints(cls)
        return [
            Spec(field.name, _kind(hints[field.name], field.metadata["choices"]), field.default, **field.metadata)
            for field in dataclasses.fields(cls)
        ]

    def as_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _kind(hint: Any, choices: dict[str, str]) -> Kind:
    if get_origin(hint) is tuple:
        return "list"
    if choices:
        return "choice"
    kinds: dict[type, Kind] = {bool: "bool", int: "int", float: "float", str: "text"}
    return kinds[(get_args(hint) or (hint,))[0]]
