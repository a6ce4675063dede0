"""When to stop. A model that never finishes would otherwise run, and cost, for ever."""

from dataclasses import dataclass
from typing import Literal

from agentlib.execution import Cleared, Observation, error
from agentlib.i18n import _
from agentlib.messages import Message, Reply, Spec
from agentlib.text import estimate_tokens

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
        for name, limit in vars(self).items():
            if not (limit is None or (isinstance(limit, int | float) and limit >= 0)):
                raise ValueError(
                    _("A budget's `{name}` is a number, 0 or more, or None for no limit.").format(
                        name=name
                    )
                )


class Meter:
    """What one run has used of its budget."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.cycles = self.calls = self.tokens = self.repeats = 0
        self.cost = 0.0
        self._refused: Limit | None = None
        self._last_cycle: list[object] = []

    def count_reply(self, reply: Reply, messages: list[Message], specs: list[Spec]) -> None:
        self.cycles += 1
        if self.budget.tokens is None:
            return
        if usage := reply.get("usage"):
            self.tokens += usage["input_tokens"] + usage["output_tokens"]
        else:  # a model that doesn't count must not run for free
            self.tokens += sum(map(estimate_tokens, [specs, *messages, reply]))

    def afford(self, cleared: Cleared) -> Cleared | Observation:
        """Deny a request that the budget can't cover, before anything is spent."""
        cost = round(self.cost + cleared.tool.cost, 9)  # in floats, 0.1 + 0.2 is above 0.3
        if self.budget.calls is not None and self.calls + 1 > self.budget.calls:
            self._refused = "calls"
        elif self.budget.cost is not None and cost > self.budget.cost:
            self._refused = "cost"
        else:
            return cleared
        text = _("running `{tool}` would pass this run's limit on {limit}. Tell the user.")
        text = text.format(
            tool=cleared.tool.name, limit=_("calls") if self._refused == "calls" else _("cost")
        )
        return error(cleared.request, "denied", text)

    def count_call(self, cost: float) -> None:
        self.calls += 1
        self.cost += cost

    def count_repeats(self, observations: list[Observation]) -> None:
        cycle: list[object] = [
            (each.request["tool"], each.request["parameters"], each.text) for each in observations
        ]
        self.repeats = self.repeats + 1 if cycle and cycle == self._last_cycle else int(bool(cycle))
        self._last_cycle = cycle

    def reached(self) -> Limit | None:
        """The limit that forbids another cycle, if there is one."""
        budget = self.budget
        if self._refused:
            return self._refused
        if budget.repeats is not None and self.repeats >= max(budget.repeats, 1):
            return "repeats"
        if budget.tokens is not None and self.tokens >= budget.tokens:
            return "tokens"
        if budget.cycles is not None and self.cycles >= budget.cycles:
            return "cycles"
        return None
