"""The traffic that the analyst asked for, one part of the study at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow.parquet as pq

from ..ais.selection import Box, Selection
from ..base.errors import UserError
from ..base.progress import SILENT, Progress
from ..base.study import Study
from ..gates.steps import TrafficSettings
from ..geo.geodesy import distance_m
from ..voyages.steps import VoyageSettings
from .table import Tracks, is_observed, read_tracks


@dataclass(frozen=True)
class Legs:
    """Leg `i` runs from fix `i` of `tracks` to the next. Each array has one value per fix."""

    tracks: Tracks
    joined: np.ndarray  # within one track, and no longer than the study's longest gap
    sailing: np.ndarray  # within a voyage
    unseen_s: float

    def observed(self, legs: np.ndarray) -> np.ndarray:
        lon, lat, time_s = self.tracks.lon, self.tracks.lat, self.tracks.time_s
        leg_m = distance_m(lon[legs], lat[legs], lon[legs + 1], lat[legs + 1])
        return is_observed(time_s[legs + 1] - time_s[legs], leg_m, self.unseen_s)


class Traffic:
    def __init__(self, study: Study, settings: TrafficSettings, bbox: str = "") -> None:
        self.study, self.settings, self.manifest = study, settings, study.manifest()
        chosen = Selection.of(VoyageSettings(bbox=bbox, start=settings.start, end=settings.end), None)
        self.start_s, self.end_s = chosen.start_ms / 1000, chosen.end_ms / 1000
        self.box: Box = chosen.box or self.manifest["bbox"]
        self.vessels = pq.read_table(study.vessels_path)
        self.observed_days = study.observed_s(self.start_s, self.end_s) / 86_400
        if (settings.start or settings.end) and not self.observed_days:
            first, last = (end[:10] for end in self.manifest["period"])
            raise UserError(f"The study has no AIS in that period: choose observed days between {first} and {last}.")

    def parts(self, progress: Progress = SILENT, text: str = "") -> Iterator[Legs]:
        wanted = np.isin(self.vessels["ship_type"].to_numpy(), self.settings.ship_types)
        ships, done = set(self.vessels["mmsi"].to_numpy()[wanted]), 0
        for tracks in read_tracks(self.study):
            progress(done / self.manifest["import"]["rows_kept"], text)
            done += len(tracks.time_s)
            if self.settings.ship_types:
                tracks = tracks.take(np.flatnonzero([mmsi in ships for mmsi in tracks.mmsi]))
            if len(tracks):
                joined = np.diff(tracks.time_s, append=np.inf) <= 60 * self.manifest["settings"]["gap_min"]
                joined[tracks.offsets[1:] - 1] = False
                sailing = joined & (tracks.voyage_id >= 0) & (np.diff(tracks.voyage_id, append=-1) == 0)
                yield Legs(tracks, joined, sailing, 60 * self.settings.unseen_min)


def near(lon: np.ndarray, middle: float) -> np.ndarray:
    """Longitudes within half a turn of `middle`. Those already there keep their exact value."""
    return np.asarray(lon - 360 * np.round((lon - middle) / 360))


def unwrapped(box: Box) -> Box:
    """The box with its east edge past 180° where it spans the date line."""
    west, south, east, north = box
    return west, south, east + 360 * (west > east), north
