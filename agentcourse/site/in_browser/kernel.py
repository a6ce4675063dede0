"""Make the site's kernel behave as one at home does, or say plainly where it can't."""

import json
import os
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from agentcourse.class_setup.language import follow_the_folder
from agentcourse.course import installing
from agentcourse.course.markup import render
from agentcourse.real import recordings
from agentcourse.site.in_browser.limits import set_limits
from agentcourse.site.in_browser.shelf import Shelf
from agentlib.i18n import _, language

STORED: dict[str, dict[str, list[dict[str, Any]]]] = {}  # by a cell's code, and by language


def prepare() -> None:
    import pyodide_js

    os.environ[installing.SITE] = urljoin(pyodide_js.lockfileBaseUrl, "../../")
    shell: Any = get_ipython()
    STORED.update(json.loads(Path(__file__).with_name("stored.json").read_bytes()))
    shell.input_transformers_cleanup.insert(0, _stored_instead)
    # Each look into the learner's folder is a request to the browser, so imports try it last.
    sys.path.sort(key=lambda folder: folder == "")
    sys.dont_write_bytecode = True
    threading.Thread.start = _no_thread  # type: ignore[method-assign]
    sys.meta_path.append(NoServers())
    recordings.library = cache(Shelf)
    set_limits(shell)

    def first(cell: object) -> None:
        """Only now is the kernel in its notebook's folder."""
        shell.events.unregister("pre_run_cell", first)
        follow_the_folder()

    shell.events.register("pre_run_cell", first)


def _no_thread(self: threading.Thread) -> None:
    raise RuntimeError(f"{_('This needs a thread, and a browser has none.')} {at_home()}")


class NoServers:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "mcp":
            raise ModuleNotFoundError(f"{_('A browser has no `mcp`.')} {at_home()}", name=name)


def at_home() -> str:
    return f"{_('To run it, install the course on your computer.')} {installing.how_to_install()}"


def _stored_instead(lines: list[str]) -> list[str]:
    if (code := "".join(lines).strip()) not in STORED:
        return lines
    return [f"__import__('sys').modules[{__name__!r}].show_stored({code!r})\n"]


def show_stored(code: str) -> None:
    text = _("A browser can't run this cell. Any output below is stored from an earlier run.")
    html = render("site/stored.html", text=text, address=installing.install_address())
    publish_display_data({"text/html": html, "text/plain": f"{text} {at_home()}"})
    for output in STORED[code].get(language(), STORED[code].get("en", [])):
        if "text" in output:
            print(output["text"], end="")
        else:
            publish_display_data(output["data"])
