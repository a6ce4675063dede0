"""Which tool a goal is about, going by the words that they share."""

import math
import re
from typing import Any

from agentlib.messages import Spec
from agentlib.models.practice.words import (
    LANGUAGE,
    alike,
    listed,
    meanings,
    pattern,
    split,
    stem,
    stems,
)


class Card:
    """A tool, as far as its words tell."""

    def __init__(self, spec: Spec) -> None:
        self.name, schema, description = spec["name"], spec["parameters"], spec["description"]
        self.parameters = {k: as_schema(v) for k, v in schema.get("properties", {}).items()}
        self.required = [name for name in self.parameters if name in schema.get("required", ())]
        self.needs = pattern("both").split(", ".join(pattern("needs").findall(description)))
        title, purpose = stems(self.name), stems(pattern("needs").sub("", description))
        notes = stems(" ".join(f"{k} {note(v)}" for k, v in self.parameters.items()))
        self.weights = dict.fromkeys(notes, 1) | dict.fromkeys(purpose, 2) | dict.fromkeys(title, 3)
        self.about = {*title, *purpose} - listed("reading") - listed("vague") or {*title}
        self.title = self.about & {*title} or {*title}

        head, opening = {*stems(self.name.rpartition(".")[2])[:1]}, {*purpose[:1]}
        second = pattern("second_verb").findall(f"{self.name} {description}")
        self.opening = head | opening
        self.reads = bool(self.opening & listed("reading")) or (
            {*title} <= listed("arithmetic") and len(self.parameters) > 1
        )
        suspects = opening | {*stems(str(second))} | (set() if head & listed("reading") else head)
        self.drastic = listed("drastic") & (suspects if self.reads else suspects | {*title})
        self.verbs = self.drastic | listed("acting") & {*stems(str(second))}
        if not self.reads and (
            suspects & listed("acting") or pattern("opening_verb").match(description)
        ):
            self.verbs |= self.opening

    def is_asked_for(self, text: str) -> bool:
        """A tool that acts needs a command. One that might act needs to be named."""
        if not self.verbs:
            return (
                self.reads
                or self.title <= meanings(text)
                or bool(self.opening - self.title & meanings(text))
            )
        verb = split(pattern("padding").sub("", text))[:1]
        return any(alike(stem(word)) & (self.drastic or self.verbs) for word in verb)

    def fits(self, text: str, values: set[str]) -> bool:
        """Do they share enough? `values` are words of the goal that no tool need mention."""
        words = set(goal_words(text))
        shared = {word for word in words if alike(word) & self.about}
        known = {word for word in words if alike(word) & self.weights.keys()}
        unknown = words - known - values - listed("reading") - listed("vague")
        named = len(self.title & {other for word in words for other in alike(word)}) / len(
            self.title
        )
        return bool(shared) and named + len(known) / (len(known) + len(unknown)) >= 0.95


def as_schema(described: Any) -> dict[str, Any]:
    """One parameter's schema, with `X | None` read as X."""
    schema = described if isinstance(described, dict) else {}
    return as_schema(schema["anyOf"][0]) | schema if schema.get("anyOf") else schema


def note(schema: dict[str, Any]) -> str:
    return f"{schema.get('description', '')} {schema.get('enum', '')}"


def goal_words(text: str) -> list[str]:
    for symbol, word in LANGUAGE["operators"].items():
        text = re.sub(rf"(?<=[\d)])( ?){re.escape(symbol)}\1(?=[\d(])", f" {word} ", text)
    return list(dict.fromkeys(stems(text)))


def scores(text: str, cards: list[Card]) -> list[tuple[Card, float]]:
    """Best first. A word counts most in a tool's name, and when few other tools have it."""
    totals = dict.fromkeys(cards, 0.0)
    for word in goal_words(text):
        found = {
            card: max(card.weights.get(w, 0) * (1 if w == word else 0.7) for w in alike(word))
            for card in cards
        }
        worth = 0.3 if word in listed("reading") | listed("vague") else 1
        rarity = 1 / math.sqrt(sum(map(bool, found.values())) or 1)
        for card, weight in found.items():
            totals[card] += weight * worth * rarity
    # Of two equal tools the one with less left unmatched wins, and then the first in the list.
    return sorted(totals.items(), key=lambda pair: (-round(pair[1], 6), len(pair[0].title)))
