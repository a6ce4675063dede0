"""Giving the result back."""

from typing import Any

from agentcourse.checks.loops import Script, follow, mixed_luck, one_request
from agentcourse.checks.samples import ask, ask_user, reply, the_request
from agentcourse.checks.trial import Trial, check, code
from agentlib import Run
from agentlib.i18n import N_, _


@check(
    "04-message",
    "to_message",
    N_("That message is the only way a result reaches the model."),
    N_("The message says who is speaking, which request it answers, and what came back."),
    N_('Its keys are "role", "id" and "content". `str` or `json.dumps` makes text of a result.'),
)
def message(answer: Any) -> None:
    for id, result, parts in (
        ("call00001", {"name": "Anna", "city": "Lima"}, ["name", "Anna", "city", "Lima"]),
        ("b2", "sent", ["sent"]),
        ("m4", 24.5, ["24.5"]),
        ("k7", 0, ["0"]),
    ):
        request = {"id": id, **ask("get_user_data", user_id=123)}
        tried = f"{the_request(request)} {_('Its result is {result}.').format(result=code(result))}"
        trial = Trial(tried, _("A message that answers this request with this result."))
        raw = {
            "no attribute 'text'": _(
                "`result` is what the tool returned. It is not an observation."
            )
        }
        made = trial.result(answer, request, result, if_raises=raw)
        trial.need(
            isinstance(made, dict) and {"role", "id", "content"} <= made.keys(),
            _('A message with a result is a dict with "role", "id" and "content".'),
        )
        trial.need(
            made["role"] not in ("user", "assistant"),
            _("Neither the user nor the model said this. It has a role of its own."),
        )
        trial.need(made["role"] == "tool", _('The roles here are "user", "assistant" and "tool".'))
        trial.need(made["id"] == id, _("The id is the request's own, so take it from the request."))
        trial.need(isinstance(made["content"], str), _("Only text reaches a model."))
        zero = "" if result else _("The model needs the result itself, even a zero.")
        trial.need(all(part in made["content"] for part in parts), zero)


@check(
    "04-roles",
    "roles",
    N_("One reply, and then one observation for each of its requests."),
    N_("Start with the goal. What is appended next, and how often?"),
    N_("Both requests are inside one reply. A refused request is answered too."),
)
def roles(answer: Any) -> None:
    trial = Trial(
        _("Comparing your list with the real one."), _("The roles of all the messages, in order.")
    )
    trial.given(answer, (list, tuple), _("Answer with a list of strings."))
    trial.need(
        all(role in ("user", "assistant", "tool") for role in answer),
        _('The roles here are "user", "assistant" and "tool".'),
    )
    trial.need(
        answer.count("user") == 1,
        _("The model gets the whole list each time, and the goal is in it once."),
    )
    trial.need("assistant" in answer, _("The model's own reply goes into the list too."))
    trial.need(
        answer.count("assistant") == 1,
        _("Both requests are in one reply, and the next reply isn't written yet."),
    )
    trial.need(
        answer.count("tool") >= 2, _("Every request gets one observation, even a refused one.")
    )
    trial.need(answer.count("tool") == 2)
    trial.need(
        [*answer[:2]] == ["user", "assistant"],
        _("Messages stand in the order in which they happened."),
    )


@check(
    "04-fix",
    "one_round",
    N_("The reply, and then an observation for each request, with that request's id."),
    N_("In the picture, look at what the model asked for, and at what it got back."),
    N_("One line is missing before the `for`. Another is indented too little."),
)
def fix(answer: Any) -> Run:
    follow(answer, one_request())
    told = _("The model asks for a tool that doesn't exist.")
    follow(answer, Script(told, [ask("use_oven"), _("No oven.")]))
    told = _("The model asks for a tool that raises an exception.")
    follow(answer, Script(told, [ask("get_report"), _("No report.")]))
    train = ask("find_train", origin="Oslo", destination="Rome")
    run = follow(
        answer,
        Script(
            _("The model asks for two tools in one reply, and then finishes."),
            [[train, ask_user(456)], "Ben, 09:41."],
        ),
    )
    follow(answer, mixed_luck())
    return run


@check(
    "04-unanswered",
    "unanswered",
    N_("A real API makes this same test before it accepts your messages."),
    N_("Collect two things: the ids that were asked, and the ids that were answered."),
    N_('Only replies have "requests", and only observations have an "id". Go by the role.'),
)
def unanswered(answer: Any) -> None:
    def asks(*ids: str) -> dict[str, Any]:
        return reply(*({"id": id, **ask("count_mugs")} for id in ids))

    def seen(id: str) -> dict[str, Any]:
        return {"role": "tool", "id": id, "content": "0"}

    by_id = _("Pair them by id, not by position or count.")
    every_reply = _("Look at every reply, not only the first or the last.")
    situations: list[tuple[Any, ...]] = [
        ([asks("a")], ["a"], _("A goal, and a reply with request a.")),
        (
            [asks("a"), seen("a")],
            [],
            _("Request a, and its observation."),
            (["a"], _("A request with an observation is answered.")),
        ),
        (
            [asks("z", "m", "b"), seen("m")],
            ["z", "b"],
            _("Requests z, m and b in one reply, and an observation for m."),
            (["m", "b"], by_id),
        ),
        (
            [asks(*"zbkaqdx")],  # so many, that a set is most unlikely to keep their order
            [*"zbkaqdx"],
            _("Requests z, b, k, a, q, d and x in one reply, and no observation."),
        ),
        (
            [asks("a"), asks("b"), seen("b")],
            ["a"],
            _("Request a, then a second reply with b, and an observation for b."),
            ([], every_reply),
        ),
        (
            [asks("a1"), seen("a1"), asks("a", "b")],
            ["a", "b"],
            _("Request a1 and its observation, and then a second reply with a and b."),
            ([], every_reply),
            (["b"], _("Compare whole ids.")),
        ),
        (
            [asks("a", "b", "c"), seen("c"), seen("a"), reply(content="b", done=True)],
            ["b"],
            _("Requests a, b and c, observations for c and a, and then the answer."),
        ),
        ([], [], _("Only a goal.")),
    ]
    for messages, right, told, *slips in situations:
        trial = Trial(told, due=right)
        by_role = _("Not every message has that key. Look at its role first.")
        causes = {"KeyError('id')": by_role, "KeyError('requests')": by_role}
        result = trial.result(
            answer, [{"role": "user", "content": "?"}, *messages], if_raises=causes
        )
        trial.need(
            isinstance(result, list) and all(isinstance(each, str) for each in result),
            _("Return a list of the ids themselves."),
        )
        order = _("Keep the order in which they were asked.")
        trial.need(result == right or sorted(result) != sorted(right), order)
        trial.compare(result, *slips)
