"""What a step returns. It is ready for JSON, and the command, the dock and the report all show it."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from .words import say


class Table(TypedDict):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]  # texts and numbers


class Series(TypedDict):
    label: str
    x: Sequence[float]
    y: Sequence[float | None]  # None breaks the line


class Mark(TypedDict, total=False):
    """A dashed line, at either `x` or `y`."""

    label: str
    x: float
    y: float


class Plot(TypedDict, total=False):
    title: str
    kind: Literal["line", "bar"]
    x_label: str
    y_label: str
    x_time: bool  # x is seconds since 1970, shown as UTC
    y_compass: bool  # y is a course that runs on through north; its axis reads 0 to 359
    x: Sequence[float]
    y: Sequence[float | None]
    series: list[Series]  # in place of x and y
    marks: list[Mark]


class Outcome(TypedDict, total=False):
    """A step with figures of its own declares them in a subclass."""

    summary: list[str]
    tables: list[Table]
    plots: list[Plot]
    output: str  # the path written


def figure(value: float | None, digits: int = 0) -> str:
    """A number for a table; empty where there is none."""
    return "" if value is None or value != value else f"{value:,.{digits}f}"


def loss_plot(steps: list[int], losses: list[float]) -> Plot:
    return {"title": say("Training loss"), "x_label": say("Step"), "y_label": say("Loss"), "x": steps, "y": losses}
