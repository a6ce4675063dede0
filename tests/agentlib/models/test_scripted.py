import pytest

from agentlib import Agent
from agentlib.models import ScriptedModel
from tests.support import ANNA, GOAL, ask, get_user_data


def test_a_script_can_be_played_again():
    agent = Agent(ScriptedModel([ANNA, "Anna."]), [get_user_data])
    assert agent.run(GOAL) == agent.run(GOAL)


def test_a_list_is_one_reply():
    reply = ScriptedModel([["Both.", ANNA, ask(user_id=456)]])([], [])
    assert (reply["content"], len(reply["requests"]), reply["done"]) == ("Both.", 2, False)


@pytest.mark.parametrize("script", ["Anna.", [7], [{"name": "get_user_data"}]])
def test_a_bad_script_is_refused_at_once(script):
    with pytest.raises(TypeError, match="script"):
        ScriptedModel(script)
