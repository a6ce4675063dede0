"""A progress bar for scoring, and a way into each failure."""

import sys

import ipywidgets as widgets
from IPython.display import display

from agentcourse.scoring.results import Attempt
from agentlib.i18n import _
from agentlib.views.markup import render
from agentlib.views.picture import static_forms
from agentlib.views.stepper import Stepper
from agentlib.views.widget import Widget, named
from agentlib.views.wording import clip


class ProgressBar(Widget):
    def __init__(self, total: int) -> None:
        super().__init__()
        self.bar, self.count = widgets.IntProgress(max=total), widgets.Label()
        self.children = [widgets.HBox([self.bar, self.count])]

    def advance(self) -> None:
        self.bar.value += 1
        self._count()

    def leave_out(self, runs: int) -> None:
        self.bar.max -= runs
        self._count()

    def _count(self) -> None:
        self.count.value = f"{self.bar.value} / {self.bar.max}"

    def static_forms(self) -> dict[str, str]:
        """It is stored before the first run, when nobody knows which will be left out."""
        return {"text/plain": _("Scoring…")}


def progress_bar(total: int) -> ProgressBar:
    """Outside a notebook there is nothing to draw on."""
    bar = ProgressBar(total)
    if sys.modules.keys() & {"ipykernel.zmqshell", "pyodide_kernel"}:
        display(bar)
    return bar


class FailureBrowser(Widget):
    def __init__(self, failures: list[Attempt]) -> None:
        super().__init__()
        self.failures = failures
        options = [
            (clip(f"{i + 1}. {each.agent}: {each.run.goal}", 120), i)  # repeats share a goal
            for i, each in enumerate(failures)
        ]
        self.choice = widgets.Dropdown(options=options, layout={"width": "auto"})
        named(self.choice, _("failed"))
        self.choice.observe(self.guarded(self._open), "value")
        self._open()

    def _open(self) -> None:
        if self.failures:
            self.children = [
                self.choice,
                Stepper(self.failures[self.choice.value].run),
                self.notice,
            ]
        else:
            self.say(_("Nothing failed."))
            self.children = [self.notice]

    def static_forms(self) -> dict[str, str]:
        if not self.failures:
            return {"text/plain": _("Nothing failed.")}
        forms = static_forms(self.failures[0].run)
        text = _("To step through each failure, run the cells above and then this one.")
        hint = render("notice.html", text=text)
        return forms | {"text/html": forms["text/html"] + hint}
