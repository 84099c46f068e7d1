"""A study's voyages, and those among them that the analyst asked for."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..base.errors import TooFewVoyages, UserError
from ..base.study import Study
from ..tracks.table import concatenate, read_tracks
from .paths import Paths
from .steps import SelectionSettings

_DAY_S = 86_400


@dataclass(frozen=True)
class Selection:
    every: Paths  # the whole study
    paths: Paths  # the voyages asked for
    ships: pa.Table  # the vessel of each of those
    observed_days: float  # within the period asked for


def select(study: Study, settings: SelectionSettings) -> Selection:
    start_s, end_s = _period_s(settings)
    voyages = concatenate([part.voyages() for part in read_tracks(study)])
    # In the order of their ids, so that the routes do not depend on how the study is partitioned.
    voyages = voyages.take(np.argsort(voyages.voyage_id[voyages.offsets[:-1]]))
    first = voyages.offsets[:-1]
    vessels = pq.read_table(study.vessels_path)
    ships = vessels.take(pc.index_in(pa.array(voyages.mmsi, pa.string()), vessels["mmsi"]))

    wanted = (voyages.time_s[first] >= start_s) & (voyages.time_s[first] < end_s)
    if settings.ship_types:
        wanted &= np.isin(ships["ship_type"].to_numpy(), settings.ship_types)
    if settings.voyages:
        wanted &= np.isin(voyages.voyage_id[first].astype(str), settings.voyages)
    if wanted.sum() < settings.min_voyages:
        cause, remedy = ("The study has", "load more AIS")
        if not wanted.all():
            cause, remedy = ("The chosen ship types, period and selection leave", "widen them")
        raise TooFewVoyages(
            f"{cause} {wanted.sum()} voyage{'' if wanted.sum() == 1 else 's'}, and a route needs "
            f"{settings.min_voyages}: {remedy}, or lower 'Fewest voyages on a route' (--min-voyages)."
        )

    every = Paths.of(voyages, 60 * settings.unseen_min)
    paths = every if wanted.all() else Paths.of(voyages.take(np.flatnonzero(wanted)), 60 * settings.unseen_min)
    return Selection(every, paths, ships.filter(wanted), max(study.observed_s(start_s, end_s), 1.0) / _DAY_S)


def _period_s(settings: SelectionSettings) -> tuple[float, float]:
    start, end = settings.start.strip(), settings.end.strip()
    whole_day = timedelta(days=len(end) <= len("2020-12-01"))
    start_s = _instant(start).timestamp() if start else -np.inf
    end_s = (_instant(end) + whole_day).timestamp() if end else np.inf
    if end_s <= start_s:
        raise UserError(f"The period from {start} until {end} is empty: put 'From' before 'Until'.")
    return start_s, end_s


def _instant(text: str) -> datetime:
    try:
        instant = datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        raise UserError(f"'{text}' is not a time: write it like 2020-12-01 or 2020-12-01T06:30.") from None
    return instant if instant.tzinfo else instant.replace(tzinfo=timezone.utc)
