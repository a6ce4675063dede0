"""The simulated API's streams and forced choices, through the bare SDK."""

import json

import openai
import pytest
from openai.types.chat import ChatCompletionChunk
from openai.types.responses import ResponseStreamEvent
from pydantic import TypeAdapter

from agentcourse import practice_client, real_model
from agentlib import describe
from agentlib.models import ScriptedModel
from tests.agentcourse.simulated_api.test_api import validate  # noqa: F401
from tests.support import ANNA, GOAL, ask, get_user_data


def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return "Sunny."


SPECS = describe([get_user_data, get_weather])
TEXT = "Voy  a\tmirar…\n\n¡Sí! 🙂"
BOTH = ScriptedModel([[TEXT, ANNA, ask(user_id=456)]])


def chat(goal=GOAL):
    tools = [{"type": "function", "function": spec} for spec in SPECS]
    return {"model": "any", "messages": [{"role": "user", "content": goal}], "tools": tools}


def flat(goal=GOAL):
    return {"model": "any", "input": goal, "tools": [{"type": "function"} | s for s in SPECS]}


def named(name):
    return {"type": "function", "function": {"name": name}}


def events_of(api, **body):
    with api.with_streaming_response.create(**body, stream=True) as response:
        return [json.loads(line[6:]) for line in response.iter_lines() if line[:7] == "data: {"]


def test_chat_sends_arguments_in_pieces_and_the_same_each_time():
    first, second = (
        list(practice_client().chat.completions.create(**chat(), stream=True)) for _ in range(2)
    )
    calls = [call for chunk in first for call in chunk.choices[0].delta.tool_calls or ()]
    assert [call.function.arguments for call in calls] == ["", '{"', "user_id", '":', " 123", "}"]
    assert [bool(call.id) for call in calls] == [True] + 5 * [False]
    assert first == second and first[-1].choices[0].finish_reason == "tool_calls"


def test_the_sdks_own_helpers_put_the_streams_together():
    client = practice_client(BOTH)
    body = chat()
    body["tools"] = [{"type": "function", "function": SPECS[0] | {"strict": True}}]
    with client.chat.completions.stream(**body) as stream:
        message = stream.get_final_completion().choices[0].message
    assert message.content == TEXT
    assert [c.function.parsed_arguments["user_id"] for c in message.tool_calls] == [123, 456]
    with client.responses.stream(**flat()) as stream:
        so_far = {e.output_index: e.snapshot for e in stream if e.type.endswith(".delta")}
    assert so_far == {0: TEXT, 1: '{"user_id": 123}', 2: '{"user_id": 456}'}


def all_events():
    client = practice_client(BOTH)
    chunks = events_of(client.chat.completions, **chat(), stream_options={"include_usage": True})
    events = events_of(client.responses, **flat())
    cut = events_of(client.responses, **flat(), max_output_tokens=16)
    assert chunks[-1]["usage"]["total_tokens"] and cut[-1]["type"] == "response.incomplete"
    return chunks, events + cut


def test_each_event_has_a_type_of_the_sdks():
    chunks, events = all_events()
    TypeAdapter(list[ChatCompletionChunk]).validate_python(chunks)
    TypeAdapter(list[ResponseStreamEvent]).validate_python(events)


def test_each_event_follows_the_specification(validate):  # noqa: F811
    chunks, events = all_events()
    for chunk in chunks:
        validate(chunk, "CreateChatCompletionStreamResponse")
    for event in events:
        validate(event, "ResponseStreamEvent")


@pytest.mark.parametrize(
    ("goal", "choice", "call"),
    [
        ("Who is user 123 in Paris?", "get_weather", ("get_weather", '{"city": "Paris"}')),
        (GOAL, "required", ("get_user_data", '{"user_id": 123}')),
        ("Hello!", "required", ("get_user_data", "{}")),
    ],
)
def test_the_practice_model_is_forced_and_says_that_it_is_simulated(goal, choice, call):
    client, is_word = practice_client(), choice == "required"
    one = client.chat.completions.create(
        **chat(goal), tool_choice=choice if is_word else named(choice)
    )
    other = client.responses.create(
        **flat(goal), tool_choice=choice if is_word else {"type": "function", "name": choice}
    )
    found = [one.choices[0].message.tool_calls[0].function, *other.output]
    assert [(each.name, each.arguments) for each in found] == [call, call]
    assert "simulated forced choice" in one.model and one.model == other.model


@pytest.mark.parametrize("choice", ["none", "required", "get_weather"])
def test_a_real_model_gets_the_choice_and_every_tool(choice, monkeypatch):
    asked, written = [], {"text": "Hi.", "tokens": [1], "read": 1, "cut_off": False}

    def answer(self, question):
        asked.append((question["options"]["tool_choice"], len(question["tools"])))
        return written, "live"

    monkeypatch.setattr(type(real_model()), "answer", answer)
    given = named(choice) if choice == "get_weather" else choice
    practice_client(real_model()).chat.completions.create(**chat(), tool_choice=given)
    assert asked == [(choice, 2)]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (chat() | {"tool_choice": named("nonesuch")}, "not in 'tools'"),
        (chat() | {"tool_choice": "get_weather"}, "Invalid 'tool_choice'"),
        (chat() | {"tool_choice": {"type": "function", "name": "a"}}, "function' is missing"),
        (flat() | {"tool_choice": named("get_weather")}, "name' is missing"),
        (flat() | {"tool_choice": "required", "tools": []}, "only beside 'tools'"),
        (chat() | {"tool_choice": named("get_weather"), "stream": True}, "can't force it"),
    ],
)
def test_a_choice_that_cannot_be_kept_is_a_400(body, words):
    client = practice_client(BOTH)
    with pytest.raises(openai.BadRequestError) as caught:
        (client.responses if "input" in body else client.chat.completions).create(**body)
    assert words in caught.value.body["message"]
