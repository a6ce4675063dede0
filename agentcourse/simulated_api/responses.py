"""The Responses API, from the server's side."""

from agentcourse.simulated_api import options, rules
from agentcourse.simulated_api.answering import Answer
from agentcourse.simulated_api.rules import Body, filled, need
from agentcourse.simulated_api.schemas import spec_of
from agentlib.i18n import _
from agentlib.messages import Message, Spec
from agentlib.support.tokens import estimate_tokens

# Unlike Chat Completions, this API refuses a field that it doesn't know.
CALL_FIELDS = {"call_id", "name", "caller", "namespace"}
FIELDS = {
    "message": {"role", "content", "phase"},
    "function_call": CALL_FIELDS | {"arguments"},
    "function_call_output": CALL_FIELDS | {"output"},
    "reasoning": {"summary", "content", "encrypted_content"},
}


def read(body: Body) -> tuple[list[Message], list[Spec]]:
    options.check(body, options.RESPONSES)
    given = filled(body, "input", str | list, "")
    messages: list[Message] = []
    if body.get("instructions"):
        messages.append({"role": "system", "content": need(body, "instructions", str, "")})
    items = [{"role": "user", "content": given}] if isinstance(given, str) else given
    for index, item in enumerate(items):
        _add(messages, item, place := f"input[{index}]")
        known = FIELDS[item.get("type") or "message"] | {"type", "id", "status"}
        for key in (key for key, value in item.items() if key not in known and value is not None):
            raise rules.unknown(f"{place}.{key}")
    rules.check_pairs(
        messages,
        "input",
        _("The input has no 'function_call_output' for the function call {id}."),
        _("The input has no open 'function_call' for the output with the call_id {id}."),
    )
    return messages, [spec_of(tool, place) for tool, place in rules.tools_of(body)]


def _add(messages: list[Message], item: Body, place: str) -> None:
    has_type = isinstance(item, dict) and item.get("type")
    kind = rules.type_of(item, place, *FIELDS) if has_type else "message"
    if kind == "reasoning":
        return
    if kind == "function_call":
        requests = [rules.request_of(rules.id_of(item, "call_id", place, 64), item, place)]
        content = ""
        # One reply comes as several items.
        if messages and (last := messages[-1])["role"] == "assistant":
            content, requests = last["content"], last["requests"] + requests
            messages.pop()
        messages.append(rules.reply_of(content, requests))
    elif kind == "function_call_output":
        id = need(item, "call_id", str, place)
        result = rules.text_of(item, "output", place, "input_text")
        messages.append({"role": "tool", "id": id, "content": result})
    elif need(item, "role", str, place) == "assistant":
        content = rules.text_of(item, "content", place, "output_text", "refusal")
        messages.append(rules.reply_of(content, []))
    else:
        messages.append(rules.prompt_of(item, place, "input_text"))


def write(answer: Answer, body: Body, label: str) -> Body:
    reply, status = answer.reply, "incomplete" if answer.cut_off else "completed"
    number = len(body["input"]) if isinstance(body["input"], list) else 1
    output: list[Body] = []
    if reply["content"]:
        text = {"type": "output_text", "text": reply["content"], "annotations": [], "logprobs": []}
        output.append(
            {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": [text]}
        )
    output += [
        {
            "type": "function_call",
            "id": f"fc_{r['id']}",
            "call_id": r["id"],
            "name": r["tool"],
            "arguments": rules.as_json(r),
        }
        for r in reply["requests"]
    ]
    read, wrote = estimate_tokens(body), answer.tokens
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": 0,
        "status": status,
        "incomplete_details": {"reason": "max_output_tokens"} if answer.cut_off else None,
        "model": label,
        "output": [
            item | {"status": status if item is output[-1] else "completed"} for item in output
        ],
        "instructions": body.get("instructions"),
        "tools": [{"strict": None, "parameters": None} | tool for tool in body.get("tools") or ()],
        "tool_choice": body.get("tool_choice") or "auto",
        "parallel_tool_calls": body.get("parallel_tool_calls") is not False,
        "metadata": {},
        "error": None,
        **{key: body.get(key) for key in ("temperature", "top_p", "max_output_tokens")},
        "usage": {
            "input_tokens": read,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": wrote,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": read + wrote,
            "estimated": True,
        },
    }
