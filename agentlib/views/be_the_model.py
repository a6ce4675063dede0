"""The learner in the model's seat. The system around them is the real one."""

from itertools import islice

import ipywidgets as widgets

from agentlib.budget import Budget
from agentlib.i18n import _
from agentlib.loop import Agent
from agentlib.messages import Reply
from agentlib.policy import Policy
from agentlib.run import Run
from agentlib.tools import Tools, by_name, describe
from agentlib.views.picture import comparison, invitation
from agentlib.views.reply_form import ReplyForm
from agentlib.views.second_try import SecondTry
from agentlib.views.stage import Wait, stage
from agentlib.views.stepper import Stepper
from agentlib.views.widget import Widget


class BeTheModel(Widget):
    """Reach the goal with only what a model has. Make this the last line of a cell."""

    def __init__(self, tools: Tools, goal: str, *, policy: Policy | None = None) -> None:
        if not (isinstance(goal, str) and goal.strip()):
            raise ValueError(_('BeTheModel needs a goal, as in BeTheModel(tools, "Make soup.").'))
        super().__init__()
        self.tools, self.goal, self.policy = by_name(tools), goal, policy
        self.form = ReplyForm(self, describe(self.tools), self._take_turn)
        self._second = SecondTry(self.tools)
        self.start()

    def start(self) -> None:
        self._second.rewind()
        self._agent = Agent(
            lambda messages, specs: self._reply,
            self._second.first_tools,
            policy=self.policy,
            budget=Budget(cycles=None, repeats=None),
        )
        self._steps = self._agent.steps(self.goal)
        self._draw(self._agent.begin(self.goal))
        self.children = [self.styles, self.screen, *self.form.rows, self.notice]

    def _take_turn(self, reply: Reply) -> None:
        if self.run.stop:
            return
        self._reply = reply
        list(islice(self._steps, 1 + 3 * len(reply["requests"])))  # one whole cycle
        assert self._agent.last_run
        self._draw(self._agent.last_run)
        if reply["done"]:
            self._reveal()

    def _draw(self, run: Run) -> None:
        self.run, run.model = run, _("you")
        self.say("")
        turn = Wait("model", _("You are the model. This is all that you can see. What next?"))
        self.screen.value = stage(run, len(run.events), turn, blind=True)

    def _reveal(self) -> None:
        self.practice_run = self._second.by_the_practice_model(self.goal, self.policy)
        self.screen.value = comparison(self.run, self.practice_run)
        again = self.button(_("Try again"), self.start)
        self.say(_("And here is what happened behind the wall:"))
        self.children = [
            self.styles,
            self.screen,
            self.notice,
            Stepper(self.run),
            widgets.HBox([again]),
        ]

    def static_forms(self) -> dict[str, str]:
        text = _("Here you are the model. To ask for tools, run the cells above and then this one.")
        return invitation(text, self.run)
