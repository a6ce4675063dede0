"""Noticing that a server dropped part of a long conversation, and answered all the same.

The only sign is its count of the tokens that it read, which is lower than it can be.
"""

import json
import re
from collections.abc import Sequence

from agentlib.messages import Message, Spec

# A tokenizer splits text at about these places first, and then splits the pieces further.
LETTER = r"[^\s\x00-@\[-`{-\x7f]"  # or anything else that isn't ASCII
PIECE = re.compile(
    rf"{LETTER}{{1,24}}(?!{LETTER})|{LETTER}{{8}}"  # a word, or a part of what is too long for one
    r"|[0-9]{1,3}"
    r"|[!-/:-@\[-`{-~]{2,64}"  # a lone sign may join the next word
)
SHORT = 1_500  # tokens that fit any context, so a low count has some other cause


def fewest_tokens(messages: list[Message]) -> int:
    """Replies are left out, since some chat templates leave parts of them out."""
    pieces = sum(len(PIECE.findall(m["content"])) for m in messages if m["role"] != "assistant")
    return pieces * 9 // 10


class Counts:
    """Remembers the last call: a conversation that has only grown must count more than it did."""

    def __init__(self) -> None:
        self._last: tuple[Sequence[tuple[str, str]], str, int] = ([], "", 0)

    def is_too_low(self, read: int, messages: list[Message], specs: list[Spec]) -> bool:
        turns, tools = [(m["role"], m["content"]) for m in messages], json.dumps(specs, default=str)
        turns_before, tools_before, read_before = self._last
        added, fewest = messages[len(turns_before) :], fewest_tokens(messages)
        # After a new goal, a template may drop the earlier reasoning.
        same_goal = all(message["role"] != "user" for message in added)
        if same_goal and tools == tools_before and turns[: len(turns_before)] == turns_before:
            # And some list the tools only while the user's message is the last.
            listing = len(tools) // 2 + 100 if turns_before and turns_before[-1][0] == "user" else 0
            fewest = max(fewest, read_before - listing + fewest_tokens(added))
        if read < fewest and fewest > SHORT:
            return True
        self._last = turns, tools, read
        return False
