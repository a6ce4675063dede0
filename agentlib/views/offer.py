"""*Run the real model here*: a button that runs `agentcourse local`, and shows how far it is.

That is a process of its own. So Stop can end it at any point, and it can't crash the kernel. On the
course's site, the page fetches the model instead.
"""

import importlib
import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial

import ipywidgets as widgets

from agentlib.i18n import _, language
from agentlib.loop import Agent
from agentlib.messages import Model, ModelError
from agentlib.models import LocalModel, PracticeModel
from agentlib.models.local import GRANITE, tab
from agentlib.models.local.eight_bits import can_run_here
from agentlib.models.local.loading import is_granite_installed, is_live_off
from agentlib.models.streaming import pass_on
from agentlib.run import Run
from agentlib.views.aside import Call
from agentlib.views.markup import render
from agentlib.views.widget import Widget, controls, named

# With -P, a learner's file can't stand in for a module of the same name.
COMMAND = [sys.executable, "-P", "-m", "agentcourse", "local"]


def with_a_live_model(agent: Agent) -> Agent:
    """A copy, where the model has to change: other cells may use this agent."""
    if not isinstance(agent.model, LocalModel):
        agent = copy(agent)
        agent.model = LocalModel()
    return agent


class Offer(Widget):
    """`then` is called once the model can run. It is hidden until it is asked to appear."""

    def __init__(self, then: Callable[[], object]) -> None:
        super().__init__()
        self._then = then
        self._call: Call[None] | None = None
        self._process: subprocess.Popen[str] | None = None
        words = _("Run the real model here (0.8 GB, once)")
        if tab.IS_HERE:
            words = _("Run the real model here (0.5 GB, once)")
        self._start = self.button(words, self.start, "primary")
        self._stop = self.button("■ " + _("Stop the download"), self.stop)
        self._bar = named(widgets.IntProgress(), _("Progress"))
        self._row = controls(self._start)
        self.children = [self.styles, self._row, self.notice]
        self.add_class("al-offer").layout.display = "none"

    def appear_if(self, is_wanted: bool) -> bool:
        """And if the model can be had, and isn't here. While it is on its way, this stays."""
        can_be_had = is_wanted and can_run_here() and not is_live_off()
        with suppress(ModelError):  # a fault in .env is told at the click
            can_be_had = can_be_had and not is_granite_installed()
        if can_be_had and not self._call:
            self._row.children = [self._start]
        is_shown = bool(can_be_had or self._call)
        self.layout.display = "flex" if is_shown else "none"  # the site's kernel can't send a None
        return is_shown

    def appear_beside(self, model: Model, run: Run | None) -> None:
        """Granite's recordings, the word matcher, and any model that has had no reply to play."""
        is_granite = isinstance(model, LocalModel) and model.name == GRANITE
        is_stuck = run is not None and run.stop == "unrecorded"
        self.appear_if(is_granite or type(model) is PracticeModel or is_stuck)

    def start(self) -> None:
        if self._call:
            return
        self._process = process = None if tab.IS_HERE else _installer()
        self._row.children, self._bar.value = [self._stop, self._bar], 0
        self.say(_("Starting. You can go on with the lesson meanwhile."))
        call = self._call = Call(partial(_follow, process) if process else tab.download)
        call.start(self.guarded(lambda: self._heard(call)), wait=False)

    def stop(self) -> None:
        if not self._call:
            return
        call, self._call = self._call, None
        _kill(self._process) if self._process else call.give_up()
        self._row.children = [self._start]
        self.say(_("Stopped. What was fetched is kept, and the button goes on from there."))

    def _heard(self, call: Call[None]) -> None:
        if call is not self._call:
            return
        if not call.outcome.done():
            line = call.text.rstrip().rpartition("\n")[2]
            self._bar.value = int(found[1]) if (found := re.search(r"(\d+)%$", line)) else 0
            self.say(line)
        elif problem := call.outcome.exception():
            self._call, self._row.children = None, [self._start]
            self.say(str(problem))
        else:
            importlib.invalidate_caches()  # there are new packages
            self._call, self._row.children = None, []
            self.say(_("The real model is ready, and answers whatever you type."))
            self._then()

    def static_forms(self) -> dict[str, str]:
        text = _("For a button to install the real model, run the cells above and then this one.")
        return {"text/html": render("notice.html", text=text), "text/plain": text}


def _installer() -> "subprocess.Popen[str]":
    return subprocess.Popen(
        COMMAND,
        env=os.environ | {"AGENTLIB_LANG": language(), "PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,  # or interrupting any cell would end it
    )


def _kill(installer: "subprocess.Popen[str]") -> None:
    import psutil  # type: ignore[import-untyped]

    family = []
    with suppress(psutil.Error):
        family = psutil.Process(installer.pid).children(recursive=True)
    for process in [installer, *family]:
        with suppress(psutil.Error):
            process.kill()


def _follow(process: "subprocess.Popen[str]") -> None:
    said = "\n"
    with process:
        for line in process.stdout or ():
            pass_on(line)
            said += line
    if process.returncode:
        _before, is_explained, reason = said.partition("\nError: ")
        text = _(
            "The installation ended suddenly, perhaps for lack of memory. Close other programs, "
            "and try again. Its last words: {line}"
        )
        last = said.strip().rpartition("\n")[2]
        raise ModelError(reason.strip() if is_explained else text.format(line=last))
