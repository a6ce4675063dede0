"""A finished response, cut into the events that `stream=True` sends."""

import json
import re
from collections.abc import Iterator

from agentcourse.simulated_api.rules import Body

PIECE = re.compile(r" ?\w{1,8}| ?[^\w\s]{1,3}|\s")  # about a token


def as_sent(response: Body, request: Body) -> Iterator[bytes]:
    """Server-sent events: each is a line of JSON, and a blank line."""
    if response["object"] == "response":
        for number, event in enumerate(response_events(response)):
            data = json.dumps(event | {"sequence_number": number})
            yield f"event: {event['type']}\ndata: {data}\n\n".encode()
    else:
        with_usage = bool((request.get("stream_options") or {}).get("include_usage"))
        for chunk in chat_chunks(response, with_usage):
            yield f"data: {json.dumps(chunk)}\n\n".encode()
        yield b"data: [DONE]\n\n"


def chat_chunks(response: Body, with_usage: bool) -> Iterator[Body]:
    (choice,) = response["choices"]
    head = {key: response[key] for key in ("id", "created", "model")}
    head |= {"object": "chat.completion.chunk"} | ({"usage": None} if with_usage else {})

    def chunk(delta: Body, reason: str | None = None) -> Body:
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}

    content = choice["message"]["content"]
    yield chunk({"role": "assistant", "content": None if content is None else ""})
    for piece in PIECE.findall(content or ""):
        yield chunk({"content": piece})
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        named = call | {"function": call["function"] | {"arguments": ""}}
        yield chunk({"tool_calls": [{"index": index, **named}]})
        for piece in PIECE.findall(call["function"]["arguments"]):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    yield chunk({}, choice["finish_reason"])
    if with_usage:
        yield head | {"choices": [], "usage": response["usage"]}


def response_events(response: Body) -> Iterator[Body]:
    begun = {key: value for key, value in response.items() if key != "usage"}
    begun |= {"status": "in_progress", "output": [], "incomplete_details": None}
    yield {"type": "response.created", "response": begun}
    yield {"type": "response.in_progress", "response": begun}
    for index, item in enumerate(response["output"]):
        is_text, place = item["type"] == "message", {"output_index": index}
        unwritten: Body = {"content": []} if is_text else {"arguments": ""}
        empty = item | unwritten | {"status": "in_progress"}
        yield {"type": "response.output_item.added", **place, "item": empty}
        for event in _text_events(item) if is_text else _call_events(item):
            yield event | place | {"item_id": item["id"]}
        yield {"type": "response.output_item.done", **place, "item": item}
    yield {"type": f"response.{response['status']}", "response": response}


def _text_events(item: Body) -> Iterator[Body]:
    (part,), place = item["content"], {"content_index": 0}
    yield {"type": "response.content_part.added", **place, "part": part | {"text": ""}}
    for piece in PIECE.findall(part["text"]):
        yield {"type": "response.output_text.delta", **place, "delta": piece, "logprobs": []}
    yield {"type": "response.output_text.done", **place, "text": part["text"], "logprobs": []}
    yield {"type": "response.content_part.done", **place, "part": part}


def _call_events(item: Body) -> Iterator[Body]:
    for piece in PIECE.findall(item["arguments"]):
        yield {"type": "response.function_call_arguments.delta", "delta": piece}
    whole = {"name": item["name"], "arguments": item["arguments"]}
    yield {"type": "response.function_call_arguments.done", **whole}
