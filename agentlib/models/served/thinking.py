"""Some servers leave a model's thinking in its text, as `<think>...</think>` at the start."""

import re

from agentlib.models.parsing import END_THINK, THINK

# A chat template may have written the opening tag itself. Only a closing one on a line of its own
# tells that from an answer that mentions the tag.
THOUGHT = re.compile(
    rf"\s*+{THINK}.*?(?:{END_THINK}\s*|\Z)|(?:(?!{THINK}).)*?\n{END_THINK}(?:\n\s*|\Z)", re.DOTALL
)


def split_thought(text: str) -> tuple[str, str]:
    """The thinking, with its tags, and the rest."""
    end = found.end() if (found := THOUGHT.match(text)) else 0
    return text[:end], text[end:]


class AfterThought:
    """Takes a text's pieces in turn, and gives of each what is not thinking."""

    def __init__(self) -> None:
        self._held, self._stage = "", "start"

    def __call__(self, piece: str) -> str:
        text, self._held = self._held + piece, ""
        if self._stage == "start" and text.lstrip().startswith(THINK):
            self._stage = "thinking"
        elif self._stage == "start" and THINK.startswith(text.lstrip()):  # too early to tell
            self._held, text = text, ""
        elif self._stage == "start":
            self._stage = "prose"
        if self._stage == "thinking":
            thought, ended, text = text.partition(END_THINK)
            self._held = "" if ended else thought[-len(END_THINK) :]
            self._stage = "blanks" if ended else "thinking"
        if self._stage == "blanks" and (text := text.lstrip()):
            self._stage = "prose"
        return text
