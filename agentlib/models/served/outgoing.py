"""A history, in a form that servers take, whichever model wrote it. The run's own is unchanged."""

import hashlib
import re
from typing import Any

from agentlib.i18n import _
from agentlib.messages import Message, Reply, Seen
from agentlib.support.replies import is_empty

PORTABLE_ID = re.compile(r"[A-Za-z0-9]{9}")  # all that Mistral takes


def raw_of(reply: Reply) -> dict[str, Any]:
    raw = reply.get("raw")
    return raw if isinstance(raw, dict) else {}


def for_server(messages: list[Message], api: str, origin: str) -> list[Message]:
    """No empty replies, ids that this server takes, and results in their requests' order."""
    sent: list[Message] = []
    taken: set[str] = set()
    for index, message in enumerate(messages):
        if message["role"] == "assistant" and not is_empty(message):
            after = messages[index + 1 : index + 1 + len(message["requests"])]
            results = {m["id"]: m["content"] for m in after if m["role"] == "tool"}
            sent += _cycle(message, results, raw_of(message).get(api) == origin, taken)
        elif message["role"] in ("user", "system"):
            sent.append(message)
    return sent


def _cycle(given: Reply, results: dict[str, str], is_own: bool, taken: set[str]) -> list[Message]:
    reply = given.copy()
    reply["requests"] = [
        {**request, "id": _id(request["id"], is_own, taken)} for request in given["requests"]
    ]
    seen = [
        Seen(role="tool", id=new["id"], content=results[old["id"]])
        for old, new in zip(given["requests"], reply["requests"], strict=True)
    ]
    # The gates can't know why a server or its limit spoiled a request. The model needs to.
    if spoiled := raw_of(given).get("spoiled"):
        reply["content"] = spoiled["content"]
        if not seen:  # it asked for nothing, where it had to
            told: Message = {"role": "user", "content": spoiled["result"]}
            return [told] if is_empty(reply) else [reply, told]
        seen[-1]["content"] = spoiled["result"]
    return [reply, *seen]


def _id(id: str, is_own: bool, taken: set[str]) -> str:
    """A server gets its own ids back, since some keep data in them. Others get a lasting alias."""
    fits = is_own or PORTABLE_ID.fullmatch(id)
    while not fits or id in taken:
        id, fits = hashlib.sha256(f"{len(taken)} {id!a}".encode()).hexdigest()[:9], True
    taken.add(id)
    return id


def in_turns(messages: list[Message]) -> list[Message]:
    """As Mistral and many chat templates insist: the instructions once and first, a reply before
    each new goal, no two replies in a row, and no reply last."""
    said = "\n\n".join(m["content"] for m in messages if m["role"] == "system" and m["content"])
    turns: list[Message] = [{"role": "system", "content": said}] if said else []
    go_on: Message = {"role": "user", "content": _("Go on.")}
    for message in (m for m in messages if m["role"] != "system"):
        before = turns[-1]["role"] if turns else "system"
        if message["role"] == "user" and before in ("user", "tool"):
            turns.append(Reply(role="assistant", content=_("(No reply.)"), requests=[], done=True))
        elif message["role"] == "assistant" and before == "assistant":
            turns.append(go_on)
        turns.append(message)
    return [*turns, go_on] if turns and turns[-1]["role"] == "assistant" else turns
