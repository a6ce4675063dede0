"""The model behind the API, and the options that shape its reply."""

import json
from typing import NamedTuple

from agentcourse.simulated_api.choosing import choice_in, held_to
from agentcourse.simulated_api.rules import Body, as_json, reply_of
from agentlib.i18n import _
from agentlib.messages import Message, Model, Reply, Request, Spec
from agentlib.models import PracticeModel
from agentlib.models.practice.values import facts, read_data
from agentlib.models.wire import listed, read_arguments
from agentlib.support.replies import model_label

CHARACTERS_A_TOKEN = 4
TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")


class Answer(NamedTuple):
    reply: Reply
    cut_off: bool
    tokens: int  # written, as an estimate
    label: str  # of the model that wrote it


class Answering:
    """Remembers which calls were one reply, since a history that alternates them with their
    results looks just like several replies."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._replies: dict[str, Reply] = {}  # by each of their calls

    def __call__(self, messages: list[Message], specs: list[Spec], body: Body) -> Answer:
        messages = self._rejoined(messages, is_flat="input" in body)
        choice = choice_in(body, specs)
        model, specs = held_to(choice, self.model, specs)
        one_at_a_time = body.get("parallel_tool_calls") is False
        reply = self._held_back(messages) if one_at_a_time and specs else None
        if reply is None or choice not in ("auto", "required", reply["requests"][0]["tool"]):
            reply = _ask(model, messages, specs)
            self._replies |= {_key(request): reply for request in reply["requests"]}
        reply = reply.copy()
        if one_at_a_time:
            reply["requests"] = reply["requests"][:1]
        for stop in filter(None, listed(body.get("stop"))):
            if stop in reply["content"]:
                reply["content"], reply["requests"] = reply["content"].partition(stop)[0], []
        limit = min((body[key] for key in TOKEN_LIMITS if body.get(key)), default=None)
        return _within(reply, limit, model_label(model))

    def _rejoined(self, messages: list[Message], is_flat: bool) -> list[Message]:
        joined: list[Message] = []
        open_reply: Reply | None = None  # the last one, while only results have followed it
        for message in messages:
            if message["role"] != "assistant":
                open_reply = open_reply if message["role"] == "tool" else None
                joined.append(message)
            elif open_reply and self._goes_on(open_reply, message, is_flat):
                open_reply["requests"] = open_reply["requests"] + message["requests"]
            else:
                joined.append(open_reply := message.copy())
        return joined

    def _goes_on(self, first: Reply, second: Reply, is_flat: bool) -> bool:
        if second["content"] or not (first["requests"] and second["requests"]):
            return False
        one, other = (self._replies.get(_key(each["requests"][0])) for each in (first, second))
        # Calls that we never sent count as one reply where the API doesn't mark a reply's end.
        is_repeat = second["requests"][0]["id"] in {request["id"] for request in first["requests"]}
        return one is other and (is_flat or one is not None) and not is_repeat

    def _held_back(self, messages: list[Message]) -> Reply | None:
        """The rest of a reply, of which the client has had only the first calls."""
        asked = [m["requests"] for m in messages if m["role"] == "assistant"]
        sent = asked[-1] if asked else []
        whole = self._replies.get(_key(sent[0])) if sent else None
        if not whole or messages[-1]["role"] != "tool" or len(sent) >= len(whole["requests"]):
            return None
        rest = whole.copy()
        rest["content"], rest["requests"] = "", whole["requests"][len(sent) :]
        return rest


def _ask(model: Model, messages: list[Message], specs: list[Spec]) -> Reply:
    # Any language model can read a result with no tools on offer. Rules that match tools can't.
    if not specs and isinstance(model, PracticeModel) and (said := _report(messages)):
        return reply_of(said, [])
    return model(messages, specs)


def _key(request: Request) -> str:
    """Ids start anew in each conversation. Broken arguments come back mended, as `{}`."""
    given = read_arguments(as_json(request))
    return json.dumps([request["id"], given if isinstance(given, dict) else {}], sort_keys=True)


def _report(messages: list[Message]) -> str:
    """The results since the last answer, in the practice model's words."""
    lines: list[str] = []
    tools: dict[str, str] = {}
    for message in messages:
        if message["role"] == "assistant":
            tools = {request["id"]: request["tool"] for request in message["requests"]}
            lines = lines if tools else []
        elif message["role"] == "tool":
            found = [f"{k} {v}".strip() for k, v in facts(read_data(message["content"]))]
            text = (", ".join(found) or message["content"]).rstrip(".")
            lines.append(_("From {tool}: {text}.").format(tool=tools[message["id"]], text=text))
    return "\n".join(lines)


def _within(reply: Reply, limit: int | None, label: str) -> Answer:
    """Cut a reply where its tokens run out, be that in the middle of a call's arguments."""
    requests = reply["requests"]
    size = len(reply["content"]) + sum(len(r["tool"]) + len(as_json(r)) for r in requests)
    if limit is None or size <= limit * CHARACTERS_A_TOKEN:
        return Answer(reply, False, -(-size // CHARACTERS_A_TOKEN), label)
    room = int(limit) * CHARACTERS_A_TOKEN
    reply["content"], reply["requests"] = reply["content"][:room], []
    room -= len(reply["content"])
    for request in requests:
        if (room := room - len(request["tool"])) <= 0:
            break
        reply["requests"].append({**request, "parameters": as_json(request)[:room]})
        room -= len(as_json(request))
    return Answer(reply, True, int(limit), label)
