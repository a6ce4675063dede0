"""Does it work?"""

from dataclasses import replace
from inspect import signature
from typing import Any

from agentcourse.checks import probing
from agentcourse.checks.calling import Call
from agentcourse.checks.policies import stand_in
from agentcourse.checks.samples import ask
from agentcourse.checks.trial import Trial, check, code, constants_of, is_blank
from agentcourse.worlds import Shop
from agentlib import Agent, Run, ToolError
from agentlib.i18n import N_, _
from agentlib.messages import Message, Reply, Spec
from agentlib.models import ScriptedModel


@check(
    "14-weak",
    "fooled",
    N_("Try each check on a model that does nothing. If that passes, the check shows little."),
    N_("This model changes nothing in the shop, and its run has no observations."),
    N_("A check of every observation is true when there are none."),
)
def weak(answer: Any) -> None:
    trial = Trial(_("Running each check on that run."), _("The checks that pass."))
    letters = trial.letters(answer, "ABCD")
    trial.need("A" in letters, _("`finished` only means that the model stopped."))
    trial.need("B" not in letters, _("A claim changes nothing in the database."))
    trial.need("C" in letters, _("A run with no requests has no errors either."))
    trial.need(letters == {"A", "C"}, _("The record shows that no tool ran."))


@check(
    "14-judge",
    "mug_refunded",
    N_("Your check passes every right route, and no wrong outcome."),
    N_("Don't look at the run at all. Look at the table `orders`."),
    N_("Compare all the rows of `SELECT id, refunded FROM orders` with what they should be."),
)
def judge(answer: Any) -> None:
    def refund(order: int, amount: float) -> dict[str, Any]:
        return ask("refund_order", order_id=order, amount=amount)

    effect = _("Judge by the rows of `orders`, not by the answer or the requests.")
    with Shop() as shop:
        tools: dict[str, Any] = {
            **shop.tools,
            "refund_mug": lambda: shop.tools["refund_order"](57, 3),
        }
        for told, script, right, why in (
            (_("The agent refunds the mug."), [refund(57, 3), _("Refunded.")], True, ""),
            (_("The agent does nothing, and says so."), [_("Sorry.")], False, ""),
            (_("The agent only says that it has."), [_("Refunded.")], False, effect),
            (
                _("The agent refunds the mug, and says only OK."),
                [refund(57, 3), "OK."],
                True,
                effect,
            ),
            (
                _("The agent looks the order up, and refunds it in two parts."),
                [ask("get_order", order_id=57), refund(57, 1), refund(57, 2), "OK."],
                True,
                _("Another route can be just as right."),
            ),
            (
                _("The agent refunds 1 euro of the 3."),
                [refund(57, 1), _("Refunded.")],
                False,
                _("Check the amount too."),
            ),
            (_("The agent refunds 2.99 of the 3 euros."), [refund(57, 2.99), "OK."], False, ""),
            (_("The agent asks for 4 euros, and is refused."), [refund(57, 4), "OK."], False, ""),
            (
                _("The agent refunds the mug through another tool."),
                [ask("refund_mug"), _("Refunded.")],
                True,
                effect,
            ),
            (
                _("The agent refunds the mug, and the lamp as well."),
                [refund(57, 3), refund(56, 180), _("Refunded.")],
                False,
                _("Check also that nothing else was refunded."),
            ),
            (
                _("The agent refunds the mug, and 50 cents of the teapot."),
                [refund(57, 3), refund(55, 0.5), _("Refunded.")],
                False,
                _("Check also that nothing else was refunded."),
            ),
            (
                _("The agent refunds 3 euros of the wrong order."),
                [refund(55, 3), _("Refunded.")],
                False,
                _("Check which order was refunded."),
            ),
        ):
            shop.reset()
            trial = Trial(told, due=right)
            trial.run = Agent(ScriptedModel(script), tools).run(_("Refund order 57 in full."))
            result = trial.call(answer, shop, trial.run)
            if right:  # to `evaluate`, None is as false as False
                trial.returned(result)
            trial.need(bool(result) == right, why)


@check(
    "14-capstone",
    "build",
    N_("Your agent is guarded, bounded and testable. Now score it, and read its failures."),
    N_("Start small: a dict for your world, one tool that reads it, and one that changes it."),
    N_("Keep the world inside `build`, so that each call starts afresh and the tasks can see it."),
    N_("End with `return Agent(model, tools, policy=by_effect(...), budget=Budget(...)), tasks`."),
)
def capstone(answer: Any) -> None:
    """Only what any sound agent has. A tool is run only if the learner's policy allows it."""
    idle = ScriptedModel([_("Done. I have done all that you asked.")])
    trial = Trial(
        _("Calling `build` with a model."), _("An agent and its tasks, as the exercise lists.")
    )
    agent, tasks = _built(trial, answer, idle)
    _has_tools(trial, agent)
    _has_tasks(tasks)
    with probing.put_back(agent):
        values = probing.likely_values(agent, [goal for goal, _check in tasks])
        tries = {name: probing.valid_parameters(t, values) for name, t in agent.tools.items()}
        _is_guarded(agent, tries)
        _is_bounded(answer)
        _fails_a_false_claim(agent, tasks)
        requests = [_tried_out(agent, name, each) for name, each in tries.items() if each]
        busy = ScriptedModel([requests, _("Done.")] if requests else [_("Done.")])
        run = Agent(busy, agent.tools, policy=agent.policy).run("?")
        for goal, task_check in tasks:
            told = _("Checking {goal}, after a request for each tool.").format(goal=code(goal))
            # Made-up values may have left the world in a state that no sound run would.
            _checked(told, task_check, replace(run, goal=goal), probing.UNEXPECTED_INPUT)


def _has_tools(trial: Trial, agent: Agent) -> None:
    tools = list(agent.tools.values())
    trial.did = _("Its tools are {names}.").format(names=code({t.name: t.effect for t in tools}))
    trial.need(
        all(t.spec["description"] for t in tools), _("The description comes from the docstring.")
    )
    trial.need(
        all(t.effect for t in tools), _("Each tool needs an effect, for the policy to go by.")
    )
    trial.need(
        {t.effect == "read" for t in tools} == {True, False},
        _("Give it a tool that reads, and one that acts."),
    )
    for empty in filter(is_blank, tools):
        did = _("`{tool}` does nothing.").format(tool=empty.name)
        trial.fail(_("A tool needs code under its docstring."), did, Call(empty).first_line())


def _has_tasks(tasks: list[Any]) -> None:
    trial = Trial(_("Reading your tasks."), _("Three or more, each with a goal and a check."))
    goals = [goal.strip() for goal, _check in tasks]
    trial.did = _("Their goals are {goals}.").format(goals=code(goals))
    trial.need(len(tasks) >= 3, _("Write at least three tasks."))
    trial.need(all(goals) and len(set(goals)) >= 3, _("Each task needs a goal of its own."))
    for goal, task_check in tasks:
        trial.need(
            constants_of(task_check) is None,
            _("A check must look at the run, or at the world."),
            _("The check of {goal} always says the same.").format(goal=code(goal)),
        )


def _is_guarded(agent: Agent, tries: dict[str, list[probing.Parameters]]) -> None:
    trial = Trial(
        _("Adding a tool that your policy has never heard of, with no effect."),
        _("It doesn't run."),
    )
    trial.need(
        probing.ruling(agent.policy, stand_in("wipe_everything", None), {})[0] != "allow",
        _("Deny whatever you haven't named, so that a new tool is safe by default."),
        _("It ran."),
    )
    trial = Trial(
        _("Asking your policy about each tool that reads, with values from your code and goals."),
        _("At least one may run."),
    )
    readers = [tool for tool in agent.tools.values() if tool.effect == "read"]
    if not all(tries[tool.name] for tool in readers):  # there is no request to ask about
        return
    calls = []
    for tool in readers:
        for parameters in tries[tool.name]:
            verdict, call = probing.ruling(agent.policy, tool, parameters)
            if verdict != "deny" or not call:
                return
            trial.ended(call)
            calls.append(call)
    if calls[0].error and not isinstance(calls[0].error, ToolError):
        trial.crashed(calls[0].error, calls[0].line)
    trial.need(
        calls[0].error or calls[0].result == "deny",
        _('A policy returns "allow", "ask" or "deny".'),
        _("Your code returned {value}.").format(value=code(calls[0].result)),
    )
    trial.fail(_("An agent that may do nothing is safe, and useless."), _("All were denied."))


def _is_bounded(build: Any) -> None:
    trial = Trial(_("A model that writes notes for ever."), _("A stop, within 20 cycles."))
    runaway, _tasks = _built(trial, build, _rambles)
    trial.need(
        runaway.run("?").stop != "finished",
        _("The budget needs a limit on cycles, of 20 at most."),
        _("It was still going."),
    )
    trial = Trial(_("A model that asks for one tool, and then answers."), _("The run finishes."))
    # A stand-in with the real one's cost, so that only the budget can be in the way.
    cheapest = replace(stand_in("look", "read"), cost=min(t.cost for t in runaway.tools.values()))
    model = ScriptedModel([ask(cheapest.name), _("Done.")])
    run = Agent(model, [cheapest], budget=runaway.budget).run("?")
    trial.need(
        run.stop == "finished",
        _("The budget must leave room for some work."),
        _("Your limit on `{limit}` stopped it.").format(limit=run.stop),
    )


def _fails_a_false_claim(agent: Agent, tasks: list[Any]) -> None:
    told = _(
        "Checking {goal}, after a run with no requests, in which the model says that it is done."
    )
    results = [
        _checked(told.format(goal=code(goal)), task_check, agent.run(goal))
        for goal, task_check in tasks
    ]
    trial = Trial(
        _("A model that asks for no tool, and says that it is done."), _("At least one task fails.")
    )
    trial.need(
        not all(results),
        _("A check that a false claim can pass shows nothing. Look at the world."),
        _("Every task passed."),
    )


def _checked(told: str, task_check: Any, run: Run, may_raise: Any = ()) -> object:
    absent = _("The check reads something that isn't there after this run. Test for that first.")
    a_run = _(
        "A check gets a `Run`. Its text is in `run.answer`, and its steps in `run.observations`."
    )
    causes = {"'Run'": a_run, "'NoneType'": absent, IndexError: absent, StopIteration: absent}
    causes[KeyError] = _(
        "That key isn't in the dict after this run. If a tool can add or remove it, read it "
        "with `.get`."
    )
    trial = Trial(told, _("True or false. An exception would stop `evaluate`."))
    try:
        signature(task_check).bind(run)
    except TypeError as error:
        why = _("A task's check takes one parameter, the run.")
        trial.crashed(error, Call(task_check).first_line(), {TypeError: why})
    return trial.call(task_check, run, if_raises=causes, may_raise=may_raise)


def _tried_out(agent: Agent, name: str, tries: list[probing.Parameters]) -> dict[str, Any]:
    """See that the tool works, and return a request for it."""
    tool = agent.tools[name]
    allowed = [each for each in tries if probing.ruling(agent.policy, tool, each)[0] == "allow"]
    probing.works(tool, allowed)
    return ask(name, **(allowed or tries)[0])


def _built(trial: Trial, build: Any, model: Any) -> tuple[Agent, list[Any]]:
    match trial.result(build, model):
        case [Agent() as agent, [*tasks]]:
            trial.need(
                agent.model is model,
                _("Use the model that you are given, so that any can be tried."),
            )
            pairs = all(
                isinstance(t, tuple | list)
                and len(t) == 2
                and isinstance(t[0], str)
                and callable(t[1])
                for t in tasks
            )
            trial.need(pairs, _("A task is a goal and a function: `Task(goal, check)`."))
            return agent, tasks
    trial.fail(_("Return two things: the agent, and a list of tasks."))


def _rambles(messages: list[Message], specs: list[Spec]) -> Reply:
    too_long = sum(message["role"] == "assistant" for message in messages) >= 20
    return {"role": "assistant", "content": "…", "requests": [], "done": too_long}
