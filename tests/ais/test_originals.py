"""A fix is traced to the line that it was read from, or to none."""

import gzip
import hashlib
import json
import zipfile
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet
import pyogrio
import pytest
import shapely
from ais.ships import Ship, changed, text
from pyais.encode import encode_dict

from sealane.core.ais import originals
from sealane.core.ais.hashes import Hasher
from sealane.core.ais.originals import Fix, find_originals
from sealane.core.ais.sources import Source, find_sources
from sealane.core.base.progress import SILENT

ROWS = Ship().sail(40).rows


def traced(study, path, record=None):
    """For each fix in order, its original or None."""
    fixes = [
        Fix(one["mmsi"], round(1000 * one["time"].timestamp()), one["lon"], one["lat"], one["sog"], one["cog"], None)
        for one in study.table.to_pylist()
    ]
    (source,), record = find_sources([path]), record or study.manifest["inputs"][-1]
    found = find_originals(source, record, study.manifest["settings"], fixes, SILENT)
    return [found.get(fix) for fix in fixes]


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.mark.parametrize("packing", ["csv", "csv.gz", "zip"])
@pytest.mark.parametrize("batch_rows", [1, 250_000])
def test_lines_keep_their_numbers_past_titles_gaps_and_damage(load, monkeypatch, packing, batch_rows):
    monkeypatch.setattr(originals, "BATCH_ROWS", batch_rows)
    rows = changed(Ship().sail(1500, 2).rows, VesselName="东河", SOG=lambda knots: knots * 1.852)
    header, *good = text(rows, ";").splitlines()
    good[700] += ";;"  # the parser mends it, after the rows that follow
    decoy = good[5].replace("367000001", "367000002")
    lines = ["Export of 14 March", "", header, decoy, *good[:9], "", "cut;off", *good[9:1200], header, *good[1200:]]
    content, path = "\r\n".join(lines).encode("gb18030"), load.folder / f"ais.{packing}"
    path.write_bytes(gzip.compress(content) if packing == "csv.gz" else content)
    if packing == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("march/ais.csv", content)
    study = load(path, "--encoding", "gb18030")
    assert study.manifest["inputs"][0]["sha256"] == {path.name: sha256(path)}
    assert [(one.line, one.text) for one in traced(study, path)] == [
        (lines.index(one) + 1, one) for one in [*good, decoy]
    ]


def test_a_row_of_several_lines_gives_its_cells(load):
    rows = changed(ROWS, VesselName="ONE")
    rows[3]["VesselName"] = "TWO\nLINES"
    found = traced(load(rows), load.folder / "ais.csv")
    assert [one.line for one in found[:6]] == [2, 3, 4, None, 7, 8] and "VesselName=TWO" in found[3].text


def test_of_two_reports_at_one_instant_it_is_the_one_that_was_kept(load):
    rows = [ROWS[0] | {"SOG": 10.4}, ROWS[0] | {"COG": 80.0}, ROWS[0] | {"LAT": ROWS[0]["LAT"] + 1e-5}, *ROWS]
    study = load(rows)
    assert traced(study, load.folder / "ais.csv")[0].line == 5 and study["cog"][0] == 70


def test_a_corrected_clock_is_allowed_for(load):
    rows = Ship().sail(300).rows
    load(rows[:200], name="first.csv")
    late = changed(rows, BaseDateTime=lambda time: time + timedelta(seconds=37))
    study = load(late, "--add", name="late.csv")
    assert study.manifest["inputs"][1]["late_s"] == 37
    assert [one.line for one in traced(study, load.folder / "late.csv")] == list(range(2, 302))


@pytest.mark.parametrize("knots", [10, 0])
def test_in_the_repeated_hour_no_line_is_taken_for_its_twin(load, knots):
    rows = Ship(start=datetime(2023, 10, 28, 23, 30, tzinfo=UTC), step_s=300).sail(36, knots).rows
    local = changed(rows, BaseDateTime=lambda time: time.astimezone(ZoneInfo("Europe/Paris")))
    found = traced(load(local, "--timezone", "Europe/Paris"), load.folder / "ais.csv")
    assert [one and one.line for one in found] == [at + 2 if knots or not 6 <= at < 30 else None for at in range(36)]


def test_a_file_that_is_read_by_another_clock_gives_no_lines(load):
    study = load(ROWS)
    record = study.manifest["inputs"][0]
    record["settings"]["timezone"] = "+00:10"
    assert traced(study, load.folder / "ais.csv", record) == [None] * 40


@pytest.mark.parametrize("batch_rows", [7, 250_000])
def test_sentences_keep_their_numbers_past_noise_and_crowded_lines(load, monkeypatch, batch_rows):
    monkeypatch.setattr(originals, "BATCH_ROWS", batch_rows)
    good = [
        f"{row['BaseDateTime']:%Y-%m-%d %H:%M:%S}, {sentence}"
        for row in ROWS
        for sentence in encode_dict({"type": 1, "mmsi": row["MMSI"], "lon": row["LON"], "lat": row["LAT"], "speed": 10})
    ]
    parts = encode_dict({"type": 5, "mmsi": ROWS[0]["MMSI"], "shipname": "ONE"})
    lines = ["# log", *good[:5], " ".join(parts), "", good[5][:35] + good[6], "noise", *good[7:]]
    found = traced(load("\n".join(lines), name="ais.log"), load.folder / "ais.log")
    assert [one.line for one in found] == [2, 3, 4, 5, 6, 9, *range(11, 44)]
    assert all(one.text == lines[one.line - 1] for one in found)


@pytest.mark.parametrize("ending", ["parquet", "json", "shp"])
def test_other_formats_give_their_cells_and_each_of_their_files_a_hash(load, ending):
    rows, path = changed(ROWS, BaseDateTime=datetime.isoformat), load.folder / f"ais.{ending}"
    if ending == "parquet":
        pyarrow.parquet.write_table(pa.Table.from_pylist(ROWS), path)
    elif ending == "json":
        path.write_text(json.dumps(rows))
    else:
        points = [shapely.Point(row["LON"], row["LAT"]).wkb for row in rows]
        table = pa.Table.from_pylist(
            [{"MMSI": row["MMSI"], "time": row["BaseDateTime"], "SOG": 10, "COG": 70} for row in rows]
        )
        options = {"geometry_name": "geom", "geometry_type": "Point", "crs": "EPSG:4326"}
        pyogrio.write_arrow(table.append_column("geom", pa.array(points)), path, **options)
    study = load(path)
    for row, one in zip(ROWS, traced(study, path), strict=True):
        assert (
            one.line is None and "MMSI=367000001" in one.text.upper() and f"{row['BaseDateTime']:%H:%M:%S}" in one.text
        )
    files = [path, *(path.with_suffix(end) for end in (".dbf", ".prj") if ending == "shp")]
    assert study.manifest["inputs"][0]["sha256"] == {one.name: sha256(one) for one in files}


def test_a_log_that_grows_while_it_is_read_has_no_hash(load):
    source, hasher = Source(load.file(ROWS)), Hasher()
    hasher.start([source])
    assert hasher.of(source)() == {"ais.csv": sha256(source.path)}
    with source.path.open("a") as file:
        file.write("more\n")
    assert hasher.of(source)() == {}
    hasher.close()
