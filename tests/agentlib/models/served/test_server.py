import time
import warnings
from itertools import repeat

import pytest
from openai import OpenAI

from agentlib import Agent, Budget, ModelError, Run, describe
from agentlib.models import ChatModel, ResponsesModel
from tests.agentlib.models.fake_server import KEY, call, chat, client_for, on_loopback
from tests.agentlib.models.served import test_responses as responses

ANSWER = chat(content="Three.")
MUGS = call("stock", '{"item": "mug"}')


def stock(item: str):
    return 3


def run_with(*answers, adapter=ChatModel, **options):
    client = client_for(*answers)
    return Agent(adapter("m", client), [stock], **options).run("How many mugs?"), client.sent


def groq(written, message="'item' is missing"):
    error = {"message": message, "code": "tool_use_failed", "failed_generation": written}
    return 400, {"error": error}


@pytest.mark.parametrize(
    "written", ['{"name": "stock", "arguments": {"it": 1}}', "<function=stock>{}</function>"]
)
def test_a_missing_parameter_that_groq_refused_is_named_by_the_gate(written):
    run, _ = run_with(groq(written), ANSWER)
    (seen,) = run.observations
    assert seen.status == "invalid" and "`item`" in seen.text and "JSON" not in seen.text


@pytest.mark.parametrize(
    "written",
    [
        '{"name": "stock", "arguments": {"item": "mug"}}',
        '<function=stock{"item": "mug"}</function>',
        '{"name": "Anna"}',
        {"name": "stock"},
        None,
    ],
)
def test_a_call_that_groq_refused_never_runs_and_its_reason_reaches_model_and_person(written):
    run, sent = run_with(groq(written), ANSWER)
    _, asked, result = sent[1]["messages"]
    assert "'item' is missing" in result["content"] and asked["content"] == ""
    assert "JSON" not in result["content"] and "no tool called" not in str(run.observations)
    assert "'item' is missing" in run.events[0].reply["content"]
    assert not run.observations[0].ran and run.answer == "Three."


def test_the_reason_reaches_a_model_behind_responses_and_outlasts_saving(tmp_path):
    run, sent = run_with(groq("{", f"Bad for {KEY}."), responses.ANSWER, adapter=ResponsesModel)
    assert "Bad for [key]." in sent[1]["input"][-1]["output"]
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json").messages == run.messages


def test_a_model_that_keeps_failing_so_meets_the_budget():
    assert run_with(*[groq("{")] * 3)[0].stop == "repeats"


@pytest.mark.parametrize(
    ("status", "said", "advice"),
    [
        (400, "Invalid schema for function 'support_ticket': no items", "list of tools"),
        (400, "Invalid 'tools': array too long.", "list of tools"),
        (500, "failed on 'this tool has support, but is too long'", "fault of its own"),
        (500, "tools param requires --jinja flag", "does not support tools"),
        (400, "Function tools are not supported here. Please use /v1/responses.", "openai:m"),
        (404, "This model is only supported in v1/responses.", "openai:m"),
    ],
)
def test_advice_follows_the_fault_and_not_a_word_in_it(status, said, advice):
    with pytest.raises(ModelError, match=advice):
        run_with((status, {"error": {"message": said}}))


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (chat(content="Th", finish="model_length"), "cut off"),
        (chat(content="Th", finish="MAX_TOKENS"), "cut off"),
        (chat(content="Th", finish="error"), "broke off"),
        (chat(content="Th", finish="insufficient_system_resource"), "insufficient_system"),
        (chat(MUGS, content="Th", finish="abort"), "broke off"),
        (chat(MUGS, content="Th", finish="content_filter"), "content filter"),
        (responses.response(responses.says("Th", status="incomplete")), "cut off"),
        (
            responses.response(
                responses.says("Th"),
                responses.call("stock", '{"item": "mug"}', status="completed"),
                status="incomplete",
                incomplete_details={"reason": "content_filter"},
            ),
            "content filter",
        ),
    ],
)
def test_a_reply_that_ended_badly_says_how_what_it_cost_and_how_it_began(answer, advice):
    usage = {"usage": {"input_tokens": 20, "output_tokens": 7}}
    with pytest.raises(ModelError, match=rf"{advice}.*read: 20\. Written: 7.*began: Th"):
        run_with(answer | usage, adapter=ResponsesModel if "output" in answer else ChatModel)


@pytest.mark.parametrize("finish", [None, "", "stop", "eos", "end_turn", "STOP", "stop_sequence"])
def test_each_servers_word_for_a_good_ending_is_one(finish):
    assert run_with(chat(content="Three.", finish=finish))[0].answer == "Three."


def split(*bodies):
    return {"choices": [body["choices"][0] for body in bodies]}


REQUESTS = {
    "calls are announced, and none came": (chat(content="Looking.", finish="tool_calls"), [False]),
    "Gemini's malformed call": (chat(finish="MALFORMED_FUNCTION_CALL"), [False]),
    "a call that is only text": (chat("stock(mug)", content="Looking."), [False]),
    "a custom call": (chat({"id": "a", "custom": {"name": "stock", "input": "mug"}}), [False]),
    "a call among the parts": (chat(content=[{"type": "tool_use", "name": "stock"}]), [False]),
    "a call that is there twice": (chat(MUGS, MUGS), [True]),
    "two that are alike": (chat(*[MUGS | {"id": None}] * 2), [True, True]),
    "a call in a second choice": (split(chat(content="Looking."), chat(MUGS)), [True]),
    "a cut call, closed by the server": (
        chat(MUGS, MUGS | {"id": "b"}, finish="length"),
        [True, False],
    ),
}


@pytest.mark.parametrize(("body", "ran"), REQUESTS.values(), ids=REQUESTS)
def test_no_request_is_dropped_so_that_its_reply_passes_for_an_answer(body, ran):
    run, _ = run_with(body, ANSWER)
    assert ([o.ran for o in run.observations], run.answer) == (ran, "Three.")


def test_nor_is_an_item_that_waits_for_its_result():
    item = {"type": "custom_tool_call", "call_id": "a", "name": "stock", "input": "mug"}
    first = responses.response(responses.says("Looking."), item)
    run, _ = run_with(first, responses.ANSWER, adapter=ResponsesModel)
    assert [o.status for o in run.observations] == ["invalid"]


def test_a_refusal_is_kept_beside_the_text_and_thinking_is_kept_out_of_it():
    assert run_with(chat(content="Sure.", refusal="I can't."))[0].answer == "Sure.\nI can't."
    parts = [{"type": "reasoning", "text": "Hm."}, {"type": "text", "text": "Three"}, "."]
    run, _ = run_with(chat(content=parts))
    assert run.answer == "Three." and run.events[0].reply["raw"]["parts"] == parts


@pytest.mark.parametrize(
    ("usage", "counted"),
    [
        ({"prompt_tokens": 20, "completion_tokens": 5, "total_tokens": 925}, (20, 905, False)),
        ({"prompt_tokens": 20.0, "completion_tokens": "5"}, (20, 5, False)),
        ({"completion_tokens": 5, "total_tokens": 25}, (20, 5, False)),
        ({"prompt_tokens": 900, "completion_tokens": None}, (900, 3, False)),
    ],
)
def test_all_that_a_reply_cost_is_counted(usage, counted):
    assert run_with(ANSWER | {"usage": usage})[0].tokens == [counted]


@pytest.mark.parametrize("count", [0, -5, None, True])
def test_a_count_that_cannot_be_true_does_not_make_a_run_free(count):
    usage = {"usage": {"prompt_tokens": count, "completion_tokens": count}}
    assert run_with(chat(MUGS) | usage, budget=Budget(tokens=10))[0].stop == "tokens"


@pytest.mark.parametrize("adapter", [ChatModel, ResponsesModel])
def test_a_server_that_sends_blanks_for_ever_is_timed_out(adapter, env):
    with on_loopback(time.sleep(0.02) or piece for piece in repeat(b"\n")) as server:
        client = OpenAI(base_url=server.url, api_key="none", timeout=0.3, max_retries=0)
        with pytest.raises(ModelError, match="took too long"):
            Agent(adapter("m", client), []).run("Hi.")


def test_blanks_before_a_reply_do_no_harm(env):
    body = b'{"choices": [{"message": {"content": "Three."}}]}'
    with on_loopback(iter([b"\n", b"\n", body])) as server:
        client = OpenAI(base_url=server.url, api_key="none")
        assert Agent(ChatModel("m", client), []).run("Hi.").answer == "Three."


def counted(tokens, **more):
    return ANSWER | {"usage": {"prompt_tokens": tokens, "completion_tokens": 2}} | more


def history(results, words=1_600):
    messages = [{"role": "user", "content": "How many mugs?"}]
    for id in map(str, range(results)):
        request = {"id": id, "tool": "stock", "parameters": {"item": "mug"}}
        messages.append({"role": "assistant", "content": "", "requests": [request], "done": False})
        messages.append({"role": "tool", "id": id, "content": "mugs " * words})
    return messages


@pytest.mark.parametrize("results", [2, 6])
def test_a_prompt_that_ollama_cut_is_an_error_that_names_the_setting(results):
    model = ChatModel("m", client_for(counted(2_226), host="gpu.test:11434"))
    with pytest.raises(ModelError, match=r"2226 tokens.*OLLAMA_CONTEXT_LENGTH"):
        model(history(results), describe([stock]))


def test_a_small_cut_shows_when_the_count_stops_growing():
    answers = [counted(n, system_fingerprint="fp_ollama") for n in (3_950, 4_050, 4_040)]
    model = ChatModel("m", client_for(*answers))
    assert model(history(38, 40), [])["done"] and model(history(39, 40), [])["done"]
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
        model(history(40, 40), [])


def test_a_history_that_its_owner_shortened_was_not_cut():
    answers = [counted(n, system_fingerprint="fp_ollama") for n in (4_000, 2_000)]
    model = ChatModel("m", client_for(*answers))
    assert model(history(2), [])["done"] and model(history(3, 500), [])["done"]


def test_another_servers_low_count_is_a_warning_and_only_in_a_long_conversation():
    model = ChatModel("m", client_for(counted(20), counted(20)))
    with warnings.catch_warnings(action="error"):
        model(history(2, 100), [])
    with pytest.warns(UserWarning, match="may have cut"):
        assert model(history(2), [])["done"]
