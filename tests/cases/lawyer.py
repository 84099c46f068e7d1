"""Reads sheets and case files as the defence would: from the printed figures alone, with none of the engine's code."""

import html
import re
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from fleet import GEOD, KNOT, sealane
from page import pdf_pages

from sealane.core.violations.review.result import Review

DURATION = r"((?:\d+ (?:h|min|s)\b ?)+)"
CLOCK = r"(\d\d:\d\d:\d\d)"


@dataclass
class Sheet:
    kind: str
    sentence: str
    facts: dict
    tables: list  # for each ship, its rows as dicts
    pdf: str = ""


def confirm(study, which=lambda row: True, note="", verdict="confirmed"):
    review = Review.open(study / "violations.gpkg")
    for row in filter(which, review.events):
        review.give(review.charge(row), verdict, note, "Duty officer")
    return review.events


def cross_examine(study, folder):
    """Checks each sheet of the report, and that the ship's case file says the same. Gives the sheets."""
    sealane("report", study, "-o", folder / "report.html")
    sealane("cases", study, "-o", folder / "cases.zip")
    with zipfile.ZipFile(folder / "cases.zip") as archive:
        archive.extractall(folder)
    sheets = [
        _sheet(one) for one in re.findall(r"(?s)<article.*?</article>", (folder / "report.html").read_text("utf-8"))
    ]
    for sheet in sheets:
        pages = "\n".join(pdf_pages(folder / f"case-{sheet.facts['MMSI']}.pdf"))
        sheet.pdf = " ".join(re.sub(r"(?m)^\s*(Case file: |Written on ).*$", "", pages).split())
        rows = [" ".join(row.values()) for table in sheet.tables for row in table if row["Fix"] != "…"]
        for words in [sheet.sentence, *sheet.facts.values(), *rows]:
            assert " ".join(words.split()) in sheet.pdf, words
        try:
            _check(sheet)
        except AssertionError as error:
            raise AssertionError(f"{sheet.facts['Event']}: {sheet.sentence}") from error
    return sheets


def _sheet(article):
    def within(tag, text):
        return re.findall(rf"(?s)<{tag}\b[^>]*>(.*?)</{tag}>", text)

    def texts(tag, text):
        return list(map(html.unescape, within(tag, text)))

    tables = [
        [dict(zip(texts("th", table), texts("td", row), strict=True)) for row in within("tr", table)[1:]]
        for table in within("table", article)
    ]
    facts = dict(zip(texts("dt", article), texts("dd", article), strict=True))
    return Sheet(re.search(r"</span> ([^:]+):", article)[1], texts("p", article)[0], facts, tables)


def _number(text):
    return float(re.match(r"[\d,.]*\d", text)[0].replace(",", ""))


def _seconds(duration):
    return sum(int(n) * {"h": 3600, "min": 60, "s": 1}[unit] for n, unit in re.findall(r"(\d+) (\w+)", duration))


def _between(a, b):
    """In seconds, of two printed times less than a day apart."""
    early, late = (sum(float(n) * 60**at for at, n in enumerate(one.split()[-1].split(":")[::-1])) for one in (a, b))
    return (late - early) % 86_400


def _place(row):
    return [_number(row[name]) * (-1 if row[name][-1] in "SW" else 1) for name in ("Longitude", "Latitude")]


def _line(a, b):
    """Bearing and metres."""
    bearing, _, metres = GEOD.inv(*_place(a), *_place(b))
    return bearing % 360, metres


def _speed(row):
    return _number(row.get("Speed (kn)") or row["Speed* (kn)"])


def _off_deg(a, b):
    return abs((a - b + 180) % 360 - 180)


def _own(table):
    return [row for row in table if row["Fix"][0].isdigit()]


def _check(sheet):
    facts, said, own = sheet.facts, sheet.sentence, _own(sheet.tables[0])
    ends = re.findall(CLOCK, facts["Time (UTC)"])
    duration_s = _seconds(facts["Duration"])
    assert duration_s == _between(ends[0], ends[-1])
    start = datetime.fromisoformat(facts["Time (UTC)"][:19]).replace(tzinfo=UTC)
    local = (
        start.astimezone(ZoneInfo(zone[1])) if (zone := re.search(r"\((\w+/[\w/]+),", facts["Local time"])) else None
    )
    assert not local or facts["Local time"].startswith(f"{local:%Y-%m-%d %H:%M:%S}")
    offset = datetime.fromisoformat(facts["Local time"][:19]).replace(tzinfo=UTC) - start
    assert f"UTC{'-' if offset < timedelta() else '+'}{str(abs(offset)).zfill(8)[:5]}" in facts["Local time"]
    counts = [_number(one) for one in re.findall(r"([\d,]+) of MMSI", facts["Fixes"])]
    for table, count in zip(sheet.tables, counts, strict=True):
        assert _number(_own(table)[-1]["Fix"]) == count
        assert (
            _between(_own(table)[0]["UTC"].partition(".")[0], ends[0])
            < 3600
            > _between(ends[-1], _own(table)[-1]["UTC"])
        )
        _check_legs(table)
    if sheet.kind != "Overtaking":
        assert [re.search(CLOCK, own[at]["UTC"])[1] for at in (0, -1)] == [ends[0], ends[-1]]
    place, number = facts["Position"].split(", at fix ")
    assert [f"{row['Latitude']} {row['Longitude']}" for row in own if row["Fix"].rstrip("†") == number] == [place]
    if "in the model's view" in said:  # as release 0.1.0 worded its candidates
        return
    if times := re.findall(rf"(?:for|within|out of|in|fixes) {DURATION}", said):
        assert _seconds(times[-1]) == duration_s
    assert [float(n) for n in re.findall(r"\((\d+) fixes\)", said)] in ([], counts[:1])
    by_time = {re.search(CLOCK, row["UTC"])[1]: row for row in sheet.tables[0] if row["Fix"] != "…"}
    named = [by_time[one] for one in re.findall(CLOCK, said)]
    assert all(row["Fix"].endswith("†") for row in named)
    _CHECKS[sheet.kind](sheet, own, named)


def _check_legs(table):
    for a, b in pairwise(table):
        if "…" not in (a["Fix"], b["Fix"]):
            (bearing, metres), seconds = _line(a, b), _between(a["UTC"], b["UTC"])
            assert _number(b["Leg* (s)"]) == pytest.approx(seconds, abs=1e-3)
            assert _number(b["Leg* (m)"]) == pytest.approx(metres, abs=0.7)
            assert not b.get("Leg* (°)") or _off_deg(_number(b["Leg* (°)"]), bearing) < 1.5
            if b.get("Leg speed* (kn)"):
                speed, low, high = map(float, re.findall(r"[\d.]+", b["Leg speed* (kn)"]))
                assert low <= speed <= high and speed == pytest.approx(metres / seconds / KNOT, abs=0.06)


def _speeding(sheet, own, named):
    facts, said, sign = sheet.facts, sheet.sentence, 1 if sheet.kind == "Too fast" else -1
    limit, value = _number(facts["Limit"]), _number(facts["Speed held"])
    assert f"of {limit:g} kn" in said and f" {limit:g} kn" in facts["Rule"] and f" {value:g} kn" in said
    if len(named) == 2:
        metres, seconds = _line(*named)[1], _between(*(row["UTC"] for row in named))
        assert _number(re.search(r"lie ([\d,]+) m", said)[1]) == pytest.approx(metres, abs=0.7)
        assert value == pytest.approx(metres / seconds / KNOT, abs=0.06)
        low, high = re.search(r"least ([\d.]+) and at the most ([\d.]+)\.", said).groups()
        assert f"at the least {low} kn, at the most {high} kn" in facts["Speed held"]
        off_m, off_s = map(float, re.findall(r"[\d.]+", facts["Allowance"]))
        assert float(low) == pytest.approx((metres - off_m) / (seconds + off_s) / KNOT, abs=0.12)
    else:
        cited = [_speed(row) for row in own if row["Fix"].endswith("†")]
        assert len(cited) == (len(named) or 2) and min(sign * one for one in cited) == sign * value
    if len(own) == _number(own[-1]["Fix"]):
        past = [bool(row.get("Limit* (kn)")) and sign * (_speed(row) - limit) > 0 for row in own]
        legs = [row for row, a, b in zip(own[1:], past, past[1:], strict=False) if a and b]
        if part := re.search(rf"kn for {DURATION}", said):
            assert _seconds(part[1]) == pytest.approx(sum(_number(row["Leg* (s)"]) for row in legs), abs=0.999)
        metres = sum(_number(row["Leg* (m)"]) for row in own[1:])
        mean = metres / _seconds(facts["Duration"]) / KNOT
        assert f"{metres:,.0f} m: a mean of {mean:.1f} kn" in facts["Check by positions"]


def _turn(sheet, own, named):
    angle = _number(sheet.facts["Angle turned"])
    assert f"by {angle:g}°" in sheet.sentence and angle >= float(re.search(r"\d+", sheet.facts["Threshold"])[0])
    if named:
        stated = [int(one) for one in re.findall(r"(\d{3})° (?:at|from)", sheet.sentence)]
        runs = [named[:2], named[2:]]
        shown = [_number(row["Heading (°)"]) for row in named] if len(named) == 2 else [_line(*run)[0] for run in runs]
        assert _off_deg(*stated) == angle and max(map(_off_deg, stated, shown)) < 0.6


def _overtaking(sheet, own, named):
    figures = [_number(one) for one in re.findall(r"[\d,]+ m", sheet.facts["Closest distance"])]
    assert [float(one) for one in re.findall(r"(?:estimated at|least|most) (\d+)", sheet.sentence)] == figures
    assert re.search(r"astern of (\d+)", sheet.sentence)[1] in sheet.facts["Ship overtaken"]
    at_s = 43_200 - _between(re.search(CLOCK, sheet.facts["Closest distance"])[1], "12:00:00")
    places = []
    for rows in ([row for row in table if row["Fix"] != "…"] for table in sheet.tables):
        time_s = [43_200 - _between(row["UTC"], "12:00:00") - at_s for row in rows]
        time_s = (np.array(time_s) + 43_200) % 86_400 - 43_200
        places += [np.interp(np.linspace(0, 1, 11), time_s, axis) for axis in np.transpose([_place(r) for r in rows])]
    assert GEOD.inv(*places)[2].min() == pytest.approx(figures[0], abs=1)
    assert all(_number(row["Other ship*"]) >= figures[0] for row in own if row.get("Other ship*"))


def _wrong_way(sheet, own, named):
    (bearing, metres), stated = _line(own[0], own[-1]), sheet.facts["Distance against the flow"]
    course, flow = map(float, re.findall(r"towards ([\d.]+)°", sheet.sentence))
    assert f"good {stated} " in sheet.sentence and _number(stated) == pytest.approx(metres, abs=0.7)
    assert _off_deg(course, bearing) < 0.6 and f"towards {flow:03g}°" in sheet.facts["Rule"]


def _entry(sheet, own, named):
    stated = sheet.facts["Depth inside the zone"]
    assert f" {stated} " in sheet.sentence
    depths = [_number(row["Inside by* (m)"]) for row in own if row.get("Inside by* (m)")]
    assert [max(depths, default=None)] == ([_number(row["Inside by* (m)"]) for row in named] or [None])
    assert not named or max(depths) == _number(stated)


def _anchoring(sheet, own, named):
    stated, column = sheet.facts["Reach of the swing"], f"From fix {named[0]['Fix'].rstrip('†')}* (m)"
    assert f"within {stated} " in sheet.sentence and max(_number(row[column]) for row in own) == _number(stated)
    assert all(-0.2 < _number(row[column]) - _line(named[0], row)[1] < 1.2 for row in own)


_CHECKS = {"Too fast": _speeding, "Too slow": _speeding, "U-turn": _turn, "Overtaking": _overtaking}
_CHECKS |= {"Wrong way": _wrong_way, "Entry": _entry, "Anchoring": _anchoring}
