"""A real language model."""

import pytest

from agentcourse import watch
from agentlib import Agent, ModelError
from agentlib.models import get_model, local
from tests.agentcourse.loops import run_agent
from tests.support import GOAL, REAL_MODEL, get_user_data, real_model_folder


@pytest.fixture
def model():
    real_model_folder()
    return get_model(f"local:{REAL_MODEL}")


def test_a_real_model_asks_reads_the_result_and_answers(model):
    run = watch(run_agent, model, [get_user_data], GOAL)
    assert [o.request["parameters"] for o in run.observations] == [{"user_id": 123}]
    assert "Anna" in run.answer and run.model == REAL_MODEL and not run.faults


def test_a_conversation_that_is_too_long_is_refused(model):
    with pytest.raises(ModelError, match="has room for"):
        Agent(model, []).run("word " * 9_000)


def test_without_the_extra_the_command_to_add_it_is_named(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda name: None)
    with pytest.raises(ModelError, match=r"python start\.py local"):
        get_model("local:any")
