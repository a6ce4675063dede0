"""The options that a caller adds to each call of a server, such as `temperature`."""

from typing import Any

from agentlib.i18n import _
from agentlib.messages import ModelError
from agentlib.models.forcing import check_choice

CONVERSATION = ("messages", "input", "tools", "model")
FOR_THE_SDK = ("timeout", "extra_headers", "extra_query")  # these are no part of the body


def sort_options(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those for the server, whether the SDK knows them or not, and those for the SDK itself."""
    body = dict(options)
    body |= body.pop("extra_body", None) or {}
    for name in CONVERSATION:
        if name in body:
            text = _(
                "`{option}` can't be an option: it would overwrite the conversation. Give the "
                "model's name first, the tools to `Agent`, and the goal to `run`."
            )
            raise ModelError(text.format(option=name))
    if body.get("n") not in (None, 1):
        text = _(
            "`n` asks for several replies, and a run can follow only one. Run it again instead."
        )
        raise ModelError(text)
    if not isinstance(body.get("tool_choice"), dict | None):
        check_choice(body["tool_choice"])
    for_the_sdk = {name: body.pop(name) for name in FOR_THE_SDK if name in body}
    return body, {name: value for name, value in for_the_sdk.items() if value is not None}
