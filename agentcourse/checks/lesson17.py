"""Answers that a program can use."""

import json
from itertools import product
from math import isclose
from typing import Any

from agentcourse.checks import gates
from agentcourse.checks.samples import ask, the_request
from agentcourse.checks.trial import Trial, check, code
from agentlib import Agent, Run, Tool, ToolError
from agentlib.execution import Refused
from agentlib.i18n import N_, _
from agentlib.models import ScriptedModel


@check(
    "17-certain",
    "certain",
    N_("A mask enforces what the schema says, and nothing else."),
    N_("Forcing settles which tool. The strict schema settles the names and the types."),
    N_("Could a made-up product, or 70 stars, still fit `product: str, stars: int`?"),
)
def certain(answer: Any) -> None:
    trial = Trial(_("Comparing each letter with what a mask can do."), _("Other letters."))
    chosen = trial.letters(answer, "ABCDE")
    trial.need("B" not in chosen, _("Any text fits `str`, even one that the model made up."))
    trial.need("D" not in chosen, _("This schema says nothing of 1 or 5."))
    trial.need("A" in chosen, _("Forcing strikes out every other way to begin."))
    trial.need(chosen == {"A", "C", "E"}, _("Only JSON that fits the schema can be written."))


@check(
    "17-mask",
    "mask",
    N_("An unlikely token becomes certain once its rivals are struck out."),
    N_("First make a dict of the tokens that are not in `struck`."),
    N_("Then divide each of its chances by their sum."),
)
def mask(answer: Any) -> None:
    for chances, struck in (
        ({"I": 0.6, "<tool_call>": 0.3, "No": 0.1}, ["I"]),
        ({"Yes": 0.7, "The": 0.29, "{": 0.01}, ["Yes", "The"]),
        ({"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.4}, ["d", "z"]),
        ({"a": 0.25, "b": 0.75}, []),
        ({"No": 0.5, "N": 0.2, "no": 0.2, "Not": 0.1}, ["No"]),
        ({"a": 0.5, "b": 0.5, "c": 0.0}, ["a"]),
    ):
        left = {token: chance for token, chance in chances.items() if token not in struck}
        due = {token: chance / sum(left.values()) for token, chance in left.items()}
        told = _("The chances {chances}, with {struck} struck out.")
        trial = Trial(told.format(chances=code(chances), struck=code(struck)), _shown(due), due)
        unknown = {KeyError: _("A struck token may not be in the dict at all.")}
        result = trial.result(answer, chances, struck, if_raises=unknown if "z" in struck else {})
        trial.need(isinstance(result, dict), _("Return a dict of tokens and their chances."))
        trial.did = _("Your code returned {value}.").format(value=_shown(result))
        trial.need(result.keys() == due.keys(), _("Keep just the tokens that aren't struck out."))
        trial.need(all(isinstance(chance, int | float) for chance in result.values()))
        trial.need(result != left or not struck, _("Divide each chance by the sum of those left."))
        trial.need(all(isclose(result[token], due[token]) for token in due))
        trial.is_new(result, chances)


def _shown(chances: dict[Any, Any]) -> str:
    """Without a float's noise, but with enough digits for any difference that fails."""
    return code({key: round(n, 12) if isinstance(n, float) else n for key, n in chances.items()})


@check(
    "17-form",
    "book_table",
    N_("The schema checks the shape, and the tool checks the content."),
    N_("Put `@tool(ends_run=True)` above it, and give each parameter a type hint."),
    N_('`meal: Literal["lunch", "dinner"]`. In the body, raise if `people` is below 1 or above 8.'),
)
def form(answer: Any) -> Run:
    trial = Trial(_("Reading your tool's spec."), _("A tool that ends the run."))
    trial.given(answer, Tool, _("Put `@tool(ends_run=True)` above the function."))
    trial.need(answer.ends_run, _("Give `tool` the option `ends_run=True`."))
    fields = gates.fields(answer)
    trial.did = _("Its parameters are {schema}.").format(schema=code(fields))
    trial.expected = _("A schema that says what each parameter may be.")
    trial.need(fields.keys() == {"people", "meal"}, _("Keep the names `people` and `meal`."))
    trial.need(fields["people"].get("type") == "integer", _("Give `people` the hint `int`."))
    meals = gates.choices(fields["meal"])
    trial.need(meals == {"lunch", "dinner"}, _("List the two meals, with `Literal`."))

    for meal, people in product(("lunch", "dinner"), (2, 1, 8, 5, 9, 0, -3, 100)):
        given, fits = {"people": people, "meal": meal}, 1 <= people <= 8
        trial = Trial(
            the_request(ask(answer.name, **given)), _("It runs.") if fits else "`ToolError`"
        )
        if not fits and isinstance(gates.checked(answer, given), Refused):
            continue  # a limit in the schema, whose error the model can repair just as well
        result = gates.use(trial, answer, given, may_raise=ToolError)
        allow, refuse = _("Allow 1 to 8 people."), _("Raise a `ToolError` for that number.")
        trial.need(isinstance(result, ToolError) != fits, allow if fits else refuse)
    script = [ask(answer.name, people=9, meal="lunch"), ask(answer.name, people=4, meal="dinner")]
    return Agent(ScriptedModel([*script, "?"]), [answer]).run(_("Book a table."))


@check(
    "17-stream",
    "assemble",
    N_("A request is run only when all of it, and the stream's end, have arrived."),
    N_("Keep a name and a text for each index, and add each piece to its own text."),
    N_("Look for the end first. Only after the loop, give each text to `json.loads`."),
)
def stream(answer: Any) -> None:
    def chunks_of(index: int, request: dict[str, Any]) -> list[dict[str, Any]]:
        text = json.dumps(request["parameters"])
        pieces = [{"index": index, "text": text[n : n + 7]} for n in range(0, len(text), 7)]
        return [{"index": index, "name": request["tool"]}, *pieces]

    order, train = ask("get_order", order_id=55), ask("find_train", origin="Lima")
    again, end = ask("get_order", order_id=7), [{"end": True}]
    one, two = chunks_of(0, order), chunks_of(1, train)
    mixed = [chunk for pair in zip(one, two, strict=True) for chunk in pair]
    by_index = _("Add each piece to the request that has its index.")
    for told, chunks, due, why in (
        (_("One request, in three pieces."), one, [order], ""),
        (_("Two requests, with their pieces mixed."), mixed, [order, train], by_index),
        (_("Two requests for one tool."), one + chunks_of(1, again), [order, again], ""),
        (
            _("Two requests, of which the one with index 1 begins first."),
            two + one,
            [train, order],
            "",
        ),
        (
            _("Two requests, of which the first to begin is the last to end."),
            [one[0], *two, *one[1:]],
            [order, train],
            "",
        ),
        (
            _("One request with the index 3, and with an empty piece."),
            [*chunks_of(3, train), {"index": 3, "text": ""}],
            [train],
            "",
        ),
        (_("A reply with no request."), [], [], ""),
    ):
        trial = Trial(told, due=due)
        result = trial.result(answer, chunks + end, may_raise=json.JSONDecodeError)
        if isinstance(result, json.JSONDecodeError):
            if any(result.doc == chunk.get("text") for chunk in one + two):
                why = _("A piece isn't JSON. Join them all first.")
            trial.fail(why, line=trial.raised_at)
        as_text = [each | {"parameters": json.dumps(each["parameters"])} for each in due]
        trial.need(not due or result != as_text, _("Turn the text into a dict, with `json.loads`."))
        trial.compare(result, (due[::-1], _("Keep the order in which they began.")))
    for told, chunks in (
        (_("A whole request, and then no end."), one),
        (_("Half a request, and then no end."), one[:2]),
        (_("No chunks at all."), []),
    ):
        trial = Trial(told, _("A `ValueError`."))
        result = trial.call(answer, chunks, may_raise=ValueError)
        why = _("More may have been on its way. Only the end says that a reply is whole.")
        trial.need(isinstance(result, ValueError), why)
