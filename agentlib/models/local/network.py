"""The neural network itself. It does one thing: given some tokens, it scores every next one."""

from collections.abc import Callable, Iterator
from math import inf
from random import Random
from typing import Any, Protocol

import numpy as np

from agentlib.models.local.vocabulary import Vocabulary
from agentlib.models.streaming import pass_on

CHUNK = 128  # tokens that are read in one go. Between chunks, a caller can give up.
ROWS = 32  # of chances that are worked out in one go. Each row takes 0.4 MB, several times over.
REMEMBERED = 20_000  # tokens of earlier replies, to guess from


class Engine(Protocol):
    """What does the arithmetic. Its cache holds the work done on the tokens that it has read."""

    rewinds: bool  # whether it can keep a part of its cache, and not only all or none

    def read(self, kept: int, tokens: list[int], last: int) -> Any:
        """Read these after the first `kept` of the cache, and give the `last` rows of scores."""


class Network:
    def __init__(self, engine: Engine, vocabulary: Vocabulary) -> None:
        self.engine, self.vocabulary = engine, vocabulary
        self._cached: list[int] = []  # so that a next cycle reads only what is new
        self._earlier: list[int] = []

    def scores(self, tokens: list[int], last: int) -> Any:
        """For each of the `last` tokens, a row with a score for every token that could follow."""
        same = [old == new for old, new in zip(self._cached, tokens[:-last], strict=False)]
        if (kept := [*same, False].index(False)) < len(self._cached):
            del self._cached[kept if self.engine.rewinds else 0 :]
        while len(tokens) - len(self._cached) > CHUNK + last:
            self._read(tokens[len(self._cached) :][:CHUNK], 1)
            pass_on("")
        return self._read(tokens[len(self._cached) :], last)

    def _read(self, tokens: list[int], last: int) -> Any:
        # After Ctrl-C, only some layers hold these tokens. Then nothing counts as cached.
        cached, self._cached = self._cached, []
        rows = self.engine.read(len(cached), tokens, last)
        self._cached = cached + tokens
        return rows

    def chances(self, prompt: list[int], reply: list[int]) -> Iterator[Any]:
        """For each token of the reply, a row with the chance that every token had in its place."""
        for start in range(0, len(reply), ROWS):
            so_far = reply[: start + ROWS]
            yield from _as_chances(self.scores(prompt + so_far[:-1], len(so_far) - start))

    def write(
        self,
        prompt: list[int],
        temperature: float,
        dice: Random,
        mask: Callable[[list[int], Any], Any] | None = None,
    ) -> Iterator[tuple[int, float]]:
        """Each token of the reply with its own chance, up to and including the one that ends it."""
        tokens = list(prompt)
        try:
            while True:
                # Scoring several places costs little more than one. So we guess what comes next,
                # and use each row for as long as the guess proves right. The reply is the same.
                guess = self._guess(tokens) if self.engine.rewinds else []
                if self.vocabulary.window:
                    del guess[self.vocabulary.window - len(tokens) :]
                rows = self.scores(tokens + guess, len(guess) + 1)
                for row, guessed in zip(rows, [*guess, None], strict=True):
                    left = np.where(mask(tokens[len(prompt) :], row), -inf, row) if mask else row
                    tokens.append(token := _choose(left, temperature, dice))
                    yield token, float(_as_chances(row)[token])
                    if token in self.vocabulary.ends:
                        return
                    if token != guessed:
                        break
        finally:
            self._earlier = (self._earlier + prompt[-12:] + tokens[len(prompt) :])[-REMEMBERED:]

    def _guess(self, tokens: list[int]) -> list[int]:
        """What followed when the text last ended like this. A longer likeness guesses further."""
        known = self._earlier + tokens
        text = "".join(map(chr, known))  # a letter for each token, so that `rfind` can search
        for size in (12, 6, 3, 2):
            if (place := text.rfind(text[-size:], 0, -1)) >= 0:
                return known[place + size : place + 3 * size]
        return []


def _choose(scores: Any, temperature: float, dice: Random) -> int:
    if not temperature:
        return int(scores.argmax())
    total = np.exp((scores.astype(float) - scores.max()) / temperature).cumsum()
    return int(total.searchsorted(dice.random() * total[-1], side="right"))


def _as_chances(scores: Any) -> Any:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
