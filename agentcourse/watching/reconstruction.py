"""From what a loop was seen to do, to a Run with its faults. It reports, and never guesses why."""

import reprlib
from copy import deepcopy
from dataclasses import replace
from typing import Any

from agentcourse.watching import truth
from agentcourse.watching.faults import Cycle, Open, Slip
from agentcourse.watching.handover import Edits, answers, is_reply, left_out, specs_among
from agentcourse.watching.source import loop_around
from agentlib import Event, Observation, Run
from agentlib.i18n import _
from agentlib.messages import Message, Reply, Request
from agentlib.run import Phase, Stop
from agentlib.support.raised import Raised
from agentlib.support.replies import is_empty, is_message
from agentlib.support.trace import Fault, Mark, Trace
from agentlib.views.wording import name


class Reconstruction:
    def __init__(self, run: Run, trace: Trace) -> None:
        self.run, self.trace = run, trace
        self.line: int | None = None  # the line that the loop is on
        self.cycle = 0
        self.reply: Reply | None = None
        self.open: list[Open] = []
        self.edits = Edits()
        self.call: Mark | None = None  # the model's latest call
        self.waiting = False  # and whether that has had no reply

    def model_called(self, messages: Any, specs: Any) -> None:
        """Settle the last cycle against what the model is really handed."""
        listed = messages if isinstance(messages, list | tuple) else [messages]
        given = deepcopy([message for message in listed if is_message(message)])
        self.look_for_observations(listed)
        self.edits.note(self.line, list(listed))
        for junk in [message for message in listed if not is_message(message)][:1]:
            text = _("The model was handed {value}, which is not a message.")
            self._fault("not_a_message", text.format(value=reprlib.repr(junk)))
        if self.reply and self.reply["done"]:
            self._fault("past_the_end", _("The model had finished, but your loop called it again."))
        elif self.reply and self.call and not self.waiting:
            self._settle(self.reply, self.call.given or [], given)
        if not any(m["role"] == "user" and self.run.goal in m["content"] for m in given):
            text = _("The goal is not in the messages that the model got.")
            self._fault("goal_dropped", text, line=self.edits.dropped_at())
        handed = specs_among(specs)
        if missing := left_out(self.run.specs, handed):
            text = _("The model was not handed the spec of {tools}.")
            self._fault("specs_missing", text.format(tools=", ".join(f"`{n}`" for n in missing)))
        self.call = Mark(self.line, given=given, specs=None if handed == self.run.specs else handed)
        self.open, self.run.messages = [], list(given)
        self.edits, self.waiting = Edits(listed), True

    def model_replied(self, reply: Reply) -> None:
        assert self.call
        self.cycle, self.reply, self.waiting = self.cycle + 1, reply, False
        self.open = [Open(request) for request in reply["requests"]]
        self.run.messages.append(reply)
        self._add("decide", self.call)

    def announce(self, each: Open) -> None:
        if each.step is None:
            each.step = self._add("request", Mark(self.line), each.request)

    def executed(self, each: Open | None, observation: Observation, checked: bool) -> None:
        """`each` is the request that this answers, or None if the model made no such request."""
        handed = observation.request
        if each:
            self.announce(each)
            observation = replace(observation, request=each.request)
        step = self._add("execute", Mark(self.line, checked), observation.request, observation)
        if each:
            each.step, each.observation, each.checked = step, observation, checked
            names = [spec["name"] for spec in self.run.specs]
            if observation.status == "unknown_tool" and each.request["tool"] in names:
                text = _("`{tool}` exists, but is not among the tools that `execute` was handed.")
                self._fault("wrong_tools", text.format(tool=name(each.request)), step)
            elif checked and truth.is_unparsed(handed, each.request):
                text = _("Your loop handed `execute` the parameters of `{tool}` as text.")
                self._fault("unparsed", text.format(tool=name(each.request)), step)
        elif observation.ran:
            text = _(
                "Your loop ran `{tool}` with {parameters}, and no open request asked for that."
            )
            parameters = reprlib.repr(observation.request["parameters"])
            text = text.format(tool=name(observation.request), parameters=parameters)
            self._fault("unasked", text, step)
        else:
            text = _("Your loop handed `execute` {request}, and no open request asked for that.")
            request = reprlib.repr({"tool": handed["tool"], "parameters": handed["parameters"]})
            self._fault("unasked", text.format(request=request), step)

    def look_for_observations(self, messages: list[Any] | tuple[Any, ...]) -> None:
        for each in (each for each in self.open if not each.given_back):
            older: list[Message] = []  # a model may use an id again in a later cycle
            for message in reversed(messages[-2 * len(self.open) - 2 :]):
                if answers(message, each.request["id"]) and message not in older:
                    self._observed(each, message["content"])
                    break
                if is_reply(message, self.reply) and self.call:
                    older = self.call.given or []

    def tools_changed(self) -> None:
        self._fault("tools_changed", _("Your loop changed the table of tools that it was given."))

    def ended(self, stop: Stop | None, error: BaseException | None, returned: object) -> None:
        """With no `stop`, the loop returned."""
        self.run.resume()
        raised = self.run.raised = Raised.of(error) if error else None
        for each in self.open:
            self.announce(each)
        if stop is None:
            self._note([each.missing() for each in self.open if not each.given_back])
            stop = "cycles"
            if self.reply and is_empty(self.reply):
                stop = "empty"
            elif self.reply and self.reply["done"]:
                stop, self.run.answer = "finished", self.reply["content"]
                if not truth.holds(returned, self.run.answer):
                    text = _("Your loop returned `{value}`, and not the model's answer.")
                    self._fault("answer_lost", text.format(value=reprlib.repr(returned)))
        elif stop == "crashed" and raised:
            self._fault(stop, _("Your loop raised {kind}.").format(kind=raised.kind))
        elif stop == "endless":
            line = loop_around(self.trace, self.line)
            self._fault(stop, _("Nothing in your loop made it stop."), line=line)
        self.run.stop = stop
        if raised:  # a ModelError's message is a whole explanation
            self.run.detail = str(raised) if stop == "crashed" else raised.message
        unanswered = self.call if self.call and self.waiting and stop != "endless" else Mark(None)
        self.trace.marks.append(replace(unanswered, line=self.line))
        self.trace.faults.sort(key=lambda fault: fault.step)

    def _observed(self, each: Open, text: str) -> None:
        if each.observation is None:  # the loop answered without running anything
            exists = any(spec["name"] == each.request["tool"] for spec in self.run.specs)
            unrun = Observation(each.request, "denied" if exists else "unknown_tool", text)
            self.executed(each, unrun, checked=False)
            each.skipped = True
        assert each.observation
        each.given_back = True
        self.run.messages.append({"role": "tool", "id": each.request["id"], "content": text})
        seen = replace(each.observation, text=text)
        each.step = self._add("observe", Mark(self.line, each.checked), each.request, seen)

    def _settle(self, reply: Reply, before: list[Message], given: list[Message]) -> None:
        for each in self.open:
            self.announce(each)
        cycle = Cycle(reply, self.open, before, given, self.edits, self.run.specs)
        self._note(cycle.slips(), self.line)
        self.trace.own_words |= cycle.has_own_words()

    def _note(self, slips: list[Slip], line: int | None = None) -> None:
        """A slip of no one request belongs to the end of its cycle, and else to `line`."""
        for kind, message, step, own_line in slips:
            if step is None:
                step, own_line = len(self.run.events) - 1, own_line or line
            self._fault(kind, message, step, own_line)

    def _add(
        self,
        phase: Phase,
        mark: Mark,
        request: Request | None = None,
        observation: Observation | None = None,
    ) -> int:
        self.run.events.append(Event(max(self.cycle, 1), phase, self.reply, request, observation))
        self.trace.marks.append(mark)
        if phase != "request":  # which may be announced only once its tool has run
            self.run.staging.after(self.run.events[-1], len(self.run.events), self.run.messages)
        return len(self.run.events) - 1

    def _fault(
        self, kind: str, message: str, step: int | None = None, line: int | None = None
    ) -> None:
        """Without a `step`, the fault belongs to what comes next."""
        line = line or (self.line if step is None else self.trace.marks[step].line)
        self.trace.faults.append(
            Fault(kind, message, len(self.run.events) if step is None else step, line)
        )
