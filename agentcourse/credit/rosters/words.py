"""A name as plain words, to compare it with another."""

import re
import unicodedata

STROKES = str.maketrans("łøđħı", "lodhi")


def words(text: str) -> list[str]:
    """Without case, accents or punctuation, and without the zeros that spreadsheets drop."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    plain = unicodedata.normalize("NFKD", spaced.casefold().translate(STROKES))
    plain = "".join(each for each in plain if not unicodedata.combining(each))
    return [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", plain)]


def folded(text: str) -> str:
    return joined(words(text))


def joined(parts: list[str]) -> str:
    """Two numbers stay apart, or 1.1 would be 11."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))


def is_in(name: str, text: str) -> bool:
    """Whether each word of the name is there, as those of Anna Smith are in `smithanna`."""
    return all(word in folded(text) for word in words(name))
