"""The agent: a model, and the loop around it. Decide, request, execute, observe."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from copy import deepcopy
from itertools import takewhile

from agentlib.budget import Budget, Meter
from agentlib.execution import Cleared, Observation, check, error, perform
from agentlib.history import check_history
from agentlib.i18n import _
from agentlib.messages import (
    Message,
    Model,
    ModelError,
    Reply,
    Request,
    accept_reply,
    ids_in,
    model_label,
)
from agentlib.policy import Policy
from agentlib.run import Event, Run
from agentlib.tools import Tools, by_name, describe
from agentlib.worlds import scene_of

Steps = Generator[Event, None, Run]  # yields events, and returns the run


class Agent:
    def __init__(
        self,
        model: Model,
        tools: Tools,
        *,
        instructions: str = "",
        policy: Policy | None = None,
        budget: Budget = Budget(),  # noqa: B008 (a Budget is frozen, so sharing it is safe)
    ) -> None:
        if not callable(model) or isinstance(model, type):
            raise TypeError(_("The model comes first, as in Agent(PracticeModel(), [my_tool])."))
        if not (policy is None or callable(policy)):
            raise TypeError(_('A policy is a function, such as by_effect(read="allow").'))
        if not isinstance(budget, Budget):
            raise TypeError(_("Write the budget as Budget(cycles=5)."))
        self.model, self.tools = model, by_name(tools)
        self.instructions, self.policy, self.budget = instructions, policy, budget
        self.last_run: Run | None = None

    def steps(self, goal: str, history: Iterable[Message] = ()) -> Steps:
        """The loop. Nothing happens until the next event is asked for."""
        run = self.last_run = self.begin(goal, history)
        meter, ids = Meter(self.budget), ids_in(run.messages)
        try:
            while not (limit := meter.reached()):
                reply = self._ask_model(run, meter, ids)
                yield run.decided(meter.cycles, reply)  # decide
                if run.stop:
                    return run
                observations = []
                for request in reply["requests"]:
                    checked = self._check(request, meter)
                    yield (event := _announce(run, checked))  # request
                    observation = _act(run, checked, event.approved, meter)
                    yield run.executed(observation)  # execute
                    yield run.observed(observation)  # observe
                    observations.append(observation)
                meter.count_repeats(observations)
            run.stop = limit
            return run
        finally:
            run.close()  # however it ends, every request has its observation

    def run(
        self,
        goal: str,
        history: Iterable[Message] = (),
        approve: Callable[[Request], bool] | None = None,
    ) -> Run:
        """Go through all the steps. `approve` returns True to let an "ask" run."""
        with closing(self.steps(goal, history)) as steps:
            while True:
                try:
                    event = next(steps)
                except StopIteration as end:
                    run: Run = end.value
                    return run
                if event.needs_approval and event.request and approve:
                    event.approved = approve(event.request) is True

    def begin(self, goal: str, history: Iterable[Message] = ()) -> Run:
        """A run in which nothing has happened yet."""
        if not isinstance(goal, str):
            raise TypeError(_('The goal is a string, such as "Who is user 123?".'))
        messages = deepcopy(list(history))
        try:
            check_history(messages)
        except ModelError as problem:
            text = _("This history can't be continued. {reason}")
            raise ValueError(text.format(reason=problem)) from None
        instructions: Message = {"role": "system", "content": self.instructions}
        older = list(takewhile(lambda message: message["role"] == "system", messages))
        if self.instructions and older[-1:] != [instructions]:
            messages.insert(len(older), instructions)  # a model heeds the later ones
        messages.append({"role": "user", "content": goal})
        label, specs = model_label(self.model), describe(self.tools)
        return Run(goal, label, specs, messages, scene=scene_of(self.tools))

    def _ask_model(self, run: Run, meter: Meter, ids: set[str]) -> Reply:
        try:
            reply = accept_reply(self.model(list(run.messages), run.specs), ids)
        except Exception as problem:
            run.stop, run.detail = "model_error", str(problem)
            raise
        meter.count_reply(reply, run.messages, run.specs)
        return reply

    def _check(self, request: Request, meter: Meter) -> Cleared | Observation:
        checked = check(request, self.tools, self.policy)
        return meter.afford(checked) if isinstance(checked, Cleared) else checked


def _announce(run: Run, checked: Cleared | Observation) -> Event:
    if isinstance(checked, Cleared) and checked.needs_approval:
        return run.requested(checked.as_it_will_run(), needs_approval=True)
    return run.requested(checked.request)


def _act(run: Run, checked: Cleared | Observation, approved: bool, meter: Meter) -> Observation:
    if isinstance(checked, Observation):  # it bounced at a gate
        return checked
    try:
        observation = perform(checked, approved)
    except KeyboardInterrupt:
        text = _("the run was stopped while this tool ran. It may have done part of its work.")
        run.executed(error(checked.request, "interrupted", text, ran=True))
        raise
    if observation.ran:
        meter.count_call(checked.tool.cost)
    return observation
