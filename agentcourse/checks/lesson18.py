"""Out of the notebook."""

from collections.abc import Callable
from typing import Any

from agentcourse.checks.samples import ask, ask_user, get_user_data, reply
from agentcourse.checks.trial import Trial, check, code, fresh
from agentlib import Agent, ModelError, tool
from agentlib.i18n import N_, _
from agentlib.messages import Model
from agentlib.policy import Verdict


@check(
    "18-which",
    "by_a_test",
    N_("Tests are for what your code does. What a model chooses takes an evaluation."),
    N_("A scripted model replies what you wrote, whatever it is given."),
    N_("Leave out each row that depends on what a real model would choose or write."),
)
def which(answer: Any) -> None:
    trial = Trial(_("Asking of each row what it depends on."), _("Other letters."))
    chosen = trial.letters(answer, "ABCDE")
    trial.need("B" not in chosen, _("A script doesn't read descriptions."))
    trial.need("D" not in chosen, _("A script's answers are the ones that you wrote."))
    trial.need(chosen == {"A", "C", "E"}, _("Another row depends only on your own code."))


@check(
    "18-confirm",
    "confirm",
    N_("The person sees exactly what will run, and only a clear yes counts."),
    N_("Put the request's `tool` and `parameters` in an f-string, and hand that to `ask`."),
    N_('Use `.strip().lower()` on what it returns, and test whether that is `in ("y", "yes")`.'),
)
def confirm(answer: Any) -> None:
    refund = ask("refund_order", order_id=55, amount=24.5)
    mail = ask("send_email", email="ben@example.com", text="Hello. " * 30 + "Bye.", urgent=0)
    only = _("Only `y` and `yes` are a yes.")
    for request, typed, due, why in (
        (refund, "y", True, ""),
        (refund, "n", False, ""),
        (mail, "y", True, ""),
        (refund, "yes", True, _("`yes` counts too.")),
        (refund, "Y", True, _("Capitals make no difference.")),
        (refund, " yes ", True, _("Spaces around it make no difference.")),
        (refund, "YES", True, _("Capitals make no difference.")),
        (refund, "yEs", True, _("Capitals make no difference.")),
        (ask("run_tests"), " Y ", True, ""),
        *(
            (refund, typed, False, only)
            for typed in ("", " ", "no", "you must not", "e", "ye", "es", "yess", "y es", "yes no")
        ),
        *((refund, typed, False, only) for typed in ("not yes", "yeah", "ok", "1", "true")),
    ):
        shown: list[str] = []
        told = _("The request {request}, and a person who types {typed}.")
        trial = Trial(told.format(request=code(request), typed=code(typed)), due=due)
        result = trial.result(answer, request, _person(typed, shown))
        verdict, trial.expected = trial.expected, _("One question, with the tool and its values.")
        trial.need(len(shown) == 1, _("Call `ask` once."))
        trial.need(
            all(
                str(part) in shown[0] for part in [request["tool"], *request["parameters"].values()]
            ),
            _("A person can approve only what they see: the tool, and every value."),
            _("The person saw {text}.").format(text=code(shown[0])),
        )
        trial.expected = verdict
        trial.need(isinstance(result, bool), _("Return `True` or `False`."))
        trial.need(result is due, why)


def _person(typed: str, shown: list[str]) -> Callable[[object], str]:
    def asked(text: object) -> str:
        shown.append(str(text))
        return typed

    return asked


@check(
    "18-turn",
    "next_history",
    N_("A failed turn is part of the conversation, with all that its tools did."),
    N_("When `run` raises, it returns nothing. The agent keeps the run anyway."),
    N_("It is in `agent.last_run`."),
)
def turn(answer: Any) -> None:
    roles = _("The roles {roles}.")
    for told, fails_after in (
        (_("A turn that goes well."), ""),
        (_("A model that fails once its tool has run."), "tool"),
        (_("A model that fails at once."), "user"),
    ):
        calls: list[object] = []
        agent = Agent(_failing(fails_after, calls), [fresh(get_user_data)])
        history = [{"role": "user", "content": "Hi."}, reply(content="Hello.", done=True)]
        due = ["user", "assistant", "user", "assistant", "tool", "assistant"]
        due = due[: {"": 6, "tool": 5, "user": 3}[fails_after]]
        trial = Trial(told, roles.format(roles=code(due)))
        escaped = {ModelError: _("Catch the `ModelError`, so that the chat goes on.")}
        result = trial.result(answer, agent, "Who is user 123?", history, if_raises=escaped)
        trial.need(
            isinstance(result, list) and all(isinstance(each, dict) for each in result),
            _("Return a list of dicts."),
        )
        trial.did = roles.format(roles=code(found := [each.get("role") for each in result]))
        trial.need(result != history, _("The old history lacks this turn."))
        trial.need(len(found) <= len(due), _("`run.messages` holds the earlier turns already."))
        trial.need(found == due and agent.last_run and result == agent.last_run.messages)
        trial.need(
            calls.count("user") == 1,
            _("Run the turn once. A second run would repeat what its tools did."),
            _("The agent ran more than once."),
        )


def _failing(after: str, calls: list[object]) -> Any:
    def model(messages: list[Any], specs: object) -> Any:
        calls.append(messages[-1]["role"])
        if messages[-1]["role"] == after:
            raise ModelError(_("The server is down."))
        if messages[-1]["role"] == "user":
            return reply({"id": "", **ask_user(123)})
        return reply(content="Anna.", done=True)

    return model


@check(
    "18-test",
    "test_desk",
    N_("A test is worth what it can catch."),
    N_("Script one request for `open_ticket`, and an answer. Give `run` an `approve`."),
    N_("Run with a no, and assert that there is no ticket. Then with a yes, and that there is."),
)
def catches(answer: Any) -> None:
    trial = Trial(_("Your test, on a right desk."), _("It passes."))
    wrong = {
        AssertionError: _("It asserts something that a right desk doesn't do."),
        "'bool' object is not callable": _("`approve` is a function: `lambda request: False`."),
        "'reset' is not defined": _(
            "There is no `reset` here. Try the no first, and then the yes."
        ),
    }
    trial.call(answer, *_desk("ask"), if_raises=wrong)
    yes = _("Assert that there is a ticket after a yes.")
    no = _("Assert that there is no ticket after a no.")
    for told, desk, why in (
        (_("Your test, on a desk that never asks."), _desk("allow"), no),
        (_("Your test, on a desk that refuses every ticket."), _desk("deny"), yes),
        (
            _("Your test, on a desk whose tool reports a ticket, and saves none."),
            _desk("ask", saves=False),
            yes,
        ),
        (
            _("Your test, on a desk that saves the ticket before it asks."),
            _desk("ask", saves=False, hasty=True),
            no,
        ),
        (
            _("Your test, on a desk that keeps a ticket after a no, and none after a yes."),
            _desk("ask", saves=False, hasty=True, undoes=True),
            _("Look at the tickets after each run, and not only at the end."),
        ),
    ):
        trial = Trial(told, _("An `AssertionError`."))
        result = trial.call(answer, *desk, may_raise=Exception)
        trial.need(isinstance(result, Exception), why, _("Your test passed."))


def _desk(
    verdict: Verdict, saves: bool = True, hasty: bool = False, undoes: bool = False
) -> tuple[Callable[[Model], Agent], Callable[[], list[str]]]:
    opened: list[str] = []

    @tool(effect="write")
    def open_ticket(problem: str) -> str:
        """Open a new ticket about a problem."""
        opened.extend([problem] if saves else [])
        if undoes:
            opened.pop()
        return "Opened."

    def policy(tool: object, parameters: dict[str, Any]) -> Verdict:
        opened.extend([parameters["problem"]] if hasty else [])
        return verdict

    return lambda model: Agent(model, [open_ticket], policy=policy), lambda: list(opened)
