"""Run saved notebooks from the top, in this kernel, to see which exercises they pass.

Where this differs from the grader, it is the stricter of the two.
"""

import io
import json
import os
import sys
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any
from unittest.mock import patch

from IPython.core.interactiveshell import InteractiveShell

from agentcourse.class_setup import folder as classes
from agentcourse.learning import progress_file
from agentcourse.learning.exercises import exercise
from agentcourse.site.in_browser.watchdog import WATCHDOG
from agentlib.models.local.loading import LIVE
from agentlib.support.files import write_whole

DRIVE = Path("/drive")  # where the kernel sees the learner's files
SECONDS = 20  # the grader's time for one cell

Cell = tuple[str, set[str]]  # its code, and its tags


def passed_by(
    files: Mapping[str, bytes], wanted: Collection[str], found: classes.Class
) -> set[str]:
    """An exercise counts in a notebook that has a cell tagged for it."""
    passed: set[str] = set()
    settings = {progress_file.SETTING: "off", LIVE: "off", classes.SETTING: str(found.file)}
    for name in (name for name in files if name.endswith(".ipynb")):
        cells = _code_cells(files[name])
        if ids := {id for _code, tags in cells for id in tags if id in wanted} - passed:
            settings["AGENTLIB_LANG"] = found.language_for(ids)
            with patch.dict(os.environ, settings), _in_a_copy(files, name), _unseen():
                passed |= _run(cells, ids)
    return passed


def _code_cells(content: bytes) -> list[Cell]:
    try:
        cells = [each for each in json.loads(content)["cells"] if each["cell_type"] == "code"]
        return [("".join(c["source"]), set(c["metadata"].get("tags", ()))) for c in cells]
    except (ValueError, LookupError, TypeError, AttributeError):
        return []  # a damaged notebook earns nothing


def _run(cells: list[Cell], ids: set[str]) -> set[str]:
    """Each answer is checked after its own cell, and again at the end."""
    shell: Any = InteractiveShell.instance()
    checks, names, passed = classes.all_checks(), vars(ModuleType("__main__")), set[str]()
    names["get_ipython"] = lambda: None  # a magic would act on this kernel's own variables
    with suppress(KeyboardInterrupt):  # from the watchdog. The cells below it earn nothing here.
        for source, tags in [*cells, ("", ids)]:
            WATCHDOG.begin()
            began = time.monotonic()
            with suppress(Exception, SystemExit):
                code = shell.transform_cell(source)
                exec(compile(code, shell.compile.cache(code), "exec"), names)
            if time.monotonic() - began > SECONDS:
                break
            asked = tags & ids - passed
            passed |= {id for id in asked if exercise(id).check(names.get(checks[id].name, ...))}
    WATCHDOG.begin()
    return passed


@contextmanager
def _in_a_copy(files: Mapping[str, bytes], notebook: str) -> Iterator[None]:
    """So that the code changes no file of the learner's, and imports their modules as saved."""
    with TemporaryDirectory() as scratch:
        for name, content in files.items():
            write_whole(Path(scratch, name), content)
        before, here = _forget_modules_in(DRIVE), Path(scratch, notebook).parent
        search = [*filter(os.path.isabs, sys.path), str(here)]
        try:
            with chdir(here), patch.object(sys, "path", search):
                yield
        finally:
            _forget_modules_in(Path(scratch))
            sys.modules.update(before)


def _forget_modules_in(folder: Path) -> dict[str, ModuleType]:
    homes = {name: str(getattr(each, "__file__", "")) for name, each in sys.modules.copy().items()}
    return {n: sys.modules.pop(n) for n, home in homes.items() if Path(home).is_relative_to(folder)}


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def _unseen() -> Iterator[None]:
    """Nobody reads the outputs, and nobody answers `input()`."""
    displays = InteractiveShell.instance().display_pub
    with (
        redirect_stdout(_Nowhere()),
        redirect_stderr(_Nowhere()),
        patch.object(displays, "publish", lambda *given, **options: None),
        patch.object(displays, "clear_output", lambda *given, **options: None),
        patch("builtins.input", side_effect=EOFError),
    ):
        yield
