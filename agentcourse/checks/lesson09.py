"""When things go wrong."""

from typing import Any

from agentcourse.checks import samples
from agentcourse.checks.samples import ask, ask_user, reply
from agentcourse.checks.trial import Trial, check, code
from agentlib import Agent, ModelError, Tool, ToolError, describe
from agentlib.i18n import N_, _, ngettext
from agentlib.models import ScriptedModel
from agentlib.policy import Verdict


@check(
    "09-evidence",
    "really_used",
    N_("The record is evidence, and the answer isn't."),
    N_("Ignore what the model said. Go through `run.observations`."),
    N_('Each one has a `.status`, and a `.request` whose "tool" is a name.'),
)
def evidence(answer: Any) -> None:
    user, mugs, bounced = ask_user(123), ask("count_mugs"), ask("count_mugs", a=1)
    claim = _("I used get_user_data and get_report.")
    by_name = _("Compare the name that you are given.")
    not_ok = _("A request that failed or bounced has an observation too.")
    look_at_all = _("Look at all the observations, for the name that you are given.")
    situations: list[tuple[str, list[Any], str, bool, str]] = [
        (_("The tool ran."), [user, claim], "get_user_data", True, ""),
        (_("The model asks for no tool."), [_("Hello!")], "get_user_data", False, ""),
        (
            _("The model only says that it used the tool."),
            [claim],
            "get_user_data",
            False,
            _("An answer can claim anything."),
        ),
        (_("Only another tool ran."), [mugs, claim], "get_user_data", False, by_name),
        (_("Only `get_user_data` ran."), [user, claim], "get_user", False, by_name),
        (_("The tool ran."), [mugs, claim], "count_mugs", True, ""),
        (_("The tool ran, and raised."), [ask("get_report"), claim], "get_report", False, not_ok),
        (_("The request had wrong parameters."), [bounced, claim], "count_mugs", False, not_ok),
        (_("The tool doesn't exist."), [ask("use_oven"), claim], "use_oven", False, not_ok),
        (
            _("The policy denied the request."),
            [ask("delete_user", user_id=123), claim],
            "delete_user",
            False,
            not_ok,
        ),
        (
            _("The request bounced, and a second one worked."),
            [bounced, mugs, claim],
            "count_mugs",
            True,
            look_at_all,
        ),
        (
            _("A request worked, and a second one bounced."),
            [mugs, bounced, claim],
            "count_mugs",
            True,
            look_at_all,
        ),
        (
            _("The tool ran twice, and others ran before and after."),
            [user, mugs, mugs, user, claim],
            "count_mugs",
            True,
            "",
        ),
        (
            _("The request bounced, and another tool ran."),
            [bounced, user, claim],
            "count_mugs",
            False,
            _("The name and the status must be those of one and the same observation."),
        ),
    ]
    for told, script, name, right, why in situations:
        run = Agent(ScriptedModel(script), samples.table(), policy=_no_deleting).run("?")
        trial = Trial(f"{told} {_('The name is `{name}`.').format(name=name)}", due=right)
        trial.run = run
        trial.true_or_false(trial.result(answer, run, name), why)


def _no_deleting(tool: Tool, parameters: object) -> Verdict:
    return "deny" if tool.name == "delete_user" else "allow"


@check(
    "09-stops",
    "stops",
    N_("A tool's trouble is news for the model. Only a limit or the model ends a run."),
    N_("Does the failure become an observation, after which the model is called again?"),
    N_("A repeat is the same request with the same result, and an error is a result too."),
)
def stops(answer: Any) -> None:
    trial = Trial(_("Comparing your list with the runs."), _("Three endings, in order."))
    trial.given(answer, (list, tuple), _("Answer with a list of strings."))
    known = all(each in ("finished", "repeats", "cycles", "model_error") for each in answer)
    trial.need(
        len(answer) == 3 and known,
        _("Give three of the exercise's words, exactly as it writes them."),
    )
    trial.need(
        answer[0] == "finished", _("A tool's crash doesn't end a run. It becomes an observation.")
    )
    trial.need(answer[1] == "repeats", _("The same error, again and again, is a repeat too."))
    trial.need(answer[2] != "repeats", _("The result differs each time, so this is no repeat."))
    trial.need(answer[2] == "cycles", did=_("The third ending is wrong."))


@check(
    "09-helpful",
    "get_price",
    N_("An error that says what would be right lets the model try again."),
    N_("The model reads a `ToolError`'s message, and only the type of any other exception."),
    N_('Test for the item first. `", ".join(prices)` lists what there is.'),
)
def helpful(answer: Any) -> None:
    many = {"lamp": 180, "sticker": 0, "vase": 9.5, "tray": 7, "bowl": 4, "jug": 12}
    for prices in ({"mug": 3, "teapot": 24}, many):
        for item, price in prices.items():
            trial = Trial(
                _("The item {item}, with the prices {prices}.").format(
                    item=code(item), prices=code(prices)
                ),
                due=price,
            )
            result = trial.result(answer, prices, item, may_raise=ToolError)
            trial.need(
                price or not isinstance(result, ToolError),
                _("An item that is in `prices` has a price, even if that is 0."),
            )
            trial.compare(result)
        trial = Trial(
            _("The item {item}, with the prices {prices}.").format(
                item=code("cup"), prices=code(prices)
            ),
            _("A `ToolError` that names every item."),
        )
        only_type = _("Of that exception, the model would read only the type.")
        result = trial.call(
            answer,
            prices,
            "cup",
            may_raise=ToolError,
            if_raises={"KeyError('cup')": only_type, "mug": only_type, ValueError: only_type},
        )
        trial.refused(result)
        trial.need(
            all(item in str(result) for item in prices),
            _("Tell the model which items there are in these `prices`."),
        )


@check(
    "09-retry",
    "call_with_retries",
    N_("Calling a model again is safe, since it only writes text. A tool is another matter."),
    N_("Call the model inside a loop, and inside `try`. A reply ends the loop."),
    N_("Catch only `ModelError`. On the last try, let it out again with `raise`."),
)
def retry(answer: Any) -> None:
    for failures, tries, kind, calls in (
        (0, 3, ModelError, 1),
        (0, 1, ModelError, 1),
        (2, 3, ModelError, 3),
        (9, 2, ModelError, 2),
        (1, 1, ModelError, 1),
        (4, 6, ModelError, 5),
        (9, 3, TypeError, 1),
        (1, 3, ConnectionError, 1),
        (1, 3, RuntimeError, 1),
    ):
        right = reply(content="Hello.", done=True)
        model = _Flaky(failures, kind, dict(right))
        told = ngettext(
            "A model that raises `{kind}` once before it replies, with `tries` at {tries}.",
            "A model that raises `{kind}` {count} times before it replies, "
            "with `tries` at {tries}.",
            failures,
        )
        works = failures < tries and kind is ModelError
        expected = (
            _("Calls: {count}. Then the reply.")
            if works
            else _("Calls: {count}. Then the exception.")
        )
        trial = Trial(
            told.format(kind=kind.__name__, count=failures, tries=tries),
            expected.format(count=calls),
            right,
        )
        given = [{"role": "user", "content": "Hi."}], describe(samples.table())
        gone = _("That variable has no value here. One from `as error` ends with its block.")
        result = trial.call(
            answer, model, *given, tries, may_raise=kind, if_raises={UnboundLocalError: gone}
        )
        trial.did += " " + _("Calls of the model: {count}.").format(count=len(model.calls))
        trial.need(
            all(call == given for call in model.calls),
            _("Pass on the `messages` and the `specs` that you are given, in that order."),
        )
        trial.need(model.calls)
        if kind is not ModelError:
            bug = _("Any other exception is a bug, and trying again would only hide it.")
            trial.need(len(model.calls) == 1, bug)
            trial.need(isinstance(result, kind), _("Let any other exception out at once."))
            continue
        trial.need(
            len(model.calls) >= calls,
            _("Try again after a `ModelError`, up to `tries` calls in all."),
        )
        if works:
            trial.need(len(model.calls) == calls, _("Return the first reply that comes."))
            trial.returned(result)
            trial.compare(result)
        else:
            trial.need(
                len(model.calls) == calls and isinstance(result, kind),
                _("After `tries` calls in all, let the `ModelError` out."),
            )
            trial.need(
                any(result is error for error in model.errors),
                _("That is a new error. Let the model's own out, since it says what went wrong."),
            )


class _Flaky:
    def __init__(self, failures: int, kind: type[Exception], reply: object) -> None:
        self.failures, self.kind, self.reply = failures, kind, reply
        self.calls: list[tuple[object, object]] = []
        self.errors: list[Exception] = []

    def __call__(self, messages: object, specs: object) -> object:
        self.calls.append((messages, specs))
        if len(self.calls) <= self.failures:
            self.errors.append(self.kind(_("The server is busy.")))
            raise self.errors[-1]
        return self.reply
