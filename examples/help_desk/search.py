"""The tool that searches the passages. SQLite keeps an index of their words, and ranks by BM25.

BM25 is lesson 16's count of shared words, improved: a rare word counts for more than a common one,
and a match in a short passage for more than one in a long passage.
"""

import re
import sqlite3
import weakref
from pathlib import Path
from unicodedata import normalize

from passages import Passage

from agentlib import Tool, ToolError, tool

FOUND = 3  # passages for each search
ACCENTS = "[\u0300-\u036f]"  # once each stands apart from its letter
# These say nothing of a subject. Documents seldom say "how" or "my", so BM25 would prize them.
SMALL_WORDS = re.compile(
    "how|what|which|where|when|why|who|i|my|me|we|our|you|your|they|them|its|a|an|the|this|that"
    "|there|any|some|do|does|did|can|could|will|would|should|is|are|was|were|be|have|has|had"
    "|to|of|in|into|on|off|at|for|from|with|by|up|out|as|or|and|so|if|s|m|t"
)


def plain(text: str) -> str:
    """One spelling for each letter: "nomina" finds "Nómina", and "fi" a PDF's one sign for it."""
    text = re.sub("[™℠]", " ", text.encode(errors="replace").decode())  # they would become letters
    return normalize("NFC", re.sub(ACCENTS, "", normalize("NFKD", text).casefold()))


def search_tool(passages: list[Passage]) -> Tool:
    index = sqlite3.connect(":memory:")
    # With `porter`, "printers" finds "printer".
    index.execute(
        "CREATE VIRTUAL TABLE words USING fts5(source, heading, text, content='', tokenize=porter)"
    )
    index.executemany(
        "INSERT INTO words (rowid, source, heading, text) VALUES (?, ?, ?, ?)",
        (
            (number, plain(each["source"]), plain(each["heading"]), plain(each["text"]))
            for number, each in enumerate(passages)
        ),
    )

    @tool(effect="read", max_result=30_000)  # passages are short already, and must arrive whole
    def search_office_guide(question: str) -> list[Passage]:
        words = list(dict.fromkeys(re.findall(r"[^\W_]+", plain(question))))[:100]
        telling = [word for word in words if not SMALL_WORDS.fullmatch(word)] or words
        query = " OR ".join(f'"{word}"' for word in telling)  # in quotes, no word is a command
        best = index.execute(
            # A word in the heading counts twice.
            "SELECT rowid FROM words(?) ORDER BY bm25(words, 1, 2, 1), rowid LIMIT ?",
            [query or '""', FOUND],
        ).fetchall()
        if not best:
            raise ToolError("nothing matches. Try other words, or tell the user.")
        return [passages[number] for (number,) in best]

    weakref.finalize(search_office_guide.function, index.close)
    # A small model searches far more often once it is told what there is to find.
    topics = sorted({Path(passage["source"]).stem for passage in passages})
    listed = ", ".join(topics[:30]) + (" and more" if topics[30:] else "")
    about = f"Search the office guide, which answers any question about {listed}."
    return search_office_guide.described_as(about)
