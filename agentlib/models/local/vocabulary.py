"""How one model turns text into tokens and back, whichever engine then does the arithmetic."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from agentlib.models.reading import Json


class Vocabulary(NamedTuple):
    encode: Callable[[str], list[int]]
    decode: Callable[[list[int]], str]
    render: Callable[[list[Json], list[Json] | None], str]  # turns and tools, by its chat template
    can_chat: bool
    special: dict[int, str]  # the tokens that are marks, and not text
    ends: set[int]  # those that say "I have finished"
    window: int | None  # how many tokens it can read

    def piece(self, before: list[int], token: int) -> str:
        """The text that a token adds. One that is only part of a letter adds none yet."""
        start, whole = self.decode(before[-6:]), self.decode([*before[-6:], token])
        return whole.rstrip("\ufffd")[len(start.rstrip("\ufffd")) :]


def granites(folder: Path) -> Vocabulary:
    """From IBM's files, as transformers would read them."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
    added = tokenizer.get_added_tokens_decoder()
    return of_granite(
        encode=lambda text: tokenizer.encode(text, add_special_tokens=False).ids,
        decode=partial(tokenizer.decode, skip_special_tokens=False),
        special={number: token.content for number, token in added.items() if token.special},
        config=json.loads((folder / "config.json").read_bytes()),
        template=(folder / "chat_template.jinja").read_text("utf-8"),
    )


def of_granite(
    encode: Callable[[str], list[int]],
    decode: Callable[[list[int]], str],
    special: dict[int, str],
    config: Json,
    template: str,
) -> Vocabulary:
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    jinja = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
    jinja.filters["tojson"] = partial(json.dumps, ensure_ascii=False)  # Jinja's own is for HTML
    render = partial(jinja.from_string(template).render, add_generation_prompt=True)
    return Vocabulary(
        encode=encode,
        decode=decode,
        render=lambda turns, tools: render(messages=turns, tools=tools),
        can_chat=True,
        special=special,
        ends={config["eos_token_id"]},
        window=config["max_position_embeddings"],
    )
