"""Ollama, through its own API. Its /v1 can't be told to leave a long conversation uncut, and it
hides an error that comes in the middle of a stream."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from itertools import count
from typing import Any

from agentlib.i18n import _
from agentlib.messages import Message, ModelError, Reply, Spec
from agentlib.models.forcing import Choice
from agentlib.models.served import refusals
from agentlib.models.served.chat import ChatModel
from agentlib.models.served.connection import http_library
from agentlib.models.served.server import Body
from agentlib.models.streaming import unheard
from agentlib.models.wire import Names, dicts_in

AT_THE_TOP = {"tools", "think", "format", "keep_alive", "truncate", "shift"}  # the rest are options


class OllamaModel(ChatModel):
    """Chat Completions, with the few differences put right on the way out and on the way in."""

    def _reply(self, messages: list[Message], specs: list[Spec]) -> Reply:
        with nullcontext() if self.stream else unheard():
            return super()._reply(messages, specs)

    def with_options(self, request: Body, specs: list[Spec], names: Names) -> Body:
        # Always a stream, so that on a slow computer only silence is timed.
        return super().with_options(request, specs, names) | {"stream": True}

    @contextmanager
    def post(self, request: Body) -> Iterator[Any]:
        url = self.client.base_url
        url = url.copy_with(path=url.path.removesuffix("v1/") + "api/chat")
        sdk_names = {"extra_headers": "headers", "extra_query": "params", "timeout": "timeout"}
        options: Any = {sdk_names[name]: value for name, value in self._for_the_sdk.items()}
        body = {"model": self.name, **_in_its_form(request)}
        kind = http_library().Response
        response = self.client.post(str(url), body=body, cast_to=kind, options=options, stream=True)
        with closing(response):
            yield response

    def join(self, events: Iterable[Body]) -> Body | None:
        numbers = count()
        return super().join(_as_chunk(event, numbers) for event in events)

    def failure(self, advice: str, said: str = "") -> ModelError:
        if advice == refusals.too_long():
            advice = _(
                "The conversation is too long for the context that Ollama gives {name}. Ask for "
                "more, as in get_model(num_ctx=16384), or restart Ollama with a larger "
                "OLLAMA_CONTEXT_LENGTH. Or make tools return less."
            )
        elif advice == refusals.cut_off():
            advice += " " + _("Or Ollama's context is full: raise `num_ctx`.")
        elif "{key}" in advice:  # it is never sent a key
            advice = _(
                "{server} refused access. For a cloud model, run `ollama signin`. For a server "
                "that wants a key, use chat:{name} and {key}."
            )
        return super().failure(advice, said)


def _in_its_form(request: Body) -> Body:
    given = {k: v for k, v in request.items() if k not in ("stream", "stream_options")}
    # Without these two, Ollama makes room by dropping the oldest text, which is the goal.
    body: Body = {"stream": True, "truncate": False, "shift": False}
    body["messages"] = _messages(given.pop("messages"))
    choice = Choice.of(given.pop("tool_choice", None))  # it has none, but can be offered less
    given["tools"] = [t for t in given.get("tools", ()) if choice.allows(t["function"]["name"])]
    if effort := given.pop("reasoning", {}).get("effort") or given.pop("reasoning_effort", None):
        body["think"] = effort != "none" and effort
    if (form := given.pop("response_format", {})).get("type") in ("json_object", "json_schema"):
        body["format"] = form.get("json_schema", {}).get("schema", "json")
    if limit := given.pop("max_tokens", None) or given.pop("max_completion_tokens", None):
        given["num_predict"] = limit
    if isinstance(given.get("stop"), str):
        given["stop"] = [given["stop"]]
    body |= {name: given.pop(name) for name in AT_THE_TOP & given.keys()}
    return body | {"options": given.pop("options", {}) | given}


def _messages(messages: list[Body]) -> list[Body]:
    """Arguments are objects, and a result says which tool it is from."""
    tools: dict[str, str] = {}
    for message in messages:
        for call in message.get("tool_calls", ()):
            tools[call["id"]] = call["function"]["name"]
            call["function"]["arguments"] = json.loads(call["function"]["arguments"])
        if message["role"] == "tool":
            message["tool_name"] = tools[message["tool_call_id"]]
    return messages


def _as_chunk(event: Body, numbers: Iterator[int]) -> Body:
    for message in dicts_in(event.get("message")):
        calls = [call | {"index": next(numbers)} for call in dicts_in(message.get("tool_calls"))]
        ending = (event.get("done_reason") or "stop") if event.get("done") else None
        choice = {"delta": message | {"tool_calls": calls}, "finish_reason": ending}
        usage = {
            "input_tokens": event.get("prompt_eval_count"),
            "output_tokens": event.get("eval_count"),
        }
        return {"choices": [choice], "usage": usage}
    return event
