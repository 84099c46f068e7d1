"""Write in a scratch folder and move into place when complete, so that a failed or killed run spoils nothing.

One file moves by one rename. For several, a plan is written first. The next run in that folder carries out the plan of
a run that was killed among its renames.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from ..base.errors import UserError
from .added_layers import keep_added_layers
from .targets import family_of, refuse_if_in_use

_SCRATCH, _OWNER, _PLAN = ".sealane-", "owner.lock", "plan.json"
DRAFTS, _OLD = "new", "old"


@contextmanager
def replacing(target: Path, superseded: Collection[str] = ()) -> Iterator[Path]:
    """Give a path to write to. On success it, and any files written beside it, move next to `target`.

    Layers that the analyst added to a result stay. `superseded` are the step's own, which it may not write this time.
    """
    with scratch_folder(target.parent) as scratch:
        draft = scratch / DRAFTS / target.name
        yield draft
        refuse_if_in_use(target)
        keep_added_layers(target, draft, superseded)
        beside = sorted(path.name for path in draft.parent.iterdir() if path != draft)
        old = [path.name for path in family_of(target)] + beside
        # Without its main file, no program opens what is half old and half new.
        publish(scratch, [target.name, *old] if beside or set(old) - {target.name} else [], [*beside, target.name])


def publish(scratch: Path, away: Sequence[str], new: Sequence[str]) -> None:
    """Take these files out of the scratch folder's parent, then move these drafts in: all of that, or none.

    The first to go must be among the new ones. A new one that is not taken away first must come last.
    """
    for path in (scratch / DRAFTS).rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:  # a network drive tells of a failed write only now
                os.fsync(file.fileno())
    (scratch / _OLD).mkdir()
    with _one_at_a_time():
        plan = {"away": list(dict.fromkeys(away)), "new": list(new)}
        if away:
            with appearing_whole(scratch / _PLAN, scratch) as draft:
                Path(draft).write_text(json.dumps(plan))
        done: list[tuple[Path, Path]] = []
        try:
            for move in _moves(scratch, **plan):
                done.append(move)
                move[0].replace(move[1])
        except BaseException:
            for source, target in reversed(done if (scratch / DRAFTS / new[-1]).exists() else []):
                if not os.path.lexists(source):
                    target.replace(source)
            (scratch / _PLAN).unlink(missing_ok=True)
            raise
        (scratch / _PLAN).unlink(missing_ok=True)


def recover(folder: Path) -> None:
    """Finish what killed runs were moving into place here, and remove what else they left."""
    if not (scratches := list(folder.glob(f"{_SCRATCH}[0-9]*-*"))):
        return
    with _one_at_a_time():
        for scratch in filter(_is_abandoned, scratches):
            if (scratch / _PLAN).is_file():
                plan = json.loads((scratch / _PLAN).read_bytes())
                first = Path(plan["away"][0]).name
                # With the old file still in place, nothing has been moved.
                if not (os.path.lexists(folder / first) and (scratch / DRAFTS / first).exists()):
                    for source, target in _moves(scratch, **plan):
                        source.replace(target)
                (scratch / _PLAN).unlink()
            shutil.rmtree(scratch, ignore_errors=True)


def _moves(scratch: Path, away: list[str], new: list[str]) -> Iterator[tuple[Path, Path]]:
    """Those still to be made. Each depends on the ones before, so ask for the next only when one is made."""
    folder, drafts = scratch.parent, scratch / DRAFTS
    away, new = ([Path(name).name for name in names] for names in (away, new))
    if all((drafts / name).exists() for name in new):
        yield from ((folder / name, scratch / _OLD / name) for name in away if os.path.lexists(folder / name))
    yield from ((drafts / name, folder / name) for name in new if (drafts / name).exists())


@contextmanager
def appearing_whole(target: Path, scratch: Path) -> Iterator[str]:
    """For a working file: a cluster may run a task again while another reads what the first run wrote."""
    draft = scratch / uuid4().hex
    yield str(draft)
    draft.replace(target)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder in `parent`, with a folder `DRAFTS` in it. A lock shows that its owner lives."""
    with ExitStack() as stack:
        with writing_into(parent):
            recover(parent)
            with _one_at_a_time():
                scratch = Path(tempfile.mkdtemp(prefix=f"{_SCRATCH}{os.getpid()}-", dir=parent))
                stack.callback(_remove, scratch)
                stack.enter_context(FileLock(scratch / _OWNER))
            (scratch / DRAFTS).mkdir()
        yield scratch


@contextmanager
def writing_into(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise UserError(
            "Cannot write to '{parent}' ({cause}): choose another folder.", parent=folder, cause=error.strerror
        ) from None


def _remove(scratch: Path) -> None:
    """A plan that could be neither carried out nor undone waits for the next run."""
    if not (scratch / _PLAN).exists():
        shutil.rmtree(scratch, ignore_errors=True)


def _is_abandoned(scratch: Path) -> bool:
    with suppress(OSError):  # a lock that is held, or another user's folder
        if scratch.is_dir() and not scratch.is_symlink():
            with FileLock(scratch / _OWNER, blocking=False):
                return True
    return False


def _one_at_a_time() -> FileLock:
    """Held for a few renames. It lies apart, so that the analyst's folders gain no file."""
    user = os.getuid() if hasattr(os, "getuid") else ""  # on Windows each user has a temporary folder
    return FileLock(Path(tempfile.gettempdir(), f"sealane-{user}.lock"))
