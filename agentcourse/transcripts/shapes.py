"""One message of any of the three shapes, as the things that it says, asks for and reports."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from agentlib.messages import Spec, Usage
from agentlib.models.wire import dicts_in, function_of, listed, read_arguments, read_usage

ROLES = ("system", "developer", "user", "assistant", "tool", "function")
# The types of blocks and items. Both makers name a new kind of tool's after the same pattern.
TEXT = re.compile(r"((in|out)put_)?text|refusal|")
REQUEST = re.compile(r"\w*(tool_use|_call)")
RESULT = re.compile(r"\w*(tool_result|_call_output)")
THINKING = re.compile(r"(redacted_)?thinking|reasoning")
MEDIA = re.compile(r"(input_|computer_)?(image(_url)?|screenshot|audio|file|document)")
SAYS_ERROR = re.compile(r"\s*(error( \w+ tool\b.*)?:|an error occurred\b)", re.IGNORECASE)

Json = dict[str, Any]
LeftOut = Literal["thinking", "media", "part", "line", "damaged", "second agent", "elsewhere"]


class Said(NamedTuple):
    text: str


class Asked(NamedTuple):
    id: str
    tool: str
    parameters: dict[str, Any] | str


class Got(NamedTuple):
    id: str
    tool: str  # few shapes name it here
    text: str
    failed: bool


Piece = Said | Asked | Got | LeftOut


def unwrapped(line: Any) -> Json:
    """Claude Code keeps a message under `message`, and Codex under `payload`."""
    if not isinstance(line, dict) or line.get("type") == "event_msg":  # Codex's echo of a message
        return {}
    inner = [] if "role" in line else dicts_in([line.get("message"), line.get("payload")])
    return inner[0] if inner else line


def message_in(line: Any) -> Json:
    """Empty if the line holds none."""
    message = unwrapped(line)
    if message.get("model") == "<synthetic>":  # Claude Code's own notice, in the model's role
        return {}
    if "role" in message:
        has_content = message.keys() & {"content", "tool_calls", "function_call"}
        return message if message["role"] in ROLES and has_content else {}
    return message if any(_is(kind, message) for kind in (REQUEST, RESULT, THINKING)) else {}


def pieces_of(message: Json) -> Iterator[Piece]:
    if "role" not in message:
        yield from _block(message)
        return
    if message["role"] in ("tool", "function"):
        yield from _result(message, message.get("content"))
        return
    if any(message.get(key) for key in ("reasoning", "reasoning_content", "thinking")):
        yield "thinking"
    content = message.get("content") or message.get("refusal") or ""
    blocks = [x if isinstance(x, dict) else {"text": _as_text(x)} for x in listed(content)]
    for block in blocks:
        yield from _block(block)
    among_blocks = {_id(block) for block in blocks if _is(REQUEST, block)}
    for call in dicts_in(message.get("tool_calls") or message.get("function_call")):
        if _id(call) not in among_blocks:  # LangChain's export has a request in both places
            yield _request(call, function_of(call))
    for own in dicts_in(message.get("requests")):  # agentlib's own messages are read as well
        yield _request(own, {"name": own.get("tool"), "arguments": own.get("parameters")})


def is_providers_own(message: Json) -> bool:
    """An item for a tool that the provider ran itself. No result will refer to it."""
    return "role" not in message and _is(REQUEST, message) and "call_id" not in message


def is_unfinished(message: Json) -> bool:
    """The file says that the model had more to write."""
    return (
        message.get("stop_reason") in ("max_tokens", "tool_use", "pause_turn")
        or message.get("status") in ("incomplete", "in_progress")
        or message.get("phase") == "commentary"
    )


def usage_of(message: Json) -> Usage | None:
    """Anthropic counts what came from its cache apart, but the model read that too."""
    if isinstance(counts := message.get("usage"), dict) and "input_tokens" in counts:
        keys = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        counts = counts | {keys[0]: sum(n for key in keys if isinstance(n := counts.get(key), int))}
    return read_usage(counts)


def specs_in(beside: Mapping[str, Any]) -> list[Spec]:
    return [
        {
            "name": str(tool.get("name") or tool.get("type")),
            "description": str(tool.get("description") or ""),
            "parameters": {},
        }
        for tool in map(function_of, dicts_in(beside.get("tools")))
    ]


def _is(kind: re.Pattern[str], block: Json) -> bool:
    return bool(kind.fullmatch(str(block.get("type") or "")))


def _text_in(block: Json) -> str | None:
    text = block.get("text", block.get("refusal"))
    return text if isinstance(text, str) and _is(TEXT, block) else None


def _block(block: Json) -> Iterator[Piece]:
    if (text := _text_in(block)) is not None:
        yield Said(text)
    elif _is(RESULT, block):
        yield from _result(block, block.get("output", block.get("content")))
    elif _is(REQUEST, block):
        yield _request(block, block)
        # A tool that the provider ran itself has its result in the same item.
        given = [block.get(key) for key in ("error", "output", "outputs", "results")]
        given += [{"type": "image", "data": ""}] if block.get("result") else []
        given += [{"status": "failed"}] if block.get("status") == "failed" else []
        if given := [value for value in given if value is not None]:
            yield from _result(block, given[0])
    else:
        yield "thinking" if _is(THINKING, block) else "media" if _is(MEDIA, block) else "part"


def _id(holder: Json) -> str:
    keys = ("call_id", "tool_call_id", "tool_use_id", "tool_call_ids", "id")
    return next((str(listed(holder[key])[0]) for key in keys if holder.get(key)), "")


def _request(call: Json, function: Json) -> Asked:
    name = function.get("name") or str(call.get("type") or "").removesuffix("_call")
    if keys := [key for key in ("arguments", "input", "args") if key in function]:
        return Asked(_id(call), str(name), read_arguments(function[keys[0]]))
    others = ("type", "id", "call_id", "name", "status", "result", "results", "output", "outputs")
    return Asked(_id(call), str(name), {k: v for k, v in function.items() if k not in others})


def _result(holder: Json, content: Any) -> Iterator[Piece]:
    parts = listed(content)
    if parts and all(isinstance(part, dict) and "type" in part for part in parts):
        kept = [part for part in parts if not _is_media(part)]
        for _each in range(len(parts) - len(kept)):
            yield "media"
        texts = [_as_text(part) if (text := _text_in(part)) is None else text for part in kept]
        text = "\n".join(texts) if kept else f"[{parts[0]['type']}]"  # which is not an empty result
    else:
        text = "" if content is None else _as_text(content)
    failed = (
        holder.get("is_error") is True
        or holder.get("status") in ("error", "failed")
        or bool(holder.get("error"))
        or (isinstance(content, dict) and _is_failure(content))
        or bool(SAYS_ERROR.match(text))
    )
    yield Got(_id(holder), str(holder.get("name") or holder.get("tool_name") or ""), text, failed)


def _is_failure(content: Json) -> bool:
    return content.get("success") is False or str(content.get("type")).endswith("result_error")


def _is_media(part: Json) -> bool:
    """A tool's own data may have a "type" of "file" too. Only a real one holds its bytes."""
    holds = ("source", "data", "image_url", "file_data", "file_id", "file_url", "input_audio")
    return _is(MEDIA, part) and any(key in part for key in holds)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
