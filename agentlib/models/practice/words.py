"""Text, reduced to the stems of its words. The languages themselves are data, in TOML files."""

import re
import tomllib
import unicodedata
from collections.abc import Set
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import snowballstemmer

from agentlib.i18n import language

ENGLISH: dict[str, Any] = tomllib.loads(Path(__file__).with_name("en.toml").read_text("utf-8"))


def lexicon() -> dict[str, Any]:
    return _lexicon(language())


@cache
def _lexicon(code: str) -> dict[str, Any]:
    """English, with another language laid over it."""
    path = Path(__file__).with_name(f"{code}.toml")
    own = tomllib.loads(path.read_text("utf-8")) if code != "en" and path.exists() else {}
    merged = ENGLISH | own
    for table in ("numbers", "values", "patterns"):
        merged[table] = ENGLISH[table] | own.get(table, {})
    merged["cues"] = own.get("cues", {})
    merged["stop"] = {
        *ENGLISH["words"]["stop"].split(),
        *own.get("stop", "").split(),
        *merged["numbers"],
    }
    forms = {
        f: _root(word) for word, listed in own.get("words", {}).items() for f in listed.split()
    }
    merged["forms"] = forms
    merged["roots"] = {
        _root(form, merged["stemmer"]): word for form, word in reversed(forms.items())
    }
    return merged


@lru_cache(maxsize=20_000)
def _root(word: str, stemmer: str = "english") -> str:
    return str(snowballstemmer.stemmer(stemmer).stemWord(word))


def stem(word: str) -> str:
    """The English stem, if the word has an English twin or is an English word that we know."""
    known, english = lexicon(), _root(word)
    if not known["forms"]:
        return english
    bare = pattern("attached").sub("", word := _plain(word))
    own = _root(word, known["stemmer"])
    found = known["forms"].get(word) or known["forms"].get(bare)
    if english in KNOWN or english in known["forms"].values():
        return str(found or english)
    return str(found or known["roots"].get(own, own))


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def split(text: str) -> list[str]:
    """The lower-case words of a sentence or a name, without accents: `getUser_data` has three."""
    return re.findall(r"[^\W\d_]+", _plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).lower())


def is_stop(word: str) -> bool:
    return _plain(word).lower() in lexicon()["stop"]


def stems(text: str) -> list[str]:
    stop = lexicon()["stop"]
    return [stem(word) for word in split(text) if word not in stop]


@cache
def listed(name: str, table: str = "words") -> frozenset[str]:
    return frozenset(map(_root, ENGLISH[table].get(name, "").split()))


LINKS = [
    [set(map(_root, words.split())) for words in pair]
    for pair in ENGLISH["leads_to"] + [[group, group] for group in ENGLISH["synonyms"]]
]
FILLER = listed("fetching") | listed("vague")
HARMLESS = listed("fetching") | listed("working_out")
ACTING = listed("acting") | listed("drastic")
KNOWN = frozenset().union(
    *(words for pair in LINKS for words in pair),
    *(listed(name, table) for table in ("words", "roles", "cues") for name in ENGLISH[table]),
)


@lru_cache(maxsize=20_000)
def alike(word: str) -> frozenset[str]:
    """A stem, and the stems that it may stand for."""
    return frozenset({word}.union(*(others for words, others in LINKS if word in words)))


def meanings(text: str) -> set[str]:
    return {other for word in stems(text) for other in alike(word)}


def mentions(text: str, words: Set[str]) -> bool:
    return not meanings(text).isdisjoint(words)


def pattern(name: str) -> re.Pattern[str]:
    return re.compile(lexicon()["patterns"][name])
