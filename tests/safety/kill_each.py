"""Run a command in copies of a folder, killing it before its first rename in the first copy, and so on.

Arguments: the folder, then the command. It ends with the first copy in which the command has no rename left.
"""

import itertools
import os
import runpy
import shutil
import signal
import sys
from pathlib import Path


def die_before_rename(number):
    renames = itertools.count(1)

    def listen(event, arguments):
        if event == "os.rename" and Path(arguments[1]).resolve().is_relative_to(Path.cwd()) and next(renames) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(listen)


def skip_the_learning(put):
    """Or most of it: it takes minutes, and writes nothing."""
    if compare := sys.modules.get("sealane.core.routes.compare.run"):
        put(compare, "compare", lambda *_: [])
    if training := sys.modules.get("sealane.core.training.run"):
        put(training, "_RECALLED_SCENES", 1)


if __name__ == "__main__":
    runpy.run_path(str(Path(__file__).parents[2] / "launch.py"))["load"]()
    from sealane.core.base.steps import engine_module
    from sealane.core.catalogue import STEPS
    from sealane.core.cli import main

    folder, command = Path(sys.argv[1]), sys.argv[2:]
    engine_module("guard"), engine_module(STEPS[command[0]].module)  # once, and not in every child
    skip_the_learning(setattr)
    for number in itertools.count(1):
        copy = shutil.copytree(folder, folder.with_name(f"copy-{number:02d}"))
        if (child := os.fork()) == 0:
            os.chdir(copy)
            die_before_rename(number)
            os._exit(main(command))
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(status)
