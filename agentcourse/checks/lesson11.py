"""Cost and budgets."""

from itertools import product
from math import isclose
from typing import Any

from agentcourse.checks.samples import ask, reply
from agentcourse.checks.trial import Trial, check, code
from agentlib import Agent, Budget, Run, Tool
from agentlib.i18n import N_, _
from agentlib.models import ScriptedModel


@check(
    "11-tokens",
    "tokens_read",
    N_("The history is read again in every cycle."),
    N_("Work out what each of the four calls reads, and then add them up."),
    N_("The first reads 100. The second reads those again, and 50 more."),
)
def tokens(answer: Any) -> None:
    trial = Trial(_("Comparing your number with the sum."), _("Another number."))
    trial.number(answer)
    trial.need(
        answer not in (250, 300),
        _("That counts each token once. Every call reads the whole history again."),
    )
    trial.need(answer != 400, _("The history grows, so later calls read more than the first."))
    trial.need(
        answer not in (600, 900),
        _("The first call reads only the 100. Each later one reads 50 more than the one before."),
    )
    trial.need(answer == 700)


@check(
    "11-budget",
    "my_budget",
    N_("Each limit stops a different way of overspending."),
    N_("One limit counts calls of the model, one calls of tools, and one their cost."),
    N_("They are `cycles`, `calls` and `cost`."),
)
def budget(answer: Any) -> Run:
    Trial(_("Reading your budget."), "").given(answer, Budget, _("Answer with `Budget(...)`."))
    tools = [
        Tool.from_spec({"name": name, "parameters": {"n": "integer"}}, lambda n: n, cost=cost)
        for name, cost in (("free", 0), ("cheap", 0.01), ("dear", 0.25))
    ]
    notes = [{"content": f"{n}…"} for n in range(12)]
    runs = []
    for told, script, right, why in (
        (
            _("A model that keeps writing notes, and asks for no tool."),
            notes,
            (6, 0),
            _("`cycles` is the limit on calls of the model. `calls` counts only tools."),
        ),
        (
            _("One reply with 12 requests for a free tool."),
            [[ask("free", n=n) for n in range(12)], "."],
            (1, 8),
            _("One cycle can hold many requests, and free ones cost nothing. Limit their number."),
        ),
        (
            _("One reply with 6 requests that cost 0.25 each."),
            [[ask("dear", n=n) for n in range(6)], "."],
            (1, 4),
            _("Limit the sum of the tools' costs to the amount given."),
        ),
        (
            _("Four requests that cost 0.25 each, and one that costs 0.01."),
            [[*(ask("dear", n=n) for n in range(4)), ask("cheap", n=0)], "."],
            (1, 4),
            _("Limit the sum of the tools' costs to the amount given."),
        ),
        (
            _("A run that uses each limit to the full, and then finishes."),
            [[ask("dear", n=n) for n in range(4)], *(ask("free", n=n) for n in range(4))],
            (6, 8),
            "",
        ),
    ):
        counts = _("Calls of the model: {0}. Tools run: {1}.")
        trial = Trial(told, counts.format(*right))
        run = trial.run = Agent(ScriptedModel([*script, "."]), tools, budget=answer).run("?")
        got = (len(run.tokens), sum(bool(o.ran) for o in run.observations))
        if got != right and run.stop in ("tokens", "repeats"):
            why = _("Your limit on `{limit}` stopped it, and the exercise asks for none.")
            why = why.format(limit=run.stop)
        elif got < right:
            why = _("Your limit on `{limit}` stopped it.").format(limit=run.stop)
        trial.need(got == right, why, counts.format(*got))
        runs.append(run)
    return runs[2]


@check(
    "11-bill",
    "bill",
    N_("Reading is cheaper by the token, and is usually most of the bill."),
    N_("Each item of `run.tokens` has `.read` and `.written`."),
    N_("Add up both kinds over all the cycles, each at its own price, and divide by a million."),
)
def bill(answer: Any) -> None:
    million = _("Both prices are for a million tokens.")
    each_its_own = _("Reading and writing each have their own price, from the arguments.")
    every_cycle = _("Add up every cycle, not only the first or the last.")
    for counts, (to_read, to_write) in (
        ([(1_000_000, 300_000)], (2, 8)),
        ([(700_000, 500_000)], (1, 5)),
        ([(100, 10), (250, 30), (401, 20)], (0.35, 15)),
        ([(7, 3), (7, 3)], (0.123456, 1.5)),
    ):
        script = [
            {"content": "…", "usage": {"input_tokens": r, "output_tokens": w}} for r, w in counts
        ]
        run = Agent(ScriptedModel(script), [], budget=Budget(cycles=len(script))).run("?")
        costs = [(r * to_read + w * to_write) / 1e6 for r, w in counts]
        right = sum(costs)
        told = _("Cycles that read and wrote {counts}, at the prices {prices}.")
        trial = Trial(told.format(counts=code(counts), prices=code((to_read, to_write))), due=right)
        result = trial.result(answer, run, to_read, to_write)
        trial.need(not isinstance(result, str), _("Return the cost as a number, not as text."))
        trial.need(isinstance(result, int | float))
        read, written = (sum(each) / 1e6 for each in zip(*counts, strict=True))
        mixed_up = product((to_read, to_write, 0), (to_read, to_write, 0))
        slips = [
            *((right * 10**n, million) for n in (-3, -1, 1, 3, 6)),
            *((read * a + written * b, each_its_own) for a, b in mixed_up if a or b),
            *((cost, every_cycle) for cost in costs),
            *((round(right, n), _("Don't round.")) for n in range(2, 13) if round(right, n)),
        ]
        why = next((why for wrong, why in slips if isclose(result, wrong)), "")
        trial.need(isclose(result, right), why)


@check(
    "11-forget",
    "forget_old",
    N_("The history stays legal, and stops growing so fast. The model does lose those results."),
    N_("Removing an observation would leave its request unanswered. Replace only its content."),
    N_(
        'Find where the last reply is. For an observation before it, use `message | {"content": '
        "...}`."
    ),
)
def forget(answer: Any) -> None:
    def cycle(*ids: str) -> list[dict[str, Any]]:
        asked = reply(*({"id": id, **ask("read_page")} for id in ids), content="Next.")
        return [asked, *({"role": "tool", "id": id, "content": f"page {id}"} for id in ids)]

    turn_ends = [reply(content="Done.", done=True), {"role": "user", "content": "More."}]
    for told, cycles, old, why in (
        (
            _("Two cycles, with one request each."),
            [cycle("a"), cycle("b")],
            "a",
            "",
        ),
        (
            _("Three cycles, the last with two requests."),
            [cycle("k"), cycle("m"), cycle("x", "y")],
            "km",
            "",
        ),
        (
            _("One cycle with a request, and then the answer."),
            [cycle("a"), [reply(content="Done.", done=True)]],
            "a",
            _("The last reply may be one with no requests."),
        ),
        (
            _("Two turns that end in the same answer, and then a new question."),
            [cycle("a", "b"), turn_ends, cycle("c"), turn_ends],
            "abc",
            "",
        ),
        (_("One cycle, with one request."), [cycle("a")], "", ""),
        (_("Only a goal."), [], "", _("With no replies, nothing is old.")),
    ):
        messages = [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "Read."},
        ]
        messages += [dict(message) for each in cycles for message in each]
        right = [m | {"content": "(removed)"} if m.get("id", "?") in old else m for m in messages]
        trial = Trial(
            told, _("The contents {contents}.").format(contents=code([m["content"] for m in right]))
        )
        result = trial.result(
            answer, messages, if_raises={} if cycles else {ValueError: why, IndexError: why}
        )
        trial.need(
            isinstance(result, list) and all(isinstance(each, dict) for each in result),
            _("Return a list of dicts."),
        )
        trial.need(
            len(result) >= len(right),
            _("Keep every message. A request without its observation is refused."),
        )
        contents = [message.get("content") for message in result]
        trial.did = _("The contents {contents}.").format(contents=code(contents))
        known = ["(removed)", *(message["content"] for message in messages)]
        trial.need(len(result) == len(right) and all(each in known for each in contents))
        for was, due, now in zip(messages, right, contents, strict=True):
            trial.need(
                now != "(removed)" or was != due,
                _("Only the observations before the last reply are old."),
            )
        trial.need(contents == [message["content"] for message in right], why)
        for due, now in zip(right, result, strict=True):
            trial.need(
                now == due,
                _("Change only the content. An observation still needs its id."),
                _("One message became {message}.").format(message=code(now)),
            )
        trial.is_new(result, messages)
