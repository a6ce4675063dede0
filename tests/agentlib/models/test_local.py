"""A real language model. These never download one: see the README."""

from importlib.util import find_spec

import pytest

from agentcourse import watch
from agentlib import Agent, ModelError
from agentlib.models import get_model, local
from tests.agentcourse.loops import run_agent
from tests.support import GOAL, get_user_data, require

NAME = "HuggingFaceTB/SmolLM2-1.7B-Instruct"  # the smaller ones never ask for a tool


@pytest.fixture
def model():
    require(find_spec("transformers"), "needs a real model: run `python start.py local`")
    from huggingface_hub import try_to_load_from_cache

    require(try_to_load_from_cache(NAME, "model.safetensors"), f"needs {NAME}: use it once")
    return get_model(f"local:{NAME}")


def test_a_real_model_asks_reads_the_result_and_answers(model):
    run = watch(run_agent, model, [get_user_data], GOAL)
    assert [o.request["parameters"] for o in run.observations] == [{"user_id": 123}]
    assert "Anna" in run.answer and run.model == NAME and not run.faults


def test_a_conversation_that_is_too_long_is_refused(model):
    with pytest.raises(ModelError, match="has room for"):
        Agent(model, []).run("word " * 9_000)


def test_without_the_extra_the_command_to_add_it_is_named(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda name: None)
    with pytest.raises(ModelError, match=r"python start\.py local"):
        get_model("local:any")
