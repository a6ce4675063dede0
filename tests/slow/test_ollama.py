"""A real Ollama server on loopback, with a real model imported from Hugging Face's files."""

import hashlib
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from agentlib import Agent, ModelError
from agentlib.models import ChatModel, ResponsesModel, get_model, listening
from tests.support import GOAL, ROOT, SMOLLM, free_port, get_user_data, model_folder, require

MODELFILE = ROOT / ".ci/Modelfile"
NAME = f"smollm2-{hashlib.sha256(MODELFILE.read_bytes()).hexdigest()[:8]}"
STORE = Path.home() / ".cache/agentcourse/ollama"  # kept, so that the import happens once


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    require(shutil.which("ollama"), "needs ollama on the PATH")
    weights = model_folder(SMOLLM)
    address = f"127.0.0.1:{free_port()}"
    env = os.environ | {"OLLAMA_HOST": address, "OLLAMA_MODELS": str(STORE), "OLLAMA_NO_CLOUD": "1"}

    def ollama(*words, **options):
        return subprocess.run(["ollama", *words], env=env, capture_output=True, **options)

    server = subprocess.Popen(
        ["ollama", "serve"], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        assert any(time.sleep(0.2) or ollama("list").returncode == 0 for _ in range(150))
        if ollama("show", NAME).returncode:
            folder = shutil.copytree(weights, tmp_path_factory.mktemp("ollama") / "model")
            shutil.copy(MODELFILE, folder)
            made = ollama("create", NAME, cwd=folder)
            shutil.rmtree(folder)
            assert made.returncode == 0, made.stderr[-500:]
        yield address
    finally:
        server.terminate()
        server.wait(30)


@pytest.fixture
def client(host, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)
    return get_model(f"ollama:{NAME}").client


def own_api(name, client, **options):
    return get_model(f"ollama:{name}", **options)


EACH_API = pytest.mark.parametrize("adapter", [own_api, ChatModel, ResponsesModel])


@pytest.mark.parametrize("adapter", [ChatModel, ResponsesModel])
def test_a_request_its_result_and_the_next_reply(adapter, client):
    run = Agent(adapter(NAME, client), [get_user_data]).run(GOAL)
    assert [(o.request["parameters"], o.status) for o in run.observations] == [
        ({"user_id": 123}, "ok")
    ]
    assert "Anna" in run.answer and run.events[0].reply["usage"]["input_tokens"] > 50


@EACH_API
def test_a_streamed_request_runs_and_the_answer_comes_in_pieces(adapter, client):
    pieces, model = [], adapter(NAME, client, stream=True, temperature=0)
    with listening(pieces.append, prose_only=True):
        run = Agent(model, [get_user_data]).run(GOAL)
    assert [(o.request["parameters"], o.status) for o in run.observations] == [
        ({"user_id": 123}, "ok")
    ]
    replies = [message for message in run.messages if message["role"] == "assistant"]
    assert "".join(pieces) == "".join(reply["content"] for reply in replies) and len(pieces) > 3
    assert "Anna" in run.answer and all(reply["usage"]["input_tokens"] > 50 for reply in replies)


@EACH_API
def test_an_unknown_model_is_named(adapter, client):
    with pytest.raises(ModelError, match="has no model called nonesuch"):
        Agent(adapter("nonesuch", client), []).run(GOAL)


def after(*results):
    messages = [{"role": "user", "content": GOAL}]
    for id, result in enumerate(results):
        request = {"id": f"call0000{id}", "tool": "get_user_data", "parameters": {"user_id": 123}}
        messages.append({"role": "assistant", "content": "", "requests": [request], "done": False})
        messages.append({"role": "tool", "id": request["id"], "content": result})
    return messages


@pytest.mark.parametrize("adapter", [ChatModel, ResponsesModel])
def test_a_prompt_that_ollama_cuts_is_noticed(adapter, client):
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
        adapter(NAME, client)(after("Anna " * 20_000, "Anna"), [])  # past the model's limit


def test_a_cut_that_no_count_would_show_is_forbidden(client):
    messages = after("1234567890" * 420, "Anna")  # a token a digit, so just past the default 4,096
    assert ChatModel(NAME, client, max_tokens=50)(messages, [])["usage"]["input_tokens"] < 200
    with pytest.raises(ModelError, match=r"too long for the context.*num_ctx"):
        own_api(NAME, client)(messages, [])


def test_a_reply_that_fills_the_context_ends_and_pushes_nothing_out(client):
    story = [{"role": "user", "content": "Tell me a long story."}]
    with pytest.raises(ModelError, match=r"cut off.*num_ctx.*Written: \d\d?\."):
        own_api(NAME, client, num_ctx=32)(story, [])
