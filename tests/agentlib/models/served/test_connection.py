"""No test here calls a host that it names. Only its own servers, on loopback, are called."""

import pytest

from agentlib import Agent, ModelError
from agentlib.models import get_model
from agentlib.models.served.connection import PLACEHOLDER_KEY
from tests.agentlib.models.fake_server import ollama, on_loopback

pytestmark = pytest.mark.usefixtures("env")
BOTH_KEYS = "OPENAI_API_KEY=for-openai\nAGENTLIB_API_KEY=for-others\n"


@pytest.mark.parametrize("url", ["", "https://eu.api.openai.com/v1", "http://API.openai.com/v1"])
def test_openai_gets_its_own_key_and_only_over_https(url, env):
    env.write_text(f"{BOTH_KEYS}OPENAI_BASE_URL={url}", "utf-8")
    client = get_model("openai:m").client
    assert (client.api_key, client.base_url.scheme) == ("for-openai", "https")


def test_openai_never_gets_another_servers_key(env):
    env.write_text("AGENTLIB_API_KEY=for-others", "utf-8")
    with pytest.raises(ModelError, match="OPENAI_API_KEY"):
        get_model("openai:m")


@pytest.mark.parametrize("choice", ["chat:m", "openai:m"])
@pytest.mark.parametrize(
    "url",
    [
        "http://127.1:8000/v1",
        "http://gpu.home.arpa/v1",
        "https://api.openai.com.example.test/v1",
        "https://api.openai.com@example.test/v1",
    ],
)
def test_any_other_server_gets_the_other_key_or_none(choice, url, env):
    env.write_text(f"{BOTH_KEYS}OPENAI_BASE_URL={url}", "utf-8")
    assert get_model(choice).client.api_key == "for-others"
    env.write_text(f"OPENAI_API_KEY=for-openai\nOPENAI_BASE_URL={url}", "utf-8")
    assert get_model(choice).client.api_key == PLACEHOLDER_KEY


def test_a_server_that_wants_a_key_names_the_setting_and_learns_nothing_of_openais(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-openai")
    with on_loopback((401, {"error": "Who are you?"})) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        with pytest.raises(ModelError, match="Check AGENTLIB_API_KEY"):
            Agent(get_model("chat:m"), []).run("Hi.")
    assert "for-openai" not in str(server.headers[0])


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434/v1/"),
        ("0.0.0.0", "http://127.0.0.1:11434/v1/"),
        ('"0.0.0.0:8080"', "http://127.0.0.1:8080/v1/"),
        ("http://0.0.0.0:11434/", "http://127.0.0.1:11434/v1/"),
        (":8080", "http://127.0.0.1:8080/v1/"),
        ("::", "http://[::1]:11434/v1/"),
        ("[::]:8080", "http://[::1]:8080/v1/"),
        ("gpu.test/ollama", "http://gpu.test:11434/ollama/v1/"),
        ("https://gpu.test/v1/", "https://gpu.test/v1/"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert str(get_model("ollama:m").client.base_url) == url


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "0.0.0.0"])
@pytest.mark.parametrize("variable", ["HTTP_PROXY", "ALL_PROXY"])
def test_this_computer_is_not_called_through_a_proxy(variable, host, monkeypatch):
    with on_loopback(ollama("Proxy.")) as proxy, on_loopback(ollama("Me.")) as server:
        monkeypatch.setenv(variable, proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("OLLAMA_HOST", f"{host}:{server.server_port}")
        assert Agent(get_model("ollama:m"), []).run("Hi.").answer == "Me."


def test_another_computer_is(monkeypatch):
    with on_loopback(ollama("Proxy.")) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("OLLAMA_HOST", "gpu.invalid")
        assert Agent(get_model("ollama:m"), []).run("Hi.").answer == "Proxy."


def test_a_proxy_that_cannot_be_used_is_named_only_if_it_is_needed(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1")
    assert get_model("ollama:m").name == "m"
    monkeypatch.setenv("OLLAMA_HOST", "gpu.invalid")
    with pytest.raises(ModelError, match="ALL_PROXY"):
        get_model("ollama:m")
