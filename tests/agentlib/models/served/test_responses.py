import pytest

from agentlib import Agent, ModelError
from agentlib.models import ResponsesModel
from tests.agentlib.models.fake_server import MALFORMED, client_for
from tests.support import GOAL, get_user_data


def response(*output, **more):
    return {"object": "response", "status": "completed", "output": list(output), **more}


def call(name="get_user_data", arguments='{"user_id": 123}', call_id="call_1", **more):
    return {
        "type": "function_call",
        "call_id": call_id,
        "name": name,
        "arguments": arguments,
        **more,
    }


def says(text, **more):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **more}


def list_users(country: str = ""):
    return ["Anna"]


ANSWER = response(says("Anna."))
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}


def run_with(*answers):
    client = client_for(*answers)
    run = Agent(ResponsesModel("m", client), [get_user_data, list_users]).run(GOAL)
    items = client.sent[-1]["input"]
    calls, outputs = (
        [i for i in items if i.get("type") == t] for t in ("function_call", "function_call_output")
    )
    ids = [each["call_id"] for each in calls]
    assert ids == [each["call_id"] for each in outputs] and all(ids) and len({*ids}) == len(ids)
    assert all(each["arguments"].endswith("}") and "." not in each["name"] for each in calls)
    return run, client.sent


def test_it_sends_few_parameters_and_asks_the_server_to_keep_nothing():
    run, sent = run_with(response(call(), usage={"input_tokens": 9, "output_tokens": 2}), ANSWER)
    assert run.answer == "Anna." and run.events[0].reply["usage"]["input_tokens"] == 9
    assert sent[0].keys() == {"model", "input", "tools", "store"}
    assert sent[0]["store"] is False and sent[0]["tools"][0]["strict"] is False


QUIRKS = {
    "empty string for no arguments": (response(call("list_users", "")), ["ok"]),
    "null for no arguments": (response(call("list_users", None)), ["ok"]),
    "arguments as an object": (response(call(arguments={"user_id": 123})), ["ok"]),
    "no id": (response(call(call_id=None)), ["ok"]),
    "one id for two calls": (response(call(), call("list_users", "{}")), ["ok", "ok"]),
    "cut short": (response(call("list_users", '{"country": "E'), status="incomplete"), ["invalid"]),
    "cut before the arguments": (
        response(call("list_users", "", status="incomplete")),
        ["invalid"],
    ),
    "an invented tool": (response(call("web.search", "{}", "x"), call()), ["unknown_tool", "ok"]),
    "an item of a new kind": (response({"type": "novelty"}, call()), ["ok"]),
    "a malformed call as a 400": (MALFORMED, ["invalid"]),
}


@pytest.mark.parametrize(("body", "statuses"), QUIRKS.values(), ids=QUIRKS)
def test_a_servers_quirk_never_runs_a_tool_wrongly(body, statuses):
    run, _ = run_with(body, ANSWER)
    assert (run.stop, [o.status for o in run.observations]) == ("finished", statuses)


def test_reasoning_goes_back_in_order_without_its_status_and_only_to_its_own_server():
    first = response(
        THOUGHT | {"status": "completed"}, says("Looking.", phase="commentary"), call()
    )
    run, sent = run_with(first, ANSWER)
    _, thought, said, asked, _ = sent[1]["input"]
    assert (thought, said["phase"], asked["name"]) == (THOUGHT, "commentary", "get_user_data")
    other = client_for(ANSWER, host="other.test")
    Agent(ResponsesModel("m", other), []).run("Thanks.", history=run.messages)
    assert "sealed" not in str(other.sent) and "Looking." in str(other.sent)


def test_commentary_is_not_the_answer():
    last = response(says("Nearly.", phase="commentary"), says("Anna.", phase="final_answer"))
    run, _ = run_with(response(says("Hm.", phase="commentary")), last)
    assert (run.answer, len(run.events)) == ("Anna.", 2)


def test_a_refusal_is_text_and_nothing_at_all_is_empty():
    refusal = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}
    assert run_with(response(refusal))[0].answer == "No."
    assert run_with(response())[0].stop == "empty"


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (
            response(status="failed", error={"code": "rate_limit_exceeded", "message": "No"}),
            "rate limit",
        ),
        (response(status="failed"), "sent no reply"),
        (response(says("It is An"), status="incomplete"), "cut off"),
        (response(THOUGHT, status="incomplete"), "cut off"),
        ((200, "<h1>Welcome</h1>"), "other than a reply"),
        ({"hello": "world"}, "sent no reply"),
    ],
)
def test_a_failure_that_the_sdk_does_not_raise_is_a_model_error(answer, advice):
    with pytest.raises(ModelError, match=advice):
        run_with(answer)
