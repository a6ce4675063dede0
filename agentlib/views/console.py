"""Run an agent live: a box for the goal, and buttons for a LiveRun."""

from functools import partial

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from agentlib.i18n import _
from agentlib.loop import Agent
from agentlib.messages import Message
from agentlib.models.local import LocalModel
from agentlib.run import Run
from agentlib.support.worlds import checkpoint, worlds_of
from agentlib.views import wording
from agentlib.views.inside.asking import open_model
from agentlib.views.inside.panel import InsidePanel
from agentlib.views.live import LiveRun
from agentlib.views.offer import Offer, with_a_live_model
from agentlib.views.picture import invitation
from agentlib.views.stage import Wait, last_step, stage
from agentlib.views.widget import PLAYING, Widget, controls, text_box

MILLISECONDS_A_STEP = 900


class Console(Widget):
    """Type a goal, and step or run. Make this the last line of a cell."""

    def __init__(self, agent: Agent, goal: str = "") -> None:
        if not isinstance(agent, Agent):
            raise TypeError(_("Console needs an agent, as in Console(Agent(model, tools))."))
        super().__init__()
        self.agent, self._first_goal = agent, goal
        self._restore = checkpoint(agent.tools)
        self._live: LiveRun | None = None  # only while a run goes on
        self.run: Run | None = None

        click = partial(self.step, wait=False)
        self.goal = text_box(_("Type a goal"), goal)
        self.goal.on_msg(self.guarded(click))  # Enter
        # Play ticks in the browser, so the kernel can hear Stop between two phases.
        self._play = widgets.Play(max=10**9, interval=MILLISECONDS_A_STEP).add_class("al-run")
        self._play.observe(self.guarded(self._on_play), PLAYING)
        self._play.observe(self.guarded(self._on_tick), "value")
        step = self.button(_("Step") + " ▸", click, "primary")
        stop, reset = self.button("■ " + _("Stop"), self.stop), self.button(_("Reset"), self.reset)
        self._approval = controls()
        self.inside = InsidePanel()
        self._look = self.button(_("Look inside"), partial(self.look_inside, wait=False))
        self._bar = bar = controls(self.goal, step, self._play, stop, reset)
        bar.children += (self._look,) * isinstance(agent.model, LocalModel)
        self.offer = Offer(self._go_live)
        self.offer.appear_beside(agent.model, None)
        below = self.screen, self.notice, self.inside
        self.children = [self.styles, bar, self._approval, self.offer, *below]
        self._draw()
        if worlds_of(agent.tools) and (shell := get_ipython()):  # any cell may change a world
            shell.events.register("post_run_cell", self.guarded(self.look_around))

    def step(self, wait: bool = True) -> None:
        """Go on by one phase. If no run is going on, start one with the goal in the box."""
        if not (live := self._live or self._start()):
            return
        if live.asking:
            self.say(_("Approve or deny the request first."))
        else:
            live.advance(wait)

    def look_inside(self, wait: bool = True) -> None:
        """Draw the chances and the tokens of the model's latest decision."""
        if self.run and self.run.events:
            setattr(self._play, PLAYING, False)
            self.inside.look_into(open_model(self.agent.model), self.run, wait)
        else:
            self.say(_("Press Step first, so that there is a decision to look into."))

    def stop(self) -> None:
        if self._live:
            self._live.stop()

    def reset(self) -> None:
        """Forget the conversation, and put the world back as it was."""
        self.stop()
        self._restore()
        self.inside.clear()
        self.run, self.goal.placeholder = None, _("Type a goal")
        self.goal.value = self.goal.value or self._first_goal
        self.say("")
        self._draw()

    def look_around(self) -> None:
        """Draw at once what has been done to the worlds from outside."""
        if self._live:
            self._live.look_around()
        elif not self.run:
            self._draw()

    def _go_live(self) -> None:
        """A goal that had no reply is given again. If tools have run for it, it only waits."""
        self.agent = with_a_live_model(self.agent)
        self._bar.children = [*dict.fromkeys([*self._bar.children, self._look])]
        if (stuck := self.run) and stuck.stop == "unrecorded" and not self.goal.value:
            self.goal.value = stuck.goal
            if not stuck.events:
                self._start(stuck.messages[:-1])
                setattr(self._play, PLAYING, True)

    def _start(self, history: list[Message] | None = None) -> LiveRun | None:
        if not (goal := self.goal.value.strip()):
            self.say(_("Type a goal first."))
            return None
        self._first_goal = self._first_goal if self.run else goal
        self.inside.clear()
        if history is None:
            history = self.run.messages if self.run else []
        self._live = LiveRun(self.agent, goal, history)
        self._live.on_change = self.guarded(self._on_change)
        self.run = self.agent.last_run = self._live.run
        self.goal.value, self.goal.disabled = "", True
        self.goal.placeholder = wording.clip(goal, 99)
        return self._live

    def _on_change(self) -> None:
        live = self._live
        assert live
        self.say("")
        event = live.asking
        self._approval.children = (
            self.approval(event, partial(live.answer, event)).children if event else []
        )
        if live.run.stop:
            self._end()
        self._draw()

    def _end(self) -> None:
        self._live = None
        self.offer.appear_beside(self.agent.model, self.run)
        setattr(self._play, PLAYING, False)
        self.goal.disabled, self.goal.placeholder = False, _("Answer the model, or type a new goal")
        self.say(_("What you type next continues this conversation. Reset starts a new one."))

    def _on_play(self) -> None:
        if getattr(self._play, PLAYING) and not (self._live or self._start()):
            setattr(self._play, PLAYING, False)

    def _on_tick(self) -> None:
        if getattr(self._play, PLAYING) and self._live and not self._live.asking:
            self._live.advance(wait=False)

    def _draw(self) -> None:
        if self.run:
            wait = self._live.deciding if self._live else None
            self.screen.value = stage(self.run, last_step(self.run), wait)
            return
        idle = self.agent.begin("")
        idle.messages.pop()
        self.screen.value = stage(idle, 0, Wait("", _("Type a goal, then press Step or Run.")))

    def static_forms(self) -> dict[str, str]:
        text = _("A live console. To give it a goal, run the cells above and then this one.")
        return invitation(text, self.agent.begin(self.goal.value))
