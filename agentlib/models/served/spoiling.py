"""A reply that must not be acted on as it stands. The model is told why, and the run goes on."""

import json

from agentlib.i18n import _
from agentlib.messages import ERROR, Reply
from agentlib.models.forcing import Choice
from agentlib.models.served.outgoing import raw_of
from agentlib.models.wire import Names
from agentlib.support.text import shorten


def spoiled(reply: Reply, reason: str, written: str = "") -> Reply:
    """The reply's last request won't run. A person reads why here, and the model as a result."""
    reason = shorten(reason, 1_000)
    result = ERROR + _("this request did not run: {reason}").format(reason=reason)
    if written:
        result += "\n" + _("You wrote: {text}").format(text=shorten(written, 2_000))
    note = _("[The model is told that its last request failed: {reason}]").format(reason=reason)
    return _told(reply, result, note)


def held_to(choice: Choice, reply: Reply, names: Names, fault: str) -> Reply:
    """A server may ignore `tool_choice` without a word. `fault` is that of the last request."""
    asked, tools = reply["requests"], ", ".join(choice.only or ())
    sound = asked[:-1] if fault else asked
    allowed = [request for request in sound if choice.allows(names.sent(request["tool"]))]
    if len(allowed) < len(asked):
        last = asked[-1] if fault else next(r for r in asked if r not in allowed)
        if not isinstance(last["parameters"], str):  # as text, they can't pass the second gate
            last["parameters"] = json.dumps(last["parameters"], ensure_ascii=False)
        reply["requests"] = [*allowed, last]  # one is enough for the model to hear why
        rule = _("you may ask only for: {tools}") if tools else _("answer without any tool")
        return spoiled(reply, fault or rule.format(tools=tools))
    if choice.must_ask and reply["done"]:
        order = _("You must ask for a tool, and not answer in text.")
        if tools:
            order += " " + _("Available: {tools}.").format(tools=tools)
        return _told(reply, order, _("[The model is told: {order}]").format(order=order))
    return reply


def _told(reply: Reply, result: str, note: str) -> Reply:
    reply["raw"] = raw_of(reply) | {"spoiled": {"content": reply["content"], "result": result}}
    reply["content"], reply["done"] = f"{reply['content']}\n{note}".strip(), False
    return reply
