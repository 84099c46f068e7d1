"""What a file that is added to a study takes from those before it."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..ais.formats import open_sheet
from ..ais.sources import Source
from ..ais.steps import ReadSettings
from ..base.errors import UserError
from ..base.study import InputRecord, Manifest

OF_THE_STUDY = ("timezone", "year")  # the others would misread another supplier's columns


def layout_id(header: Sequence[str]) -> str:
    return hashlib.sha256(repr(list(header)).encode()).hexdigest()[:16]


def inherited(source: Source, given: ReadSettings, earlier: Manifest | None) -> ReadSettings:
    """What is not given comes from the latest input with the same header. With none, the time zone and the year do."""
    if earlier is None:
        return given
    blank = ReadSettings().as_dict()
    told = {name: value for name, value in given.as_dict().items() if value != blank[name]}
    of_the_study = replace(ReadSettings.among({name: earlier["settings"].get(name) for name in OF_THE_STUDY}), **told)
    for layout, record in reversed(latest_by_layout(earlier).items()):
        settings = ReadSettings.among(record["settings"] | {"year": of_the_study.year} | told)
        # Another supplier's sheet name or encoding may not open this file at all.
        with suppress(UserError), open_sheet(source, settings) as sheet:
            if layout_id(sheet.layout) == layout:
                return settings
    return of_the_study


def latest_by_layout(earlier: Manifest | None) -> dict[str, InputRecord]:
    return {record["layout"]: record for record in (earlier["inputs"] if earlier else ()) if "layout" in record}
