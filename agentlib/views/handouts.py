"""A run as one HTML file, which steps with no Python and no network."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from markupsafe import Markup

from agentlib.run import Run
from agentlib.support.files import write_whole
from agentlib.views.markup import render
from agentlib.views.picture import picture
from agentlib.views.stage import last_step, stage, style


def handout(run: Run, path: str | PathLike[str]) -> Path:
    """Every `detail` and `raised` is left out, because they may hold secrets."""
    events = [
        replace(e, observation=e.observation and replace(e.observation, detail="", raised=None))
        for e in run.events
    ]
    run = replace(run, events=events, detail="", raised=None)
    steps = [Markup(stage(run, step)) for step in range(last_step(run) + 1)]
    page = render("handout.html", run=run, style=style(), steps=steps, picture=Markup(picture(run)))
    write_whole(Path(path), page.encode(errors="backslashreplace"))
    return Path(path)
