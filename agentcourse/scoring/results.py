"""Scores, as a table and as a plot."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from agentcourse.markup import render
from agentlib import Run
from agentlib.i18n import _
from agentlib.views.wording import clip

if TYPE_CHECKING:
    from agentcourse.scoring.widgets import FailureBrowser
    from agentlib.views.plots import Plot


class Attempt(NamedTuple):
    agent: str
    task: int
    run: Run
    passed: bool


class Score(NamedTuple):
    passed: int
    of: int

    @property
    def sign(self) -> str:
        return "✓" if self.passed == self.of else "~" if self.passed else "✕"

    def __str__(self) -> str:
        return f"{self.passed}/{self.of}"


@dataclass(repr=False)
class Results:
    attempts: list[Attempt]

    @property
    def failures(self) -> list[Attempt]:
        return [each for each in self.attempts if not each.passed]

    @property
    def models(self) -> dict[str, str]:
        return {each.agent: each.run.model for each in self.attempts}

    def score(self, agent: str | None = None, task: int | None = None) -> Score:
        chosen = [a for a in self.attempts if agent in (None, a.agent) and task in (None, a.task)]
        return Score(sum(each.passed for each in chosen), len(chosen))

    def rows(self) -> list[tuple[str, list[Score]]]:
        goals = {each.task: each.run.goal for each in self.attempts}
        return [(goal, [self.score(a, task) for a in self.models]) for task, goal in goals.items()]

    def __repr__(self) -> str:
        lines = [
            f"{' '.join(f'{s.sign} {s}' for s in scores)}  {clip(goal, 100)}"
            for goal, scores in self.rows()
        ]
        return "\n".join(
            lines + [f"{self.score(a)}  {a}: {model}" for a, model in self.models.items()]
        )

    def _repr_html_(self) -> str:
        return render("results.html", results=self)

    def browse(self) -> "FailureBrowser":
        """Open any failure in the stepper."""
        from agentcourse.scoring.widgets import FailureBrowser

        return FailureBrowser(self.failures)

    def plot(self) -> "Plot":
        from agentlib.views.plots import MODEL, Plot

        scores = {agent: self.score(agent) for agent in self.models}
        figure = Plot(figsize=(8, 1 + 0.7 * len(scores)), dpi=100, layout="constrained")
        figure.summary = ", ".join(f"{agent} {score}" for agent, score in scores.items())
        axes, places = figure.add_subplot(), range(len(scores))
        bars = axes.barh(places, [100 * s.passed / s.of for s in scores.values()], 0.6, color=MODEL)
        axes.bar_label(bars, list(map(str, scores.values())), padding=4)
        labels = [f"{clip(agent, 40)}\n{clip(model, 50)}" for agent, model in self.models.items()]
        axes.set_yticks(places, labels, size=9, parse_math=False)
        axes.set(xlim=(0, 100), xlabel=_("runs that passed (%)"))
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
        return figure
