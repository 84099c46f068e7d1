"""Whatever goes wrong, the earlier study stays whole."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from ais.ships import Ship, changed

from sealane.core.cli import main

LAUNCHER = Path(__file__).parents[2] / "launch.py"
EARLIER, LATER = Ship().sail().rows, Ship("2").sail(13).rows


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".sealane-" not in str(path)}


@pytest.fixture
def before(load):
    load(EARLIER)
    (load.study / "verdicts.jsonl").write_text("the analyst's work")
    return contents(load.study)


def engine(load, preparation):
    """Run the import of `LATER` as a process of its own, after some lines of Python."""
    script = f"import runpy; runpy.run_path({str(LAUNCHER)!r})['load']()\n{preparation}\n"
    script += "from sealane.core.cli import main; raise SystemExit(main())"
    command = [sys.executable, "-B", "-c", script, "voyages", load.file(LATER), "-o", load.study]
    return subprocess.run(command, capture_output=True, text=True, cwd=load.folder, check=False)


def test_a_new_import_replaces_only_its_own_files(load, before):
    load(LATER).holds(LATER)
    assert (load.study / "verdicts.jsonl").read_text() == "the analyst's work"
    assert set(contents(load.study)) == set(before)


def test_a_missing_column_or_an_empty_file(load, before):
    assert "no column for Latitude" in load.refusal(changed(LATER, LAT=None))
    assert "is empty" in load.refusal("")
    assert "does not exist" in load.refusal(load.folder / "nothing.csv")
    assert contents(load.study) == before


def test_a_folder_that_is_no_study(load):
    load.study.mkdir()
    (load.study / "study.json").write_text('{"of": "another program"}')
    assert "is no study" in load.refusal(LATER)
    assert [path.name for path in load.study.iterdir()] == ["study.json"]


def test_nor_is_one_whose_files_only_have_a_studys_names(load):
    load.study.mkdir()
    for name in ("fixes.parquet", "vessels.parquet"):
        (load.study / name).write_text("mine")
    assert "is no study" in load.refusal(LATER)


def test_a_damaged_study_is_mended_and_a_newer_one_refused(load, before):
    (load.study / "study.json").write_text("")
    load(LATER).holds(LATER)
    (load.study / "study.json").write_text('{"format_version": 99}')
    assert "newer Sealane" in load.refusal(LATER)


def test_an_unwritable_folder(load):
    load.study = load.file("x", "a file") / "study"
    assert "Cannot write to" in load.refusal(LATER)


def test_a_killed_run(load, before):
    kill = "import os; from sealane.core.voyages import folder; folder.swap_in = lambda *_: os._exit(9)"
    assert engine(load, kill).returncode == 9
    assert contents(load.study) == before
    load(LATER).holds(LATER)
    assert [path.name for path in load.study.glob(".*")] == [".sealane-lock"]


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
@pytest.mark.parametrize("share", [0.005, 0.5, 0.88])  # in the spill, among the voyages, and in the last index
def test_a_full_disk(load, before, share):
    room = round(share * len(before[load.study / "voyages.gpkg"]))
    ended = engine(load, f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))")
    assert ended.returncode == 2 and len(ended.stderr.splitlines()) == 1, ended.stderr
    assert "damaged" not in ended.stderr and contents(load.study) == before


@pytest.mark.parametrize("failing", range(8))
def test_a_swap_that_fails_halfway_is_undone(load, before, monkeypatch, capsys, failing):
    rename, moves = Path.replace, []

    def replace(source, target):
        moves.append(source)
        if len(moves) == failing + 1:
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["voyages", str(load.file(LATER)), "-o", str(load.study)]) == 2
    assert "disk is full" in capsys.readouterr().err and contents(load.study) == before
