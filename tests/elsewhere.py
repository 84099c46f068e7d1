"""Work the dock of another copy of Sealane. One process can hold only one, so it gets a pytest of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GUESTS = ROOT / "tests" / "guests"


def play_in(copy, guest, **variables):
    test = shutil.copy(GUESTS / guest, copy / "tests" / "plugin" / "test_guest.py")
    # The ships are few, so compiling the engine again would take longer than running it uncompiled.
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"} | {name: str(value) for name, value in variables.items()}
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "--basetemp", copy.parent / "work", test]
    done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
