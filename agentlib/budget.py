"""5 of 7. When to stop. A model that never finishes would otherwise run, and cost, for ever."""

from dataclasses import dataclass
from typing import Literal

from agentlib.execution import Checked, Cleared, Observation, Refused, refuse
from agentlib.i18n import _
from agentlib.messages import Message, Reply, Spec
from agentlib.support import guards
from agentlib.support.tokens import estimate_tokens

Limit = Literal["cycles", "calls", "cost", "tokens", "repeats"]


@dataclass(frozen=True)
class Budget:
    """The limits of one run. `None` switches a limit off."""

    cycles: int | None = 10  # calls of the model
    calls: int | None = None  # calls of tools
    cost: float | None = None  # the sum of those tools' costs
    tokens: int | None = None  # read and written by the model
    repeats: int | None = 3  # cycles in a row with the same requests and results

    def __post_init__(self) -> None:
        guards.limits(vars(self))


class Meter:
    """What one run has used of its budget."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.cycles = self.calls = self.tokens = 0
        self.cost = 0.0
        self._outcomes: list[list[object]] = []  # for each cycle, what was asked and what came back
        self._measured = self._size = 0  # how many messages have been measured, and their tokens
        self._refused: Limit | None = None  # the limit that has denied a request

    def count_reply(self, reply: Reply, messages: list[Message], specs: list[Spec]) -> None:
        self.cycles += 1
        self._outcomes.append([])
        if self.budget.tokens is None:
            return
        if usage := reply.get("usage"):
            self.tokens += usage["input_tokens"] + usage["output_tokens"]
        else:  # a model that doesn't count must not run for free
            self._size += sum(estimate_tokens(new) for new in messages[self._measured :])
            self._measured = len(messages)
            self.tokens += estimate_tokens(specs) + self._size + estimate_tokens(reply)

    def afford(self, checked: Checked) -> Checked:
        """Deny a request that the budget can't cover, before it is spent. The run then ends."""
        if isinstance(checked, Refused):  # by one of the gates
            return checked
        cost = round(self.cost + checked.tool.cost, 9)  # in floats, 0.1 + 0.2 is above 0.3
        if self.budget.calls is not None and self.calls + 1 > self.budget.calls:
            self._refused, limit = "calls", _("calls")
        elif self.budget.cost is not None and cost > self.budget.cost:
            self._refused, limit = "cost", _("cost")
        else:
            return checked
        text = _("running `{tool}` would pass this run's limit on {limit}. Tell the user.")
        return refuse(checked.request, "denied", text.format(tool=checked.tool.name, limit=limit))

    def count_outcome(self, checked: Checked, observation: Observation) -> None:
        request = observation.request
        self._outcomes[-1].append((request["tool"], request["parameters"], observation.text))
        if isinstance(checked, Cleared) and observation.ran:
            self.calls += 1
            self.cost += checked.tool.cost

    def repeats(self) -> int:
        """How many cycles in a row, up to now, had the same requests and results."""
        count = 0
        for cycle in reversed(self._outcomes):
            if not cycle or cycle != self._outcomes[-1]:
                break
            count += 1
        return count

    def reached(self) -> Limit | None:
        """The limit that forbids another cycle, if there is one."""
        budget = self.budget
        if self._refused:
            return self._refused
        if budget.repeats is not None and self.repeats() >= max(budget.repeats, 1):
            return "repeats"
        if budget.tokens is not None and self.tokens >= budget.tokens:
            return "tokens"
        if budget.cycles is not None and self.cycles >= budget.cycles:
            return "cycles"
        return None
