"""Declare a setting once; flags, Processing parameters and the dock's forms derive from it."""

import dataclasses
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

from .errors import UserError
from .words import joined, say

T = TypeVar("T")
S = TypeVar("S", bound="Settings")
_Kind = Literal["bool", "int", "float", "text", "choice", "list"]


@dataclasses.dataclass(frozen=True)
class Spec:
    """All that a form or a parser needs to know about one setting."""

    name: str
    kind: _Kind
    default: Any  # None, for a number, means "not set": the help says what then happens
    label: str
    help: str
    unit: str
    low: float | None
    high: float | None
    choices: Mapping[str, str]  # value -> words; for a "choice", or a "list" of fixed values
    advanced: bool
    editor: str  # a hint for forms, such as "bbox", "timezone" or "datetime"
    inherited: bool  # where it is not given, the study's value holds

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def blank(self) -> Any:
        """What a form starts with."""
        return None if self.inherited else self.default

    def check(self, value: Any) -> None:
        if value is None and self.default is None:
            return
        if self.low is not None and self.high is not None and not self.low <= value <= self.high:
            span = {"low": self.low, "high": self.high, "unit": joined(["", say(self.unit)], " ") if self.unit else ""}
            raise UserError(
                "'{label}' (--{flag}) is {value:g}: set it between {low:g} and {high:g}{unit}.",
                **self._named(value),
                **span,
            )
        if self.choices:
            for item in value if self.kind == "list" else [value]:
                if item not in self.choices:
                    raise UserError(
                        "'{label}' (--{flag}) cannot be '{value}': choose from {names}.",
                        **self._named(item),
                        names=", ".join(self.choices),
                    )

    def _named(self, value: Any) -> dict[str, Any]:
        return {"label": say(self.label), "flag": self.flag[2:], "value": value}


def setting(
    default: T,
    label: str,
    help: str,
    *,
    unit: str = "",
    within: tuple[float, float] | None = None,
    choices: Mapping[str, str] | None = None,
    advanced: bool = False,
    editor: str = "",
    inherited: bool = False,
) -> T:
    """A field of a `Settings` class, typed bool, int, float, `float | None`, str or `tuple[str, ...]`."""
    low, high = within or (None, None)
    about = {"label": label, "help": help, "unit": unit, "low": low, "high": high}
    about_form = {"choices": choices or {}, "advanced": advanced, "editor": editor, "inherited": inherited}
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

    @classmethod
    def among(cls: type[S], values: Mapping[str, Any]) -> S:
        """From those of these values that are its own. JSON has made lists of its tuples."""
        own = {spec.name: values[spec.name] for spec in cls.specs() if spec.name in values}
        return cls(**{name: tuple(value) if isinstance(value, list) else value for name, value in own.items()})

    def as_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _kind(hint: Any, choices: Mapping[str, str]) -> _Kind:
    if get_origin(hint) is tuple:
        return "list"
    if choices:
        return "choice"
    kinds: dict[type, _Kind] = {bool: "bool", int: "int", float: "float", str: "text"}
    return kinds[(get_args(hint) or (hint,))[0]]
