"""A model behind the Chat Completions API: OpenAI, Ollama, vLLM, LM Studio, Groq and others."""

from collections.abc import Iterable
from typing import Any

from agentlib.i18n import _
from agentlib.messages import Message, Reply, Spec
from agentlib.models.served.chunks import join_chat
from agentlib.models.served.outgoing import PORTABLE_ID, for_server, in_turns, raw_of
from agentlib.models.served.server import Body, ServedModel
from agentlib.models.wire import (
    Names,
    dicts_in,
    function_of,
    listed,
    read_request,
    read_text,
    without_repeats,
    write_arguments,
    write_spec,
)

# Any other field is a server's own, such as its reasoning, and that server may need it back.
MESSAGE_FIELDS = {"role", "content", "tool_calls", "refusal", "annotations", "function_call"}
CALL_FIELDS = {"id", "type", "function", "index", "name", "arguments", "custom", "input"}


class ChatModel(ServedModel):
    """Without a `client`, the server and the key come from the environment or `.env`.

    Options, such as `stream=True` or `temperature=0`, are sent with each call.
    """

    def write(self, messages: list[Message], specs: list[Spec], names: Names) -> Body:
        turns = in_turns(for_server(messages, "chat", self.origin))
        body: Body = {"messages": [self._message(message, names) for message in turns]}
        if specs:  # an empty list is an error to some servers
            body["tools"] = [{"type": "function", "function": write_spec(s, names)} for s in specs]
        if self.stream:  # or its tokens would not be counted
            body["stream_options"] = {"include_usage": True}
        return body

    def api(self) -> Any:
        return self.client.chat.completions

    def named_tool(self, name: str) -> Body:
        return {"type": "function", "function": {"name": name}}

    def join(self, events: Iterable[Body]) -> Body | None:
        return join_chat(events)

    def _message(self, message: Message, names: Names) -> Body:
        if message["role"] == "tool":
            return {"role": "tool", "tool_call_id": message["id"], "content": message["content"]}
        written: Body = {"role": message["role"], "content": message["content"]}
        if message["role"] != "assistant":
            return written
        # Some servers want the thinking back, where they put it.
        thought = raw_of(message).get("thought", {}).get(self.origin, "")
        written["content"] = thought + message["content"]
        own = raw_of(message) if raw_of(message).get("chat") == self.origin else {}
        calls = [
            {
                **own.get("calls", {}).get(request["id"], {}),
                "id": request["id"],
                "type": "function",
                "function": {
                    "name": names.sent(request["tool"]),
                    "arguments": write_arguments(request),
                },
            }
            for request in message["requests"]
        ]
        return {**own.get("message", {}), **written, **({"tool_calls": calls} if calls else {})}

    def read(self, body: Body, names: Names, taken: set[str]) -> tuple[Reply, str]:
        # We ask for one choice. A server that sends more has split one reply among them.
        choices = [c for c in dicts_in(body.get("choices")) if isinstance(c.get("message"), dict)]
        if not choices:
            raise self.failure(_("{server} sent no reply. Check its address, and try again."))
        parts = [choice["message"] for choice in choices]
        calls = without_repeats([call for part in parts for call in _calls(part)])
        requests = [read_request(c.get("id"), function_of(c), names, taken) for c in calls]
        texts = [read_text(part.get(key)) for part in parts for key in ("content", "refusal")]
        content = "\n".join(filter(None, texts))
        reply = Reply(role="assistant", content=content, requests=requests, done=not requests)
        own = {k: v for part in parts for k, v in _others_than(MESSAGE_FIELDS, part).items()}
        own_calls = {
            request["id"]: _others_than(CALL_FIELDS, call)
            for request, call in zip(requests, calls, strict=True)
        }
        if own or any(fields or not PORTABLE_ID.fullmatch(id) for id, fields in own_calls.items()):
            reply["raw"] = {"chat": self.origin, "message": own, "calls": own_calls}
        if isinstance(parts[0].get("content"), list):  # such as its thinking, for the record
            reply["raw"] = raw_of(reply) | {"parts": parts[0]["content"]}
        return reply, _ending(choices[-1])


def _calls(message: Body) -> list[Body]:
    """Even one that can't be read is a request: left out, it would make the reply an answer."""
    calls = listed(message.get("tool_calls") or [])
    if not calls and message.get("function_call"):  # the API's older form
        calls = [{"function": message["function_call"]}]
    calls = calls or [p for p in dicts_in(message.get("content")) if p.get("type") == "tool_use"]
    return [call if isinstance(call, dict) else {"arguments": str(call)} for call in calls]


def _ending(choice: Body) -> str:
    """A router says "stop" for endings that it has no word for, and keeps the real one apart."""
    native = str(choice.get("native_finish_reason"))
    return native if "malformed" in native.lower() else str(choice.get("finish_reason") or "")


def _others_than(known: set[str], fields: Body) -> Body:
    return {key: value for key, value in fields.items() if key not in known and value is not None}
