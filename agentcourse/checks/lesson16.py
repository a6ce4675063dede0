"""Designing tools."""

import re
from functools import partial
from typing import Any

from agentcourse.checks.trial import Trial, check, code
from agentlib import Tool, ToolError, describe
from agentlib.i18n import N_, _
from agentlib.support.references import written_out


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


def _choices(schema: dict[str, Any], name: str) -> list[Any]:
    """A `Literal` is written in place, and an `Enum` class under `$defs`."""
    return list(written_out(schema)["properties"][name].get("enum", []))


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
    schema = described["parameters"]
    parameters = schema.get("properties", {})
    trial.did = _("The model would read {spec}.").format(spec=code(parameters))
    trial.need(
        parameters.keys() == {"country", "speed"},
        _("Keep the parameters that the exercise gives, in the same order."),
    )
    speeds = _choices(schema, "speed")
    trial.need(speeds, _("`speed` has no enum, so the model has to guess its values."))
    trial.need(
        set(speeds) == {"standard", "express"},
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
    for country, both in days.items():
        for speed, due in zip(("standard", "express"), both, strict=True):
            trial = Trial(f"`delivery_days({country!r}, {speed!r})`", due=due)
            result = trial.result(partial(answer.function, country=country, speed=speed))
            trial.need(result == due, _("Change only the spec. The results must stay the same."))


@check(
    "16-forgive",
    "find_code",
    N_("What code can put right, the model no longer has to get right."),
    N_("Tidy the name first, with `.lower()`. Then compare it with each product in `codes`."),
    N_('A name fits a product if it is `product` or `product + "s"`. Raise after the loop.'),
)
def forgive(answer: Any) -> None:
    first = {"mug": "KA", "lamp": "KB"}
    second = {"glass": "GL", "tray": "TR", "scale": "SC", "saucer": "SA"}
    tried = _("The name {name}, with the codes {codes}.")
    ends_in_s = _("A product's own name can start or end with an s.")
    for codes, name, due, why in (
        (first, "mug", "KA", ""),
        (first, "lamp", "KB", _("Look up the name that you are given.")),
        (first, "Lamp", "KB", _("A model may write capitals.")),
        (first, "mugs", "KA", _("A model may write a plural.")),
        (first, "LAMPS", "KB", _("A name can have both capitals and a plural.")),
        (second, "tray", "TR", _("Use the codes that you are given.")),
        (second, "glass", "GL", ends_in_s),
        (second, "scales", "SC", ends_in_s),
    ):
        trial = Trial(tried.format(name=code(name), codes=code(codes)), due=due)
        result = trial.result(answer, dict(codes), name, may_raise=ToolError)
        trial.need(result == due, why)
    guess = _("That is another thing. A guess would give a wrong answer, and no error.")
    for codes, name in ((first, "sofa"), (second, "sofa"), (first, "lampshade"), (first, "muga")):
        trial = Trial(
            tried.format(name=code(name), codes=code(codes)),
            _("A `ToolError` that lists every product."),
        )
        result = trial.call(answer, dict(codes), name, may_raise=ToolError)
        trial.need(result not in codes.values(), guess)
        trial.need(
            isinstance(result, ToolError),
            _("Whatever is returned counts as a success. Raise the error."),
        )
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
    adds_up = _("Add up the worth of every shared word, and not only of the rarest.")
    once = _("A word counts once in a chunk, however often it stands there.")
    # Some scores are close, so that another way of weighing picks another chunk.
    for texts, query, best, why in (
        (["red mug", "blue lamp"], "lamp", 1, ""),
        (["red mug", "blue lamp"], "mug", 0, _("Look for the query that you are given.")),
        (["red mug", "Blue Lamp."], "LAMP?", 1, _("Use `words`, on the query and on each text.")),
        (["the red mug", "the red vase", "the red cup", "a lamp"], "the red lamp", 3, common),
        (["a b c", "a", "b", "c", "lamp"], "a b c lamp", 0, adds_up),
        (["lamp", "a b c", "a b", "a c", "b c", "a", "b"], "a b c lamp", 0, common),
        (["lamp", "a b c d", "a b", "c d", "a c", "b d"], "a b c d lamp", 1, adds_up),
        (["mug", "art", "cart", "part", "mug lamp"], "art mug", 1, _("Count whole words only.")),
        (["mug mug mug", "red lamp"], "mug red lamp", 1, once),
        (["lamp lamp lamp", "a b", "a b", "a b"], "a b lamp", 0, once),
        (["red mug", "blue lamp"], "big lamp", 1, _("A word that no chunk holds is worth 0.")),
        (["a", "a mug", "a lamp"], "a", 0, _("Where scores are equal, the first chunk wins.")),
        (["red mug", "blue lamp"], "sofa", None, _("With no word in common, return `None`.")),
        ([], "sofa", None, _("With no word in common, return `None`.")),
    ):
        chunks = [{"source": f"{n}.txt", "text": text} for n, text in enumerate(texts, 1)]
        due = None if best is None else dict(chunks[best])
        tried = _("The query {query}, in chunks with the texts {texts}.")
        trial = Trial(tried.format(query=code(query), texts=code(texts)), code(due), due)
        unheld = {ZeroDivisionError: _("A word that no chunk holds is worth 0.")}
        result = trial.call(answer, chunks, query, if_raises=unheld)
        if not why:
            trial.returned(result)
        trial.need(
            result is None or isinstance(result, dict),
            _("Return one whole chunk, so that its source comes with it."),
        )
        trial.need(result == due, why)
