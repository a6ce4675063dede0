"""What both APIs refuse with a 400."""

import json
import re
from collections.abc import Iterator
from typing import Any

from agentlib.i18n import _
from agentlib.messages import Message, Reply, Request
from agentlib.models.wire import LEGAL_NAME, read_arguments, read_text

Body = dict[str, Any]
REAL_TYPES = re.compile(  # of parts and tools, which only a real server has
    r"custom|(input_)?(image|file|audio)|(web|tool)_search|code_interpreter|mcp|computer"
    r"|(local_)?shell|apply_patch|namespace|programmatic_tool_calling"
)


class Refused(Exception):
    def __init__(self, message: str, param: str | None = None) -> None:
        error = {"message": message, "type": "invalid_request_error", "param": param, "code": None}
        self.body = {"error": error}


def not_simulated(key: str) -> Refused:
    text = _("A real server takes '{key}', but this simulation doesn't.")
    return Refused(text.format(key=key), key)


def unknown(param: str) -> Refused:
    return Refused(_("This API has no parameter called '{param}'.").format(param=param), param)


def need(holder: object, key: str, kind: Any, place: str) -> Any:
    param = f"{place}.{key}".lstrip(".")
    if not isinstance(holder, dict) or holder.get(key) is None:
        raise Refused(_("The required parameter '{param}' is missing.").format(param=param), param)
    if not isinstance(holder[key], kind):
        text = _("'{param}' has the wrong type: it can't be of type {found}.")
        raise Refused(text.format(param=param, found=type(holder[key]).__name__), param)
    return holder[key]


def filled(holder: object, key: str, kind: Any, place: str) -> Any:
    if (value := need(holder, key, kind, place)) == []:
        param = f"{place}.{key}".lstrip(".")
        raise Refused(_("'{param}' can't be an empty list.").format(param=param), param)
    return value


def type_of(holder: object, place: str, *kinds: str) -> str:
    """`kinds` are those that this simulation has. A real server has some more."""
    kind: str = need(holder, "type", str, place)
    if kind in kinds:
        return kind
    if REAL_TYPES.match(kind):
        raise not_simulated(kind)
    text = _("'{place}.type' can't be '{found}' here. It can be: {kinds}.")
    raise Refused(text.format(place=place, found=kind, kinds=", ".join(kinds)), f"{place}.type")


def text_of(holder: object, key: str, place: str, *kinds: str) -> str:
    """A string, or a list of parts of these kinds. A list of anything else is no text."""
    content = filled(holder, key, str | list, place)
    for index, part in enumerate(content if isinstance(content, list) else ()):
        inside = f"{place}.{key}[{index}]"
        if not (isinstance(part, dict) and "type" in part):
            text = _("'{param}' must be a string, or a list of text parts. Use json.dumps on data.")
            raise Refused(text.format(param=f"{place}.{key}"), inside)
        is_refusal = type_of(part, inside, *kinds) == "refusal"
        need(part, "refusal" if is_refusal else "text", str, inside)
    return read_text(content)


def id_of(holder: object, key: str, place: str, longest: int) -> str:
    id: str = need(holder, key, str, place)
    if not 0 < len(id) <= longest:
        text = _("'{param}' must have from 1 to {limit} characters.")
        raise Refused(text.format(param=f"{place}.{key}", limit=longest), f"{place}.{key}")
    return id


def name_of(function: object, place: str) -> str:
    name: str = need(function, "name", str, place)
    if not LEGAL_NAME.fullmatch(name):
        text = _("Invalid '{place}.name': a name must match the pattern {pattern}.")
        raise Refused(text.format(place=place, pattern=LEGAL_NAME.pattern), f"{place}.name")
    return name


def tools_of(body: Body) -> Iterator[tuple[Body, str]]:
    """Each tool, and its place in the body."""
    for index, tool in enumerate(need(body, "tools", list, "") if body.get("tools") else ()):
        type_of(tool, place := f"tools[{index}]", "function")
        yield tool, place


def request_of(id: str, function: object, place: str) -> Request:
    arguments = read_arguments(need(function, "arguments", str, place))
    return Request(id=id, tool=name_of(function, place), parameters=arguments)


def reply_of(content: str, requests: list[Request]) -> Reply:
    return Reply(role="assistant", content=content, requests=requests, done=not requests)


def prompt_of(message: object, place: str, part: str) -> Message:
    role = need(message, "role", str, place)
    if role not in ("user", "system", "developer"):
        raise Refused(_("'{role}' is not a role in this API.").format(role=role), f"{place}.role")
    content = text_of(message, "content", place, part)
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
