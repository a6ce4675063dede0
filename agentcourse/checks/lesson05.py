"""The loop."""

from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from agentcourse.checks.calling import Call
from agentcourse.checks.loops import Script, follow, mixed_luck, one_request
from agentcourse.checks.samples import ask, ask_user, reply, table
from agentcourse.checks.trial import Trial, check, code
from agentlib import Run
from agentlib.i18n import N_, _


@check(
    "05-choice",
    "choice",
    N_("Two keys tell you all that the loop needs to know."),
    N_('The text doesn\'t tell you. Look at "done" and at "requests".'),
    N_("Test for two of the three choices. What is left is the third."),
)
def choice(answer: Any) -> None:
    request = {"id": "a", **ask("count_mugs")}
    situations: list[tuple[Any, ...]] = [
        (reply(content=_("It is Anna."), done=True), "finish"),
        (reply(request), "ask"),
        (
            reply(content=_("Let me think.")),
            "write",
            (
                "finish",
                _("A reply with no requests isn't always the last. Only `done` ends the loop."),
            ),
        ),
        (
            reply(request, content=_("I will look.")),
            "ask",
            *(
                (wrong, _("A reply can have text as well as requests."))
                for wrong in ("write", "finish")
            ),
        ),
        (
            reply(request, {"id": "b", **ask_user(123)}),
            "ask",
            ("write", _("One reply can hold several requests.")),
        ),
        (
            reply(content=_("None left."), done=True),
            "finish",
            ("write", _("Go by the reply's keys, not by the example's words.")),
        ),
    ]
    for given, right, *slips in situations:
        trial = Trial(_("The reply {reply}.").format(reply=code(given)), due=right)
        result = trial.result(answer, given)
        trial.need(result in ("ask", "finish", "write"), _('Return "ask", "finish" or "write".'))
        trial.compare(result, *slips)


@check(
    "05-cycles",
    "counts",
    N_("A cycle is one call of the model, however many tools it leads to."),
    N_("Each item of the script is one reply, and each reply takes one call of the model."),
    N_("Count the requests that get through the gates. Does the loop ever reach the last item?"),
)
def cycles(answer: Any) -> None:
    trial = Trial(_("Comparing your numbers with the run."), _("Other numbers."))
    shape = _('Answer with a dict that has the keys "model" and "tools".')
    trial.given(answer, dict, shape)
    trial.need(answer.keys() == {"model", "tools"}, shape)
    trial.need(
        all(isinstance(count, int | float) for count in answer.values()),
        _("Answer with a whole number, without quotes."),
    )
    trial.need(
        answer["model"] != 5,
        _("The loop ends at the first reply that is `done`. The rest of a script is never played."),
    )
    trial.need(
        answer["model"] >= 4,
        _("Every reply takes one call: a note, a list of requests, and the answer too."),
    )
    trial.need(answer["model"] == 4, did=_("The number of the model's calls is wrong."))
    trial.need(answer["tools"] != 3, _("A request that bounces at a gate runs no tool."))
    trial.need(answer["tools"] != 1, _("One reply can hold several requests."))
    trial.need(answer["tools"] == 2, did=_("The number of tools that run is wrong."))


def _finishes(loop: Any, why_early: str = "") -> Run:
    """The situations in which any right loop gets to the model's answer."""
    train = ask("find_train", destination="Rome", origin="Oslo")
    broken = {"tool": "get_user_data", "parameters": '{"user_id": 12'}
    situations = [
        one_request(),
        Script(_("The model finishes at once."), [_("Hello!")]),
        Script(
            _("The model asks for a tool in each of three cycles."),
            [train, ask("count_mugs"), ask_user(456), "Ben, 09:41."],
        ),
        Script(
            _("The model asks for two tools in one reply, and then finishes."),
            [[_("Both, then."), ask_user(456), ask_user(123)], _("Ben and Anna.")],
        ),
        Script(
            _("The model writes a note, goes on, and asks for a tool."),
            [{"content": _("Let me think.")}, train, _("At 09:41.")],
        ),
        Script(
            _("The model asks for a tool that doesn't exist."),
            [[ask("use_oven"), train], _("No oven.")],
        ),
        Script(
            _("The model asks for a tool that raises an exception."),
            [ask("get_report"), _("No report.")],
        ),
        Script(_("The model's parameters are broken JSON."), [broken, ask_user(123), "Anna."]),
        mixed_luck(),
    ]
    runs = [follow(loop, script, why_early) for script in situations]
    return runs[0]


def _gives_up(loop: Any) -> None:
    why = _("`max_cycles` counts calls of the model: no more, and no fewer.")
    endless = [ask_user(number) for number in range(20)]
    notes = [{"content": f"Hm, {number}."} for number in range(20)]
    in_time = [ask_user(123), "Anna."]
    for told, outputs, calls, options in (
        (_("The model never finishes, and `max_cycles` is 3."), endless, 3, {"max_cycles": 3}),
        (_("The model only writes notes, and `max_cycles` is 4."), notes, 4, {"max_cycles": 4}),
        (_("The model never finishes, and `max_cycles` has its default."), endless, 10, {}),
        (_("The model never finishes, and `max_cycles` is 12."), endless, 12, {"max_cycles": 12}),
        (
            _("The model finishes in cycle 2, and `max_cycles` is 2."),
            in_time,
            None,
            {"max_cycles": 2},
        ),
    ):
        follow(loop, Script(told, outputs, calls, options), why)


def _is_a_whole_loop(loop: Any) -> Run:
    run = _finishes(loop)
    told = _("The model asks for the same thing twice, and then finishes.")
    follow(loop, Script(told, [ask_user(123), ask_user(123), _("It is Anna.")]))
    _gives_up(loop)
    return run


@check(
    "05-fix",
    "mended_agent",
    N_("The list must outlive a cycle, and only `done` ends a run."),
    N_("Where is `messages` made, and how often does that line run?"),
    N_(
        "Once that is mended: which of the model's three choices does the `if` mistake for another?"
    ),
)
def fix(answer: Any) -> Run:
    return _is_a_whole_loop(answer)


@check(
    "05-loop",
    "run_agent",
    N_("You have written an agent. Here it is at work."),
    N_(
        "Before the loop, make the list with the goal. Inside it: decide, request, execute, "
        "observe."
    ),
    N_(
        "Call `model(messages, describe(tools))`, append the reply, and return its text if it is "
        '"done".'
    ),
    N_(
        'For each request, append `{"role": "tool", "id": ..., "content": execute(request, '
        "tools).text}`."
    ),
)
def loop(answer: Any) -> Run:
    return _is_a_whole_loop(answer)


@check(
    "05-repeats",
    "impatient_agent",
    N_("`Budget(repeats=...)` does much the same, and compares the results too."),
    N_("Keep what the last reply asked for in a variable, and compare before you execute."),
    N_("Two requests never have the same id. Compare only each one's tool and parameters."),
)
def repeats(answer: Any) -> Run:
    too_strict = _(
        "Give up only if there are requests, and all the tools and the parameters are those of "
        "the reply just before."
    )
    note, mugs = {"content": "Hm."}, ask("count_mugs")
    follow(answer, one_request(), too_strict)
    for told, outputs in (
        (
            _("The model asks for user 123, then 456, and then 123 again."),
            [ask_user(123), ask_user(456), ask_user(123)],
        ),
        (
            _("The model gets user 123, and then deletes user 123."),
            [ask_user(123), ask("delete_user", user_id=123)],
        ),
        (
            _("Two replies have the same first request, and another second one."),
            [[mugs, ask_user(123)], [mugs, ask_user(456)]],
        ),
        (
            _("Two replies have the same second request, and another first one."),
            [[ask_user(123), mugs], [ask_user(456), mugs]],
        ),
        (
            _("A reply has one request more than the one before, and the next has one fewer."),
            [[mugs], [mugs, ask_user(123)], [mugs]],
        ),
        (
            _("The model asks for user 123, writes a note, and asks again."),
            [ask_user(123), note, ask_user(123)],
        ),
        (_("The model writes two notes in a row."), [note, note]),
    ):
        follow(answer, Script(told, [*outputs, _("Done.")]), too_strict)
    _finishes(answer, too_strict)
    why = _("Compare each reply's tools and parameters with the last one's. The ids always differ.")
    follow(
        answer,
        Script(_("The model asks for user 123 again and again."), [ask_user(123)], 2),
        why if _stops_at_the_same_ids(answer) else "",
    )
    there = ask("find_train", origin="Oslo", destination="Rome")
    stuck: list[tuple[str, list[Any]]] = [
        (_("The model asks for the same two tools again and again."), [[mugs, ask_user(123)]]),
        (_("The model asks again and again for a tool that doesn't exist."), [ask("use_oven")]),
        (
            _("The model repeats a request, with other words beside it."),
            [["A", mugs], ["B", mugs]],
        ),
        (
            _("The model repeats a request, and writes its parameters in another order."),
            [there, ask("find_train", destination="Rome", origin="Oslo")],
        ),
    ]
    for told, outputs in stuck:
        follow(answer, Script(told, outputs, 2))
    told = _("The model asks for a user, and then counts the mugs again and again.")
    run = follow(answer, Script(told, [ask_user(456), ask("count_mugs")], 3))
    trial = Trial(told, _("The repeated request is not run."))
    trial.run = run
    trial.need(
        sum(bool(o.ran) for o in run.observations) == 2,
        _("Compare before you execute, or the tool acts twice."),
        _("The repeated request ran."),
    )
    _gives_up(answer)
    return run


def _stops_at_the_same_ids(loop: Any) -> bool:
    """If it does, and misses a repeat that has new ids, then it compares the ids."""
    script = Script("", [ask_user(123)], same_ids=True)
    with redirect_stdout(StringIO()):
        Call(loop).make(script, table(), "?")
    return len(script.handed) == 2
