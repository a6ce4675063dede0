"""Chat Completions, from the server's side."""

from agentcourse.simulated_api import options, rules
from agentcourse.simulated_api.answering import Answer
from agentcourse.simulated_api.rules import Body, Refused, filled, need
from agentcourse.simulated_api.schemas import spec_of
from agentlib.i18n import _
from agentlib.messages import Message, Spec
from agentlib.support.tokens import estimate_tokens


def read(body: Body) -> tuple[list[Message], list[Spec]]:
    options.check(body, options.CHAT)
    for key in ("tool_choice", "parallel_tool_calls"):
        if body.get(key) is not None and not body.get("tools"):
            raise Refused(_("'{key}' is allowed only beside 'tools'.").format(key=key), key)
    given = filled(body, "messages", list, "")
    messages = [_message(message, f"messages[{index}]") for index, message in enumerate(given)]
    rules.check_pairs(
        messages,
        "messages",
        _(
            "A message with 'tool_calls' must be followed by a 'tool' message for each "
            "tool_call_id. None answers: {id}."
        ),
        _(
            "A 'tool' message must answer an open call in the 'tool_calls' before it. There is "
            "none for: {id}."
        ),
    )
    specs = [
        spec_of(need(tool, "function", dict, place), f"{place}.function")
        for tool, place in rules.tools_of(body)
    ]
    return messages, specs


def _message(message: Body, place: str) -> Message:
    role = need(message, "role", str, place)
    if role == "tool":
        id = need(message, "tool_call_id", str, place)
        result = rules.text_of(message, "content", place, "text")
        return {"role": "tool", "id": id, "content": result}
    if role != "assistant":
        return rules.prompt_of(message, place, "text")
    requests, content = [], ""
    calls = [] if message.get("tool_calls") is None else filled(message, "tool_calls", list, place)
    for index, call in enumerate(calls):
        inside = f"{place}.tool_calls[{index}]"
        id, function = rules.id_of(call, "id", inside, 40), need(call, "function", dict, inside)
        rules.type_of(call, inside, "function")
        requests.append(rules.request_of(id, function, f"{inside}.function"))
    if message.get("content") is not None or not requests:
        content = rules.text_of(message, "content", place, "text", "refusal")
    return rules.reply_of(content, requests)


def write(answer: Answer, body: Body, label: str) -> Body:
    reply = answer.reply
    content = reply["content"] or (None if reply["requests"] else "")
    message: Body = {"role": "assistant", "content": content, "refusal": None}
    if reply["requests"]:
        message["tool_calls"] = [
            {
                "id": r["id"],
                "type": "function",
                "function": {"name": r["tool"], "arguments": rules.as_json(r)},
            }
            for r in reply["requests"]
        ]
    reason = "length" if answer.cut_off else "tool_calls" if reply["requests"] else "stop"
    read, wrote = estimate_tokens(body), answer.tokens
    return {
        "id": f"chatcmpl-{len(body['messages'])}",
        "object": "chat.completion",
        "created": 0,
        "model": label,
        "choices": [{"index": 0, "message": message, "finish_reason": reason, "logprobs": None}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": wrote,
            "total_tokens": read + wrote,
            "estimated": True,
        },
    }
