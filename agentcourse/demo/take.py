"""One live run that can be rewound.

To rewind, a new run is led through the old one's replies and results by stand-ins, and then goes
live. It is the ordinary loop all the way, and no tool of the old run is run again.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial, wraps
from typing import Any

from agentlib import Agent, Event, Observation, Tool, ToolError
from agentlib.i18n import _
from agentlib.messages import ERROR, Message, Model, Reply, Spec, model_label
from agentlib.policy import Policy, Verdict
from agentlib.worlds import checkpoint


class Take:
    def __init__(
        self, goal: str, tools: dict[str, Tool], model: Model, policy: Policy | None
    ) -> None:
        self.goal, self.tools, self.model, self.policy = goal, tools, model, policy
        self.on_deciding: Callable[[], object] = lambda: None
        self.break_next = False
        self._states = [checkpoint(tools)]  # the worlds after 0, 1, 2... events
        self._replies: list[Reply] = []  # to play before the model is asked again
        self._verdicts: dict[int, Verdict] = {}  # in place of the policy's, by the request's event
        self._instead: Callable[[], str] | None = None  # in place of the next tool
        stand_ins = [self._stand_in(tool) for tool in tools.values()]
        self._agent = Agent(self._decide, stand_ins, policy=self._judge)
        self._steps = self._agent.steps(goal)
        self.label = model_label(model)
        self.run = replace(self._agent.begin(goal), model=self.label)

    @property
    def asking(self) -> Event | None:
        """The request that waits for a person, if there is one."""
        return next(
            (e for e in self.run.events[-1:] if e.needs_approval and not self.run.stop), None
        )

    def decides_after(self, step: int) -> bool:
        """Is the event that follows this many a decision of the model's?"""
        events = self.run.events
        if step < len(events) or self.run.stop:
            return any(event.phase == "decide" for event in events[step : step + 1])
        if not (events and (reply := events[-1].reply)):
            return True
        answered = sum(e.phase == "observe" and e.cycle == events[-1].cycle for e in events)
        return answered == len(reply["requests"])

    def advance(self) -> None:
        # The run keeps a model's error as its ending, and the stage draws that.
        with suppress(Exception, KeyboardInterrupt):
            event = next(self._steps)
            ran = event.phase == "execute"
            self._states.append(checkpoint(self.tools) if ran else self._states[-1])

    def put_back(self, step: int = 0) -> None:
        self._states[step]()

    def what_if(self, index: int, result: str | None) -> "Take":
        """The same run, but event `index`, a request, gets this result, or with None is refused."""
        other = self._again(index, self.model, {index: "deny" if result is None else "allow"})
        other.advance()
        if result is not None:
            other._instead = partial(other._made_up, result)
        other.advance()
        other._mark()
        return other

    def carry_on(self, model: Model) -> "Take":
        other = self._again(len(self.run.events), model, {})
        cycle = self.run.events[-1].cycle + 1 if self.run.events else 1
        text = _("from cycle {cycle}: {now}; before that: {before}")
        mixed = text.format(cycle=cycle, now=other.label, before=self.label)
        other.label = other.run.model = mixed if cycle > 1 else other.label
        return other

    def _again(self, count: int, model: Model, verdicts: dict[int, Verdict]) -> "Take":
        self.put_back()
        other, past = Take(self.goal, self.tools, model, self.policy), self.run.events[:count]
        other.label = self.label if model is self.model else other.label
        other._verdicts = {i: v for i, v in self._verdicts.items() if i < count} | verdicts
        other._replies = [e.reply for e in past if e.phase == "decide" and e.reply]
        for index, event in enumerate(past):
            if event.phase == "execute" and event.observation and event.observation.ran:
                other._instead = partial(self._recorded, event.observation, index + 1)
            other.advance()
            other.run.events[-1].approved = event.approved
            if event.request and event.request["id"] in self.run.edited:
                other._mark()
        return other

    def _recorded(self, observation: Observation, step: int) -> str:
        self.put_back(step)
        return self._made_up(observation.text)

    def _made_up(self, text: str) -> str:
        if text.startswith(ERROR):
            raise ToolError(text.removeprefix(ERROR))
        return text

    def _mark(self) -> None:
        if (request := self.run.events[-1].request) and request["id"] not in self.run.edited:
            self.run.edited.append(request["id"])

    def _decide(self, messages: list[Message], specs: list[Spec]) -> Reply:
        assert self._agent.last_run
        self.run = self._agent.last_run
        self.run.model = self.label
        if self._replies:
            return self._replies.pop(0)
        self.on_deciding()
        return self.model(messages, specs)

    def _judge(self, tool: Tool, parameters: dict[str, Any]) -> Verdict:
        if verdict := self._verdicts.get(len(self.run.events)):
            return verdict
        return self.policy(tool, parameters) if self.policy else "allow"

    def _stand_in(self, tool: Tool) -> Tool:
        @wraps(tool.function)
        def stand_in(*args: Any, **kwargs: Any) -> Any:
            instead, self._instead = self._instead, None
            if instead:
                return instead()
            if self.break_next:
                self.break_next = False
                self._mark()
                raise ToolError(_("the tool is broken."))
            return tool.function(*args, **kwargs)

        return replace(tool, function=stand_in)
