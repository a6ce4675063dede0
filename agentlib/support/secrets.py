"""Keeping keys out of what is shown, logged and saved. Servers quote back what they were given.

Any part of an address, an argument, a variable or a header may be a key, so an error loses all
that are long enough to be one. A result is data, so it loses only those that plainly are keys.
"""

import base64
import logging
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, starmap
from urllib.parse import quote, unquote

HIDDEN = "[key]"
LONG_ENOUGH = 8
NAMES_A_KEY = re.compile(r"(?i)(key|token|secret|pass(word)?|pwd|auth(orization)?|bearer|cookie)$")
LOOKS_RANDOM = re.compile(r"(?i)(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}")
WORD = re.compile(r"""(?:(?<=//)|@)[\w.-]+(?::\d+)?(?=/|$)|([^\s=:,;&?#@/"'{}]+)""")  # not a host
LOGIN = re.compile(r"(?<=://)[^\s/]+(?=@)")
KEY_BY_ITS_PLACE = re.compile(
    rf"{LOGIN.pattern}|(?<=\S[?#])[\w%-]+=[^\s'\"]+"  # in any address
    r"|\b(sk-|gsk_)[\w*.-]+"  # OpenAI and Groq quote a key's two ends
    r"|(?<=input_value=).*(?=, input_type)"  # and so may pydantic
)
# These log each address that they call, once anything has turned logging on, as an MCPServer does.
LOGGERS = re.compile(r"(httpx2?|httpcore2?|openai|mcp\.client|client)(\.|$)")


class Secrets:
    """What a server was given, as (name, value). An address or a lone argument has no name."""

    def __init__(self, given: Iterable[tuple[str, object]] = ()) -> None:
        self._possible: set[str] = set()
        self._plain: set[str] = set()
        for name, part in chain.from_iterable(starmap(_parts, given)):
            forms = {part, unquote(part), quote(part, errors="replace")}
            is_named = NAMES_A_KEY.search(name)
            if is_named or len(part) >= LONG_ENOUGH:
                self._possible |= forms
            if (is_named and len(part) >= LONG_ENOUGH) or LOOKS_RANDOM.search(part):
                self._plain |= forms

    def out_of_error(self, text: object) -> str:
        return KEY_BY_ITS_PLACE.sub(HIDDEN, _without(self._possible, str(text)))

    def out_of_result(self, text: str) -> str:
        return _without(self._plain, text)

    def keep_out_of_logs(self) -> None:
        """From now on, since a client may outlive the model or the block that made it."""
        _logged._possible |= self._possible
        for name in filter(LOGGERS.match, list(logging.root.manager.loggerDict)):
            logging.getLogger(name).addFilter(_clean)


def _parts(name: str, given: object) -> Iterator[tuple[str, str]]:
    """The value and its words, each with the word before it, as in `Bearer KEY` or `token=KEY`."""
    value = str(given)
    if not value.strip() or value.endswith(".py") or os.path.exists(value):  # noqa: PTH110
        return  # a file's name is no secret. Unlike a Path, os.path takes any text.
    if "://" not in value and (NAMES_A_KEY.search(name) or not value.startswith("-")):
        yield name, value
    words = pairwise([name, *filter(None, WORD.findall(value))])
    yield from ((before, word) for before, word in words if not re.match("--|Bearer$", word))
    for login in LOGIN.findall(value):
        yield from (("password", part) for part in (login, login.partition(":")[2]) if part)
        yield "password", base64.b64encode(unquote(login).encode(errors="replace")).decode()


def _without(secrets: set[str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= LONG_ENOUGH:
            text = text.replace(secret, HIDDEN)
        else:  # so short a one may be part of another word by chance
            text = re.sub(rf"(?<![\w\[]){re.escape(secret)}(?!\w)", HIDDEN, text)
    return text


_logged = Secrets()


def _clean(record: logging.LogRecord) -> bool:
    cause = f": {record.exc_info[1]}" if record.exc_info else ""
    record.msg = _logged.out_of_error(record.getMessage() + cause)
    record.args, record.exc_info = (), None
    return True
