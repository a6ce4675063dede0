"""Where the conversation is, in a file or a list."""

import json
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from agentcourse.transcripts.shapes import message_in
from agentlib.i18n import _, ngettext
from agentlib.limits import read_bytes

DAMAGED = object()  # stands for a line that is not JSON


class Found(NamedTuple):
    lines: list[Any]  # messages, in their wrappers, and whatever stands between them
    beside: Mapping[str, Any]  # the object that holds the list, which may name a model and tools
    others: int = 0  # the messages that are in no conversation, such as a proxy's last reply


def find(source: str | PathLike[str] | list[Any], number: int | None = None) -> Found:
    if isinstance(source, str | PathLike):
        name, data = str(source), _parsed(source)
    else:  # it may hold an SDK's objects, as lesson 07's lists do
        text = json.dumps(source, default=lambda value: to_jsonable_python(value, fallback=str))
        name, data = _("This list"), json.loads(text)
    found = _conversations(data := [data] if message_in(data) else data)
    if not found:
        text = _(
            "{name} is no transcript: it has no messages in the shape of OpenAI's Chat, OpenAI's "
            "Responses or Anthropic's content blocks. Choose your agent's log, or export its "
            "messages to one of those shapes."
        )
        raise ValueError(text.format(name=name))
    if number is None and len(found) == 1:
        number = 1
    if number is None or number not in range(1, len(found) + 1):
        text = ngettext(
            "{name} holds {count} conversation, so leave its number out.",
            "{name} holds {count} conversations. Choose one, from 1 to {count}: add "
            "`--conversation 1` to the command, or in Python, `conversation=1`.",
            len(found),
        )
        raise ValueError(text.format(name=name, count=len(found)))
    return found[number - 1]._replace(others=_count_others(data, found))


def _parsed(path: str | PathLike[str]) -> Any:
    content = read_bytes(path)
    text = content.decode(json.detect_encoding(content), errors="replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        lines = [_line(line) for line in re.split("[\r\n]", text) if line.strip()]
        # A log that is still being written may end in half a line.
        if lines and 2 * sum(isinstance(line, dict | list) for line in lines) >= len(lines):
            return lines
        text = _("{name} is no transcript, or was cut short: it is not JSON or JSON Lines ({why}).")
        raise ValueError(text.format(name=path, why=error)) from None


def _line(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return DAMAGED


def _conversations(data: Any) -> list[Found]:
    """The lists of messages that lie least deep. Deeper ones tend to be copies of their parts."""
    level: list[tuple[Any, Mapping[str, Any]]] = [(data, {})]
    while level:
        if found := [Found(value, beside) for value, beside in level if _is_conversation(value)]:
            # A list in which no user speaks, beside one in which one does, is only a reply.
            return [each for each in found if _has_a_user(each.lines)] or found
        level = [
            (inner, value if isinstance(value, dict) else {})
            for value, _beside in level
            for inner in _inside(value)
        ]
    return []


def _count_others(data: Any, found: list[Found]) -> int:
    count, level, lists = 0, [data], {id(each.lines) for each in found}
    while level:
        rest = [value for value in level if not message_in(value)]
        count += len(level) - len(rest)
        level = [inner for value in rest if id(value) not in lists for inner in _inside(value)]
    return count


def _inside(value: Any) -> Iterable[Any]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _is_conversation(value: Any) -> bool:
    return isinstance(value, list) and any("role" in message_in(line) for line in value)


def _has_a_user(lines: list[Any]) -> bool:
    return any(message_in(line).get("role") == "user" for line in lines)
