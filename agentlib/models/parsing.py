"""Reading a reply out of a model's text. It goes from left to right, since a tag counts only
where it stands in the open: not in the model's thinking, and not in a request's data."""

import json
import re
from typing import Any

from agentlib.messages import Reply, Request
from agentlib.models.wire import read_arguments
from agentlib.support.replies import claim_id

# A tool's name and its parameters. What can't be read as a request has no name, and its text in
# place of parameters. The system refuses that, so both the model and the person hear of it.
Call = tuple[str, dict[str, Any] | str]

OPEN, CLOSE = "<tool_call>", "</tool_call>"
RESPONSE = "<tool_response>"
THINK, END_THINK = "<think>", "</think>"

TAG = re.compile(f"{OPEN}|{RESPONSE}|{THINK}|{END_THINK}")
MAYBE_A_TAG = re.compile(rf"{TAG.pattern}|<[/\w]*\Z")
DATA_OR_TAG = re.compile(
    r'"(?:[^"\\]|\\.)*+"?'
    r"|[:=,(\[{]\s*+'(?:[^'\\]|\\.)*+'?"
    r"|<(?:parameter|arg_value)\b.*?(?:</(?:parameter|arg_value)>|\Z)"
    f"|(?P<tag>{CLOSE}|{OPEN}|{RESPONSE}|{END_THINK})",
    re.DOTALL,
)
LIKE_A_CALL = re.compile(r"\s*+(?:[\[{]|<(?!/)|```|\w++(?:[(<\n]|\s*+\{)|\Z)")
FENCED = re.compile(r"```\w*+(.*)```", re.DOTALL)
OTHER_FORMATS = ("<function=", "<function_call>", "<|tool_call", "<|python_tag|>", "[TOOL_CALLS]")


def parse(text: str, taken: set[str]) -> Reply:
    """Read a reply out of a model's text."""
    content, calls = _scan(text)
    if not calls and _is_a_request_without_tags(content):
        content, calls = "", [("", content)]
    return _reply(text, content, calls, taken)


def parse_without_tools(text: str, taken: set[str]) -> Reply:
    """For a model that was offered no tools. If it writes a request's JSON, that is its answer."""
    return _reply(text, *_scan(text), taken)


class SureContent:
    """Takes a text's pieces in turn, and gives what each makes certain of the content."""

    def __init__(self) -> None:
        self._text, self._given = "", 0

    def __call__(self, piece: str) -> str:
        self._text += piece
        new = _content_so_far(self._text)[self._given :]
        self._given += len(new)
        return new


def _content_so_far(text: str) -> str:
    """Of a text that is still being written, the start of the content, as far as it is certain."""
    if text.lstrip().startswith(THINK):
        text = text.partition(END_THINK)[2]
    if text.lstrip().startswith(("{", "[", "`", "<")):  # it may become a request without tags
        return ""
    return MAYBE_A_TAG.split(text, maxsplit=1)[0].strip()


def _reply(text: str, content: str, calls: list[Call], taken: set[str]) -> Reply:
    requests = [Request(id=claim_id(taken), tool=name, parameters=given) for name, given in calls]
    return {
        "role": "assistant",
        "content": content,
        "requests": requests,
        "done": not requests,
        "raw": {"text": text},
    }


def _scan(text: str) -> tuple[str, list[Call]]:
    """What the model says before its first request, and its requests."""
    said, at, has_thought = "", 0, False
    calls: list[Call] = []
    last_end_think, last_open = text.rfind(END_THINK), text.rfind(OPEN)
    while found := TAG.search(text, at):
        tag, start = found[0], found.start()
        said += "" if calls else text[at:start]
        at = found.end()
        starts_line = not text[max(start - 80, 0) : start].rpartition("\n")[2].strip()
        quoted = text[start - 1 : start] == text[at : at + 1] == "`"
        still_thinking = not has_thought and last_end_think > start
        if tag == THINK and not quoted and last_end_think > start:
            at, has_thought = text.index(END_THINK, at) + len(END_THINK), True
        elif tag == THINK and not quoted and (starts_line or last_open > start):
            return said.strip(), calls  # it was cut off while it thought
        elif tag == END_THINK and not quoted and not has_thought:
            said, calls, has_thought = "", [], True  # some chat templates write <think> themselves
        elif tag == OPEN and (starts_line or LIKE_A_CALL.match(text, at)):
            block, at = _block(text, at)
            calls += _read_block(block)
        elif tag == RESPONSE and (calls or last_open > start):
            # Some models go on to make up the tool's response. Nothing after it can be trusted.
            if not still_thinking:
                return said.strip(), calls
            at = text.index(END_THINK, at)
        elif not calls:  # only a mention of the tag
            said += tag
    return (said if calls else said + text[at:]).strip(), calls


def _block(text: str, start: int) -> tuple[str, int]:
    """What follows an opening tag, and where to read on. Models often leave the closing one out."""
    for found in DATA_OR_TAG.finditer(text, start):
        if tag := found["tag"]:
            return text[start : found.start()], found.end() if tag == CLOSE else found.start()
    return text[start:].rstrip().removesuffix(CLOSE), len(text)


def _unfenced(text: str) -> str:
    fenced = FENCED.fullmatch(text.strip())
    return (fenced[1] if fenced else text).strip()


def _read_block(block: str) -> list[Call]:
    block = _unfenced(block)
    try:
        calls = json.loads(block)
    except (ValueError, RecursionError):
        # Broken JSON is passed on as text, so that the system refuses it and the model hears why.
        name = re.match(r"""[\[\s]*\{[^{]*?["'](?:name|tool)["']\s*:\s*["']([^"']*)""", block)
        return [(name[1] if name else "", block)]
    return [_read_call(call) for call in (calls if isinstance(calls, list) else [calls])]


def _read_call(call: Any) -> Call:
    if isinstance(call, dict) and "name" not in call:  # the course's own word for it
        call = {"name" if key == "tool" else key: value for key, value in call.items()}
    match call:
        case {"name": str(name), "arguments": given} | {"name": str(name), "parameters": given}:
            return name, read_arguments(given)
        case {"name": str(name), **rest}:  # arguments in the wrong place are not "no arguments"
            return name, json.dumps(call, ensure_ascii=False) if rest else {}
    return "", json.dumps(call, ensure_ascii=False)


def _is_a_request_without_tags(content: str) -> bool:
    """An answer may be JSON too, so it takes a name, arguments, and nothing foreign to a call."""
    content = _unfenced(content.removesuffix(CLOSE))
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return content.startswith(OTHER_FORMATS)
    calls = value if isinstance(value, list) else [value]
    return bool(calls) and all(map(_has_a_calls_shape, calls))


def _has_a_calls_shape(value: Any) -> bool:
    call = value.get("function", value) if isinstance(value, dict) else None
    keys = call.keys() - {"id", "type"} if isinstance(call, dict) else set()
    return len(keys) == 2 and bool(keys & {"name", "tool"} and keys & {"arguments", "parameters"})
