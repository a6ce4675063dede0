"""The parts of a goal that could be the value of one parameter."""

import re
from typing import Any

from agentlib.models.practice.cards import Card
from agentlib.models.practice.values import Value, find_values
from agentlib.models.practice.words import (
    HARMLESS,
    alike,
    is_stop,
    lexicon,
    listed,
    mentions,
    pattern,
    split,
    stem,
    stems,
)


def candidates(card: Card, schema: dict[str, Any], text: str) -> list[Value]:
    found = find_values(text)
    begins = len(text) - len(pattern("padding").sub("", text))
    words = [word for word in _matches("word", text) if word.start >= begins]
    signs = [
        Value("word", lexicon()["operators"][m[0]].split()[0], *m.span())
        for m in re.finditer(r"(?:(?<=\d)|(?<=\d ))[-+*/](?= ?\d)", text)
    ]
    units = [w._replace(kind="unit") for w in words if mentions(w.text, listed("units"))]
    free = [word for word in words if not any(map(word.overlaps, found))]
    exact = [value for value in found if value.kind in ("email", "quoted")]
    loose = [word for word in words if not any(map(word.overlaps, exact))]
    return [
        *found,
        *units,
        *_options(card, schema, words + signs),
        *_matches("expression", _with_signs(text)),
        *_matches("letter", text),
        *_left_over(card, free, text),
        *_phrases(card, loose, text),
    ]


def _with_signs(text: str) -> str:
    """3 times 4 is 3 * 4, padded so that every position stays put."""
    for symbol, word in lexicon()["operators"].items():
        text = text.replace(word, symbol.center(len(word)))
    return text


def _matches(kind: str, text: str) -> list[Value]:
    return [Value(kind, " ".join(m[0].split()), *m.span()) for m in pattern(kind).finditer(text)]


def _options(card: Card, schema: dict[str, Any], words: list[Value]) -> list[Value]:
    """Where the goal names one of a parameter's listed values, or one of its examples."""
    examples = ",".join(pattern("examples").findall(schema.get("description", "")))
    options = schema.get("enum") or [e.strip("'\" ") for e in pattern("list_joint").split(examples)]
    options = options if any(options) else card.options
    return [
        Value("option", option, words[i].start, words[i + len(own) - 1].end)
        for option in options
        if isinstance(option, str)
        and (own := [stem(word) for word in split(re.sub(r"\.\w+$", "", option))])
        for i in range(len(words) - len(own) + 1)
        if (len(own) > 1 or not is_stop(words[i].text) or "enum" in schema)
        and all(a in alike(stem(b.text.lower())) for a, b in zip(own, words[i:], strict=False))
    ]


def _is_spoken_for(card: Card, word: Value) -> bool:
    asks = stem(word.text.lower()) in listed("fetching") or pattern("question").match(word.text)
    return bool(asks) or mentions(word.text, card.weights.keys())


def _left_over(card: Card, words: list[Value], text: str) -> list[Value]:
    """Runs of words that mean nothing to the tool: the "new york" of "weather in new york"."""
    runs: list[Value] = []
    for word in words:
        telling = {*stems(word.text)} - listed("loose") - HARMLESS
        if telling and not _is_spoken_for(card, word):
            joins = runs and text[runs[-1].end : word.start] == " "
            start = runs.pop().start if joins else word.start
            runs.append(Value("words", text[start : word.end], start, word.end))
    return runs


def _phrases(card: Card, words: list[Value], text: str) -> list[Value]:
    """Like those, but across small words and names: "walk the dog", "call Anna"."""
    runs: list[Value] = []
    joins = False
    for word in (word for word in words if stems(word.text)):
        if not joins and {*stems(word.text)} <= listed("loose"):
            continue
        if not _is_spoken_for(card, word):
            joins = joins and not re.search(r"[.?!:]", text[runs[-1].end : word.start])
            start = runs.pop().start if joins else word.start
            runs.append(Value("phrase", text[start : word.end], start, word.end))
        joins = not _is_spoken_for(card, word)
    return runs
