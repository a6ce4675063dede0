"""The engine for Granite on the course's site. The page calls ONNX Runtime for it."""

from functools import partial
from typing import Any

import numpy as np

from agentlib.models.local import tab
from agentlib.models.local.vocabulary import Vocabulary, of_granite

WINDOW = 2048  # tokens. A longer conversation's cache would take the tab past 2 GB.


class TabEngine:
    rewinds = True

    def __init__(self) -> None:
        self._tokens: list[int] = []

    def read(self, kept: int, tokens: list[int], last: int) -> Any:
        # The page gets them all, since another notebook may have used its cache meanwhile.
        self._tokens = self._tokens[:kept] + tokens
        return np.frombuffer(tab.ask("read", self._tokens, last), np.float32).reshape(last, -1)

    def vocabulary(self) -> Vocabulary:
        about = tab.ask("about")
        encode, decode = partial(tab.ask, "encode"), partial(tab.ask, "decode")
        special, config, template = dict(about["special"]), about["config"], about["template"]
        return of_granite(encode, decode, special, config, template)._replace(window=WINDOW)
