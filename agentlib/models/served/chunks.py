"""Putting a streamed reply together, into the body that the server would have sent unstreamed.

The pieces are passed on as they come, and joined once, when the stream has ended.
"""

import re
from collections.abc import Iterable
from typing import Any

from agentlib.models.served.calls import arguments_in, join_calls, name_in
from agentlib.models.streaming import pass_on, with_whole_letters
from agentlib.models.wire import THINKING, dicts_in, listed, read_text

Body = dict[str, Any]

SAID_ONCE = {"role", "id", "type", "index", "name", "channel", "format"}  # some servers repeat them
NO_ENDING = ("none", "null")  # some servers send these as words, in every chunk


def has_news(event: Body) -> bool:
    """Whether the model wrote something. A ping, an empty piece and a blank only keep the line."""

    def is_written(value: object) -> bool:
        if isinstance(value, dict):
            return any(is_written(v) for key, v in value.items() if key not in SAID_ONCE)
        if isinstance(value, list):
            return any(map(is_written, value))
        return isinstance(value, str) and bool(value.strip())

    parts = [event, *dicts_in(event.get("choices"))]
    return is_written([part.get(key) for part in parts for key in ("delta", "item", "message")])


def join_chat(chunks: Iterable[Body]) -> Body | None:
    """None if the stream stopped before the server said how the reply ended."""
    body: Body = {}
    choices: dict[str, Body] = {}
    for chunk in chunks:
        body |= _filled(chunk)
        for groq in dicts_in(chunk.get("x_groq")):  # it keeps its usage apart
            body |= _filled({"usage": groq.get("usage")})
        for part in dicts_in(chunk.get("choices")):
            choice = choices.setdefault(str(part.get("index") or 0), {"deltas": [], "ended": None})
            for delta in dicts_in(part.get("delta")):
                choice["deltas"].append(delta)
                _pass_on(delta, is_first=choice is next(iter(choices.values())))
            if str(part.get("finish_reason") or None).lower() not in NO_ENDING:
                choice |= _filled(part) | {"ended": len(choice["deltas"])}
    for choice in choices.values():
        deltas, ended = choice.pop("deltas"), choice.pop("ended")
        choice["message"] = _message(deltas)
        if deltas[ended:] and _said(_message(deltas[:ended])) != _said(choice["message"]):
            choice.pop("finish_reason", None)  # there was more, so that was not the end
    if not any("finish_reason" in choice for choice in choices.values()):
        return None
    return body | {"choices": list(choices.values())}


def _pass_on(delta: Body, is_first: bool) -> None:
    thought = delta.get("reasoning") or delta.get("reasoning_content") or delta.get("thinking")
    if aside := read_text(thought) + read_text(delta.get("refusal")):
        pass_on(aside, prose=False)
    if text := read_text(delta.get("content")):
        pass_on(text, prose=is_first)
    for piece in dicts_in(delta.get("tool_calls")):
        pass_on(name_in(piece) + arguments_in(piece), prose=False)


def _message(deltas: list[Body]) -> Body:
    pieces = [piece for delta in deltas for piece in listed(delta.get("tool_calls") or [])]
    unread = [piece for piece in pieces if not isinstance(piece, dict)]  # requests all the same
    message: Body = _joined([{}, *(delta | {"tool_calls": None} for delta in deltas)])
    return message | {"tool_calls": join_calls(dicts_in(pieces)) + unread}


def _said(message: Body) -> tuple[str, list[object]]:
    calls = message["tool_calls"]
    asked = [(name_in(c), arguments_in(c)) if isinstance(c, dict) else c for c in calls]
    return read_text(message.get("content")), asked


def _joined(pieces: list[Any], key: str = "") -> Any:
    """One field's value, from what each piece had in that field."""
    filled = [piece for piece in pieces if piece not in (None, "")]
    if not filled:
        return "" if "" in pieces else None
    if key in SAID_ONCE:
        return filled[0]
    if all(isinstance(piece, dict) for piece in filled):
        keys = dict.fromkeys(name for piece in filled for name in piece)
        return {name: _joined([piece.get(name) for piece in filled], name) for name in keys}
    if any(isinstance(piece, list) for piece in filled):
        return [*map(_joined, _blocks([part for piece in filled for part in listed(piece)]))]
    if all(isinstance(piece, str) for piece in filled):
        return with_whole_letters("".join(filled))
    return filled[-1]


def _blocks(parts: list[Any]) -> list[list[Any]]:
    """A block of thinking comes in many parts. It goes on until it is signed, or another begins."""
    blocks: list[list[Any]] = []
    open_label = None
    for part in parts:
        is_thinking = isinstance(part, dict) and re.match(THINKING, str(part.get("type")))
        label = (part["type"], part.get("index")) if is_thinking else None
        if not label or label != open_label:
            blocks.append([])
        blocks[-1].append(part)
        open_label = None if label and (part.get("signature") or part.get("data")) else label
    return blocks


def _filled(fields: Body) -> Body:
    return {key: value for key, value in fields.items() if value}


def join_response(events: Iterable[Body]) -> Body | None:
    """None if the stream stopped before its last event, which holds the response."""
    items: dict[str, Body] = {}
    latest: dict[str, Body] = {}  # by place and by id, since some servers number every item 0
    for event in events:
        kind, place = str(event.get("type")), f"at {event.get('output_index')}"
        if kind in ("response.completed", "response.incomplete", "response.failed"):
            response = next(iter(dicts_in(event.get("response"))), {})
            # Some servers don't repeat the items here.
            output = response.get("output") or [*map(_with_its_pieces, items.values())]
            return {"status": kind.removeprefix("response.")} | response | {"output": output}
        for given in dicts_in(event.get("item")):  # first when it is begun, and again when done
            label = f"{place} {given.get('type')} {given.get('call_id')}"
            if label not in items:
                pass_on(str(given.get("name") or ""), prose=False)
            item = items.setdefault(label, {"pieces": []})
            if given.get("arguments") or given.get("content"):
                item["pieces"] = []
            item |= given
            latest[place] = latest[str(given.get("id") or place)] = item
        if isinstance(piece := event.get("delta"), str):
            item = latest.get(str(event.get("item_id"))) or latest.get(place) or {"pieces": []}
            is_text = kind == "response.output_text.delta"
            if is_text or kind == "response.function_call_arguments.delta":
                item["pieces"].append(piece)
            # Whether commentary is part of the content depends on what follows it.
            first = next((each for each in items.values() if each.get("type") == "message"), item)
            pass_on(piece, prose=is_text and item is first and item.get("phase") != "commentary")
    return None


def _with_its_pieces(item: Body) -> Body:
    """An item that was never sent whole."""
    if not (pieces := item.pop("pieces")):
        return item
    if item.get("type") == "message":
        return item | {"content": _joined(pieces)}
    (call,) = join_calls([item, *({"arguments": piece} for piece in pieces)])
    return call
