"""A client for a server's address: which key it carries, and whether it goes through a proxy."""

import json
import re
import socket
from contextlib import suppress
from importlib import import_module
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from agentlib.i18n import _
from agentlib.messages import ModelError
from agentlib.models.served.refusals import as_malformed_call, read_fault
from agentlib.models.settings import setting

if TYPE_CHECKING:  # the SDK takes a second to load, so each function imports it when called
    from openai import OpenAI

OPENAI_URL = "https://api.openai.com/v1"
OLLAMA_PORT = 11434
PLACEHOLDER_KEY = "no-key-needed"
TIMEOUT_SECONDS = 120
SDK_HEADER = re.compile(r"X-Stainless-|Accept|Content-Type|User-Agent")


def http_library() -> Any:
    """The one that the installed SDK is built on."""
    import openai

    return import_module("httpx" if openai.__version__.startswith("2.") else "httpx2")


def connect(url: str | None = None, key: str | None = None) -> "OpenAI":
    """A client for `url`, by default the one in OPENAI_BASE_URL, or else OpenAI's own."""
    from openai import OpenAI

    address = _address(url or setting("OPENAI_BASE_URL") or OPENAI_URL)
    if is_openai(address.host):
        address = address.copy_with(scheme="https")  # its key never travels in the clear
    client = OpenAI(
        base_url=address,
        api_key=_checked(key or _key(address.host)),
        timeout=TIMEOUT_SECONDS,
        max_retries=1,
        http_client=_http_client(address.host),
    )
    if not is_openai(
        address.host
    ):  # the SDK takes these two from the environment, whatever the server
        client.organization = client.project = None
    return client


def connect_to_ollama() -> "OpenAI":
    """OLLAMA_HOST is Ollama's own setting, and may leave out the scheme, the host and the port."""
    url = setting("OLLAMA_HOST").strip("\"'")
    if "://" not in url:
        host, slash, path = url.partition("/")
        if isinstance(_ip(host), IPv6Address):
            host = f"[{host}]"
        if ":" not in host.rpartition("]")[2]:
            host += f":{OLLAMA_PORT}"
        url = f"http://{'127.0.0.1' if host.startswith(':') else ''}{host}{slash}{path}"
    client = connect(url.rstrip("/").removesuffix("/v1") + "/v1", PLACEHOLDER_KEY)
    vars(client)["is_ollama"] = True
    return client


def given_to(client: "OpenAI", options: dict[str, Any]) -> list[tuple[str, object]]:
    """All that a call carries beside its body, by name. Any of it may be a key."""
    headers = {**client.default_headers, **options.get("extra_headers", {})}
    query = {**client.default_query, **options.get("extra_query", {})}
    given = [*headers.items(), *query.items(), ("key", client.api_key), ("", str(client.base_url))]
    return [(n, v) for n, v in given if isinstance(v, str) and not SDK_HEADER.match(n)]


def is_openai(host: str) -> bool:
    return re.fullmatch(r"([\w-]+\.)?api\.openai\.com\.?", host) is not None


def _key(host: str) -> str:
    """OPENAI_API_KEY is for OpenAI alone, and AGENTLIB_API_KEY is for every other server."""
    if is_openai(host):
        return setting("OPENAI_API_KEY")
    return setting("AGENTLIB_API_KEY") or PLACEHOLDER_KEY


def _checked(key: str) -> str:
    if not key:
        raise ModelError(
            _(
                "This model needs a key. Put OPENAI_API_KEY=... in the course's .env file, "
                "or set AGENTLIB_MODEL=practice to go on without one."
            )
        )
    if not re.fullmatch(r"[!-~]+", key):
        raise ModelError(_("The key holds a space or a character that no key has. Paste it again."))
    return key


def _address(url: str) -> Any:
    http = http_library()
    # A port may be no number, or a bracket left open.
    with suppress(ValueError, http.InvalidURL):
        parts, address = urlsplit(url), http.URL(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            # 0.0.0.0 tells a server to listen everywhere. It is no place to connect to.
            if (ip := _ip(address.host)) is not None and ip.is_unspecified:
                return address.copy_with(host="127.0.0.1" if ip.version == 4 else "::1")
            return address
    raise ModelError(_("A server's address looks like http://localhost:1234/v1. Check .env."))


def _ip(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        ip = ip_address(host)
        return getattr(ip, "ipv4_mapped", None) or ip
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))  # a short form, such as 127.1
    return None


def _is_this_computer(host: str) -> bool:
    if (ip := _ip(host)) is not None:
        return ip.is_loopback
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _http_client(host: str) -> Any:
    from openai import DefaultHttpxClient

    # A client that is given its transport takes no proxy from the environment.
    direct = http_library().HTTPTransport() if _is_this_computer(host) else None
    try:
        return DefaultHttpxClient(transport=direct, event_hooks={"response": [_keep_mistakes]})
    except (ValueError, ImportError, http_library().InvalidURL):
        text = _("The proxy can't be used. Check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY.")
        raise ModelError(text) from None


def _keep_mistakes(response: Any) -> None:
    """The SDK quietly repeats a call after a 500. If the fault was the model's, it should hear."""
    if response.status_code == 500:
        with suppress(ValueError, RecursionError):
            if as_malformed_call(500, read_fault(json.loads(response.read()))):
                response.headers["x-should-retry"] = "false"
