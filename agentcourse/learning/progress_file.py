"""The learner's progress file. Trouble with it gives a notice, and never stops a check."""

import os
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from typing_extensions import TypedDict

from agentcourse.course import IN_A_BROWSER, course_folder
from agentlib.i18n import _
from agentlib.support import files

NAME, FORMAT, VERSION = ".progress.json", "agentcourse.progress", 1
SETTING = "AGENTCOURSE_PROGRESS"  # another path for the file, or "off"


class Saved(TypedDict):
    results: dict[str, str]  # "passed" or "failed", by the id of an exercise or a quiz question


def stop_recording() -> None:
    """From here on, this kernel neither reads nor changes the progress file."""
    os.environ[SETTING] = "off"


def read_progress() -> tuple[dict[str, str], str]:
    """The results, and a notice if there is one."""
    try:
        return _load(path) if (path := _path()) else ({}, "")
    except (OSError, files.NewerFile) as error:
        return {}, _not_kept(error)


def note_progress(id: str, status: str) -> str:
    """Returns a notice, if there is one. The lock keeps other kernels' results safe."""
    try:
        if not (path := _path()):
            return ""
        with _lock(path):
            results, notice = _load(path)
            if results.get(id) != "passed":  # playing with a right answer doesn't undo it
                results[id] = status
            files.write(path, FORMAT, VERSION, {"results": results})
            return notice
    except (OSError, files.NewerFile) as error:
        return _not_kept(error)


def _lock(path: Path) -> AbstractContextManager[object]:
    if IN_A_BROWSER:  # whose files can't be locked
        return nullcontext()
    from filelock import FileLock

    return FileLock(f"{path}.lock", timeout=5)


def _path() -> Path | None:
    if (chosen := os.environ.get(SETTING)) == "off":
        return None
    return Path(chosen or (course_folder() or Path.cwd()) / NAME)


def _not_kept(error: Exception) -> str:
    return _("Your progress can't be kept just now: {reason}").format(reason=error)


def results_in(path: Path) -> dict[str, str]:
    return files.read(path, FORMAT, VERSION, Saved)["results"]


def _load(path: Path) -> tuple[dict[str, str], str]:
    try:
        return results_in(path), ""
    except FileNotFoundError:
        return {}, ""
    except files.NewerFile:
        raise
    except ValueError:
        aside = path.replace(path.with_name(f"{path.name}.damaged-{os.urandom(3).hex()}"))
        text = _("Your progress file was damaged. It is kept as {name}, and a new one begins.")
        return {}, text.format(name=aside.name)
