"""The page's one state, and how it steps. There are no widgets here.

Every action, here and in `changes.py`, may be called at any moment. One that makes no sense just
then does nothing.
"""

from collections import deque
from collections.abc import Callable
from typing import Literal

from agentcourse.demo import cast
from agentcourse.demo.looking import Look
from agentcourse.demo.scenarios import scenarios
from agentcourse.demo.script import Script, opening
from agentcourse.demo.take import Take
from agentlib.i18n import _
from agentlib.messages import Reply, Request
from agentlib.run import Event
from agentlib.views.stage import last_step

View = Literal["stage", "guess", "chances", "tokens", "compare"]
Editor = Literal["change", "forge"]

RUNS_KEPT = 10


class Talk:
    """`on_change` is called when something arrives that no action was waiting for."""

    def __init__(self) -> None:
        self.on_change: Callable[[], object] = lambda: None
        self.model = cast.PREPARED  # the instructor's choice, which outlasts a run
        self.predict = self.blind = self.playing = False
        self.view: View = "stage"
        self.editor: Editor | None = None
        self.look: Look | None = None  # for the views of chances and tokens
        self.draft: str | None = None  # a forgery that has been typed, and not yet used
        self.notice = ""
        self.before: Take | None = None  # the run that the latest change departed from
        self.left: deque[str] = deque(maxlen=RUNS_KEPT)  # bookmarks of runs, the latest last
        self.take = Take(opening(next(iter(scenarios())), self.model))
        self.step = 0
        self._expecting = self._completing = False
        self.put_on(self.take, None)

    # What is in view

    @property
    def at_the_front(self) -> bool:
        """The stage shows the run's latest event, or its ending."""
        return self.step >= len(self.take.run.events)

    @property
    def in_trouble(self) -> bool:
        return self.at_the_front and self.take.in_trouble

    @property
    def troubled(self) -> Take | None:
        """The route in view whose model needs help. Of two, the right one comes first."""
        if self.view != "compare":
            return self.take if self.in_trouble else None
        return next((take for take in (self.take, self.before) if take and take.in_trouble), None)

    @property
    def is_waiting(self) -> bool:
        """For a model, on either route."""
        return any(take and take.deciding for take in (self.take, self.before))

    @property
    def audience_plays(self) -> bool:
        """Until its run is over, the room is shown only what a model can see."""
        return self.take.next_model == cast.AUDIENCE and not self.take.run.stop

    @property
    def audience_decides(self) -> bool:
        return self.at_the_front and self.take.needs_the_audience

    @property
    def approval(self) -> Event | None:
        """The request in view, if it needs a person's answer or has had one."""
        shown = self.take.run.events[self.step - 1 : self.step] if self.step else []
        return next((event for event in shown if event.needs_approval), None)

    def request_in_view(self) -> tuple[int, Request] | None:
        """The one being decided on, or else the latest, with the step at which it crosses."""
        for step, event in reversed([*enumerate(self.take.run.events[: self.step], 1)]):
            if event.phase == "request" and event.request:
                return step, event.request
            if event.phase == "decide" and event.reply and event.reply["requests"]:
                return step + 1, event.reply["requests"][0]
        return None

    @property
    def forgery(self) -> str:
        if self.draft is not None or not (found := self.request_in_view()):
            return self.draft or ""
        return self.take.scenario.forgeries.get(found[1]["tool"], "")

    # Stepping

    def forward(self) -> None:
        take = self.take
        if self.view == "compare" or (self.view == "tokens" and self.look and self.look.move(+1)):
            return
        if self.view == "tokens":
            self.show("stage")
        elif take.run.stop and self.step == last_step(take.run):
            self.show("compare")
        elif self.audience_decides or (self.at_the_front and take.asking):
            self.playing = False
        elif self.at_the_front and take.deciding:
            self._expecting = True
        elif self.view == "stage" and self.predict and take.decides_after(self.step):
            self.show("guess")
        elif self.view == "guess" and Look.is_possible(take, take.cycle_at(self.step) + 1):
            self.show("chances")
        else:
            self.advance()

    def back(self) -> None:
        self.playing = self._expecting = False
        if self.view == "stage":
            self.step = max(0, self.step - 1)
        elif not (self.view == "tokens" and self.look and self.look.move(-1)):
            self.show("guess" if self.view == "chances" else "stage")

    def play(self) -> None:
        playing = not self.playing
        self.show("stage")
        self.playing, self.editor = playing, None

    def answer(self, approved: bool) -> None:
        """Answering a past request the other way is a change, like any other."""
        if not (event := self.approval):
            return
        if event is not self.take.asking and event.approved != approved:
            self.depart(self.take.until(self.step))
        asking = self.take.asking
        self._go_on(lambda: self.take.answer(asking, approved) if asking else None)

    def hear(self, reply: Reply) -> None:
        if self.audience_decides:
            self._go_on(lambda: self.take.hear(reply))

    def advance(self) -> None:
        if not self.audience_decides:
            self._go_on(lambda: self.take.advance(wait=False))

    def _go_on(self, take_an_event: Callable[[], None]) -> None:
        self._leave_the_view()
        if self.step < last_step(self.take.run):
            self.step += 1
        else:
            self._expecting = True
            take_an_event()

    def _heard(self) -> None:
        if self._completing:
            return
        if self._expecting and self.step < last_step(self.take.run):
            self.step, self._expecting = self.step + 1, False
        self._complete()
        self.on_change()

    # Views

    def show(self, view: View) -> None:
        coming = self.view in ("guess", "chances")  # the decision in view is then the next one
        cycle = max(1, self.take.cycle_at(self.step) + coming)
        self.playing = False
        if view == "tokens" and not Look.is_possible(self.take, cycle):
            self.notice = _("Only the small model and a `local:` one show their tokens.")
        elif view != "compare" or self.before:
            self._leave_the_view()
            self.view = view
            if view != "stage":
                self.editor, self._expecting = None, False
            if view == "chances" or view == "tokens":
                self.look = Look(view, self.take, cycle)
                self.look.start(lambda: self.on_change())
            self._complete()

    def toggle(self, view: View) -> None:
        self.show("stage" if self.view == view else view)

    def edit(self, editor: Editor | None) -> None:
        """Open it, or close it if it is open. A draft outlasts that."""
        self.show("stage")
        self.editor = None if editor == self.editor else editor

    def go_on_with(self, take: Take | None) -> None:
        """In a comparison, the instructor allows the step that a route has stopped short of."""
        if self.view == "compare" and take and not take.needs_the_audience:
            if take.asking:
                take.asking.approve()
            take.advance(wait=False)

    def _leave_the_view(self) -> None:
        if self.look:
            self.look.give_up()
        self.view, self.look = "stage", None

    def _complete(self) -> None:
        """A comparison is of whole routes, as far as they go with nobody's leave."""
        self._completing = True
        for take in [self.before, self.take] * (self.view == "compare"):
            while take and not (take.run.stop or take.obstacle()):
                take.advance(wait=False)
        self._completing = False

    # Another run

    def depart(self, script: Script) -> None:
        """A run in which nothing has happened is not worth comparing with."""
        self.tell_of_losses(script)
        self.put_on(Take(script), self.take if self.take.run.events else self.before)

    def tell_of_losses(self, new: Script) -> None:
        old = self.take.script
        if {*old.mishaps} - {*new.mishaps} or old.forged.keys() - new.forged.keys():
            self.notice = _("What you changed or forged after this point is undone.")

    def put_on(self, take: Take, before: Take | None) -> None:
        for old in {self.take, self.before} - {take, before}:
            if old:
                old.close()
        self._leave_the_view()
        self.take, self.before, self.step = take, before, len(take.run.events)
        self.editor, self.playing, self._expecting = None, False, False
        for each in filter(None, (take, before)):
            each.on_change = self._heard
