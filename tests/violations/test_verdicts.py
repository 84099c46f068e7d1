"""A verdict belongs to the charge that was seen."""

import json
from dataclasses import replace

import pytest

from sealane.core.base.errors import UserError
from sealane.core.rules.events import Event
from sealane.core.violations.layers import event_ids
from sealane.core.violations.review.verdicts import Verdicts

FAST = Event("overspeed", "a", 1000, 1110, zone="Z", value=12, limit=10, why="over 10 kn for 110 s")
LIKELY = replace(FAST, detector="model", doubt="model")
PASS = Event("overtaking", "a", 1000, 1200, "b", "Z", value=40, limit=200)
GUESSED = replace(PASS, value_low=20, value_high=90)
ENTRY = Event("entry", "a", 1000, 1300, zone="Z", value=150)


@pytest.fixture
def given(tmp_path):
    return Verdicts(tmp_path / "verdicts.jsonl")


def states(given, *events, zones=()):
    """As read from the disk."""
    standings = Verdicts(given.path).match(events, zones)
    return [f"was {one.earlier.verdict}" if one.earlier else one.verdict for one in standings]


@pytest.mark.parametrize(
    ("seen", "changes", "state"),
    [
        (FAST, {"why": "Other words.", "n_fixes": 99, "score": 0.4, "detector": "both"}, "confirmed"),
        (FAST, {"zone": "Renamed", "start_s": 1000.4}, "confirmed"),
        (FAST, {"limit": 9.9}, "was confirmed"),
        (FAST, {"value": 12.1}, "was confirmed"),
        (FAST, {"end_s": 1120}, "was confirmed"),
        (FAST, {"start_s": 990}, "was confirmed"),
        (FAST, {"start_s": 1120, "end_s": 1230}, ""),
        (FAST, {"mmsi": "b"}, ""),
        (FAST, {"kind": "underspeed"}, ""),
        (replace(FAST, derived=True), {"value": 12.3}, "confirmed"),
        (replace(FAST, derived=True), {"value": 14}, "was confirmed"),
        (LIKELY, {"start_s": 1070, "end_s": 1190}, "confirmed"),
        (LIKELY, {"end_s": 1500}, "was confirmed"),
        (LIKELY, {"limit": 7}, "was confirmed"),
        (PASS, {"start_s": 900, "end_s": 1150, "limit": 300}, "confirmed"),
        (PASS, {"start_s": 1190, "end_s": 1400}, "was confirmed"),
        (PASS, {"value": 20}, "was confirmed"),
        (PASS, {"other_mmsi": "c"}, ""),
        (GUESSED, {"value": 60}, "confirmed"),
        (GUESSED, {"value": 10, "value_low": 0}, "was confirmed"),
        (ENTRY, {}, "confirmed"),
        (ENTRY, {"value": 900}, "was confirmed"),
    ],
)
def test_figures_decide_whether_the_charge_is_the_same(given, seen, changes, state):
    given.give(seen, "confirmed")
    assert states(given, replace(seen, **changes)) == [state]


def test_each_charge_keeps_its_own_verdict_and_a_note_gives_none(given):
    lowered = replace(FAST, start_s=0, end_s=2340, limit=7)
    given.give(FAST, "confirmed", "radar", "Ann")
    (standing,) = given.match([lowered])
    assert (standing.note, standing.earlier.event.why) == ("radar", "over 10 kn for 110 s")
    given.annotate(lowered, standing.given, "ask the pilot", "Bo")
    assert states(given, lowered) == ["was confirmed"] and given.match([lowered])[0].note == "ask the pilot"
    given.give(lowered, "dismissed")
    assert (states(given, lowered), states(given, FAST)) == (["dismissed"], ["confirmed"])
    assert given.unmatched([lowered]) == []
    first = given.match([FAST])[0].given
    given.annotate(FAST, first, "radar and camera", "Bo")
    again = Verdicts(given.path).match([FAST])[0].given
    assert (again.verdict, again.note, again.reviewer, again.made) == (
        "confirmed",
        "radar and camera",
        "Ann",
        first.made,
    )


def test_a_verdict_that_was_taken_back_is_no_old_verdict(given):
    given.give(FAST, "confirmed")
    given.give(FAST, "")
    assert states(given, replace(FAST, limit=7)) == [""] and given.current == []


def test_one_verdict_never_holds_for_two_events(given):
    given.give(FAST, "confirmed")
    assert states(given, replace(FAST, end_s=1040), replace(FAST, start_s=1070)) == ["was confirmed"] * 2
    assert states(given, replace(FAST, zone="X"), replace(FAST, zone="Y")) == ["confirmed", ""]
    assert states(given, replace(FAST, zone="X"), zones=["X", "Z"]) == [""]
    given.give(PASS, "confirmed")
    assert states(given, replace(PASS, end_s=1050), replace(PASS, start_s=1060)) == ["", "confirmed"]


def test_two_candidates_a_minute_apart_keep_their_own_verdicts(given):
    pair = replace(LIKELY, end_s=1040), replace(LIKELY, start_s=1070)
    given.give(pair[0], "dismissed")
    given.give(pair[1], "confirmed")
    assert states(given, *pair) == ["dismissed", "confirmed"]


def test_a_crash_while_saving_loses_no_other_verdict(given):
    path = given.path
    given.give(FAST, "confirmed")
    path.write_bytes(path.read_bytes() + '{"note": "检'.encode()[:-1])
    Verdicts(path).give(replace(FAST, mmsi="b"), "dismissed", "two\nlines\u2028")
    again = Verdicts(path)
    assert [(one.verdict, one.note) for one in again.current] == [("confirmed", ""), ("dismissed", "two\nlines\u2028")]
    assert again.damaged_lines == 1
    path.write_text(json.dumps({"format_version": 99}))
    with pytest.raises(UserError, match="newer Sealane"):
        Verdicts(path)


def test_events_that_would_share_an_id_do_not():
    (alone,) = event_ids([FAST], set())
    ids = [*event_ids([FAST, FAST], set()), *event_ids([PASS], set())]
    assert ids[0] == alone and len(set(ids)) == 3 and event_ids([FAST], {alone}) == ids[1:2]
