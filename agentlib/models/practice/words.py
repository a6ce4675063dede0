"""Text, reduced to the stems of its words. The language itself is data, in `en.toml`."""

import re
import tomllib
from collections.abc import Set
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import snowballstemmer

LANGUAGE: dict[str, Any] = tomllib.loads(Path(__file__).with_name("en.toml").read_text("utf-8"))
STOP = frozenset([*LANGUAGE["words"]["stop"].split(), *LANGUAGE["numbers"]])


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer(LANGUAGE["stemmer"]).stemWord(word))


def split(text: str) -> list[str]:
    """The lower-case words of a sentence or a name: `getUser_data` has three."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def stems(text: str) -> list[str]:
    return [stem(word) for word in split(text) if word not in STOP]


@cache
def listed(name: str, table: str = "words") -> frozenset[str]:
    return frozenset(map(stem, LANGUAGE[table].get(name, "").split()))


LINKS = [
    [set(map(stem, words.split())) for words in pair]
    for pair in LANGUAGE["leads_to"] + [[group, group] for group in LANGUAGE["synonyms"]]
]
FILLER = listed("fetching") | listed("vague")
HARMLESS = listed("fetching") | listed("working_out")
ACTING = listed("acting") | listed("drastic")


@lru_cache(maxsize=20_000)
def alike(word: str) -> frozenset[str]:
    """A stem, and the stems that it may stand for."""
    return frozenset({word}.union(*(others for words, others in LINKS if word in words)))


def meanings(text: str) -> set[str]:
    return {other for word in stems(text) for other in alike(word)}


def mentions(text: str, words: Set[str]) -> bool:
    return not meanings(text).isdisjoint(words)


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(LANGUAGE["patterns"][name])
