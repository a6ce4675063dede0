"""A real model."""

from functools import wraps
from typing import Any

from agentcourse.checks import samples
from agentcourse.checks.loops import Script, WrongApi, follow, one_request
from agentcourse.checks.samples import ask, ask_user
from agentcourse.checks.trial import Trial, check, code
from agentcourse.simulated_api import practice_client
from agentlib import Run, describe
from agentlib.i18n import N_, _
from agentlib.messages import Spec


@check(
    "07-tools",
    "to_chat_tools",
    N_("The same specs, in the API's envelope."),
    N_("Each spec goes, whole, inside a dict that says what type of tool it is."),
    N_('That dict has the keys "type" and "function". Make one for each spec.'),
)
def tools(answer: Any) -> None:
    for names in (["get_user_data"], ["find_train", "count_mugs"], ["get_report"], []):
        specs = describe([samples.table()[name] for name in names])
        trial = Trial(
            _("The specs of {names}.").format(names=code(names)), _("A list for `tools=`.")
        )
        result = trial.result(answer, specs)
        trial.need(
            isinstance(result, list) and all(isinstance(each, dict) for each in result),
            _("Return a list of dicts."),
        )
        trial.need(
            all(each.get("type") == "function" for each in result),
            _('Each tool must say that its "type" is "function".'),
        )
        trial.need(
            all("function" in each or "name" not in each for each in result),
            _("A flat spec is for Responses. Chat Completions nests it."),
        )
        inside = [each.get("function") for each in result]
        trial.need(
            names != ["get_report"] or not any(_is_strict(each) for each in inside),
            _('With "strict" on, the API refuses a tool that has an optional parameter.'),
        )
        trial.need(None not in inside, _('Each spec goes under the key "function".'))
        _holds_the_specs(trial, inside, specs)


def _holds_the_specs(trial: Trial, inside: list[Any], specs: list[Spec]) -> None:
    """Whole specs are too long for a verdict, so it tells only what differs."""
    why = _("Wrap each of the specs that you are given, unchanged.")
    trial.need(all(isinstance(each, dict) for each in inside), why)
    names, due = [each.get("name") for each in inside], [spec["name"] for spec in specs]
    trial.expected = _("A list with the specs of {names}.").format(names=code(due))
    trial.did = _("Your list has the specs of {names}.").format(names=code(names))
    trial.need(
        names == due or len(set(map(id, inside))) == len(inside),
        _("Your list holds the same dict more than once. Make a new one for each spec."),
    )
    trial.need(names == due, why)
    for got, spec in zip(inside, map(dict, specs), strict=True):
        # "strict" is the API's own key, and no part of a spec.
        keys = [key for key in spec | got if key != "strict"]
        changed = [key for key in keys if key not in spec or got.get(key) != spec[key]]
        did = _("In the spec of `{tool}`, these keys differ: {keys}.")
        trial.need(not changed, why, did.format(tool=spec["name"], keys=code(changed)))


def _is_strict(function: object) -> bool:
    return isinstance(function, dict) and bool(function.get("strict"))


@check(
    "07-refused",
    "refused",
    N_("Each call needs exactly one result, straight after its message."),
    N_("In each list, pair the calls with the results. Is any left over?"),
    N_("The order of the results doesn't matter, and neither does what they say."),
)
def refused(answer: Any) -> None:
    trial = Trial(
        _("Comparing your letters with what the API does."), _("The lists that get a 400.")
    )
    letters = trial.letters(answer, "ABCD")
    trial.need("A" in letters, _("Every call in a message needs its result, not only the first."))
    trial.need("B" not in letters, _("Results are paired by id, so their order is free."))
    trial.need("C" in letters, _("A result needs the message that holds its call."))
    trial.need(
        letters == {"A", "C"}, _("The API doesn't read a result. An error is as good as any other.")
    )


def _through_the_sdk(loop: Any, why_cut: str = "") -> Run:
    Trial(_("Calling your function."), "").fits(loop, None, None, None)

    @wraps(loop)
    def with_a_client(model: Any, tools: Any, goal: str, **options: int) -> Any:
        return loop(practice_client(model), tools, goal, **options)

    train = ask("find_train", origin="Oslo", destination="Rome")
    broken = {"tool": "count_mugs", "parameters": '{"colour": "re'}
    run = follow(with_a_client, one_request())
    for told, outputs in (
        (_("The model finishes at once."), [_("Hello!")]),
        (
            _("The model asks for two tools in one reply, and then finishes."),
            [[_("Both, then."), train, ask_user(123)], "Anna, 09:41."],
        ),
        (
            _("The model asks for a tool in each of three cycles."),
            [train, ask("count_mugs"), ask_user(456), "Ben, 09:41."],
        ),
        (_("The model's parameters are broken JSON."), [broken, _("Sorry.")]),
        (
            _("In one reply, a good request stands between two with broken JSON."),
            [[broken, train, broken], _("At 09:41.")],
        ),
        (_("The model asks for a tool that doesn't exist."), [ask("use_oven"), _("No oven.")]),
        (
            _("The model asks for a tool that raises an exception."),
            [ask("get_report"), _("No report.")],
        ),
    ):
        follow(with_a_client, Script(told, outputs, why_cut=why_cut))
    for told, calls, options in (
        (_("The model never finishes, and `max_cycles` is 2."), 2, {"max_cycles": 2}),
        (_("The model never finishes, and `max_cycles` has its default."), 10, {}),
    ):
        why = _("`max_cycles` counts calls of the model: no more, and no fewer.")
        follow(with_a_client, Script(told, [train], calls, options), why)
    told = _("The model finishes in cycle 2, and `max_cycles` is 2.")
    follow(with_a_client, Script(told, [ask_user(123), "Anna."], None, {"max_cycles": 2}), why)
    return run


@check(
    "07-fix",
    "run_chat",
    N_("That loop works against any Chat Completions server."),
    N_("Read the 400. Which message does the API miss? Then check the type of the arguments."),
    N_(
        "Append `message` before the results. Parse the arguments, and expect that to fail at "
        "times."
    ),
)
def fix(answer: Any) -> Run:
    return _through_the_sdk(answer)


@check(
    "07-responses",
    "run_responses",
    N_("Two APIs, and one loop."),
    N_("Start from your `run_chat`. The tools are flat, and the history is `input=`."),
    N_(
        "Add all of `response.output` to the history. The calls are the items of type "
        '"function_call".'
    ),
    N_('Answer each with `{"type": "function_call_output", "call_id": ..., "output": ...}`.'),
)
def responses(answer: Any) -> Run:
    Trial(_("Calling your function."), "").fits(answer, None, None, None)

    @wraps(answer)
    def without_chat(client: Any, *args: Any, **options: Any) -> Any:
        vars(client)["chat"] = _NoChat()
        return answer(client, *args, **options)

    why_cut = _("Keep every item of `response.output`: the model's text as well as its calls.")
    return _through_the_sdk(without_chat, why_cut)


class _NoChat:
    def __getattr__(self, name: str) -> Any:
        raise WrongApi(_("This exercise is for `client.responses`."))
