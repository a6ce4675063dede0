"""Make the site's kernel behave as one at home does, or say plainly where it can't."""

import json
import sys
import threading
import time
from pathlib import Path
from types import CodeType
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from agentcourse.course.markup import render
from agentlib.i18n import _, language

STORED: dict[str, dict[str, list[dict[str, Any]]]] = {}  # by a cell's code, and by language
SECONDS, ROUNDS = 30, 1000  # a cell is stopped once its own loops have had more of both


def prepare() -> None:
    shell: Any = get_ipython()
    STORED.update(json.loads(Path(__file__).with_name("stored.json").read_bytes()))
    shell.input_transformers_cleanup.insert(0, _stored_instead)
    # Each look into the learner's folder is a request to the browser, so imports try it last.
    sys.path.sort(key=lambda folder: folder == "")
    sys.dont_write_bytecode = True
    threading.Thread.start = _no_thread  # type: ignore[method-assign]
    sys.meta_path.append(NoServers())
    Watchdog().watch(shell)


def _no_thread(self: threading.Thread) -> None:
    raise RuntimeError(f"{_('This needs a thread, and a browser has none.')} {at_home()}")


class NoServers:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "mcp":
            raise ModuleNotFoundError(f"{_('A browser has no `mcp`.')} {at_home()}", name=name)


def at_home() -> str:
    return _("To run it, install the course on your computer, with `python start.py`.")


def _stored_instead(lines: list[str]) -> list[str]:
    if (code := "".join(lines).strip()) not in STORED:
        return lines
    return [f"__import__('sys').modules[{__name__!r}].show_stored({code!r})\n"]


def show_stored(code: str) -> None:
    text = _("A browser can't run this cell. Any output below is stored from an earlier run.")
    text += f" {at_home()}"
    publish_display_data({"text/html": render("site/stored.html", text=text), "text/plain": text})
    for output in STORED[code].get(language(), STORED[code].get("en", [])):
        if "text" in output:
            print(output["text"], end="")
        else:
            publish_display_data(output["data"])


class Watchdog:
    """JupyterLite's stop button can't reach a cell that is running, so a loop is timed instead."""

    def __init__(self) -> None:
        self.began: float | None = None
        self.rounds = 0

    def watch(self, shell: Any) -> None:
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)
        monitoring, tool = getattr(sys, "monitoring"), 4  # noqa: B009 (Python 3.11 has none)
        monitoring.use_tool_id(tool, "agentcourse")
        monitoring.register_callback(tool, monitoring.events.JUMP, self._on_jump)
        monitoring.set_events(tool, monitoring.events.JUMP)
        self._not_again = monitoring.DISABLE

    def _begin(self, cell: object) -> None:
        self.began, self.rounds = time.monotonic(), 0

    def _end(self, result: object) -> None:
        self.began = None

    def _on_jump(self, code: CodeType, origin: int, target: int) -> object:
        if target > origin or code.co_filename.startswith(("/lib/", "<frozen", "<template")):
            return self._not_again
        self.rounds += 1
        if self.began and self.rounds > ROUNDS and time.monotonic() - self.began > SECONDS:
            text = _("This cell was still going round after {seconds} s, so it was stopped.")
            raise KeyboardInterrupt(text.format(seconds=SECONDS))
        return None
