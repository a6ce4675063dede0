import json
import tracemalloc

import pytest
from openai.types.chat import ChatCompletionMessage

from agentcourse import read_transcript
from agentlib import Agent, Run, tool
from agentlib.models import ScriptedModel
from agentlib.views import handout, show, timeline, token_plot
from agentlib.views.picture import picture, transcript
from agentlib.views.stage import last_step, stage
from tests.transcripts import (
    as_lines,
    block_call,
    block_result,
    chat_asks,
    chat_call,
    chat_result,
    item_call,
    item_result,
    says,
    text,
    user,
)

PICTURE = {"type": "image", "source": {"type": "base64", "data": "AAAA"}}
CHAT = [
    {"role": "system", "content": "Be brief."},
    user("¿Quién?\u2028"),
    says("I'll look.", tool_calls=[chat_call("a", n=1), chat_call("b", n=2)]),
    chat_result("a", "Anna"),
    chat_result("b", "Error: nobody"),
    says("Anna."),
    user("Thanks."),
    says("Bye."),
]
ITEMS = [
    {"role": "developer", "content": "Be brief."},
    user([text("¿Quién?\u2028", "input_text")], type="message"),
    says([text("I'll look.", "output_text")], type="message", id="m1"),
    item_call("a", n=1),
    item_call("b", n=2),
    item_result("a", "Anna"),
    item_result("b", [text("Error: nobody", "input_text")]),
    says([text("Anna.", "output_text")], type="message", id="m2"),
    *CHAT[-2:],
]
BLOCKS = [
    CHAT[1],
    says([text("I'll look."), block_call("a", n=1), block_call("b", n=2)]),
    user([block_result("a", [text("Anna")]), block_result("b", "Error: nobody")]),
    *CHAT[-3:],
]


def story(runs):
    """Each request and result, in order."""
    return [
        e.request["parameters"] if e.phase == "request" else e.observation.text
        for run in runs
        for e in run.events
        if e.phase in ("request", "observe")
    ]


def from_file(folder, content, **options):
    path = folder / "log"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_transcript(path, **options)


def test_a_turn_is_the_run_that_our_own_loop_would_have_made():
    @tool
    def look(n: int) -> str:
        return "Anna"

    model = ScriptedModel([[{"tool": "look", "parameters": {"n": n}} for n in (1, 2)], "Anna."])
    ours, (theirs, last) = Agent(model, [look]).run("Who?"), read_transcript(CHAT)
    assert [(e.cycle, e.phase) for e in theirs.events] == [(e.cycle, e.phase) for e in ours.events]
    assert (theirs.stop, theirs.answer, last.goal) == ("finished", "Anna.", "Thanks.")
    assert [len(theirs.messages), len(last.messages)] == [6, 8]
    assert story(read_transcript(ours.messages)) == story([ours])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ITEMS),
        json.dumps({"system": [text("Be brief.")], "messages": BLOCKS}, indent=1),
        json.dumps({"steps": [{"seconds": 3}], "history": CHAT}),
        as_lines({"type": "response_item", "payload": item} for item in ITEMS),
        as_lines({"type": each["role"], "message": each} for each in [CHAT[0], *BLOCKS]),
        as_lines([{"messages": CHAT}]),
        as_lines(CHAT).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        as_lines(CHAT).encode("utf-16"),
    ],
    ids=range(8),
)
def test_every_shape_wrapper_and_way_of_saving_gives_the_same_runs(content, tmp_path):
    for run, due in zip(from_file(tmp_path, content), read_transcript(CHAT), strict=True):
        assert (run.events, run.messages, run.note) == (due.events, due.messages, "")


def test_a_list_may_hold_the_sdks_own_objects():
    assert story(read_transcript([*CHAT[:2], ChatCompletionMessage(**CHAT[2]), *CHAT[3:]])) == [
        {"n": 1},
        "Anna",
        {"n": 2},
        "Error: nobody",
    ]


def test_a_result_belongs_to_the_latest_reply_that_used_its_id():
    (run,) = read_transcript(
        [
            user("Go."),
            chat_asks(chat_call("x", n=1)),
            chat_asks(chat_call("x", n=2), chat_call("x", n=3)),
            chat_result("x", ""),
            {"role": "tool", "tool_call_ids": ["x"], "content": None},
        ]
    )
    assert [(o.request["parameters"]["n"], o.text) for o in run.observations] == [(2, ""), (3, "")]
    assert len({e.request["id"] for e in run.events if e.request}) == 3


def test_results_keep_the_files_order_and_none_is_made_up_or_dropped():
    runs = read_transcript(
        [
            chat_result("gone", "from before the cut"),
            user("Go."),
            chat_asks(*[chat_call(id, n=id) for id in "abc"]),
            chat_result("b", "B"),
            chat_result("a", "A"),
            user("Hurry."),
            chat_result("c", "C"),
            chat_asks(chat_call("d", n="d")),
        ]
    )
    a, b, c, d = ({"n": id} for id in "abcd")
    assert story(runs) == ["from before the cut", a, b, "B", "A", c, "C", d]
    assert runs[2].observations[0].request["parameters"] == c
    assert [run.stop for run in runs] == ["cut"] * 3


def test_one_reply_on_several_lines_is_one_cycle_and_is_counted_once():
    usage = {"input_tokens": 3, "cache_read_input_tokens": 900, "output_tokens": 7}

    def line(id, block):
        return {"message": says([block], id=id, usage=usage, model="big-1")}

    (run,) = read_transcript(
        [
            {"message": user("Skills, as the program adds them."), "isMeta": True},
            user("Go."),
            line("m1", {"type": "thinking", "thinking": "Hmm."}),
            line("m1", text("First.")),
            line("m1", block_call("a")),
            user([block_result("a", "A")]),
            line("m1", block_call("b")),
            user([block_result("b", "B"), text("A reminder.")]),
            line("m2", text("A note.")),
            line("m3", text("Done.")),
        ]
    )
    replies = [e.reply for e in run.events if e.phase == "decide"]
    assert [(r["content"], len(r["requests"])) for r in replies] == [
        ("First.", 2),
        ("A note.", 0),
        ("Done.", 0),
    ]
    assert run.tokens == [(903, 7, False)] * 3 and run.model == "big-1, from a transcript"
    assert "A reminder." not in stage(run, 4) and "A reminder." in stage(run, 8)


def test_an_agents_own_messages_in_the_users_role_begin_no_turn():
    summary = {"message": user("So far: nothing."), "isCompactSummary": True}
    (run,) = read_transcript([user("<context/>"), user("Go."), says("Hm."), summary, says("Done.")])
    assert (run.goal, run.answer, len(run.messages)) == ("Go.", "Done.", 5)


@pytest.mark.parametrize("mark", [{"stop_reason": "max_tokens"}, {"phase": "commentary"}])
def test_a_reply_that_was_not_the_last_word_is_no_answer(mark):
    (run,) = read_transcript([user("Go."), says([text("First, I")], **mark)])
    assert (run.stop, run.answer) == ("cut", None)


def test_a_result_with_no_id_goes_to_the_tool_that_it_names():
    results = [{"role": "tool", "tool_name": name, "content": name} for name in "ba"]
    (run,) = read_transcript(
        [user("Go."), chat_asks(chat_call("", "a"), chat_call("x", "b")), *results]
    )
    assert [(o.request["tool"], o.text) for o in run.observations] == [("b", "b"), ("a", "a")]


@pytest.mark.parametrize(
    "response",
    [
        says([block_call("a")]),
        {"choices": [{"message": says("Gone.")}]},
        {"output": [{"type": "function_call", "call_id": "a", "name": "f", "arguments": "{}"}]},
    ],
)
def test_each_call_in_a_proxys_log_is_one_conversation_and_its_reply_is_counted(response, tmp_path):
    call = {"request": {"messages": [user("Go.")]}, "response": response}
    assert "1 message from elsewhere" in from_file(tmp_path, json.dumps(call))[0].note
    with pytest.raises(ValueError, match="holds 2 conversations"):
        from_file(tmp_path, as_lines([call, call]))


def test_the_least_deep_list_is_the_conversation(tmp_path):
    runs = from_file(tmp_path, json.dumps({"steps": [{"messages": CHAT[:3]}], "history": CHAT}))
    assert runs[-1].answer == "Bye." and "3 messages from elsewhere" in runs[0].note


def test_the_answer_after_a_providers_own_search_is_a_cycle_of_its_own():
    search = {"type": "web_search_call", "id": "w", "status": "failed"}
    (run,) = read_transcript([user("Go."), search | {"status": "completed"}, says([text("Sun.")])])
    assert (run.answer, run.events[-1].cycle) == ("Sun.", 2)
    assert read_transcript([user("Go."), search])[0].observations[0].status == "failed"


def test_a_request_that_an_export_writes_in_two_places_is_one():
    reply = says([item_call("a", n=1)], tool_calls=[chat_call("a", n=1)])
    assert story(read_transcript([user("Go."), reply])) == [{"n": 1}]


def test_the_providers_other_kinds_of_tool_are_requests_too():
    (run,) = read_transcript(
        [
            user("Go."),
            {"type": "custom_tool_call", "call_id": "a", "name": "patch", "input": "*** Begin"},
            {"type": "custom_tool_call_output", "call_id": "a", "output": "Done"},
            {"type": "web_search_call", "status": "completed", "action": {"query": "q"}},
            {"type": "mcp_call", "id": "b", "name": "now", "arguments": "{}", "output": "noon"},
            says(
                [
                    block_call("c", query="q") | {"type": "server_tool_use"},
                    block_result("c", [{"type": "hit"}]) | {"type": "web_search_tool_result"},
                ]
            ),
        ]
    )
    assert story([run]) == [
        *["*** Begin", "Done", {"action": {"query": "q"}}, {}, "noon"],
        *[{"query": "q"}, '{"type": "hit"}'],
    ]


@pytest.mark.parametrize(
    ("result", "status"),
    [
        (block_result("a", "The user said no.", is_error=True), "failed"),
        (block_result("a", "Error: no such user"), "failed"),
        (block_result("a", "Error executing tool look: no"), "failed"),
        (block_result("a", "An error occurred while running the tool."), "failed"),
        (block_result("a", {"type": "web_search_tool_result_error"}), "failed"),
        (block_result("a", "Errors: 0"), "ok"),
        (block_result("a", "Error handling in Python: a guide"), "ok"),
        (block_result("a", "error.log: 3 KB"), "ok"),
        (block_result("a", "Traceback\nValueError: no"), "ok"),
        (block_result("a", "", is_error=False), "ok"),
    ],
)
def test_a_result_is_an_error_only_if_it_is_marked_or_starts_so(result, status):
    (run,) = read_transcript([user("Go."), says([block_call("a")]), user([result])])
    assert run.observations[0].status == status


def test_what_is_left_out_is_counted(tmp_path):
    lines = [
        {"type": "summary", "summary": "A title."},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Go."}},
        user([text("Go."), PICTURE, {"type": "hologram"}]),
        {"type": "reasoning", "summary": []},
        says([block_call("a")]),
        {"message": user("Read it for me."), "isSidechain": True},
        user([block_result("a", [PICTURE])]),
        {"message": says([text("API Error")], model="<synthetic>")},
    ]
    (run,) = from_file(tmp_path, as_lines(lines) + '{"role": "assis')
    assert run.note == (
        "Left out: 3 lines that are no messages, 2 pictures or files, 1 part of a kind that is not "
        "known, 1 piece of thinking, 1 message of a second agent, 1 line that is not JSON."
    )
    assert run.observations[0].text == "[image]" and run.note in picture(run)
    assert from_file(tmp_path, as_lines(lines[5:6]))[0].goal == "Read it for me."
    call = {"messages": [user("Go.")], "response": {"choices": [{"message": says("Gone.")}]}}
    assert "1 message from elsewhere" in from_file(tmp_path, json.dumps(call))[0].note


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not JSON or JSON Lines"),
        (b"\x89PNG\xff", "not JSON or JSON Lines"),
        (json.dumps(CHAT, indent=1)[:300], "cut short"),
        ("[" * 100_000, "not JSON or JSON Lines"),
        ("7", "no transcript"),
        ('[{"name": "Anna", "role": "user"}]', "no transcript"),
        (json.dumps([{"traj": CHAT}] * 3), "3 conversations. Choose one"),
        (as_lines([{"messages": CHAT}] * 2), "2 conversations. Choose one"),
    ],
    ids=range(8),
)
def test_a_file_that_is_not_one_transcript_is_told_why(content, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        from_file(tmp_path, content)


def test_one_of_several_conversations_is_chosen_by_its_number():
    several = [[user("One.")], [user("Two.")]]
    assert read_transcript(several, conversation=2)[0].goal == "Two."
    for number in (0, 3):
        with pytest.raises(ValueError, match="from 1 to 2"):
            read_transcript(several, conversation=number)


def test_no_picture_draws_a_gate_or_says_that_a_tool_ran(tmp_path):
    run = read_transcript([*CHAT[:5], chat_asks(chat_call("c"))])[0]
    run.save(tmp_path / "run.json")
    for each in (run, Run.load(tmp_path / "run.json")):
        stages = [stage(each, step) for step in range(last_step(each) + 1)]
        drawn = " ".join([*stages, picture(each), transcript(each), repr(timeline(each))])
        for claim in ("al-gate ", "exists?", "gates", "✓ ran", "ran, and", "did not run", "forged"):
            assert claim not in drawn
        assert "no result here" in picture(each) and "no more of this turn" in stages[-1]
    assert "Anna" in handout(run, tmp_path / "run.html").read_text("utf-8")
    assert show(run).slider.max == 10 and "2 cycles" in token_plot(run).summary


def test_many_turns_take_memory_in_step():
    def peak(turns):
        tracemalloc.start()
        read_transcript([user("Hello."), says("Hi.")] * turns)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2000) < 5 * peak(500)
