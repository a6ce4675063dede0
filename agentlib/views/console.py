"""Run an agent live. Nothing blocks: each click takes one event from `agent.steps`."""

from contextlib import suppress
from copy import copy

import ipywidgets as widgets

from agentlib.i18n import _
from agentlib.loop import Agent, Steps
from agentlib.messages import Message, Reply, Spec, model_label
from agentlib.run import Event, Run
from agentlib.views import wording
from agentlib.views.picture import invitation
from agentlib.views.stage import Wait, last_step, stage
from agentlib.views.widget import PLAYING, Widget, controls, text_box
from agentlib.worlds import checkpoint

MILLISECONDS_A_STEP = 900


class Console(Widget):
    """Type a goal, and step or run. Make this the last line of a cell."""

    def __init__(self, agent: Agent, goal: str = "") -> None:
        if not isinstance(agent, Agent):
            raise TypeError(_("Console needs an agent, as in Console(Agent(model, tools))."))
        super().__init__()
        self.agent, self._first_goal = agent, goal
        self._restore = checkpoint(agent.tools)
        self._steps: Steps | None = None
        self._asking: Event | None = None
        self.run: Run | None = None

        self.goal = text_box(_("Type a goal"), goal)
        self.goal.on_msg(self.guarded(self.step))  # Enter
        # Play ticks in the browser, so the kernel can hear Stop between two phases.
        self._play = widgets.Play(max=10**9, interval=MILLISECONDS_A_STEP).add_class("al-run")
        self._play.observe(self.guarded(self._on_play), PLAYING)
        self._play.observe(self.guarded(self._on_tick), "value")
        step = self.button(_("Step") + " ▸", self.step, "primary")
        stop, reset = self.button("■ " + _("Stop"), self.stop), self.button(_("Reset"), self.reset)
        self._approval = controls()
        bar = controls(self.goal, step, self._play, stop, reset)
        self.children = [self.styles, bar, self._approval, self.screen, self.notice]
        self._draw()

    def step(self) -> None:
        """Go on by one phase. If no run is going on, start one with the goal in the box."""
        if self._asking:
            self.say(_("Approve or deny the request first."))
        elif self._steps or self._start():
            self._advance()

    def stop(self) -> None:
        if self._steps:
            self._steps.close()
            self._end()

    def reset(self) -> None:
        """Forget the conversation, and put the world back as it was."""
        self.stop()
        self._restore()
        self.run, self.goal.placeholder = None, _("Type a goal")
        self.goal.value = self.goal.value or self._first_goal
        self.say("")
        self._draw()

    def _start(self) -> bool:
        if not (goal := self.goal.value.strip()):
            self.say(_("Type a goal first."))
            return False
        self._first_goal = self._first_goal if self.run else goal
        self._live = copy(self.agent)
        self._live.model = self._announced
        self._steps = self._live.steps(goal, self.run.messages if self.run else ())
        self.goal.value, self.goal.disabled, self.goal.placeholder = (
            "",
            True,
            wording.clip(goal, 99),
        )
        return True

    def _announced(self, messages: list[Message], specs: list[Spec]) -> Reply:
        """The agent's model, which first says on the stage that it is at work."""
        run = self.run = self.agent.last_run = self._live.last_run
        assert run
        run.model = model_label(self.agent.model)
        self.screen.value = stage(run, len(run.events), Wait("model", _("The model is deciding…")))
        return self.agent.model(messages, specs)

    def _advance(self) -> None:
        assert self._steps
        self.say("")
        event = None
        # The run keeps a model's error or an interrupt as its ending, and the stage draws that.
        with suppress(StopIteration, Exception, KeyboardInterrupt):
            event = next(self._steps)
        self.run = self._live.last_run
        if event is None or (self.run and self.run.stop):
            self._steps.close()
            self._end()
            return
        if event.needs_approval:
            self._ask(event)
        self._draw()

    def _ask(self, event: Event) -> None:
        def answer(approved: bool) -> None:
            if self._asking is event:  # a second click must not answer the next request
                event.approved = approved
                self._asking, self._approval.children = None, []
                self._advance()

        self._asking = event
        self._approval.children = self.approval(event, answer).children

    def _end(self) -> None:
        self._steps, self._asking, self._approval.children = None, None, []
        setattr(self._play, PLAYING, False)
        self.goal.disabled, self.goal.placeholder = False, _("Answer the model, or type a new goal")
        self.say(_("What you type next continues this conversation. Reset starts a new one."))
        self._draw()

    def _on_play(self) -> None:
        if getattr(self._play, PLAYING) and not (self._steps or self._start()):
            setattr(self._play, PLAYING, False)

    def _on_tick(self) -> None:
        if getattr(self._play, PLAYING) and self._steps and not self._asking:
            self._advance()

    def _draw(self) -> None:
        if self.run:
            self.screen.value = stage(self.run, last_step(self.run))
            return
        idle = self.agent.begin("")
        idle.messages.pop()
        self.screen.value = stage(idle, 0, Wait("", _("Type a goal, then press Step or Run.")))

    def static_forms(self) -> dict[str, str]:
        text = _("A live console. Run this cell to give the agent a goal, and to step through it.")
        return invitation(text, self.agent.begin(self.goal.value))
