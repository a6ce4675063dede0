"""A chat, beside all that the model reads on each turn."""

from collections.abc import Iterable
from functools import partial

from agentcourse.course.markup import render
from agentlib import Agent, Event, Run, trim
from agentlib.i18n import _
from agentlib.messages import Message
from agentlib.models import LocalModel
from agentlib.support.worlds import checkpoint
from agentlib.views import wording
from agentlib.views.inside.asking import open_model
from agentlib.views.inside.panel import InsidePanel
from agentlib.views.live import LiveRun
from agentlib.views.offer import Offer, with_a_live_model
from agentlib.views.widget import Widget, controls, step_slider, text_box


class Chat(Widget):
    """`lines` are said first. With `turns`, the model reads only that many earlier turns."""

    def __init__(self, agent: Agent, lines: Iterable[str] = (), turns: int | None = None) -> None:
        if not isinstance(agent, Agent):
            raise TypeError(_("Chat needs an agent, as in Chat(Agent(model, tools))."))
        trim([], turns or 0)  # refuses a bad number now, and not at a click
        super().__init__()
        self.agent, self.turns, self._restore = agent, turns, checkpoint(agent.tools)
        self.runs: list[Run] = []  # one for each turn
        self._live: LiveRun | None = None
        self._wait, self._advancing = True, False

        self.box = text_box(_("Type a message"))
        send = partial(self.send, wait=False)
        self.box.on_msg(self.guarded(send))  # Enter
        self.slider = step_slider(0)
        self.slider.description = _("Turn")
        self.slider.observe(self.guarded(self._draw), "value")
        self._back = self.button("◂ " + _("Back"), partial(self._move, -1))
        self._next = self.button(_("Next") + " ▸", partial(self._move, +1))
        buttons = self.button(_("Send"), send, "success"), self.button(_("Reset"), self.reset)
        self._look = self.button(_("Look inside"), partial(self.look_inside, wait=False))
        self._bar = controls(
            self.box, *buttons, *[self._look] * isinstance(agent.model, LocalModel)
        )
        self._approval, self.offer, self.inside = controls(), Offer(self._go_live), InsidePanel()
        self.children = [
            self.styles,
            controls(self._back, self._next, self.slider),
            self.screen,
            self._bar,
            self._approval,
            self.offer,
            self.notice,
            self.inside,
        ]
        self._lines = [lines] if isinstance(lines, str) else list(lines)  # still to be said
        self._go_on()

    def send(self, wait: bool = True) -> None:
        """Say what is in the box."""
        if self._live:
            self.say(_("This turn isn't over yet. Your message stays in the box."))
        elif goal := self.box.value.strip():
            self.box.value, self._wait = "", wait
            self._lines.append(goal)
            self.say("")
            self._go_on()

    def look_inside(self, wait: bool = True) -> None:
        """Draw the chances and the tokens of the last decision in the turn that is shown."""
        if self.runs and (run := self.runs[self.slider.value]).events:
            self.inside.look_into(open_model(self.agent.model), run, wait)
        else:
            self.say(_("The model has decided nothing in this turn, so there is nothing to see."))

    def reset(self) -> None:
        """Forget the conversation, and put the world back as it was."""
        self._lines = []
        if self._live:
            self._live.stop()
        self._restore()
        self.inside.clear()
        self.runs, self.slider.max = [], 0
        self.say("")
        self._draw()

    def _go_live(self) -> None:
        """A line that had no reply is said again. If tools have run for it, it only waits."""
        self.agent = with_a_live_model(self.agent)
        self._bar.children = [*dict.fromkeys([*self._bar.children, self._look])]
        if self.runs and self.runs[-1].stop == "unrecorded" and self.runs[-1].events:
            self.box.value = self.box.value or self.runs[-1].goal
        while self.runs and self.runs[-1].stop == "unrecorded" and not self.runs[-1].events:
            self._lines.insert(0, self.runs.pop().goal)
        self._wait = False
        self._go_on()

    def _move(self, turns: int) -> None:
        self.slider.value += turns

    def _begin(self, goal: str) -> LiveRun:
        answered = [run for run in self.runs if run.events]
        history = answered[-1].messages if answered else []
        history = history if self.turns is None else trim(history, self.turns)
        live = LiveRun(self.agent, goal, history)
        live.on_change = self.guarded(self._go_on)
        self.inside.clear()
        self.runs.append(live.run)
        self.slider.max = self.slider.value = len(self.runs) - 1
        return live

    def _go_on(self) -> None:
        """Until all has been said and answered, or a turn waits for the model or for a person."""
        if self._advancing:
            return
        self._advancing = True
        try:
            while live := self._live or (self._lines and self._begin(self._lines.pop(0))):
                self._live = None if live.run.stop else live
                if live.deciding or live.asking:
                    break
                live.advance(self._wait)
        finally:
            self._advancing = False
        if not self._live:
            self.offer.appear_beside(self.agent.model, self.runs[-1] if self.runs else None)
        self._approval.children = []
        if self._live and (event := self._live.asking):
            answer = partial(self._answer, self._live, event)
            self._approval.children = self.approval(event, answer).children
        self._draw()

    def _answer(self, live: LiveRun, event: Event, approved: bool, reason: str) -> None:
        self._wait = False  # as after any click
        live.answer(event, approved, reason)

    def _draw(self) -> None:
        self._back.disabled = self.slider.value == 0
        self._next.disabled = self.slider.value == self.slider.max
        self.screen.value = self._picture(self.slider.value, live=True)

    def _picture(self, shown: int, live: bool) -> str:
        run = self.runs[shown] if self.runs else self.agent.begin("")
        deciding = self._live is not None and self._live.run is run and self._live.deciding
        read = _read_last(run, bool(deciding)) if self.runs else run.messages[:-1]
        earlier = [n for n, each in enumerate(self.runs[:shown]) if each.events]
        kept = max(0, sum(message["role"] == "user" for message in read) - 1)
        return render(
            "chat.html",
            runs=self.runs,
            shown=shown,
            run=run,
            read=read,
            forgotten=earlier[: len(earlier) - kept],
            waiting=self._live.deciding if self._live else None,
            live=live,
        )

    def static_forms(self) -> dict[str, str]:
        hint = _("To go through the turns and chat on, run the cells above and then this one.")
        lines = [f"{_('Model')}: {wording.label_of(self.runs or [self.agent.begin('')])}"]
        for run in self.runs:
            lines += [f"> {run.goal}", run.answer or wording.ending(run)]
        html = self._picture(len(self.runs) - 1, live=False) + render("notice.html", text=hint)
        return {"text/html": html, "text/plain": "\n".join(lines)}


def _read_last(run: Run, deciding: bool) -> list[Message]:
    """What the model was handed in the turn's latest call."""
    if deciding or not run.events or run.stop in ("model_error", "unrecorded"):
        return run.messages
    replies = [n for n, message in enumerate(run.messages) if message["role"] == "assistant"]
    return run.messages[: replies[-1]]
