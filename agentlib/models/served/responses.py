"""A model behind OpenAI's Responses API."""

from collections.abc import Iterable
from typing import Any

from agentlib.i18n import _
from agentlib.messages import Message, Reply, Spec
from agentlib.models.served.chunks import join_response
from agentlib.models.served.outgoing import for_server, raw_of
from agentlib.models.served.server import Body, ServedModel
from agentlib.models.wire import (
    Names,
    dicts_in,
    read_request,
    read_text,
    without_repeats,
    write_arguments,
    write_spec,
)

Item = dict[str, Any]


class ResponsesModel(ServedModel):
    """Without a `client`, the server and the key come from the environment or `.env`.

    Options, such as `stream=True` or `temperature=0`, are sent with each call.
    """

    def write(self, messages: list[Message], specs: list[Spec], names: Names) -> Body:
        sent = for_server(messages, "responses", self.origin)
        body: Body = {
            "input": [item for message in sent for item in self._items(message, names)],
            "store": False,  # the history is ours to keep
        }
        if specs:  # strict mode would make every optional parameter required
            body["tools"] = [
                {"type": "function", **write_spec(spec, names), "strict": False} for spec in specs
            ]
        return body

    def api(self) -> Any:
        return self.client.responses

    def with_options(self, request: Body, specs: list[Spec], names: Names) -> Body:
        request = super().with_options(request, specs, names)
        if effort := request.pop("reasoning_effort", None):  # that is Chat's name for it
            request["reasoning"] = request.get("reasoning", {}) | {"effort": effort}
        for chats_name in request.keys() & {"max_tokens", "max_completion_tokens"}:
            request.setdefault("max_output_tokens", request.pop(chats_name))
        return request

    def named_tool(self, name: str) -> Body:
        return {"type": "function", "name": name}

    def join(self, events: Iterable[Body]) -> Body | None:
        return join_response(events)

    def _items(self, message: Message, names: Names) -> list[Item]:
        if message["role"] == "tool":
            output = message["content"]
            return [{"type": "function_call_output", "call_id": message["id"], "output": output}]
        if message["role"] != "assistant":
            return [{"role": message["role"], "content": message["content"]}]
        calls = [
            {
                "type": "function_call",
                "call_id": request["id"],
                "name": names.sent(request["tool"]),
                "arguments": write_arguments(request),
            }
            for request in message["requests"]
        ]
        if raw_of(message).get("responses") != self.origin:
            said = [{"role": "assistant", "content": message["content"]}]
            return (said if message["content"] else []) + calls
        # Its own server gets its reasoning back, in order, around the calls as we repaired them.
        items = [
            item | calls.pop(0) if item["type"] == "function_call" and calls else item
            for item in raw_of(message)["items"]
        ]
        items = [item for item in items if item["type"] != "function_call" or "name" in item]
        items += calls
        while items and items[-1]["type"] == "reasoning":  # refused, unless it led to something
            items.pop()
        return items

    def read(self, body: Body, names: Names, taken: set[str]) -> tuple[Reply, str]:
        if body.get("status") not in (None, "completed", "incomplete") or "output" not in body:
            raise self.failure(_("{server} sent no reply. Check its address, and try again."))
        output = dicts_in(body["output"])
        said = [item for item in output if item.get("type") == "message"]
        calls = without_repeats([item for item in output if _is_call(item)])
        requests = [read_request(call.get("call_id"), call, names, taken) for call in calls]
        for request, call in zip(requests, calls, strict=True):
            if call.get("status") == "incomplete" and isinstance(request["parameters"], dict):
                request["parameters"] = write_arguments(request)  # as text, it can't run
        final = [item for item in said if item.get("phase") != "commentary"]
        done = not requests and bool(final or not said)
        texts = [read_text(item.get("content")) for item in (final if done else said)]
        reply = Reply(role="assistant", content="\n".join(texts), requests=requests, done=done)
        items = [kept for item in output if (kept := _to_replay(item))]
        reply["raw"] = {"responses": self.origin, "items": items}
        return reply, _ending(body, output)


def _is_call(item: Item) -> bool:
    """Any item that waits for our answer, even if it is for a kind of tool that we don't have."""
    kind = str(item.get("type"))
    return kind == "function_call" or (kind.endswith("_call") and "call_id" in item)


def _ending(body: Body, output: list[Item]) -> str:
    last = output[-1] if output else {}
    if "incomplete" not in (body.get("status"), last.get("status")):
        return ""
    details = next(iter(dicts_in(body.get("incomplete_details"))), {})
    reason = str(details.get("reason") or "max_output_tokens")
    is_whole_call = _is_call(last) and last.get("status") == "completed"
    return "" if is_whole_call and reason == "max_output_tokens" else reason


def _to_replay(item: Item) -> Item | None:
    """As much of an output item as its server takes back, when it has stored nothing."""
    if _is_call(item):
        return {"type": "function_call"}  # only its place: the request holds the rest
    match item.get("type"):
        case "message":
            phase = {"phase": item["phase"]} if item.get("phase") else {}
            text = read_text(item.get("content"))
            return {"type": "message", "role": "assistant", "content": text, **phase}
        case "reasoning":
            kept = {k: v for k, v in item.items() if k != "status" and v is not None}
            return {"summary": []} | kept
    return None
