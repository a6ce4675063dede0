"""The way to an MCP server, by its address or its command, and what to say when that fails."""

import ipaddress
import os
import re
import shlex
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import httpx2
from mcp import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.server.mcpserver import MCPServer
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from agentlib.i18n import LOCALE_VARIABLES, _
from agentlib.limits import MAX_FILE_MEGABYTES
from agentlib.support.secrets import Secrets

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
GOODBYE_SECONDS = 5


def is_url(command: object) -> bool:
    return isinstance(command, str) and command.lower().startswith(("http://", "https://"))


class Address:
    """A server that is running already. Only its host is ever named: the rest may hold a key."""

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self.secrets = Secrets([("", url), *headers.items()])
        self._headers, self._status = headers, 0
        try:
            self._url = httpx2.URL(url)
        except httpx2.InvalidURL:
            text = _("its address should look like https://example.com/mcp")
            raise ValueError(text) from None

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        is_here = self._url.host == "localhost"  # a proxy can't reach this computer
        with suppress(ValueError):
            is_here = ipaddress.ip_address(self._url.host).is_loopback
        async with (
            httpx2.AsyncClient(
                headers=self._headers,
                timeout=None,  # each request has its own
                trust_env=not is_here,
                event_hooks={"request": [self._before], "response": [self._after]},
            ) as http,
            streamable_http_client(
                str(self._url),
                http_client=http,
                keep_open_on_network_error=True,
                max_sse_event_size=MAX_FILE_MEGABYTES * 1_000_000,  # the SDK's own is 1 MB
            ) as streams,
        ):
            yield streams

    async def _before(self, request: httpx2.Request) -> None:
        if request.method == "POST":
            self._status = 0
        elif request.method == "DELETE":  # the SDK would wait for ever to end a session
            request.extensions["timeout"] = httpx2.Timeout(GOODBYE_SECONDS).as_dict()

    async def _after(self, response: httpx2.Response) -> None:
        if response.request.method == "POST" and response.is_error:
            self._status = response.status_code  # which the SDK's errors leave out

    def is_lost(self, error: Exception) -> bool:
        """MCP has a 404 for a session that the server no longer knows. Many servers send a 400."""
        return isinstance(error, SessionNotFoundError) or self._status == 400

    def reason(self, error: BaseException) -> str:
        if self._status in (401, 403):
            text = _("it refused the key, or got none (HTTP {status})")
            return text.format(status=self._status)
        return _reason(error, self.secrets) + f" (HTTP {self._status})" * bool(self._status)

    def why_not(self, error: BaseException) -> str:
        text = _(
            "The server at {command} could not be used: {reason}. Check that it is running, and "
            "that this is its address for Streamable HTTP, which often ends in /mcp."
        )
        if self._status in (401, 403):
            text = _(
                "The server at {command} could not be used: {reason}. Check the key and what it "
                'may do. Most servers take it as headers={{"Authorization": "Bearer ..."}}.'
            )
        return text.format(command=self._url.netloc.decode(), reason=self.reason(error))


class Program:
    """A server that is started here. Its arguments are never named: they may hold a key."""

    def __init__(self, command: Command | MCPServer, env: Mapping[str, str], log: TextIO) -> None:
        self._server = command if isinstance(command, MCPServer) else None
        self._words = [command.name] if isinstance(command, MCPServer) else _words(command)
        self._env, self._log = env, log
        program = Path(self._words[0])  # or by mistake an address, or `KEY=...` as in a shell
        is_a_name = os.path.isdir(program.parent) and re.fullmatch(r"[\w.-]+", program.name)  # noqa: PTH112
        flags = [word if word.startswith("-") else "" for word in ["", *self._words]]
        arguments = list(zip(flags, self._words, strict=False))
        self.secrets = Secrets([*arguments[bool(is_a_name) :], *env.items()])

    def open(self) -> Any:
        if self._server:  # in this process, for trying a server out
            return self._server
        words = [sys.executable] * (Path(self._words[0]).suffix == ".py") + self._words
        env = {name: os.environ[name] for name in LOCALE_VARIABLES & os.environ.keys()}
        given = StdioServerParameters(command=words[0], args=words[1:], env={**env, **self._env})
        return stdio_client(given, self._log)

    def is_lost(self, error: Exception) -> bool:
        return isinstance(error, ConnectionClosedError)

    def reason(self, error: BaseException) -> str:
        return _reason(error, self.secrets)

    def why_not(self, error: BaseException) -> str:
        text = _("The server {command} did not start: {reason}. Try the command in a terminal.")
        name = self.secrets.out_of_error(self._words[0])
        text = text.format(command=name, reason=self.reason(error))
        self._log.seek(0)
        if said := self.secrets.out_of_error(self._log.read())[-800:].strip():
            text += "\n" + _("Its last words: {said}").format(said=said)
        return text


def _words(command: Command) -> list[str]:
    if isinstance(command, str) and not os.path.isfile(command):  # noqa: PTH113 (it may be too long)
        words = [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
    elif isinstance(command, str | os.PathLike):
        words = [os.fspath(command)]
    else:
        words = [os.fspath(word) for word in command]
    if not words:
        raise ValueError(_("its command is empty"))
    return words


def _reason(error: BaseException, secrets: Secrets) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return secrets.out_of_error(error) or type(error).__name__
