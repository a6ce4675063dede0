import asyncio
import datetime
import sqlite3
import sys
import threading

import pytest

from agentlib import ToolError, by_effect, execute, tool
from tests.support import ANNA, ask, get_user_data


def outcome_of(function, **options):
    return execute(ask("it"), {"it": tool(function, name="it", **options)})


@pytest.mark.parametrize(
    ("request_", "status", "advice"),
    [
        (ask("count_dwn", n=1), "unknown_tool", "Did you mean `count_down`?"),
        ({"parameters": {}}, "unknown_tool", "Available: count_down"),
        (ask("count_down"), "invalid", "`n` is missing"),
        (ask("count_down", n=1, m=2), "invalid", "no parameter `m`"),
        (ask("count_down", n=True), "invalid", "count_down(n: integer)"),
        (ask("count_down", n=1.5), "invalid", "can't be 1.5"),
        (ask("count_down", n=float("nan")), "invalid", "Expected"),
        ({"tool": "count_down", "parameters": '{"n": '}, "invalid", "one JSON object"),
        ({"tool": "count_down", "parameters": [1]}, "invalid", "one JSON object"),
    ],
)
def test_a_bad_request_runs_nothing_and_hears_what_would_be_right(request_, status, advice):
    ran = []

    def count_down(n: int):
        ran.append(n)

    observation = execute(request_, [count_down])
    assert (observation.status, ran) == (status, [])
    assert observation.text.startswith("Error: ") and advice in observation.text


def test_a_number_in_quotes_is_converted():
    assert execute(ask(user_id="123"), [get_user_data]).text == '{"id": 123, "name": "Anna"}'


def test_the_policy_sees_the_parameters_that_will_run():
    def refund(amount: int, note: str = "none"): ...

    seen = []
    execute(ask("refund", amount="5"), [refund], lambda tool, given: seen.append(given))
    assert seen == [{"amount": 5, "note": "none"}]


@pytest.mark.parametrize(
    "policy",
    [lambda *_: "ask", lambda *_: True, lambda *_: None, lambda *_: 1 / 0, lambda *_: sys.exit()],
)
def test_anything_but_allow_denies(policy):
    observation = execute(ANNA, [get_user_data], policy)
    assert (observation.status, observation.ran) == ("denied", False)


def test_a_policy_may_give_a_reason():
    def policy(tool, parameters):
        raise ToolError("not on Sundays.")

    assert execute(ANNA, [get_user_data], policy).text == "Error: not on Sundays."


@pytest.mark.parametrize(
    ("effect", "status"), [("read", "ok"), ("write", "denied"), (None, "denied")]
)
def test_by_effect_denies_what_it_does_not_name(effect, status):
    tools = [tool(get_user_data, effect=effect)]
    assert execute(ANNA, tools, by_effect(read="allow")).status == status


@pytest.mark.parametrize("kind", [RuntimeError, SystemExit, asyncio.CancelledError])
def test_of_an_exception_the_model_gets_only_the_type(kind):
    def fail():
        raise kind("hunter2")

    observation = outcome_of(fail)
    assert observation.status == "failed" and kind.__name__ in observation.text
    assert "hunter2" not in observation.text + repr(observation)
    assert "hunter2" in observation.detail


def looped():
    result = []
    result.append(result)
    return result


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ("as it is", "as it is"),
        ({"año": "ñ"}, '{"año": "ñ"}'),
        (None, "null"),
        (" ", "(The tool ran and returned no text.)"),
        ({datetime.date(2026, 1, 2): 1}, '{"2026-01-02": 1}'),
        (b"\xff", "b'\\xff'"),
        (looped(), "[[...]]"),
        pytest.param(iter([1, 2]), "[1, 2]", id="iterator"),
        ("\ud83d", "\\ud83d"),
    ],
    ids=ascii,
)
def test_every_result_becomes_text(result, text):
    observation = outcome_of(lambda: result)
    assert (observation.status, observation.text) == ("ok", text)


def test_a_huge_result_is_cut_in_the_middle():
    text = outcome_of(lambda: "start" + "x" * 10_000_000 + "end").text
    assert len(text) <= 8_000 and "cut here" in text
    assert text.startswith("start") and text.endswith("end")


def test_a_tool_runs_in_the_callers_thread():
    connection = sqlite3.connect(":memory:")
    assert outcome_of(lambda: connection.execute("select 7").fetchone()).text == "[7]"
    connection.close()


def test_an_async_tool_runs_inside_a_running_event_loop():
    async def answer():
        await asyncio.sleep(0)
        return 42

    async def kernel():
        return outcome_of(answer)

    assert asyncio.run(kernel()).text == "42"


def test_a_time_out_says_that_the_tool_may_still_run():
    release = threading.Event()
    observation = outcome_of(lambda: release.wait(), timeout=0.01)
    release.set()
    assert observation.status == "timeout" and "may still be running" in observation.text
