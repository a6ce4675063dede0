"""Text, reduced to the stems of its words. The language itself is data, in `en.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import snowballstemmer

LANGUAGE: dict[str, Any] = tomllib.loads(Path(__file__).with_name("en.toml").read_text("utf-8"))
STOP = frozenset(LANGUAGE["words"]["stop"].split())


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


@lru_cache(maxsize=20_000)
def alike(word: str) -> frozenset[str]:
    """A stem, and the stems of its synonyms."""
    groups = [set(map(stem, group.split())) for group in LANGUAGE["synonyms"]]
    return frozenset({word}.union(*(group for group in groups if word in group)))


def meanings(text: str) -> set[str]:
    return {other for word in stems(text) for other in alike(word)}


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(LANGUAGE["patterns"][name])
