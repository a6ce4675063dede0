"""Every option of the two APIs: what a real server takes, and which of that this one does.

Any option that is neither honoured nor refused is harmless: to ignore it leaves the reply's shape
as it would be.
"""

from typing import Any

from agentcourse.simulated_api.rules import Body, Refused, need, not_simulated, unknown
from agentlib.i18n import _

TEXT, FLAG, OBJECT, LIST = ({"type": kind} for kind in ("string", "boolean", "object", "array"))


def _between(least: int, most: int | None = None, kind: str = "integer") -> Body:
    return {"type": kind, "minimum": least} | ({} if most is None else {"maximum": most})


def _one_of(words: str) -> Body:
    return {"enum": words.split()}


EFFORT = _one_of("none minimal low medium high xhigh max")
VERBOSITY = _one_of("low medium high")
BOTH: Body = {
    "model": TEXT,
    "tools": LIST,
    "tool_choice": {"anyOf": [_one_of("none auto required"), OBJECT]},
    "parallel_tool_calls": FLAG,
    "temperature": _between(0, 2, "number"),
    "top_p": _between(0, 1, "number"),
    "top_logprobs": _between(0, 20),
    "metadata": OBJECT | {"additionalProperties": TEXT},
    "service_tier": _one_of("auto default flex scale priority fast ultrafast"),
    "prompt_cache_retention": _one_of("in_memory 24h"),
    **dict.fromkeys(["user", "safety_identifier", "prompt_cache_key"], TEXT),
    **dict.fromkeys(["store", "stream"], FLAG),
    **dict.fromkeys(["stream_options", "prompt_cache_options", "moderation"], OBJECT),
}
CHAT: Body = BOTH | {
    "messages": LIST,
    "tools": LIST | {"maxItems": 128},
    "stop": {"type": ["string", "array"], "items": TEXT, "maxItems": 4},
    "n": _between(1, 128),
    "seed": {"type": "integer"},
    "logprobs": FLAG,
    "reasoning_effort": EFFORT,
    "verbosity": VERBOSITY,
    "function_call": {"type": ["string", "object"]},
    **dict.fromkeys(["max_tokens", "max_completion_tokens"], _between(1)),
    **dict.fromkeys(["frequency_penalty", "presence_penalty"], _between(-2, 2, "number")),
    **dict.fromkeys(["functions", "modalities"], LIST),
    **dict.fromkeys(["response_format", "logit_bias", "prediction", "audio"], OBJECT),
    "web_search_options": OBJECT,
}
RESPONSES: Body = BOTH | {
    "input": {"type": ["string", "array"]},
    "max_output_tokens": _between(16),
    "max_tool_calls": {"type": "integer"},
    "truncation": _one_of("auto disabled"),
    "reasoning": OBJECT | {"properties": {"effort": {"enum": [*EFFORT["enum"], None]}}},
    "text": OBJECT | {"properties": {"format": OBJECT}},
    "background": FLAG,
    "prompt": OBJECT,
    "conversation": {"type": ["string", "object"]},
    **dict.fromkeys(["instructions", "previous_response_id"], TEXT),
    **dict.fromkeys(["include", "context_management"], LIST),
}

# Refused, but for the values listed, which ask for nothing.
NOT_SIMULATED: dict[str, list[Any]] = {
    "response_format": [{"type": "text"}],
    "text.format": [{"type": "text"}],
    "n": [1],
    "modalities": [["text"]],
    "top_logprobs": [0],
    **{key: [False] for key in ("logprobs", "background")},
    **{key: [] for key in ("functions", "function_call", "audio", "web_search_options")},
    **{key: [] for key in ("previous_response_id", "conversation", "prompt", "moderation")},
    "context_management": [],
}


def check(body: Body, options: Body) -> None:
    from jsonschema import Draft202012Validator  # slow to load

    need(body, "model", str, "")
    given = {key: value for key, value in body.items() if value is not None}
    for key, value in given.items():
        if key not in options:
            raise unknown(key)
        for error in Draft202012Validator(options[key]).iter_errors(value):
            text = _("Invalid '{param}': {reason}.")
            raise Refused(text.format(param=key, reason=error.message[-200:]), key)
    if "stream_options" in given and not given.get("stream"):
        raise Refused(_("'stream_options' is allowed only with 'stream'."), "stream_options")
    given["text.format"] = given.get("text", {}).get("format")
    for key, plain in NOT_SIMULATED.items():
        if given.get(key) is not None and given[key] not in plain:
            raise not_simulated(key)
    if "message.output_text.logprobs" in given.get("include", ()):
        raise not_simulated("include")
