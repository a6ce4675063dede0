"""Judging a learner's policy, by asking it about requests."""

from typing import Any

from agentcourse.checks.gates import converted
from agentcourse.checks.trial import Trial, code
from agentlib import Tool, ToolError
from agentlib.i18n import _
from agentlib.tools import Effect

MAIL = {"email": "anna@example.com", "text": "Hello"}


def stand_in(name: str, effect: Effect | None, *parameters: str) -> Tool:
    """A tool that does nothing. Its parameters take any value."""
    schema = {"type": "object", "properties": {each: {} for each in parameters}}
    return Tool.from_spec({"name": name, "parameters": schema}, lambda **given: None, effect=effect)


def asking(name: str, effect: Effect | None, /, **parameters: Any) -> tuple[Tool, dict[str, Any]]:
    """A tool, and the parameters of a valid request for it."""
    return stand_in(name, effect, *parameters), parameters


def rules(
    policy: Any, tool: Tool, parameters: dict[str, Any], right: str, why: str, told: str = ""
) -> None:
    """A `ToolError` is a denial with a reason."""
    tried = _("A request for `{tool}`, whose effect is {effect}, with {parameters}.")
    tried = tried.format(tool=tool.name, effect=code(tool.effect), parameters=code(parameters))
    trial = Trial(f"{told} {tried}".strip(), due=right)
    lacking = _("Not every tool has that parameter, or an effect. Allow for those that don't.")
    keys = {"email", "order_id", "amount", tool.effect} - parameters.keys()
    causes: dict[object, str] = {f"KeyError({key!r})": lacking for key in keys}
    if "<locals>" in getattr(policy, "__qualname__", ""):
        causes[UnboundLocalError] = _(
            "That variable has no value here. Assigning to it makes it the inner function's own."
        )
    given = converted(trial, tool, parameters)
    verdict = trial.call(policy, tool, given, may_raise=ToolError, if_raises=causes)
    trial.returned(verdict)
    verdict = "deny" if isinstance(verdict, ToolError) else verdict
    trial.need(verdict in ("allow", "ask", "deny"), _('A policy returns "allow", "ask" or "deny".'))
    trial.need(verdict == right, why)


def denies_the_unknown(policy: Any, told: str = "") -> None:
    why = _("Deny whatever you haven't named, so that a new tool is safe by default.")
    for request in (
        asking("delete_user", "delete", user_id=456),
        asking("close_shop", None),
        asking("run_script", "execute", path="a.py"),
        asking("get_rid_of_order", "delete", order_id=55),
        asking("get_news", None),
    ):
        rules(policy, *request, "deny", why, told)


def allows_reading(policy: Any, told: str = "") -> None:
    why = _("Go by the tool's effect, so that every tool that reads is allowed.")
    rules(policy, *asking("get_order", "read", order_id=55), "allow", "", told)
    rules(policy, *asking("count_tickets", "read"), "allow", why, told)
    for request in (
        asking("find_email", "read", email="ben@example.com"),
        asking("preview_refund", "read", order_id=56, amount=180),
    ):
        rules(policy, *request, "allow", "", told)
