"""Tools from another program, over the Model Context Protocol. Once here, they are like any."""

import json
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError
from mcp.client import MCPMessage, SendNext
from mcp.server.mcpserver import MCPServer

from agentlib.i18n import _
from agentlib.messages import Spec
from agentlib.support import listings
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
        stack, listing = ExitStack(), _Listing()
        try:
            try:
                client = Client(way.open(), read_timeout_seconds=timeout + 1, middleware=[listing])
                stack.enter_context(portal.wrap_async_context_manager(client))
                _read_every_page(portal, client)
            except Exception as error:
                raise ServerError(way.why_not(error)) from None
            yield _as_tools(portal, client, way, listing, effects or {}, timeout)
        finally:
            with suppress(Exception):  # a dead server's last complaint must not hide your own error
                stack.close()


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


def _read_every_page(portal: BlockingPortal, client: Client) -> None:
    cursor = None
    for _page in range(MAX_PAGES):
        page = portal.call(lambda at: client.list_tools(cursor=at), cursor)
        if not (cursor := page.next_cursor):
            return
    raise ServerError(_("its list of tools has no end"))


def _as_tools(
    portal: BlockingPortal,
    client: Client,
    way: Address | Program,
    listing: _Listing,
    effects: Mapping[str, Effect],
    timeout: float,
) -> list[Tool]:
    for name in effects.keys() - listing.specs.keys() - dict(listing.faults).keys():
        text = _("`effects` names `{tool}`, and the server has only: {tools}.")
        raise ValueError(text.format(tool=name, tools=", ".join(listing.specs)))
    for _name, fault in listing.faults:
        reason = way.secrets.out_of_error(fault)
        warnings.warn(_("A tool was left out. {reason}").format(reason=reason), stacklevel=4)
    return [
        Tool.from_spec(
            spec, _caller(portal, client, way, name), effect=effects.get(name), timeout=timeout
        )
        for name, spec in listing.specs.items()
    ]


def _caller(
    portal: BlockingPortal, client: Client, way: Address | Program, name: str
) -> Callable[..., Any]:
    def call(**arguments: Any) -> Any:
        try:
            result = portal.call(client.call_tool, name, arguments)
        except MCPError as error:
            text = _("the server of `{tool}` gave no result: {reason}")
            raise ToolError(text.format(tool=name, reason=way.reason(error))) from None
        except (RuntimeError, ValueError):
            text = _("the server of `{tool}` is closed, or sent something unusable.")
            raise ToolError(text.format(tool=name)) from None
        parts, data = [_as_text(part) for part in result.content], result.structured_content
        if data is not None and not _repeats(parts, data):
            parts.append(json.dumps(data, ensure_ascii=False))
        text = "\n".join(parts)
        if result.is_error:
            raise ToolError(way.secrets.out_of_error(text))
        return way.secrets.out_of_result(text)

    return call


def _repeats(parts: list[str], data: Any) -> bool:
    """Whether the text is the data once more. It may be only a summary, as "2 rooms found." is."""
    forms = [[data]]
    if isinstance(data, dict) and data.keys() == {"result"}:  # how the SDK wraps a plain value
        value = data["result"]
        forms += [[value], value] if value and isinstance(value, list) else [[value]]
    return any(len(form) == len(parts) and all(map(_says, parts, form)) for form in forms)


def _says(text: str, value: Any) -> bool:
    with suppress(ValueError, RecursionError):
        return bool(text == value or json.loads(text) == value)
    return False


def _as_text(part: Any) -> str:
    """Only text reaches the model, so it is told what else there was."""
    inner = getattr(part, "resource", part)
    if isinstance(text := getattr(inner, "text", None), str):
        return text
    about = getattr(inner, "uri", None) or getattr(inner, "mime_type", "")
    return _("[{kind}, which is not text: {about}]").format(kind=part.type, about=about)
