"""A document's blocks become passages: short enough to hand to a model, each with its heading."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from blocks import Block

SIZE = 1000  # characters in a passage's text, at most
HEADING = 200  # and in its heading

Passage = dict[str, str]  # its source, heading and text


def passages_of(name: str, blocks: Iterable[Block]) -> Iterator[Passage]:
    for (heading, page), section in groupby(placed(blocks), key=lambda x: (x[0], x[1].page)):
        source = f"{name}, page {page}" if page else name
        for text in packed(piece for _heading, block in section for piece in cut(block)):
            yield {"source": source, "heading": heading, "text": text}


def placed(blocks: Iterable[Block]) -> Iterator[tuple[str, Block]]:
    """Each block of text, with the headings above it, as in "Office guide > Parking"."""
    above: dict[float, str] = {}
    end = Block("", level=float("-inf"))
    for block, following in pairwise([*(each for each in blocks if each.text), end]):
        if block.level is not None:
            above = {level: words for level, words in above.items() if level < block.level}
            heads_something = following.level is None or following.level > block.level
            fits = len(" > ".join([*above.values(), block.text])) <= HEADING
            if heads_something and fits:  # any other is kept as text
                above[block.level] = " ".join(block.text.split())
                continue
        yield " > ".join(dict.fromkeys(above.values())), block


def cut(block: Block) -> list[str]:
    """A block that fits stays whole. Others break after a line, or else a sentence, or a word."""
    if len(block.text) <= SIZE:
        return [block.text]
    columns = f"{block.columns}\n" if 0 < len(block.columns) < SIZE // 2 else ""
    most = f".{{1,{SIZE - len(columns) - 2}}}"
    pattern = rf"{most}(?:\n|\Z)|{most}[.!?]\s|{most}\s|{most}"
    pieces = re.findall(pattern, block.text.removeprefix(columns), re.DOTALL)
    return [columns + piece.rstrip() for piece in pieces if piece.strip()]


def packed(pieces: Iterable[str]) -> Iterator[str]:
    """Neighbours share a passage while there is room, so an example stays with its sentence."""
    text = ""
    for piece in pieces:
        if text and len(text) + 2 + len(piece) > SIZE:
            yield text
            text = ""
        text = f"{text}\n\n{piece}" if text else piece
    if text:
        yield text
