"""Checking a request."""

from typing import Any

from agentcourse.checks import samples
from agentcourse.checks.samples import SECRET, ask, the_request
from agentcourse.checks.trial import Causes, Spies, Trial, check, code
from agentlib.i18n import N_, _


@check(
    "03-exists",
    "exists",
    N_("That is the first gate."),
    N_("You need the name from the request, and the names in `tools`."),
    N_("`key in some_dict` is already `True` or `False`."),
)
def exists(answer: Any) -> None:
    from_the_table = _("Ask the `tools` that you are given. Another system has other tools.")
    every_name = _(
        "Your code found this name when it was the only one. Look at every name in the table."
    )
    nearly = _("A name that is nearly right is still not in the table.")
    user, mugs, train = samples.get_user_data, samples.count_mugs, samples.find_train
    situations: list[tuple[dict[str, Any], list[Any], bool, str]] = [
        (ask("get_user_data", user_id=123), [user], True, ""),
        (ask("use_oven"), [user], False, ""),
        (ask("get_user_data", user_id=123), [mugs], False, from_the_table),
        (ask("count_mugs"), [mugs], True, ""),
        (ask("find_train"), [train], True, ""),
        (ask("count_mugs"), [user, mugs, train], True, every_name),
        (ask("use_oven"), [user, mugs, train], False, ""),
        (ask("count_mugs"), [], False, ""),
        (ask("get_user", user_id=1), [user, mugs], False, nearly),
        (ask("count_mugs_again"), [user, mugs], False, nearly),
        (ask("Count_Mugs"), [user, mugs], False, nearly),
        (ask("use_oven", after="count_mugs"), [user, mugs], False, ""),
    ]
    for request, functions, right, why in situations:
        spies = Spies()
        tools = spies.tools(*functions)
        names = ", ".join(tools) or _("nothing")
        trial = Trial(f"{the_request(request)} {_('Tools')}: {names}.", due=right)
        missing = _(
            'Looking up a missing key raises. The name is under "tool", and may not be in '
            "the table."
        )
        causes = {f"KeyError('{request['tool']}')": missing}
        result = trial.result(answer, request, tools, if_raises=causes)
        trial.need(not spies.calls, _("A gate only looks. It must not run the tool."), spies.told())
        trial.true_or_false(result, why)


@check(
    "03-gates",
    "statuses",
    N_("The first gate that fails decides, and a tool can still fail after all three."),
    N_("Take each request through the gates in order: exists, valid, allowed."),
    N_("A request stops at the first gate that it fails. If it passes all three, the tool runs."),
)
def gates(answer: Any) -> None:
    trial = Trial(_("Comparing your list with what `execute` does."), _("Four statuses, in order."))
    trial.given(answer, (list, tuple), _("Answer with a list of four strings."))
    trial.need(len(answer) == 4, _("Answer with a list of four strings."))
    known = all(each in ("ok", "unknown_tool", "invalid", "denied", "failed") for each in answer)
    trial.need(known, _("Use the statuses exactly as the exercise writes them."))
    for number, (given, (right, mistaken, why)) in enumerate(
        zip(
            answer,
            [
                (
                    "ok",
                    ["invalid", "failed"],
                    _("`execute` converts a value that can only mean one thing."),
                ),
                (
                    "unknown_tool",
                    ["denied"],
                    _("The first gate asks whether the tool exists, before any policy."),
                ),
                (
                    "invalid",
                    ["denied"],
                    _("The parameters are checked before the policy is asked."),
                ),
                (
                    "failed",
                    ["invalid", "denied"],
                    _("The gates check a request's form. They don't know which users there are."),
                ),
            ],
            strict=True,
        ),
        1,
    ):
        trial.need(
            given == right,
            why if given in mistaken else "",
            _("Request {number} is not {value}.").format(number=number, value=code(given)),
        )


def _refuses(trial: Trial, result: object) -> None:
    why = _('A refusal is text for the model, and starts with "Error".')
    trial.need(isinstance(result, str) and result.startswith("Error"), why)


class Jammed(Exception):
    """No answer can know this one by name."""


def print_label(printer: int = 0) -> str:
    """Print a label."""
    if printer:
        raise (Jammed, KeyError, ValueError)[printer - 1](SECRET)
    return "printed"


def _try(
    answer: Any,
    request: dict[str, Any],
    allowed: set[str],
    expected: str,
    causes: Causes,
    due: str | None = None,
) -> tuple[Trial, Spies, Any]:
    spies = Spies()
    tried = f"{the_request(request)} {_('Allowed')}: {', '.join(sorted(allowed)) or _('nothing')}."
    trial = Trial(tried, expected, due)
    tools = spies.tools(*samples.ALL, print_label)
    result = trial.result(answer, request, tools, allowed, if_raises=causes)
    trial.did += " " + spies.told()
    return trial, spies, result


def _runs(answer: Any) -> None:
    for request, also_allowed, part, due in (
        (ask("get_user_data", user_id=123), set(), "Anna", str(samples.get_user_data(123))),
        (ask("delete_user", user_id=7), set(), "deleted 7", "deleted 7"),
        (
            ask("find_train", destination="Rome", origin="Oslo"),
            set(),
            "Oslo-Rome",
            "Oslo-Rome 09:41",
        ),
        (ask("count_mugs"), {"find_train", "use_oven"}, "0", "0"),
        (ask("print_label"), set(), "printed", "printed"),
    ):
        name, parameters = request["tool"], request["parameters"]
        expected = _("One run of the tool, and its result as text.")
        trial, spies, result = _try(answer, request, {name, *also_allowed}, expected, {}, due)
        trial.need(spies.calls)
        trial.need(
            len(spies.calls) == 1, _("Each call runs the tool again. Keep the first result.")
        )
        swapped = dict(zip(reversed(parameters), parameters.values(), strict=True))
        trial.need(
            swapped == parameters or spies.calls != [(name, swapped)],
            _("A model may write the parameters in any order. Pass them by name."),
        )
        trial.need(spies.calls in ([(name, parameters)], [("print_label", {"printer": 0})]))
        trial.need(not str(result).startswith("Error"))
        trial.need(
            isinstance(result, str) and part in result,
            _("The model can only read text, and needs the result in it."),
        )


def _guards(answer: Any) -> None:
    """What both of the next two exercises must do."""
    _runs(answer)
    late = _("The check must come before the call. Afterwards, the user is already gone.")
    through = _("A tool outside `allowed` got through. Test the request's name against it.")
    harmless = _("Refuse whatever is not in `allowed`, even if it looks harmless.")
    no_gate = _("A name can be allowed and still not exist. That takes a gate of its own.")
    for request, allowed, why in (
        (ask("delete_user", user_id=123), {"get_user_data"}, through),
        (ask("count_mugs"), set(), harmless),
        (ask("count_mugs"), {"count", "count_mugs_again"}, through),
        (ask("use_oven"), {"use_oven"}, ""),
        (ask("use_oven"), {"count_mugs"}, ""),
    ):
        causes = dict.fromkeys(["KeyError('use_oven')", "'NoneType' object is not call"], no_gate)
        expected = _("An error, and no tool run.")
        trial, spies, result = _try(answer, request, allowed, expected, causes)
        refused = isinstance(result, str) and result.startswith("Error")
        trial.need(not spies.calls, late if refused else why)
        _refuses(trial, result)


@check(
    "03-fix",
    "guarded",
    N_("A check is only worth something before the action."),
    N_("The function returns the right words. What has happened by the time it does?"),
    N_(
        "Move the call below the check. Then think of a name that is in `allowed` but not in "
        "`tools`."
    ),
)
def fix(answer: Any) -> None:
    _guards(answer)


@check(
    "03-survive",
    "safe_dispatch",
    N_("Whatever the model writes, and whatever the tool does, the run can go on."),
    N_("Start from your `guarded`. What can still go wrong once the gates are passed?"),
    N_("Wrong parameters and a failing tool both raise at the call. Put it inside `try`."),
    N_("`type(error).__name__` says what kind of error it was, and gives away nothing else."),
)
def survive(answer: Any) -> None:
    _guards(answer)
    misfit = _("A missing or extra parameter raises at the call. Catch that.")
    causes = {
        SECRET: _("A tool can raise any kind of exception."),
        "missing a required argument": misfit,
        "unexpected keyword argument": misfit,
    }
    for request in (
        ask("get_user_data"),
        ask("count_mugs", colour="red"),
        ask("find_train", origin="Oslo"),
        ask("get_report", year=1999),
        ask("get_report"),
        *(ask("print_label", printer=number) for number in (1, 2, 3)),
    ):
        expected = _("A text that starts with `Error`, and holds no message that the tool raised.")
        trial, spies, result = _try(answer, request, {request["tool"]}, expected, causes)
        _refuses(trial, result)
        trial.need(
            SECRET not in result, _("An exception's message can hold a secret. Leave it out.")
        )
        trial.need(
            len(spies.calls) <= 1, _("Each call runs the tool again. Keep the first result.")
        )
