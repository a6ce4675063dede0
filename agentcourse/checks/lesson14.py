"""Does it work?"""

from typing import Any

from agentcourse.checks.policies import stand_in
from agentcourse.checks.samples import ask
from agentcourse.checks.trial import Trial, check, code
from agentcourse.worlds import Shop
from agentlib import Agent, Tool, ToolError, execute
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
    letters = trial.letters(answer)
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

    effect = _(
        "Judge by the rows of `orders`, not by the answer or the requests. Each row is a tuple."
    )
    with Shop() as shop:
        for told, script, right, why in (
            (_("The agent refunds the mug."), [refund(57, 3), _("Refunded.")], True, effect),
            (_("The agent only says that it has."), [_("Refunded.")], False, effect),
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
            (
                _("The agent refunds the mug, and the lamp as well."),
                [refund(57, 3), refund(56, 180), _("Refunded.")],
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
            trial = Trial(told, code(right))
            trial.run = Agent(ScriptedModel(script), shop.tools).run(_("Refund order 57 in full."))
            trial.need(bool(trial.result(answer, shop, trial.run)) == right, why)


@check(
    "14-capstone",
    "build",
    N_("Your agent is guarded, bounded and testable. Now score it, and read its failures."),
    N_("Start small: a dict for your world, one tool that reads it, and one that changes it."),
    N_("Keep the world inside `build`, so that each call starts afresh and the tasks can see it."),
    N_("End with `return Agent(model, tools, policy=by_effect(...), budget=Budget(...)), tasks`."),
)
def capstone(answer: Any) -> None:
    """Only what any sound agent has. None of the learner's tools is run."""
    idle = ScriptedModel([_("Done. I have done all that you asked.")])
    trial = Trial(
        _("Calling `build` with a model."), _("An agent and its tasks, as the exercise lists.")
    )
    agent, tasks = _built(trial, answer, idle)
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

    trial = Trial(
        _("Adding a tool that your policy has never heard of, with no effect."),
        _("It doesn't run."),
    )
    stranger = stand_in("wipe_everything", None)
    ran = execute(ask(stranger.name), [stranger], agent.policy).ran
    trial.need(
        not ran,
        _("Deny whatever you haven't named, so that a new tool is safe by default."),
        _("It ran."),
    )

    trial = Trial(_("Asking your policy about each tool that reads."), _("At least one may run."))
    trial.need(
        any(_may_run(agent, t) for t in tools if t.effect == "read"),
        _("An agent that may do nothing is safe, and useless."),
        _("All were denied."),
    )

    trial = Trial(_("A model that writes notes for ever."), _("A stop, within 20 cycles."))
    runaway, _tasks = _built(trial, answer, _rambles)
    trial.need(
        runaway.run("?").stop != "finished",
        _("The budget needs a limit on cycles, of 20 at most."),
        _("It was still going."),
    )

    trial = Trial(
        _("A model that asks for no tool, and says that it is done."), _("At least one task fails.")
    )
    trial.need(
        len(tasks) >= 3,
        _("Write at least three tasks."),
        _("Tasks: {count}.").format(count=len(tasks)),
    )
    passed = [trial.call(task[1], agent.run(task[0])) for task in tasks]
    trial.need(
        not all(passed),
        _("A check that a false claim can pass shows nothing. Look at the world."),
        _("Every task passed."),
    )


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


def _may_run(agent: Agent, tool: Tool) -> bool:
    try:
        return not agent.policy or agent.policy(tool, {}) != "deny"
    except (KeyError, ToolError):  # a rule on arguments, which these don't meet
        return True


def _rambles(messages: list[Message], specs: list[Spec]) -> Reply:
    too_long = sum(message["role"] == "assistant" for message in messages) >= 20
    return {"role": "assistant", "content": "…", "requests": [], "done": too_long}
