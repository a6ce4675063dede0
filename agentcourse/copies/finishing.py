"""The last step of a change to many files: each finished draft takes its file's place.

The plan is on disk before that begins, so a change that is cut short can be finished later.
start.py runs this file while the packages may be half replaced, so it imports none of them.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

PLAN, FORMAT, VERSION = ".unfinished.json", "agentcourse.unfinished", 1


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def state_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def finish(folder: Path) -> None:
    """The plan says what each file held. One that has been changed since then is kept."""
    if not (folder / PLAN).is_file():
        return
    plan = json.loads((folder / PLAN).read_bytes())
    for name, before in plan["remove"].items():
        if state_of(folder / name) == before:
            (folder / name).unlink()
    for name, before in plan["write"].items():
        if (draft := draft_of(folder / name)).exists():
            if state_of(folder / name) in (before, ""):
                draft.replace(folder / name)
            else:
                draft.unlink()
    for name in plan["remove"]:
        with suppress(OSError):  # it stops at the first folder that isn't empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    (folder / PLAN).unlink()
