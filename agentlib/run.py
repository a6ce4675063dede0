"""7 of 7. The record of a run: its messages, an event for each phase, and how it ended."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal

from agentlib.budget import Limit
from agentlib.execution import Checked, Cleared, Observation, error
from agentlib.i18n import _
from agentlib.messages import Message, NotRecorded, Reply, Request, Spec
from agentlib.support import guards, saving
from agentlib.support.raised import Raised
from agentlib.support.staging import Staging
from agentlib.support.tokens import Tokens, as_really_read, tokens_of_replies
from agentlib.support.trace import Fault
from agentlib.support.worlds import Change

Phase = Literal["decide", "request", "execute", "observe"]
# Why a run ended. `watch` may also say that your own loop crashed or was endless, and another
# agent's transcript may be cut.
Elsewhere = Literal["crashed", "endless", "cut"]
Stop = Literal[Limit, "finished", "empty", "interrupted", "model_error", "unrecorded", Elsewhere]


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
    reason: str = ""  # why a person said no

    def approve(self) -> None:
        """Let this request run. Call it before taking the next event."""
        self.approved = self.needs_approval

    def deny(self, reason: str = "") -> None:
        """Refuse a request that waits for approval. The model reads the reason as its error."""
        guards.denial(self.needs_approval, reason)
        self.approved, self.reason = False, reason.strip()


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
    detail: str = field(default="", compare=False)  # the error that ended it, in words
    raised: Raised | None = field(default=None, compare=False)  # and which exception that was
    result: dict[str, Any] | None = None  # the checked parameters of a tool that ends the run
    staging: Staging = field(default_factory=Staging)  # watches the events, for the pictures

    def record(self, phase: Phase, what: Reply | Checked | Observation) -> Event:
        """Add an event to the record. The messages stay as they are."""
        cycle = self.events[-1].cycle if self.events else 0
        if isinstance(what, dict):  # a reply, which starts a new cycle
            event = Event(cycle + 1, phase, reply=what)
        else:
            event = Event(cycle, phase, self.events[-1].reply, what.request)
        if isinstance(what, Cleared) and what.needs_approval:
            event.request, event.needs_approval = what.as_it_will_run(), True
        if isinstance(what, Observation) and phase != "request":  # a refusal shows at execute
            event.observation = what
        self.events.append(event)
        self.staging.after(event, len(self.events), self.messages)
        return event

    def resume(self) -> None:
        """A pause has ended. What changed in the world meanwhile is not the next tool's doing."""
        self.staging.look(len(self.events))

    @property
    def observations(self) -> list[Observation]:
        return [e.observation for e in self.events if e.phase == "execute" and e.observation]

    @property
    def faults(self) -> list[Fault]:
        """The slips that `watch` saw in your own loop."""
        return self.staging.trace.faults if self.staging.trace else []

    @property
    def outside(self) -> list[Change]:
        """What changed in a tool's world while no tool ran. The model was not told."""
        return self.staging.outside

    @property
    def tokens(self) -> list[Tokens]:
        """For each cycle: the server's count if it gave one, and otherwise an estimate."""
        counts = tokens_of_replies(self.messages, self.specs)
        cycles = sum(event.phase == "decide" for event in self.events)
        own = counts[-cycles:] if cycles else []  # the history's replies are not this run's
        return as_really_read(own, self.staging.read, self.specs)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the run as JSON, without any `detail` or `raised`: they may hold secrets."""
        saving.save(self, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Run":
        return saving.load(cls, path)

    def __repr__(self) -> str:
        cycles = self.events[-1].cycle if self.events else 0
        return f"<Run stop={self.stop!r} cycles={cycles} answer={self.answer!r}>"

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        """Jupyter calls this to draw the run."""
        from agentlib.views.picture import static_forms

        return static_forms(self)


@contextmanager
def however_it_ends(run: Run) -> Iterator[None]:
    """Say why a loop broke off, and leave messages that a model can still be handed.

    The block under `with however_it_ends(run):` runs in the place of this `yield`. The `finally`
    part always follows, even if whoever was taking the loop's steps closes it halfway.
    """
    try:
        yield
    except NotRecorded as missing:  # the run's picture says so, and no exception is needed
        run.stop, run.detail = "unrecorded", str(missing)
    except Exception as problem:  # a tool's would have become an observation, so it's the model's
        run.stop, run.detail, run.raised = "model_error", str(problem), Raised.of(problem)
        raise
    except KeyboardInterrupt:
        if run.events and run.events[-1].phase == "request":  # so its tool was running
            text = _("the run was stopped while this tool ran. It may have done part of its work.")
            run.record("execute", error(open_requests(run)[0], "interrupted", text, ran=True))
        raise
    finally:
        run.stop = run.stop or "interrupted"
        answer_open_requests(run)


def open_requests(run: Run) -> list[Request]:
    """The requests of the latest reply that the model has no observation of yet."""
    answered = 0
    for event in reversed(run.events):
        if event.phase == "decide" and event.reply:
            return event.reply["requests"][answered:]
        if event.phase == "observe":
            answered += 1
    return []


def answer_open_requests(run: Run) -> None:
    """Take each through the phases that it still lacks. No tool runs here."""
    text = _("the run was stopped, and this request never ran. Ask again if it's needed.")
    for request in open_requests(run):
        last = run.events[-1]
        if last.phase == "execute" and last.observation:  # only its message is missing
            observation = last.observation
        else:
            observation = error(request, "interrupted", text)
            if last.phase != "request":
                run.record("request", observation)
            run.record("execute", observation)
        run.messages.append({"role": "tool", "id": request["id"], "content": observation.text})
        run.record("observe", observation)
