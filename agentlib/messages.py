"""What passes between the system and a model: plain dicts, and nothing that can act."""

import reprlib
from collections.abc import Callable, Iterable
from typing import Any, Literal, NotRequired, TypeGuard

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from agentlib.arguments import as_written
from agentlib.i18n import _
from agentlib.limits import MAX_REQUESTS

ERROR = "Error: "  # never translated: it is how a model tells an error from data


class Spec(TypedDict):
    """All that a model knows of a tool."""

    name: str
    description: str
    parameters: dict[str, Any]  # a JSON Schema


class Request(TypedDict):
    id: str
    tool: str
    parameters: dict[str, Any] | str  # the model's own text, if that is not a JSON object


class Usage(TypedDict):
    input_tokens: int
    output_tokens: int


class Prompt(TypedDict):
    """The user's goal, or the instructions."""

    role: Literal["user", "system"]
    content: str


class Reply(TypedDict):
    """One of three choices: ask for tools, finish (`done`), or write and go on (neither)."""

    role: Literal["assistant"]
    content: str
    requests: list[Request]
    done: bool
    usage: NotRequired[Usage]
    raw: NotRequired[Any]  # whatever the model's server needs to see again


class Seen(TypedDict):
    """An observation, paired with its request by `id`."""

    role: Literal["tool"]
    id: str
    content: str


Message = Prompt | Reply | Seen
Model = Callable[[list[Message], list[Spec]], Reply]


class ModelError(Exception):
    """The model gave no reply. The message names the cause and the next step."""


def model_label(model: object) -> str:
    """The name under which a model is drawn."""
    return str(getattr(model, "label", None) or getattr(model, "__name__", type(model).__name__))


def is_empty(reply: Reply) -> bool:
    return not reply["requests"] and not reply["content"].strip()


def ids_in(messages: Iterable[Message]) -> set[str]:
    return {r["id"] for m in messages if m["role"] == "assistant" for r in m["requests"]}


def claim_id(taken: set[str], wanted: object = None) -> str:
    """Add an unused id to `taken` and return it. Every server accepts nine alphanumerics."""
    number = len(taken)
    while not isinstance(wanted, str) or not wanted or wanted in taken:
        number += 1
        wanted = f"call{number:05}"
    taken.add(wanted)
    return wanted


def is_message(value: object) -> TypeGuard[Message]:
    if not (isinstance(value, dict) and isinstance(value.get("content"), str)):
        return False
    if (role := value.get("role")) == "assistant":
        asked, done = value.get("requests"), value.get("done")
        listed = isinstance(asked, list) and all(map(_is_request, asked))
        return listed and isinstance(done, bool) and not (asked and done)
    return role in ("user", "system") or (role == "tool" and isinstance(value.get("id"), str))


def _is_request(value: object) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(value.get("id"), str)
        and isinstance(value.get("tool"), str)
        and "parameters" in value
    )


def accept_reply(reply: object, taken: set[str]) -> Reply:
    """Copy what a model returned, with ids not yet `taken`. Refuse anything but a reply."""
    if not is_message(reply) or reply["role"] != "assistant":
        raise TypeError(
            _(
                "The model returned {value}, which is not a reply. Return "
                '{{"role": "assistant", "content": "some text", "requests": [], "done": True}}, '
                'or "done": False with requests such as '
                '{{"id": "call00001", "tool": "a_name", "parameters": {{}}}}.'
            ).format(value=reprlib.repr(reply))
        )
    if (count := len(reply["requests"])) > MAX_REQUESTS:
        text = _(
            "The reply holds {count} requests, and the limit is {limit}, so none of them ran. "
            "Ask for less at a time, or try another model."
        )
        raise ModelError(text.format(count=count, limit=MAX_REQUESTS))
    copy = reply.copy()
    copy["requests"] = [
        {
            "id": claim_id(taken, r["id"]),
            "tool": r["tool"],
            "parameters": as_written(r["parameters"]),
        }
        for r in reply["requests"]
    ]
    return copy
