"""Another agent's transcript, as runs that the stage can draw."""

from os import PathLike
from typing import Any

from agentcourse.transcripts.finding import find
from agentcourse.transcripts.turns import Conversation
from agentlib import Run


def read_transcript(
    source: str | PathLike[str] | list[Any], conversation: int | None = None
) -> list[Run]:
    """A run for each turn of the user's, from a file or a list of messages. Nothing is run.

    Where the source holds several conversations, `conversation` chooses one, counting from 1.
    """
    return [*Conversation(find(source, conversation)).turns]
