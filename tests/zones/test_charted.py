import pytest

from sealane.core.base.errors import UserError
from sealane.core.zones.attributes import understand
from sealane.core.zones.problems import problems
from sealane.core.zones.reading import read_zones

LANE, RESTRICTED, SEPARATION, FAIRWAY, RECOMMENDED = ({"OBJL": code} for code in (148, 112, 150, 51, 110))
NO_ANCHOR = RESTRICTED | {"RESTRN": ["1", "5"]}


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (LANE | {"ORIENT": 0.0, "CATTSS": 1}, "traffic flows towards 000°; under COLREG rule 10"),
        (LANE | {"ORIENT": 230.5, "CATTSS": 2}, "traffic flows towards 230.5°"),
        (LANE | {"ORIENT": float("nan")}, "no rules"),
        (FAIRWAY | {"ORIENT": 90, "TRAFIC": 3}, "traffic flows towards 090°"),
        (FAIRWAY | {"ORIENT": 90, "TRAFIC": 4}, "no rules"),
        (RECOMMENDED | {"ORIENT": 90}, "no rules"),
        (SEPARATION, "no rules"),
        (NO_ANCHOR, "no anchoring"),
        (RESTRICTED | {"RESTRN": "(1:7)"}, "no entry; exempt: rescue, police or military"),
        (RESTRICTED | {"restrn": "8,17"}, "not understood: RESTRN=entry restricted"),
        (RESTRICTED | {"RESTRN": ["1", "13"]}, "no anchoring; not understood: RESTRN=no wake"),
        (NO_ANCHOR | {"PERSTA": "--0415", "PEREND": "--09", "STATUS": ["5"]}, "no anchoring; from 04-15 to 09-30"),
        (NO_ANCHOR | {"PERSTA": "--0415"}, "not understood: PERSTA=--0415"),
        (NO_ANCHOR | {"STATUS": ["5"]}, "not understood: STATUS=5"),
        (NO_ANCHOR | {"DATEND": "20190101"}, "not understood: DATEND=20190101"),
    ],
    ids=str,
)
def test_only_what_a_chart_prohibits_at_known_times_becomes_a_rule(given, words):
    assert understand(given, "").rules.describe() == words


def test_a_cell_is_read_as_zones(real_data):
    """`ogrinfo` lists one lane, five areas with RESTRN 1, one with RESTRN 8, and eight with RESTRN 2."""
    zones = read_zones(real_data / "chart" / "US5WA22M.000")
    assert len({zone.rules.name for zone in zones}) == 6
    assert sorted(zone.rules.describe() for zone in zones) == [
        "no anchoring; under 33 CFR 165.1311",
        *["no anchoring; under 33 CFR 165.1329"] * 4,
        "traffic flows towards 050°; under COLREG rule 10",
    ]
    assert zones[-1].rules.name == "Northbound Puget Sound Traffic Lane"
    (left_out,) = problems(zones)
    assert "left out: 9." in left_out
    with pytest.raises(UserError, match="has no traffic lane"):
        read_zones(real_data / "chart" / "US5MA12M.000")


def test_a_file_that_is_no_cell_is_refused(tmp_path):
    (tmp_path / "notes.000").write_text("no chart")
    with pytest.raises(UserError, match="no readable S-57 cell"):
        read_zones(tmp_path / "notes.000")
