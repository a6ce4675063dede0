from typing import Literal

import pytest

from agentcourse import Kitchen
from agentlib.views import BeTheModel
from tests.support import GOAL, get_user_data


def ask(seat, label, **fields):
    seat.form.request.choice.label = label
    for name, value in fields.items():
        seat.form.request.fields[name].value = value
    seat.form.ask()
    return seat.run.observations[-1]


def write(seat, text, done):
    seat.form.text.value = text
    seat.form.write(done)


def test_the_learner_sees_nothing_of_the_world():
    html = BeTheModel(Kitchen("chopped").tools, "Make soup.").screen.value
    assert "Needs chopped vegetables." in html and "al-thing" not in html and "al-gate" not in html


def test_all_three_choices_and_then_both_runs():
    kitchen = Kitchen()
    seat = BeTheModel(kitchen.tools, "Make soup.")
    write(seat, "Let me look.", done=False)
    ask(seat, "open_fridge")
    write(seat, "I give up.", done=True)
    assert (seat.run.answer, seat.run.events[-1].cycle) == ("I give up.", 3)
    assert "The soup is ready." in seat.screen.value and "I give up." in seat.screen.value
    assert kitchen.state.taken_out and not kitchen.state.soup  # as the learner left it
    seat.start()
    assert kitchen.state == Kitchen().state and seat.run.events == []


def test_the_form_sends_typed_values():
    def order(code: str, count: int, size: Literal["s", "l"], rush: bool, tags: list[str] = ()):
        return [code, count, size, rush, tags]

    seen = ask(BeTheModel([order], GOAL), "order", code="007", count="2", size='"l"', rush="true")
    assert seen.text == '["007", 2, "l", true, []]'


def test_blank_forms_get_a_notice_or_the_systems_own_refusal():
    seat = BeTheModel([get_user_data], GOAL)
    for action, words in [
        (seat.form.ask, "choose one first"),
        (lambda: seat.form.write(True), "Write some"),
    ]:
        action()
        assert seat.run.events == [] and words in seat.notice.value
    assert "`user_id` is missing" in ask(seat, "get_user_data").text


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ('{"tool": "get_user_data", "parameters": {"user_id": 123}}', "ok"),
        ('{"tool": "get_user_data", "parameters": {"user_id": ', "invalid"),
        ('{"tool": "use_oven", "parameters": {}}', "unknown_tool"),
    ],
)
def test_raw_text_goes_through_the_gates(text, status):
    assert (
        ask(BeTheModel([get_user_data], GOAL), "(write it as raw text)", raw=text).status == status
    )


@pytest.mark.parametrize("chosen", ["123", "456"])
def test_neither_a_double_click_nor_the_comparison_acts_twice(chosen):
    deleted = []

    def delete_user(user_id: int):
        """Delete a user."""
        deleted.append(user_id)

    seat = BeTheModel([delete_user], "Delete user 123.")
    ask(seat, "delete_user", user_id=chosen)
    seat.form.ask()
    write(seat, "Done.", done=True)
    assert deleted == [int(chosen)] and len(seat.practice_run.observations) == 1


def test_the_comparison_runs_no_tool_that_is_not_known_to_read():
    fed = []
    seat = BeTheModel({"feed_cat": lambda: fed.append(1)}, "Feed the cat.")
    write(seat, "No.", done=True)
    assert fed == [] and "held back" in seat.practice_run.observations[0].text


def test_the_comparison_gets_the_same_results_from_async_tools_and_generators():
    async def get_time():
        return "noon"

    def list_users():
        yield "Anna"

    for function, goal, text in [
        (get_time, "Get the time.", "noon"),
        (list_users, "List the users.", '["Anna"]'),
    ]:
        seat = BeTheModel([function], goal)
        assert ask(seat, function.__name__).text == text
        write(seat, "Done.", done=True)
        assert seat.practice_run.observations[0].text == text
