"""Tools from another program, over the Model Context Protocol. Once here, they are like any."""

import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError
from mcp.client import MCPMessage, SendNext
from mcp.server.mcpserver import MCPServer
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from agentlib.i18n import _
from agentlib.messages import Spec
from agentlib.support import listings
from agentlib.support.contents import text_of
from agentlib.support.transports import Address, Command, Program, is_url
from agentlib.tools import Effect, Tool, ToolError

MAX_PAGES = 100


class ServerError(Exception):
    """The server could not be started or reached, or would not list its tools."""


@contextmanager
def connect(
    command: Command | MCPServer,
    *,
    effects: Mapping[str, Effect] | None = None,
    timeout: float = 30,
    env: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Iterator[list[Tool]]:
    """Start a server, or reach one by its URL. Give its tools, and let go of it afterwards.

    A server's own "read only" is a claim, so a tool has only the effect that you give it in
    `effects`. The server gets none of your environment's keys, only `env` or `headers`.
    """
    if env if is_url(command) else headers:
        raise ValueError(_("`env` is for a server that a command starts, and `headers` for a URL."))
    # The SDK is async, and a notebook's thread already has an event loop, so it gets its own.
    with (
        start_blocking_portal() as portal,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log,
    ):
        try:
            way = (
                Address(str(command), headers or {})
                if is_url(command)
                else Program(command, env or {}, log)
            )
        except (ValueError, TypeError) as error:
            text = _("The server could not be used: {reason}.")
            raise ServerError(text.format(reason=error)) from None
        way.secrets.keep_out_of_logs()
        with closing(_Session(portal, way, timeout)) as session:
            try:
                session.client()
            except Exception as error:
                raise ServerError(way.why_not(error)) from None
            yield _as_tools(session, effects or {})


class _Session:
    """The connection to a server. Once it is lost, the next call makes a new one."""

    def __init__(self, portal: BlockingPortal, way: Address | Program, timeout: float) -> None:
        self.way, self.timeout, self.listing = way, timeout, _Listing()
        self._portal, self._stack = portal, ExitStack()
        self._client: Client | None = None
        self._lock = threading.Lock()  # a call that timed out may still be here
        self._is_closed = False

    def client(self) -> Client:
        with self._lock:
            if self._is_closed:
                raise RuntimeError
            if self._client is None:
                self._let_go()
                self.listing = _Listing()
                client = Client(
                    self.way.open(),
                    read_timeout_seconds=self.timeout + 1,
                    middleware=[self.listing],
                )
                self._stack.enter_context(self._portal.wrap_async_context_manager(client))
                self._portal.call(self.listing.read_every_page, client)
                self._client = client
            return self._client

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        """Only a call that was turned away for its session is repeated. Any other may have run."""
        try:
            return self._call_once(name, arguments)
        except SessionNotFoundError:
            return self._call_once(name, arguments)

    def _call_once(self, name: str, arguments: dict[str, Any]) -> Any:
        client = self.client()
        try:
            return self._portal.call(client.call_tool, name, arguments)
        except MCPError as error:
            if self.way.is_lost(error) and self._client is client:
                self._client = None
            raise

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._let_go()

    def _let_go(self) -> None:
        with suppress(Exception):  # a dead server's last complaint must not hide your own error
            self._stack.close()


class _Listing:
    """Reads the list of tools before the SDK does, which would refuse it all for one fault."""

    def __init__(self) -> None:
        self.specs: dict[str, Spec] = {}
        self.faults: list[tuple[str, str]] = []  # a tool's name, and what is wrong with it

    async def __call__(self, message: MCPMessage[Any], send: SendNext) -> dict[str, Any]:
        result = await send(message)
        if message.method != "tools/list" or not isinstance(result.get("tools"), list):
            return result
        sound = []
        for entry in result["tools"]:
            try:
                spec = listings.spec_of(entry)
            except ValueError as fault:
                self.faults.append((listings.name_in(entry), str(fault)))
            else:
                self.specs[spec["name"]] = spec
                # No output schema, or a tool that has acted could fail for its result's shape.
                sound.append({"name": spec["name"], "inputSchema": spec["parameters"]})
        return result | {"tools": sound}

    async def read_every_page(self, client: Client) -> None:
        cursors: list[str | None] = [None]
        taken: set[str] = set()
        for _page in range(MAX_PAGES):
            page = await client.list_tools(cursor=cursors[-1])
            taken |= {each.name for each in page.tools}
            # An empty cursor is a cursor, but some servers end every list with one.
            if not page.next_cursor and page.next_cursor in cursors:
                break
            cursors.append(page.next_cursor)
        else:
            raise ServerError(_("its list of tools has no end"))
        for name in self.specs.keys() - taken:  # the SDK drops what the protocol forbids
            del self.specs[name]
            self.faults.append((name, _("`{tool}` breaks a rule of MCP.").format(tool=name)))


def _as_tools(session: _Session, effects: Mapping[str, Effect]) -> list[Tool]:
    listing = session.listing
    for name in effects.keys() - listing.specs.keys() - dict(listing.faults).keys():
        text = _("`effects` names `{tool}`, and the server has only: {tools}.")
        raise ValueError(text.format(tool=name, tools=", ".join(listing.specs)))
    for _name, fault in listing.faults:
        reason = session.way.secrets.out_of_error(fault)
        warnings.warn(_("A tool was left out. {reason}").format(reason=reason), stacklevel=4)
    return [
        Tool.from_spec(
            spec, _caller(session, name), effect=effects.get(name), timeout=session.timeout
        )
        for name, spec in listing.specs.items()
    ]


def _caller(session: _Session, name: str) -> Callable[..., Any]:
    def call(**arguments: Any) -> Any:
        try:
            result = session.call(name, arguments)
        except (RuntimeError, ValueError):
            text = _("the server of `{tool}` is closed, or sent something unusable.")
            raise ToolError(text.format(tool=name)) from None
        except Exception as error:
            text = _("the server of `{tool}` gave no result: {reason}")
            if isinstance(error, ConnectionClosedError):
                text += ". " + _("The tool may have run all the same.")
            raise ToolError(text.format(tool=name, reason=session.way.reason(error))) from None
        if result.is_error:
            raise ToolError(session.way.secrets.out_of_error(text_of(result)))
        return session.way.secrets.out_of_result(text_of(result))

    return call
