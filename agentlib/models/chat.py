"""A model behind the Chat Completions API: OpenAI, Ollama, vLLM, LM Studio, Groq and others."""

from functools import partial
from typing import TYPE_CHECKING, Any

from agentlib.i18n import _
from agentlib.messages import Message, Reply, Request, Spec, check_input, claim_id, ids_in
from agentlib.models import server
from agentlib.models.wire import Names, read_arguments, write_arguments

if TYPE_CHECKING:
    from openai import OpenAI

# Any other field is a server's own, such as its reasoning, and that server may need it back.
MESSAGE_FIELDS = {"role", "content", "tool_calls", "refusal", "annotations", "function_call"}
CALL_FIELDS = {"id", "type", "function", "index"}


class ChatModel:
    """Without a `client`, the server and the key come from the environment or `.env`."""

    def __init__(self, name: str, client: "OpenAI | None" = None) -> None:
        self.name = self.label = name
        self.client = client or server.connect()
        self._origin = f"{name} at {server.address(self.client)}"

    def __repr__(self) -> str:
        return f"<{self._origin}>"

    def __call__(self, messages: list[Message], specs: list[Spec]) -> Reply:
        check_input(messages, specs)
        names = Names(messages, specs)
        body: dict[str, Any] = {"messages": [self._write(message, names) for message in messages]}
        if specs:  # an empty list is an error to some servers
            body["tools"] = [
                {"type": "function", "function": {**spec, "name": names.sent(spec["name"])}}
                for spec in specs
            ]
        create = partial(self.client.chat.completions.create, model=self.name, **body)
        return self._read(server.send(self.client, self.name, create), names, ids_in(messages))

    def _write(self, message: Message, names: Names) -> dict[str, Any]:
        if message["role"] == "tool":
            return {"role": "tool", "tool_call_id": message["id"], "content": message["content"]}
        written: dict[str, Any] = {"role": message["role"], "content": message["content"]}
        if message["role"] != "assistant":
            return written
        raw = message.get("raw")
        own = raw if isinstance(raw, dict) and raw.get("chat") == self._origin else {}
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

    def _read(self, body: dict[str, Any], names: Names, taken: set[str]) -> Reply:
        match body:
            case {"choices": [{"message": dict(message)} as choice, *_others]}:
                cut_off = choice.get("finish_reason") == "length"
            case _:
                text = _("{server} sent no reply. Check its address, and try again.")
                raise server.failure(self.client, self.name, text)
        listed = message.get("tool_calls") or []
        calls = [
            c for c in (listed if isinstance(listed, list) else [listed]) if isinstance(c, dict)
        ]
        if cut_off and not calls:
            text = _("{name} was cut off before it finished. Ask for a shorter answer.")
            raise server.failure(self.client, self.name, text)
        requests = [_request(call, names, taken, cut_off and call is calls[-1]) for call in calls]
        reply: Reply = {
            "role": "assistant",
            "content": _text(message.get("content") or message.get("refusal")),
            "requests": requests,
            "done": not requests,  # whatever `finish_reason` says
        }
        match body.get("usage"):
            case {"prompt_tokens": int(read), "completion_tokens": int(wrote)}:
                reply["usage"] = {"input_tokens": read, "output_tokens": wrote}
        own = _others_than(MESSAGE_FIELDS, message)
        own_calls = {
            request["id"]: _others_than(CALL_FIELDS, call)
            for request, call in zip(requests, calls, strict=True)
        }
        if own or any(own_calls.values()):
            reply["raw"] = {"chat": self._origin, "message": own, "calls": own_calls}
        return reply


def _request(call: dict[str, Any], names: Names, taken: set[str], cut_off: bool) -> Request:
    function = call["function"] if isinstance(call.get("function"), dict) else {}
    written = function.get("arguments")
    return {
        "id": claim_id(taken, call.get("id")),
        "tool": names.original(str(function.get("name") or "")),
        # Arguments that were cut off before they began are not "no arguments".
        "parameters": "" if cut_off and written in (None, "") else read_arguments(written),
    }


def _text(content: object) -> str:
    if isinstance(content, list):  # some servers send a list of parts
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return str(content or "")


def _others_than(known: set[str], fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in known and value is not None}
