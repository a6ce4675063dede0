"""The record of a run: its messages, and an event for each phase."""

from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal, NamedTuple

from agentlib import files
from agentlib.budget import Limit
from agentlib.execution import Observation, error
from agentlib.i18n import _
from agentlib.messages import Message, Reply, Request, Spec, is_empty
from agentlib.text import estimate_tokens
from agentlib.trace import Fault, Trace
from agentlib.worlds import Thing

Phase = Literal["decide", "request", "execute", "observe"]
Stop = Limit | Literal["finished", "empty", "interrupted", "model_error", "crashed", "endless"]

FORMAT, VERSION = "agentlib.run", 1


@dataclass
class Event:
    """One phase of one cycle, once it has happened."""

    cycle: int
    phase: Phase
    reply: Reply | None = None
    request: Request | None = None
    observation: Observation | None = None
    needs_approval: bool = False  # if so, `request` holds the parameters exactly as they will run
    approved: bool = False

    def approve(self) -> None:
        """Let this request run. Call it before taking the next event."""
        self.approved = self.needs_approval


class Tokens(NamedTuple):
    """What one call of the model read and wrote."""

    read: int
    written: int
    estimated: bool


@dataclass(repr=False)
class Run:
    """Everything that happened. As the last line of a notebook cell, it draws itself."""

    goal: str
    model: str  # the model's label
    specs: list[Spec]
    messages: list[Message]
    events: list[Event] = field(default_factory=list)
    stop: Stop | None = None  # None while the run goes on
    answer: str | None = None
    note: str = ""  # yours, such as how the run was made
    edited: list[str] = field(default_factory=list)  # requests whose outcome a person made up
    scene: list[Thing] = field(default_factory=list)  # the tools' worlds, at the start
    trace: Trace | None = None  # only in a run of somebody's own loop
    detail: str = field(default="", compare=False)  # the error that ended it; never saved

    @property
    def observations(self) -> list[Observation]:
        return [e.observation for e in self.events if e.phase == "execute" and e.observation]

    @property
    def faults(self) -> list[Fault]:
        return self.trace.faults if self.trace else []

    @property
    def tokens(self) -> list[Tokens]:
        """For each cycle: the server's count if it gave one, and otherwise an estimate."""
        counts, so_far = [], estimate_tokens(self.specs)
        for message in self.messages:
            size = estimate_tokens(message)
            if message["role"] == "assistant" and (usage := message.get("usage")):
                counts.append(Tokens(usage["input_tokens"], usage["output_tokens"], False))
            elif message["role"] == "assistant":
                counts.append(Tokens(so_far, size, True))
            so_far += size
        cycles = sum(event.phase == "decide" for event in self.events)
        return counts[-cycles:] if cycles else []  # the history's replies are not this run's

    def decided(self, cycle: int, reply: Reply) -> Event:
        self.messages.append(reply)
        if is_empty(reply):
            self.stop = "empty"
        elif reply["done"]:
            self.stop, self.answer = "finished", reply["content"]
        return self._add(Event(cycle, "decide", reply))

    def requested(self, request: Request, needs_approval: bool = False) -> Event:
        last = self.events[-1]
        return self._add(Event(last.cycle, "request", last.reply, request, None, needs_approval))

    def executed(self, observation: Observation) -> Event:
        last = self.events[-1]
        return self._add(Event(last.cycle, "execute", last.reply, observation.request, observation))

    def observed(self, observation: Observation) -> Event:
        request, last = observation.request, self.events[-1]
        self.messages.append({"role": "tool", "id": request["id"], "content": observation.text})
        return self._add(Event(last.cycle, "observe", last.reply, request, observation))

    def _add(self, event: Event) -> Event:
        self.events.append(event)
        return event

    def close(self) -> None:
        """Give each open request its observation, so that the messages can be continued."""
        self.stop = self.stop or "interrupted"
        if not self.events or not (reply := self.events[-1].reply) or not reply["requests"]:
            return
        last = self.events[-1]
        if last.phase == "execute" and last.observation:
            self.observed(last.observation)
        answered = sum(e.cycle == last.cycle and e.phase == "observe" for e in self.events)
        for request in reply["requests"][answered:]:
            if self.events[-1].phase != "request":
                self.requested(request)
            text = _("the run was stopped, and this request never ran. Ask again if it's needed.")
            observation = error(request, "interrupted", text)
            self.executed(observation)
            self.observed(observation)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the run as JSON. Every `detail` is left out, because it may hold secrets."""
        data = {key: value for key, value in vars(self).items() if key != "detail"}
        data["events"] = [_saved(event) for event in self.events]
        files.write(path, FORMAT, VERSION, data)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Run":
        run = files.read(path, FORMAT, VERSION, cls)
        for before, event in zip(run.events, run.events[1:], strict=False):
            event.reply = event.reply or before.reply
        return run

    def __repr__(self) -> str:
        cycles = self.events[-1].cycle if self.events else 0
        return f"<Run stop={self.stop!r} cycles={cycles} answer={self.answer!r}>"

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        from agentlib.views.picture import static_forms

        return static_forms(self)


def _saved(event: Event) -> dict[str, Any]:
    data = {key: value for key, value in vars(event).items() if value}
    if event.phase != "decide":
        data.pop("reply", None)  # a cycle's events share one reply, which is stored once
    if event.observation:
        data["observation"] = {k: v for k, v in vars(event.observation).items() if k != "detail"}
    return data
