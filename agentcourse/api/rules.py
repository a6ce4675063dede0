"""What both APIs refuse with a 400."""

import json
from collections.abc import Iterator
from typing import Any

from agentlib.i18n import _
from agentlib.messages import Message, Reply, Request, Spec
from agentlib.models.wire import LEGAL_NAME, read_arguments, read_text

Body = dict[str, Any]


class Refused(Exception):
    def __init__(self, message: str, param: str | None = None) -> None:
        error = {"message": message, "type": "invalid_request_error", "param": param, "code": None}
        self.body = {"error": error}


def check_options(body: Body) -> None:
    need(body, "model", str, "")
    unsupported = [
        key for key in ("stream", "previous_response_id", "conversation") if body.get(key)
    ]
    if body.get("tool_choice") not in (None, "auto", "none"):
        unsupported.append("tool_choice")
    if unsupported:
        text = _("A real server takes '{key}', but this simulation doesn't.")
        raise Refused(text.format(key=unsupported[0]), unsupported[0])


def need(holder: object, key: str, kind: Any, place: str) -> Any:
    param = f"{place}.{key}".lstrip(".")
    if not isinstance(holder, dict) or holder.get(key) is None:
        raise Refused(_("The required parameter '{param}' is missing.").format(param=param), param)
    if not isinstance(holder[key], kind):
        text = _("'{param}' has the wrong type: it can't be of type {found}.")
        raise Refused(text.format(param=param, found=type(holder[key]).__name__), param)
    return holder[key]


def text_of(holder: object, key: str, place: str) -> str:
    return read_text(need(holder, key, str | list, place))


def name_of(function: object, place: str) -> str:
    name: str = need(function, "name", str, place)
    if not LEGAL_NAME.fullmatch(name):
        text = _("Invalid '{place}.name': a name must match the pattern {pattern}.")
        raise Refused(text.format(place=place, pattern=LEGAL_NAME.pattern), f"{place}.name")
    return name


def tools_of(body: Body) -> Iterator[tuple[Body, str]]:
    """Each tool, and its place in the body."""
    for index, tool in enumerate(need(body, "tools", list, "") if body.get("tools") else ()):
        need(tool, "type", str, place := f"tools[{index}]")
        yield tool, place


def spec_of(function: Body, place: str) -> Spec:
    name, schema = name_of(function, place), function.get("parameters") or {"type": "object"}
    if not isinstance(schema, dict) or schema.get("type") != "object":
        text = _("The parameters of '{name}' must be a JSON Schema with the type 'object'.")
        raise Refused(text.format(name=name), f"{place}.parameters")
    return Spec(name=name, description=str(function.get("description") or ""), parameters=schema)


def request_of(id: str, function: object, place: str) -> Request:
    arguments = read_arguments(need(function, "arguments", str, place))
    return Request(id=id, tool=name_of(function, place), parameters=arguments)


def reply_of(content: str, requests: list[Request]) -> Reply:
    return Reply(role="assistant", content=content, requests=requests, done=not requests)


def prompt_of(message: object, place: str) -> Message:
    role = need(message, "role", str, place)
    if role not in ("user", "system", "developer"):
        raise Refused(_("'{role}' is not a role in this API.").format(role=role), f"{place}.role")
    content = text_of(message, "content", place)
    return (
        {"role": "user", "content": content}
        if role == "user"
        else {"role": "system", "content": content}
    )


def check_pairs(messages: list[Message], param: str, no_result: str, no_call: str) -> None:
    """Each call has one result before anything else follows. The texts have a place for an id."""
    waiting: list[str] = []
    for message in messages:
        if message["role"] == "tool":
            if message["id"] not in waiting:
                raise Refused(no_call.format(id=message["id"]), param)
            waiting.remove(message["id"])
        elif waiting:
            break
        elif message["role"] == "assistant":
            waiting = [request["id"] for request in message["requests"]]
    if waiting:
        raise Refused(no_result.format(id=", ".join(waiting)), param)


def as_json(request: Request) -> str:
    """A model's broken arguments stay broken, as they would from a real server."""
    given = request["parameters"]
    return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
