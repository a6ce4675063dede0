"""Answers a LocalModel's questions by running the network."""

import threading
from collections.abc import Callable
from functools import partial
from itertools import islice
from math import prod
from random import Random
from typing import Any

from agentlib.i18n import _
from agentlib.messages import ModelError
from agentlib.models.local import tab
from agentlib.models.local.eight_bits import is_ready
from agentlib.models.local.loading import loaded
from agentlib.models.local.mask import Mask
from agentlib.models.local.network import Network
from agentlib.models.local.template import Template
from agentlib.models.parsing import CLOSE, END_THINK, OPEN, RESPONSE, THINK
from agentlib.models.streaming import pass_on

Json = dict[str, Any]

ALTERNATIVES = 4
_one_at_a_time = threading.Lock()  # a call that was given up on may still be on its last token


def answer(question: Json, bits: int | None) -> Json:
    with tab.alone() if tab.IS_HERE and is_ready() else _one_at_a_time:
        network, template = loaded(question["model"], bits)
        pass_on("")
        read = template.text(question["messages"], question["tools"])
        prompt = network.vocabulary.encode(read)
        if network.vocabulary.window and len(prompt) >= network.vocabulary.window:
            raise _no_room(network, prompt, question)
        is_thinking = read.rstrip().endswith(THINK)  # some templates write that tag themselves
        reply = partial(_reply, is_thinking=is_thinking)
        work: dict[str, Callable[..., Json]] = {
            "reply": reply,
            "tokens": _tokens,
            "chances": _chances,
        }
        try:
            return work[question["ask"]](network, template, prompt, question)
        except (MemoryError, RuntimeError) as error:  # an engine's word for too little memory
            text = _(
                "{name} failed, most likely for lack of memory. Close other programs, or start a "
                "shorter conversation. The cause: {reason}"
            )
            raise ModelError(text.format(name=question["model"], reason=error)) from error


def _no_room(network: Network, prompt: list[int], question: Json) -> ModelError:
    text = _(
        "The conversation has {length} tokens, and {name} has room for {room} with its "
        "reply. Start a new conversation, or make the tools return less."
    )
    room = network.vocabulary.window
    return ModelError(text.format(length=len(prompt), name=question["model"], room=room))


def _reply(
    network: Network, template: Template, prompt: list[int], question: Json, is_thinking: bool
) -> Json:
    options = question["options"]
    # With the prompt in the seed, one cycle's draws have nothing to do with the next one's.
    dice = Random(None if options.get("seed") is None else f"{options['seed']} {prompt}")
    # Some tokenizers count these tags among their special tokens. They are text to us.
    tags, vocabulary = (OPEN, CLOSE, RESPONSE, THINK, END_THINK), network.vocabulary
    silent = {token for token, word in vocabulary.special.items() if word not in tags}
    silent |= vocabulary.ends
    tokens: list[int] = []
    choice = options.get("tool_choice")
    # The text has to show that it begins inside a thought. A forced request leaves room for none.
    text = THINK if is_thinking and choice in (None, "none") else ""
    chances, ended = [], False
    pass_on(text)
    mask = Mask(choice, question["tools"], template) if choice else None
    writing = network.write(prompt, options.get("temperature", 0), dice, mask)
    for token, chance in islice(writing, options["max_tokens"]):
        piece = "" if token in silent else vocabulary.piece(tokens, token)
        text += piece
        tokens.append(token)
        chances.append(_rounded(chance))
        pass_on(piece)
        _thought, end, after = text.rpartition(END_THINK)
        is_a_draft = not end and after.lstrip().startswith(THINK)
        if ended := token in vocabulary.ends or (template.stop in after and not is_a_draft):
            break
        if len(prompt) + len(tokens) == vocabulary.window:
            raise _no_room(network, prompt, question)
    return {
        "text": text,
        "tokens": tokens,
        "chances": chances,
        "read": len(prompt),
        "cut_off": not ended,
    }


def _tokens(network: Network, template: Template, prompt: list[int], question: Json) -> Json:
    reply, steps = question["reply"], []
    choice = question.get("tool_choice")
    mask = Mask(choice, question["tools"], template) if choice else None
    for place, (token, row) in enumerate(zip(reply, network.chances(prompt, reply), strict=True)):
        best = (-row).argpartition(range(ALTERNATIVES + 1))[: ALTERNATIVES + 1]
        likeliest = [each for each in best.tolist() if each != token]
        own, *others = [
            [network.vocabulary.piece(reply[:place], each), _rounded(float(row[each]))]
            for each in [token, *likeliest[:ALTERNATIVES]]
        ]
        struck = [mask(reply[:place], row)[likeliest[:ALTERNATIVES]].tolist()] if mask else []
        steps.append([*own, others, *struck])
    parts = template.parts(question["messages"], question["tools"])
    ended = reply[-1] in network.vocabulary.ends
    return {"prompt": [*map(list, parts)], "steps": steps, "ended": ended}


def _chances(network: Network, template: Template, prompt: list[int], question: Json) -> Json:
    # Each pass rounds in its own way, so openings share their first rows. Else the sum can pass 1.
    rows: dict[tuple[int, ...], Any] = {}

    def each_chance(text: str) -> list[float]:
        pass_on("")
        tokens = network.vocabulary.encode(text)
        return [
            float(rows.setdefault(tuple(tokens[:place]), row)[tokens[place]])
            for place, row in enumerate(network.chances(prompt, tokens))
        ]

    names = [spec["name"] for spec in question["tools"]]
    tools = {name: _rounded(prod(each_chance(template.opening(name)))) for name in names}
    return {"tools": tools, "text": _rounded(1 - each_chance(OPEN)[0])}


def _rounded(chance: float) -> float:
    return float(f"{chance:.4g}")
