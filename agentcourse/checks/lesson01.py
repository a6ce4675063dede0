"""The model only asks."""

import json
from typing import Any

from agentcourse.checks import samples
from agentcourse.checks.samples import ask, the_request
from agentcourse.checks.trial import Spies, Trial, check, code
from agentlib.i18n import N_, _


@check(
    "01-request",
    "ben_request",
    N_("You wrote a request, and nothing has run."),
    N_("A request says which tool, and with which values. It doesn't call anything."),
    N_('It is a dict with two keys, "tool" and "parameters". The second holds another dict.'),
)
def request(answer: Any) -> None:
    trial = Trial(_("Reading your dict as the system would."), _("A request for user 456."))
    trial.given(answer, dict, _("A request is a dict, like `model_output` in the lesson."))
    trial.need(
        answer.keys() != {"name", "id"},
        _("That is a result. You called the tool, and a model can only ask."),
    )
    trial.need(
        {"tool", "parameters"} <= answer.keys(),
        _('The system looks for the keys "tool" and "parameters".'),
    )
    trial.need(
        isinstance(answer["tool"], str),
        _("A model writes only text, so it gives the tool's name, in quotes."),
    )
    trial.need(answer["tool"] == "get_user_data", _("The name must be exactly the tool's own."))
    given = answer["parameters"]
    trial.need(
        isinstance(given, dict),
        _("The parameters are a dict, from each parameter's name to its value."),
    )
    trial.need([*given] == ["user_id"], _("Use the name of the function's own parameter."))
    trial.need(not isinstance(given["user_id"], str), _("An id is a number, so it has no quotes."))
    trial.need(isinstance(given["user_id"], int | float))
    trial.need(given["user_id"] == 456, _("That asks for somebody other than Ben."))


@check(
    "01-count",
    "times_run",
    N_("Writing, parsing and looking up run nothing. Only a call does."),
    N_("Go through the lines, and ask of each: does this one call the function?"),
    N_("`TOOLS[name]` only finds the function. It runs when brackets with arguments follow."),
)
def count(answer: Any) -> None:
    trial = Trial(_("Comparing your number with what the code does."), _("Another number."))
    trial.number(answer)
    trial.need(answer != 0, _("A request alone runs nothing, but here the system acts too."))
    trial.need(
        answer != 1, _("The system doesn't remember. The same request, run again, runs again.")
    )
    trial.need(answer != 3, _("Finding a function in the table is not yet calling it."))
    trial.need(not 4 <= answer <= 7, _("Writing a request, or parsing one, doesn't run the tool."))
    trial.need(answer == 2)


@check(
    "01-dispatch",
    "dispatch",
    N_("That line is the heart of every agent's system."),
    N_("There are two steps: find the function by its name, and then call it."),
    N_('The name is `model_output["tool"]`, and it is a key of `tools`.'),
    N_("`function(**some_dict)` passes a dict's items as named arguments. Return what that gives."),
)
def dispatch(answer: Any) -> None:
    for wanted in (
        ask("get_user_data", user_id=123),
        ask("get_user_data", user_id=456),
        ask("find_train", destination="Rome", origin="Oslo"),
        ask("count_mugs"),
        ask("get_user_data", user_id=0),
    ):
        spies, name, given = Spies(), wanted["tool"], wanted["parameters"]
        right = getattr(samples, name)(**given)
        expected = _("One run of `{tool}`, and its result: {result}.")
        trial = Trial(the_request(wanted), expected.format(tool=name, result=code(right)), right)
        by_name = _("Look the name up in `tools`, and pass each parameter under its own name.")
        others = _(
            "Other requests have other tools and parameters. Take both from the request, and "
            "the function from `tools`."
        )
        causes = {
            "KeyError('user_id')": others,
            f"KeyError('{name}')": others,
            "'str' object is not callable": by_name,
            "missing a required argument": by_name,
            "too many positional arguments": by_name,
            "unexpected keyword argument": by_name,
        }
        result = trial.call(answer, wanted, spies.tools(*samples.ALL), if_raises=causes)
        trial.need(not callable(result), _("You found the function, but didn't call it."))
        trial.did += " " + spies.told()
        trial.need(
            spies.calls,
            _(
                "The result must come from running a function out of `tools`, the argument. The "
                "lesson's `TOOLS` is another table."
            ),
        )
        trial.need(
            {ran for ran, _given in spies.calls} == {name},
            _("Only the tool that the request names should run."),
        )
        trial.need(
            len(spies.calls) == 1, _("Each call runs the tool again. Keep the first result.")
        )
        got = spies.calls[0][1]
        trial.need(
            not given or [*got.values()] != [*given],
            _("One `*` passes a dict's keys. It takes two."),
        )
        trial.need(
            given not in got.values(), _("The tool got the whole dict as one argument. Unpack it.")
        )
        trial.need(
            got == given or [*got.values()] != [*given.values()],
            _("A model may write the parameters in any order. Pass them by name."),
        )
        example = _("The values must come from the request, not from the example.")
        trial.need(got == given, example if got == {"user_id": 123} else "")
        trial.returned(result)
        as_text = _("Return the tool's result as it is. Turning it into text comes later.")
        trial.compare(result, (str(right), as_text), (json.dumps(right), as_text))


def _calls(*requests: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"name": each["tool"], "arguments": each["parameters"]} for each in requests]


def _tagged(*requests: dict[str, Any], indent: int | None = None) -> str:
    return f"<tool_call>{json.dumps(_calls(*requests), indent=indent)}</tool_call>"


@check(
    "01-parse",
    "read_requests",
    N_("Every tool-calling API does this to a model's text before you see it."),
    N_("Start with the easy case: is there a `<tool_call>` in the text at all?"),
    N_('`text.split("<tool_call>")[1]` is what follows the tag. Cut the end off in the same way.'),
    N_('`json.loads` gives a list. Make a new dict from the "name" and "arguments" of each item.'),
)
def parse(answer: Any) -> None:
    anna, train = (
        ask("get_user_data", user_id=123),
        ask("find_train", origin="Oslo", destination="Rome"),
    )
    flags = ask("add_note", urgent=True, due=None)
    note = ask("add_note", text="true [sic]", name="arguments", tags=[{"tool": "call"}])
    keys = _('Each request has the keys "tool" and "parameters", not the model\'s own.')
    example = _("The requests must come from the text, not from the example.")
    several, no_tags = (
        _("One reply can hold several requests."),
        _("A reply with no tags asks for nothing."),
    )
    # The cause is named for an error in parsing, or for one of the results that follow it.
    situations: list[tuple[Any, ...]] = [
        (_tagged(anna), [anna], ""),
        (_tagged(train), [train], ""),
        (_tagged(train, anna), [train, anna], several, [train], [anna]),
        (_tagged(anna, anna, ask("count_mugs")), [anna, anna, ask("count_mugs")], ""),
        (
            f"Let me see. {_tagged(anna)} Wait.",
            [anna],
            _("There may be words around the tags."),
            [],
        ),
        (
            f"Let me see [1]. {_tagged(anna)} Wait [2].",
            [anna],
            _("The words around the tags may hold brackets too. Find the list by its tags."),
            [],
        ),
        (_("It is Anna."), [], no_tags),
        ("", [], ""),
        (json.dumps(_calls(anna)), [], no_tags, [anna]),
        (_tagged(), [], ""),
        (
            _tagged(anna, indent=0).replace(">[", ">\n[").replace("]<", "]\n<"),
            [anna],
            _("The list may take several lines, and there may be a line break beside a tag."),
            [],
        ),
        (
            _tagged(flags),
            [flags],
            _("JSON is not Python. Give `json.loads` all of it, unchanged."),
        ),
        (_tagged(note), [note], ""),
    ]
    for text, right, why, *wrong in situations:
        trial = Trial(_("The text {text}.").format(text=code(text)), due=right)
        causes = dict.fromkeys(
            [ValueError, IndexError, "'NoneType'", "name 'true' is not defined"], why
        )
        result = trial.result(answer, text, if_raises=causes)
        trial.need(isinstance(result, list), _("Return a list, even for one request."))
        trial.need(not right or result != _calls(*right), keys)
        trial.need(right != [train] or result != [anna], example)
        trial.compare(result, *((each, why) for each in wrong))
