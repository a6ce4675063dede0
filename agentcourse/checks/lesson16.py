"""Designing tools."""

import re
from typing import Any

from agentcourse.checks import gates
from agentcourse.checks.samples import ask, the_request
from agentcourse.checks.trial import Trial, check, code
from agentlib import Tool, ToolError, describe
from agentlib.i18n import N_, _


@check(
    "16-held-out",
    "spent",
    N_("A question is held out only for as long as it has shaped nothing."),
    N_("For each set, ask: would the tool be any different if that set had gone another way?"),
    N_("Choosing between versions is designing too."),
)
def held_out(answer: Any) -> None:
    trial = Trial(_("Asking of each set whether it shaped the tool."), _("The sets that did."))
    letters = trial.letters(answer, "ABCD")
    trial.need("A" not in letters, _("Running a set doesn't use it up. Acting on it does."))
    trial.need("B" in letters, _("A note that was written for a failure fits that very question."))
    trial.need("C" in letters, _("The best of twenty scores owes something to luck on that set."))
    trial.need("D" not in letters, _("Reading failures does no harm if the tool stays as it is."))


@check(
    "16-spec",
    "delivery_days",
    N_("The model now reads what it may write, before it writes anything."),
    N_("The model never sees the function's body. Look at `delivery_days.spec` for what it sees."),
    N_("The enum is a type hint, `Literal[...]`. The note goes in the docstring, under `Args:`."),
)
def spec(answer: Any) -> None:
    trial = Trial(
        _("Reading your tool's spec."),
        _("A description, an enum for `speed`, and a note on `country` with an example."),
    )
    trial.given(answer, Tool, _("Without `@tool` above it, a function has no spec."))
    (described,) = describe([answer])
    parameters = gates.fields(answer)
    trial.did = _("The model would read {spec}.").format(spec=code(parameters))
    trial.need(
        parameters.keys() == {"country", "speed"},
        _("Keep the parameters that the exercise gives, in the same order."),
    )
    speeds = gates.choices(parameters["speed"])
    trial.need(speeds, _("`speed` has no enum, so the model has to guess its values."))
    trial.need(
        speeds == {"standard", "express"},
        _("The enum must list the two speeds, spelled as the function expects them."),
    )
    note = parameters["country"].get("description", "")
    trial.need(note, _("`country` has no note. Under `Args:`, indent a line `country: ...`."))
    days = {"PE": (6, 3), "NO": (4, 2), "IT": (2, 1)}
    trial.need(
        days.keys() & re.findall(r"\w+", note),
        _("Put one of the three codes in the note, in capitals, as an example."),
    )
    trial.did = _("The model would read {spec}.").format(spec=code(described))
    trial.need(described["description"], _("The description comes from the docstring."))
    trial.need(answer.name == "delivery_days", _("Keep the tool's name."))
    member = _(
        "With an `Enum` class as its hint, a parameter arrives as a member, and not as text."
    )
    for country, both in days.items():
        for speed, due in zip(("standard", "express"), both, strict=True):
            given = {"country": country, "speed": speed}
            trial = Trial(the_request(ask(answer.name, **given)), due=due)
            arrives = gates.converted(trial, answer, given)
            causes = {"KeyError(<": member} if arrives != given else {}
            trial.returned(result := gates.use(trial, answer, given, if_raises=causes))
            other_speed = sum(both) - due
            trial.compare(result, (other_speed, member if arrives["speed"] != speed else ""))


@check(
    "16-forgive",
    "find_code",
    N_("What code can put right, the model no longer has to get right."),
    N_("Tidy the name first, with `.lower()`. Then compare it with each product in `codes`."),
    N_('A name fits a product if it is `product` or `product + "s"`. Raise after the loop.'),
)
def forgive(answer: Any) -> None:
    first = {"mug": "KA", "lamp": "KB"}
    second = {"tray": "TR", "glass": "GL", "scale": "SC", "saucer": "SA"}
    tried = _("The name {name}, with the codes {codes}.")
    odd = {"glasss": _("The product `'glass'` with one s added: {name}. The codes are {codes}.")}
    # Each cause is for an answer that refuses the name.
    for codes, name, due, why in (
        (first, "mug", "KA", ""),
        (second, "tray", "TR", ""),
        (first, "lamp", "KB", _("Only the first product is found. Raise after the loop.")),
        (first, "Lamp", "KB", _("A model may write capitals.")),
        (first, "mugs", "KA", _("A model may write a plural.")),
        (first, "LAMPS", "KB", _("A name can have both capitals and a plural.")),
        (second, "glass", "GL", _("A product's own name can end with an s.")),
        (second, "scales", "SC", _("A product's own name can start with an s.")),
        (second, "glasss", "GL", _("Only the last s was added. The others are the product's own.")),
    ):
        trial = Trial(odd.get(name, tried).format(name=code(name), codes=code(codes)), due=due)
        result = trial.result(answer, dict(codes), name, may_raise=ToolError)
        trial.need(not isinstance(result, ToolError), why)
        trial.compare(result)
    guess = _("That is another thing. A guess would give a wrong answer, and no error.")
    near = ["lampshade", "muga", "mugss", "smug", "lam", "amps", "s", ""]
    for codes, name in (
        (first, "sofa"),
        (second, "sofa"),
        *((first, name) for name in near),
        (second, "glas"),
        (second, "trayes"),
    ):
        trial = Trial(
            tried.format(name=code(name), codes=code(codes)),
            _("A `ToolError` that lists every product."),
        )
        result = trial.call(answer, dict(codes), name, may_raise=ToolError)
        trial.need(result not in codes.values(), guess)
        trial.refused(result)
        trial.need(
            all(product in str(result) for product in codes),
            _("The error must name the products in `codes`, so that the model can ask again."),
        )


@check(
    "16-rare",
    "best_chunk",
    N_("A rare word says more than a common one. Search engines weigh words in much this way."),
    N_("First write a function that counts the chunks that hold one word."),
    N_(
        "A chunk's score is the sum of `1 / count` over the words that it shares with the query. "
        "Keep the best so far, starting from `None` and a score of 0."
    ),
)
def rare(answer: Any) -> None:
    common = _("Several common words can be worth less than one rare word.")
    whole = _("Count whole words only.")
    once = _("A word counts once, however often it stands in a chunk or in the query.")
    nothing = _("With no word in common, return `None`.")
    # Some scores are close, so that another way of weighing picks another chunk. A slip is the
    # place of a wrong chunk, with its cause.
    situations: list[tuple[list[str], str, int | None, dict[int | None, str]]] = [
        (["red mug", "blue lamp"], "lamp", 1, {}),
        (["red mug", "blue lamp"], "mug", 0, {}),
        (["red mug", "red lamp", "red cup"], "red lamp", 1, {}),
        (
            ["red mug", "Blue Lamp."],
            "LAMP?",
            1,
            {None: _("Use `words`, on the query and on each text.")},
        ),
        (["mug", "red lamp"], "mug red lamp", 1, {}),
        (["the red mug", "the red vase", "the red cup", "a lamp"], "the red lamp", 3, {0: common}),
        (["a b c", "a", "b", "c", "lamp"], "a b c lamp", 0, {}),
        (["lamp", "a b c", "a b", "a c", "b c", "a", "b"], "a b c lamp", 0, {}),
        (["lamp", "a b c d", "a b", "c d", "a c", "b d"], "a b c d lamp", 1, {}),
        (["mug", "art", "cart", "part", "mug lamp"], "art mug", 1, {0: whole}),
        (["mug mug mug", "red lamp"], "mug red lamp", 1, {0: once}),
        (["mug", "red lamp"], "mug mug mug red lamp", 1, {0: once}),
        (["lamp lamp lamp", "a b", "a b", "a b"], "a b lamp", 0, {1: once}),
        (["red mug", "blue lamp"], "big lamp", 1, {}),
        (["a", "a mug", "a lamp"], "a", 0, {2: _("Where scores are equal, the first chunk wins.")}),
        (["a tall blue mug", "mug"], "mug", 0, {}),
        (["red mug", "blue lamp"], "sofa", None, {0: nothing, 1: nothing}),
        (["red mug", "blue lamp"], "txt", None, {}),
        ([], "sofa", None, {}),
    ]
    for texts, query, best, slips in situations:
        chunks = [{"source": f"{n}.txt", "text": text} for n, text in enumerate(texts, 1)]
        at = {None: None} | {place: dict(chunk) for place, chunk in enumerate(chunks)}
        tried = _("The query {query}, in chunks with the texts {texts}.")
        trial = Trial(tried.format(query=code(query), texts=code(texts)), code(at[best]), at[best])
        unheld = {ZeroDivisionError: _("A word that no chunk holds is worth 0.")}
        result = trial.call(answer, chunks, query, if_raises=unheld if query == "big lamp" else {})
        if best is not None and None not in slips:
            trial.returned(result)
        trial.need(
            result is None or isinstance(result, dict),
            _("Return one whole chunk, so that its source comes with it."),
        )
        trial.compare(result, *((at[place], why) for place, why in slips.items()))
