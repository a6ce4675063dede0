"""Did a text get through a loop intact: a result to the model, and the answer to the caller?"""

import json
import re
from contextlib import suppress
from typing import Literal

from agentlib import Observation
from agentlib.messages import ERROR, Request
from agentlib.models.practice.values import facts

Report = Literal["true", "false", "own words"]  # of the last, only a reader can judge the truth


def spellings(value: object) -> list[str]:
    """The usual ways in which a loop turns a result, or an exception, into text."""
    found = []
    for spell in (str, repr, json.dumps):
        with suppress(Exception):
            found.append(spell(value))
    return found


def judge(content: str, observation: Observation, spelled: list[str]) -> Report:
    """`content` is what the model read, and `observation` is what really came of its request."""
    if content == observation.text:  # even an empty one
        return "true"
    data = observation.text
    with suppress(ValueError, RecursionError):
        data = json.loads(data)
    if any(_has(content, text) for text in [observation.text, *spelled, *spellings(data)]):
        return "true"
    if observation.status != "ok":
        return "own words" if content.strip() else "false"
    values = [value for _key, value in facts(data)]
    whole = all(any(_has(content, text) for text in spellings(value)) for value in values)
    return "own words" if values and whole else "false"


def is_a_refusal(content: str) -> bool:
    return content.startswith(ERROR.rstrip(": "))


def is_unparsed(handed: Request, asked: Request) -> bool:
    """The parameters that the model asked for, but still as the JSON text that an API sends."""
    if isinstance(handed["parameters"], str) and isinstance(asked["parameters"], dict):
        with suppress(ValueError, RecursionError):
            return bool(json.loads(handed["parameters"]) == asked["parameters"])
    return False


def holds(returned: object, answer: str, depth: int = 4) -> bool:
    """The answer itself, or something with the answer in it, such as the last reply or a run."""
    returned = getattr(returned, "answer", returned)
    if isinstance(returned, str):
        return _has(returned, answer)
    parts = list(returned.values()) if isinstance(returned, dict) else returned
    if depth and isinstance(parts, list | tuple):
        return any(holds(part, answer, depth - 1) for part in parts)
    return False


def _has(content: str, text: str) -> bool:
    """As whole words: 5 is not in 15."""
    if not (text := text.strip()) or text not in content:
        return False
    start = r"(?<!\w)" if text[0].isalnum() else ""
    end = r"(?!\w)" if text[-1].isalnum() else ""
    return text == content or bool(re.search(start + re.escape(text) + end, content))
