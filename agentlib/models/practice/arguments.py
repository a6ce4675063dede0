"""Which value in a goal belongs to which parameter, going by its kind and its neighbours."""

import re
from typing import Any

from agentlib.models.practice.cards import Card, as_schema, note
from agentlib.models.practice.values import Value, find_values, to_number
from agentlib.models.practice.words import (
    LANGUAGE,
    STOP,
    alike,
    listed,
    meanings,
    pattern,
    split,
    stem,
    stems,
)

# How well each kind of value suits each role of a parameter. "words" are any left over.
SUITS: dict[str, dict[str, float]] = {
    "number": {"number": 1},
    "option": {"option": 4},
    "expression": {"expression": 4, "quoted": 2},
    "email": {"email": 4},
    "date": {"date": 4, "quoted": 1},
    "time": {"time": 4, "date": 2},
    "file": {"file": 4, "quoted": 2},
    "id": {"code": 3, "quoted": 2, "number": 1, "name": 0.6},
    "text": {"quoted": 3, "phrase": 0.7, "option": 3},
    "string": {
        "option": 4,
        "quoted": 1.5,
        "name": 1,
        "email": 1,
        "file": 1,
        "code": 1,
        "words": 0.3,
    },
}


def role(name: str, schema: dict[str, Any]) -> str:
    if "enum" in schema or schema.get("type") in ("boolean", "object"):
        return "option"
    if schema.get("type") in ("integer", "number"):
        return "number"
    last = {*stems(name)[-1:]}
    return next((role for role in LANGUAGE["roles"] if last & listed(role, "roles")), "string")


def fill(card: Card, text: str, nouns: set[str]) -> list[dict[str, Any]]:
    """Arguments for one call, or for several ("Paris and Rome"). Unsure ones are left out.

    `nouns` are the words of the other tools: the 55 of "order 55" is not a user's id.
    """
    found, bids = find_values(text), []
    schemas = {
        k: as_schema(v.get("items")) if v.get("type") == "array" else v
        for k, v in card.parameters.items()
    }
    for order, (name, schema) in enumerate(schemas.items()):
        suits = SUITS[role(name, schema)] | (
            {"number": 1.2} if not schema.keys() & {"type", "enum"} else {}
        )
        for value in found + _more_values(card, name, schema, text, found):
            before = {*stems(" ".join(split(text[: value.start])[-1:]))}
            foreign = before & nouns and not meanings(" ".join(before)) & card.weights.keys()
            if value.kind not in suits or (value.kind in ("number", "code") and foreign):
                continue
            score = suits[value.kind] + _context(name, schema, value, text)
            if name in card.required or score >= (3.5 if value.kind != "number" else 2.5):
                bids.append((-score - (name in card.required), order, value.start, name, value))
    chosen: dict[str, list[Value]] = {}
    for *_rank, name, value in sorted(bids):
        if name not in chosen and not any(value.overlaps(v) for vs in chosen.values() for v in vs):
            chosen[name] = [value]
            if card.parameters[name].get("type") == "array":
                chosen[name] = _series(value, [bid[-1] for bid in bids if bid[-2] == name], text)
    calls: list[dict[str, Any]] = [{}]
    for name in (name for name in card.parameters if name in chosen):
        free = [
            b[-1]
            for b in bids
            if b[-2] == name
            and not any(b[-1].overlaps(v) for k, vs in chosen.items() if k != name for v in vs)
        ]
        values = [
            typed(v.text, schemas[name], v.kind) for v in _series(chosen[name][0], free, text)
        ]
        if card.parameters[name].get("type") == "array":
            values = [values]
        calls = [call | {name: value} for call in calls for value in values]
    return calls


def _more_values(
    card: Card, name: str, schema: dict[str, Any], text: str, found: list[Value]
) -> list[Value]:
    """What only this parameter could take: its own options, a formula, or left-over words."""
    examples = ",".join(pattern("examples").findall(schema.get("description", "")))
    options = schema.get("enum") or [
        each.strip("'\" ") for each in pattern("list_joint").split(examples)
    ]
    words = [Value("words", m[0], *m.span()) for m in re.finditer(r"[^\W\d_]+(?:['’-]\w+)*", text)]
    more = [
        Value("option", option, words[i].start, words[i + len(own) - 1].end)
        for option in options
        if isinstance(option, str) and (own := [stem(word) for word in split(option)])
        for i in range(len(words) - len(own) + 1)
        if all(a in alike(stem(b.text.lower())) for a, b in zip(own, words[i:], strict=False))
    ]
    spoken = text
    for symbol, word in LANGUAGE["operators"].items():
        spoken = spoken.replace(word, symbol.center(len(word)))
    more += [
        Value("expression", " ".join(m[0].split()), *m.span())
        for m in pattern("expression").finditer(spoken)
    ]
    runs: dict[str, list[Value]] = {"words": [], "phrase": []}
    for kind, spans in runs.items():
        broken = True
        for word in words:
            own = stems(word.text)
            spoken_for = any(alike(w) & card.weights.keys() or w in listed("reading") for w in own)
            taken = any(
                word.overlaps(v) and (kind == "words" or v.kind in ("email", "quoted"))
                for v in found
            )
            gap = text[spans[-1].end : word.start] if spans else ""
            if spoken_for or taken or not own:
                broken |= kind == "words" or bool(own)
            else:
                start = (
                    word.start if broken or (kind == "words" and gap != " ") else spans.pop().start
                )
                spans.append(Value(kind, text[start : word.end], start, word.end))
                broken = False
    return more + runs["words"] + runs["phrase"]


def _context(name: str, schema: dict[str, Any], value: Value, text: str) -> float:
    """How strongly the words around a value point to this parameter."""
    own = {stem(word) for word in split(name)} - listed("vague")
    before = split(re.split(r"[,;\d]| and ", text[: value.start])[-1])[-4:]
    after = split(re.split(r"[,;.\d]", text[value.end :])[0])[:2]
    near = [stem(word) for word in reversed(before) if word not in STOP][:2]
    follows = [stem(word) for word in after if after[0] not in STOP]
    described = set(stems(note(schema)))
    score = 2.0 if before and own & listed(before[-1], "cues") else 0
    for words, weights in ((near, (3, 1.5)), (follows, (3.2, 1.5))):
        for word, weight in zip(words, weights, strict=False):
            score += weight if alike(word) & own else weight / 2 if alike(word) & described else 0
    return score + 2 * (value.kind == "number" and "year" in own and len(value.text) == 4)


def _series(first: Value, values: list[Value], text: str) -> list[Value]:
    """A value, and those listed with it: "1, 2 and 3"."""
    series: list[Value] = []
    for value in sorted({v for v in values if v.kind == first.kind}, key=lambda v: v.start):
        if not (series and pattern("list_joint").fullmatch(text, series[-1].end, value.start)):
            if first in series:
                break
            series = []
        series.append(value)
    return series if first in series else [first]


def typed(text: str, schema: dict[str, Any], kind: str) -> Any:
    return to_number(text) if kind == "number" and schema.get("type") != "string" else text
