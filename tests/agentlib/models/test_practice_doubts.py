"""What the practice model can't read, it asks about or declines."""

import pytest

from agentcourse import Kitchen, Shop
from agentlib import Tool
from agentlib.models.practice.plan import Plan
from tests.agentlib.models.test_practice import DELETE, TODO, UNITS, WEATHER, calls, fake, run_of


@pytest.fixture
def shop():
    with Shop() as made:
        yield made


def talk(tools, *goals):
    """The last run of a conversation."""
    run = None
    for goal in goals:
        run = run_of(goal, tools, run.messages if run else ())
    return run


def by_schema(name, description, properties, **rest):
    schema = {"type": "object", "properties": properties, "required": [*properties], **rest}
    spec = {"name": name, "description": description, "parameters": schema}
    return Tool.from_spec(spec, lambda **given: "ok")


@pytest.mark.parametrize(
    "amount",
    [
        *("50 cents", "50%", "5 dollars", "$5", "2k", "1/2", "5 euros 50", "two and a half euros"),
        *("1,50 euros", "1.000,50 euros", "1 000 euros", ".5 euros", "5-10 euros"),
        *("50p", "5 pesos"),
    ],
)
def test_it_asks_about_an_amount_that_it_cannot_read(amount, shop):
    goal = f"Refund {amount} of order 56."
    asked = talk(shop.tools, goal)
    assert calls(asked) == [] and asked.answer.endswith("`amount` be?")
    assert calls(talk(shop.tools, goal, amount)) == []
    assert calls(talk(shop.tools, goal, "0.50")) == [("refund_order", 56, 0.5)]


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("Delete user 123 tomorrow.", "tomorrow"),
        ("Tomorrow, delete user 123.", "Tomorrow"),
        ("Delete user 123. Do it next week.", "next week"),
        ("Delete user 123 in 2 hours.", "in 2 hours"),
        ("Delete user 123 at 5pm.", "at 5pm"),
        ("Delete user 123 in 2027.", "2027"),
        ("Delete user 123 on 3/4.", "3/4"),
        ("Delete user 123 next spring.", "next spring"),
        ("Delete user 123 when she confirms.", "when"),
        ("Delete user 123 or user 456.", "or"),
        ("Delete all users except user 123.", "except"),
    ],
)
def test_it_declines_a_command_that_is_not_for_now_or_for_all(goal, words):
    run = run_of(goal, [DELETE])
    assert calls(run) == [] and f'can\'t allow for "{words}"' in run.answer


BOOK = fake("book_table", "Book a table.", date="string")
TIMER = fake("set_timer", "Set a timer.", minutes="integer")
VOLUME = fake("set_volume", "Set the volume.", level="integer")
CLOCK = fake("get_time", "Get the time in a timezone.", timezone="string")
EVENTS = fake("list_events", "List events.", [{"id": 1, "day": "Monday"}, {"id": 2, "day": "x"}])
CANCEL = fake("cancel_event", "Cancel an event.", event_id="integer")
TOOLS = [DELETE, TODO, UNITS, WEATHER, BOOK, TIMER, VOLUME, CLOCK, EVENTS, CANCEL]


@pytest.mark.parametrize(
    ("goals", "expected"),
    [
        (["Book a table tomorrow"], [("book_table", "tomorrow")]),
        (["Book a table tonight", "2031-05-06"], [("book_table", "2031-05-06")]),
        (["Add a task saying 'tea or jam tomorrow'"], [("add_task", "tea or jam tomorrow")]),
        (["Cancel the event on Monday"], [("list_events",), ("cancel_event", 1)]),
        (["Delete user 123 because she leaves tomorrow"], [("delete_user", 123)]),
        (
            ["Get the weather in Oslo tomorrow, then delete user 123"],
            [("get_weather", "Oslo"), ("delete_user", 123)],
        ),
        (["Set a timer for 5 minutes"], [("set_timer", 5)]),
        (["Set a timer for 2 hours"], []),
        (["Set a timer in 5 minutes"], [("set_timer", 5)]),
        (["Book a table on 2031-05-06"], [("book_table", "2031-05-06")]),
        (["Set the volume at 5"], [("set_volume", 5)]),
        (["Delete user 123a"], []),
        (["Next delete user 123"], [("delete_user", 123)]),
        (["Set the volume to 50%"], [("set_volume", 50)]),
        (["Convert 1,5 km to miles"], []),
        (["Get the time in Europe/Lisbon"], []),
        (["Get the time in Europe/Lisbon", "Europe/Lisbon"], [("get_time", "Europe/Lisbon")]),
        (["Get the time in 'Europe/Lisbon'"], [("get_time", "Europe/Lisbon")]),
    ],
)
def test_it_doubts_only_what_it_has_no_place_for(goals, expected):
    assert calls(talk(TOOLS, *goals)) == expected


@pytest.mark.parametrize(
    "goal", ["Reembolsa 50 céntimos del pedido 56", "Elimina al usuario 123 mañana"]
)
def test_it_doubts_in_spanish_too(goal, monkeypatch):
    monkeypatch.setenv("AGENTLIB_LANG", "es")
    with Shop() as shop:
        run = run_of(goal, shop.tools)
    assert "`amount`" in run.answer or "«mañana»" in run.answer
    assert calls(run) == []


@pytest.mark.parametrize(
    ("language", "goal", "words"),
    [
        ("en", "Don't use the stove. Make soup.", "Don't use the stove"),
        ("en", "Make soup. Never touch the stove!", "Never touch the stove"),
        ("en", "Make soup, but not on the stove.", "not on the stove"),
        ("en", "Make soup and avoid the stove.", "avoid the stove"),
        ("en", "No stove. Make soup.", "No stove"),
        ("en", "The stove mustn't be used. Make soup.", "The stove mustn't be"),
        ("en", "Do not use the oven, the grill or the stove. Make soup.", "grill or the stove"),
        ("en", "Don\u2019t open the fridge. Make soup.", "open the fridge"),
        ("en", "Make soup. No, don't.", "don't"),
        ("es", "No uses el fogón. Haz sopa.", "No uses el fogón"),
        ("es", "Haz sopa, pero no en la estufa.", "no en la estufa"),
        ("es", "Haz sopa sin fogón.", "sin fogón"),
        ("es", "El fogón está prohibido. Haz sopa.", "El fogón está prohibido"),
        ("es", "No piques nada. Haz sopa.", "No piques nada"),
    ],
)
def test_it_declines_to_use_a_tool_that_the_goal_forbids(language, goal, words, monkeypatch):
    monkeypatch.setenv("AGENTLIB_LANG", language)
    run = run_of(goal, Kitchen().tools)
    assert calls(run) == [] and words in run.answer


def test_a_prohibition_that_names_a_tool_holds_for_the_rest_of_the_conversation():
    run = talk(Kitchen().tools, "Don't use the stove.", "Open the fridge.", "Make soup.")
    assert calls(run) == [] and "Don't use the stove" in run.answer
    assert calls(talk(Kitchen().tools, "No, don't.", "Make soup."))[-1] == ("cook_on_stove",)


def test_a_forbidden_tool_is_no_stand_in_for_one_that_fails():
    kitchen = Kitchen()
    kitchen.break_stove()
    run = run_of("Don't use the microwave. Make soup.", kitchen.tools)
    assert calls(run)[-1] == ("cook_on_stove",) and "Don't use the microwave" in run.answer


@pytest.mark.parametrize(
    ("goal", "last"),
    [
        ("Don't make soup on the stove. Make soup in the microwave.", "cook_in_microwave"),
        ("Don't use the microwave. Make soup.", "cook_on_stove"),
        ("The door doesn't open, and it did not open before. Make soup.", "cook_on_stove"),
        ("Don't worry. Make soup.", "cook_on_stove"),
        ("Don't delete user 123. Who is user 123?", "get_user_data"),
        ("Order 55 did not arrive. Refund 5 euros of order 55.", "refund_order"),
        ("Email anna@example.com saying Do not email us.", "send_email"),
    ],
)
def test_a_prohibition_leaves_the_other_tools_free(goal, last, shop):
    run = run_of(goal, [*Kitchen().tools.values(), *shop.tools.values()])
    assert calls(run)[-1][0] == last and run.observations[-1].status == "ok"


REF = {"$ref": "#/$defs/Size"}


@pytest.mark.parametrize(
    "size",
    [
        REF,
        {"allOf": [REF]},
        {"anyOf": [{"type": "null"}, REF]},
        {"oneOf": [{"const": "small"}, {"const": "large"}]},
    ],
)
def test_it_keeps_to_an_enum_however_that_is_written(size):
    sizes = {"$defs": {"Size": {"type": "string", "enum": ["small", "large"]}}}
    tools = [by_schema("get_price", "Get the price of a pizza.", {"size": size}, **sizes)]
    assert calls(talk(tools, "Get the price of a large pizza")) == [("get_price", "large")]
    assert calls(talk(tools, "Get the price of a Huge pizza")) == []
    assert calls(talk(tools, "Get the price of a Huge pizza", "huge")) == []
    assert calls(talk(tools, "Get the price of a Huge pizza", "Small")) == [("get_price", "small")]


@pytest.mark.parametrize(
    "nullable",
    [
        lambda kind: {"type": ["null", kind]},
        lambda kind: {"anyOf": [{"type": "null"}, {"type": kind}]},
    ],
)
def test_a_nullable_field_is_filled_or_null(nullable):
    fields = {"order_id": nullable("integer"), "note": nullable("string")}
    tools = [by_schema("get_order", "Get an order.", fields)]
    assert calls(talk(tools, "Get order 55")) == [("get_order", 55, None)]


def test_it_tries_each_tool_once_in_a_search_for_a_value(monkeypatch):
    nouns = "order user invoice parcel ticket product shop coupon review basket".split()  # noqa: SIM905
    about = f"Get it with its {', '.join(nouns)}."
    tools = [fake(f"get_{noun}", about, **{f"{noun}_id": "integer"}) for noun in nouns]
    tried, use = [], Plan._use

    def counted(plan, card, *rest):
        tried.append(card.name)
        assert len(tried) <= len(tools)
        use(plan, card, *rest)

    monkeypatch.setattr(Plan, "_use", counted)
    assert run_of("Show my order", tools).answer.endswith("`order_id` be?")


PARCEL = "Where is the parcel of order 56?"


@pytest.mark.parametrize(
    ("goals", "last"),
    [
        ([PARCEL, "Delete Anna"], ("delete_user", 123)),
        ([PARCEL, "Delete Zoe"], ("find_user", "Zoe")),
        ([PARCEL, "Where is the parcel of order 55?"], ("track_parcel", "PX1001")),
        ([PARCEL, "list the orders of anna"], ("list_orders", 123)),
        ([PARCEL, "Delete its owner"], ("delete_user", 789)),
        (["Get user 123", "List her orders"], ("list_orders", 123)),
        (["Get order 56, then delete Anna"], ("delete_user", 123)),
        (["Get order 56. Where is the parcel of order 55?"], ("track_parcel", "PX1001")),
        (["Refund order 56", "Refund 5 euros of order 55"], ("refund_order", 55, 5)),
        (["Refund order 56", "Refund 5 euros"], ("refund_order", 56, 5)),
    ],
)
def test_what_a_goal_names_wins_over_what_was_seen_before(goals, last, shop):
    assert calls(talk(shop.tools, *goals))[-1] == last


def test_with_no_way_to_look_a_name_up_it_goes_by_memory_only_for_that_name(shop):
    tools = [shop.tools["get_user_data"], shop.tools["delete_user"]]
    assert talk(tools, "Get user 123", "Delete Ben").answer.endswith("`user_id` be?")
    assert calls(talk(tools, "Get user 123", "Delete Anna")) == [("delete_user", 123)]


def test_it_asks_where_a_pronoun_and_a_value_point_different_ways(shop):
    assert calls(talk(shop.tools, "Get user 123", "Email her about order 56")) == []
