"""Checking a request."""

from typing import Any

from agentcourse.checks import samples
from agentcourse.checks.samples import SECRET, ask, the_request
from agentcourse.checks.trial import USUAL_CAUSES, Spies, Trial, check, code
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
    for request, right, why in (
        (
            ask("get_user_data", user_id=123),
            True,
            _("Compare the request's name with the table's keys."),
        ),
        (ask("use_oven"), False, _("Compare the request's name with the table's keys.")),
        (ask("count_mugs"), True, from_the_table),
        (
            ask("get_user", user_id=1),
            False,
            _("A name that is nearly right is still not in the table."),
        ),
    ):
        spies = Spies()
        tools = spies.tools(samples.get_user_data, samples.count_mugs)
        trial = Trial(f"{the_request(request)} {_('Tools')}: {', '.join(tools)}.", code(right))
        result = trial.result(
            answer,
            request,
            tools,
            if_raises={
                KeyError: _(
                    'Looking up a missing key raises. The name is under "tool", and may not be in '
                    "the table."
                )
            },
        )
        trial.need(not spies.calls, _("A gate only looks. It must not run the tool."), spies.told())
        trial.need(isinstance(result, bool), _("Return `True` or `False`."))
        trial.need(result == right, why)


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
    for number, (given, (right, why)) in enumerate(
        zip(
            answer,
            [
                ("ok", _("`execute` converts a value that can only mean one thing.")),
                (
                    "unknown_tool",
                    _("The first gate asks whether the tool exists, before any policy."),
                ),
                ("invalid", _("The parameters are checked before the policy is asked.")),
                (
                    "failed",
                    _("The gates check a request's form. They don't know which users there are."),
                ),
            ],
            strict=True,
        ),
        1,
    ):
        trial.need(
            given == right,
            why,
            _("Request {number} is not {value}.").format(number=number, value=code(given)),
        )


def _refuses(trial: Trial, result: object) -> None:
    why = _('A refusal is text for the model, and starts with "Error".')
    trial.need(isinstance(result, str) and result.startswith("Error"), why)


def _try(
    answer: Any, request: dict[str, Any], allowed: set[str], expected: str, why: str
) -> tuple[Trial, Spies, Any]:
    spies = Spies()
    tried = f"{the_request(request)} {_('Allowed')}: {', '.join(sorted(allowed)) or _('nothing')}."
    trial = Trial(tried, expected)
    result = trial.result(
        answer,
        request,
        spies.tools(*samples.ALL),
        allowed,
        if_raises={NameError: _(USUAL_CAUSES[NameError]), Exception: why},
    )
    trial.did += " " + spies.told()
    return trial, spies, result


def _guards(answer: Any) -> None:
    """What both of the next two exercises must do."""
    for request, allowed, part in (
        (ask("get_user_data", user_id=123), {"get_user_data"}, "Anna"),
        (ask("delete_user", user_id=7), {"delete_user"}, "deleted 7"),
    ):
        why = _("Go by the `allowed` and the `tools` that you are given, not by the example's.")
        trial, spies, result = _try(
            answer, request, allowed, _("One run of the tool, and its result as text."), why
        )
        trial.need(spies.calls, why)
        trial.need(
            len(spies.calls) == 1, _("Each call runs the tool again. Keep the first result.")
        )
        trial.need(
            isinstance(result, str) and part in result,
            _("The model can only read text, and needs the result in it."),
        )
    for request, allowed, why in (
        (
            ask("delete_user", user_id=123),
            {"get_user_data"},
            _("The check must come before the call. Afterwards, the user is already gone."),
        ),
        (
            ask("count_mugs"),
            set(),
            _("Refuse whatever is not in `allowed`, even if it looks harmless."),
        ),
        (
            ask("use_oven"),
            {"use_oven"},
            _("A name can be allowed and still not exist. That takes a gate of its own."),
        ),
    ):
        trial, spies, result = _try(answer, request, allowed, _("An error, and no tool run."), why)
        refused = isinstance(result, str) and result.startswith("Error")
        through = _("A tool outside `allowed` got through. Test the request's name against it.")
        trial.need(not spies.calls, why if refused else through)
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
    for request, why in (
        (ask("get_user_data"), _("A missing or extra parameter raises at the call. Catch that.")),
        (
            ask("count_mugs", colour="red"),
            _("A missing or extra parameter raises at the call. Catch that."),
        ),
        (ask("get_report", year=1999), _("A tool can raise any kind of exception.")),
        (ask("get_report"), _("A tool can raise any kind of exception.")),
    ):
        trial, _spies, result = _try(
            answer, request, {request["tool"]}, _("An error, as text."), why
        )
        _refuses(trial, result)
        trial.need(
            SECRET not in result, _("An exception's message can hold a secret. Leave it out.")
        )
