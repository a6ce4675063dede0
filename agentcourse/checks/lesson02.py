"""Describing tools."""

from typing import Any

from agentcourse.checks import gates, samples, steering
from agentcourse.checks.trial import Trial, check, code, fresh
from agentcourse.real import real_model
from agentlib import Tool, describe
from agentlib.i18n import N_, _
from agentlib.views.inside.tool_chances import Comparison, chances, compare


def _types(spec: Any) -> dict[str, Any]:
    """Each parameter's type. `int | float` is a number, and `bool | None` is true or false."""
    kinds = {}
    for name, schema in spec["parameters"]["properties"].items():
        options = {each.get("type") for each in schema.get("anyOf", [schema])} - {"null"}
        kinds[name] = "number" if options == {"integer", "number"} else ", ".join(map(str, options))
    return kinds


@check(
    "02-spec",
    "forecast_spec",
    N_("A model that has never seen your code could now ask for it."),
    N_("A spec says three things: what to call the tool, when to use it, and what to send."),
    N_('The keys are "name", "description" and "parameters". The last maps names to types.'),
    N_('JSON has its own names for types, in quotes: "string", "integer", "number", "boolean".'),
)
def spec(answer: Any) -> None:
    trial = Trial(_("Pairing your spec with `get_forecast`."), _("A spec that fits the function."))
    trial.given(answer, dict, _("A spec is a dict."))
    trial.need(
        {"name", "description", "parameters"} <= answer.keys(),
        _('A spec has three keys: "name", "description" and "parameters".'),
    )
    trial.need(answer["name"] == "get_forecast", _("The name is the function's own, as text."))
    trial.need(
        isinstance(answer["description"], str) and answer["description"].strip(),
        _("A model chooses by the description, so it can't be empty."),
    )
    trial.need(
        isinstance(answer["parameters"], dict),
        _("In the shorthand, the parameters are a dict from each name to its type."),
    )
    try:
        made = Tool.from_spec(answer, lambda city, days: None)
    except TypeError:
        trial.fail(_("The parameters need the same names as the function's, all of them."))
    except ValueError:
        mixed = isinstance(answer["parameters"].get("city"), dict)
        trial.need(
            not mixed,
            _("That mixes two forms. In the shorthand, a name maps straight to its type."),
        )
        trial.fail(_('Types are written in JSON\'s words, as text: "string" for a `str`.'))
    trial.need(
        answer["description"] != samples.get_user_data.__doc__,
        _("That describes the lesson's tool, not this one."),
    )
    kinds = _types(made.spec)
    trial.need(
        kinds.keys() == {"city", "days"},
        _("The parameters need the same names as the function's, all of them."),
    )
    trial.need(
        kinds["city"] == "string" and kinds["days"] in ("integer", "number"),
        _("A city is text, and `days` is a count."),
    )
    gates.converted(trial, made, {"city": "Lima", "days": 3})


DESCRIPTIONS = {
    "get_order": {
        "A": N_("Get an order by id."),
        "B": N_("Has parcel arrived? How much did order cost?"),
        "C": N_("Get the items and the price of a purchase."),
    },
    "lookup": {"D": N_("Query the service."), "E": N_("Get the delivery status of a shipment.")},
}
ENOUGH = 0.75


@check(
    "02-choose",
    "chosen_descriptions",
    N_("Saying what each tool is for did more than repeating the goals' words."),
    N_("The model reads both descriptions each time. The fault may be in either."),
    N_("Which description of `get_order` makes it plain that parcels are not its job?"),
)
def choose(answer: Any) -> Comparison:
    trial = Trial(_("Reading your choice."), _("A letter for each tool."))
    shape = _('Answer with a dict such as {"get_order": "A", "lookup": "D"}.')
    trial.given(answer, dict, shape)
    trial.need(answer.keys() == DESCRIPTIONS.keys(), shape)
    trial.need(all(isinstance(letter, str) for letter in answer.values()), shape)
    letters = {name: steering.offered(answer[name], DESCRIPTIONS[name]) for name in DESCRIPTIONS}
    tools = [
        Tool.from_spec(
            {
                "name": name,
                "description": _(DESCRIPTIONS[name][letters[name]]),
                "parameters": {parameter: "integer"},
            },
            lambda **parameters: None,
        )
        for name, parameter in (("get_order", "order_id"), ("lookup", "number"))
    ]
    goals = {"lookup": _("Has parcel 55 arrived?"), "get_order": _("How much did order 57 cost?")}
    decisions = {name: chances(real_model(), tools, goal) for name, goal in goals.items()}
    drawn = compare({_("for {tool}").format(tool=name): decisions[name] for name in goals})
    if letters["get_order"] == "B":
        why = _(
            "Description B repeats the question about the parcel, and here that draws the "
            "request to `get_order`."
        )
    elif letters["lookup"] == "D":
        why = _("Nothing tells the model what `lookup` is for.")
    else:
        why = _("The description of `get_order` doesn't say what you learn from it.")
    for name, goal in goals.items():
        trial = Trial(_("The goal {goal}").format(goal=code(goal)), steering.wanted(name, ENOUGH))
        trial.chances = drawn
        trial.need(
            decisions[name].tools[name] >= ENOUGH, why, steering.found(name, decisions[name])
        )
    return drawn


@check(
    "02-tool",
    "shipping_cost",
    N_("The function and its spec now have one source."),
    N_("`@tool` reads a docstring and type hints. Has your function got both?"),
    N_("A parameter with a default value is optional: `express: bool = False`."),
    N_("The cost is `2 * kilos`, plus 5 if `express` is true."),
)
def tool(answer: Any) -> None:
    trial = Trial(
        _("Reading your tool's spec."),
        _("A `Tool` with a description, a number `kilos` and an optional true-or-false `express`."),
    )
    if getattr(answer, "__name__", "") and not isinstance(answer, Tool):
        trial.fail(
            _("Without `@tool` above it, a function has no spec."),
            _("Your answer is a plain function."),
        )
    trial.given(
        answer, Tool, _("Pass the function itself to `check`, with no brackets after its name.")
    )
    (described,) = describe([answer])
    trial.did = _("The model would read {spec}.").format(spec=code(described))
    trial.need(described["description"], _("The description comes from the docstring."))
    kinds = _types(described)
    trial.need(
        kinds.keys() == {"kilos", "express"},
        _("Keep the parameters that the exercise gives, in the same order."),
    )
    trial.need(
        kinds["kilos"] != "integer", _("A parcel can weigh 1.5 kilos, which no `int` allows.")
    )
    trial.need(
        "None" not in kinds.values(),
        _("The types come from the hints, and each parameter needs one."),
    )
    trial.need(kinds == {"kilos": "number", "express": "boolean"})
    required = described["parameters"].get("required", [])
    trial.need(
        "express" not in required, _("A parameter is optional only if it has a default value.")
    )
    trial.need("kilos" in required, _("With a default value, `kilos` may be left out."))
    situations: list[tuple[dict[str, Any], float]] = [
        ({"kilos": 0.25, "express": False}, 0.5),
        ({"kilos": 1.5, "express": True}, 8),
        ({"kilos": 10, "express": True}, 25),
        ({"kilos": 3}, 6),
    ]
    for given, right in situations:
        trial = Trial(samples.the_request(samples.ask(answer.name, **given)), due=right)
        trial.returned(result := gates.use(trial, answer, given))
        trial.need(not isinstance(result, str), _("Return the cost as a number, not as text."))
        why = _("Work the cost out from both arguments: 2 a kilo, and 5 more for express.")
        dear = why if "express" in given else _("If `express` is left out, it must be false.")
        trial.compare(result, (2 * given["kilos"], why), (2 * given["kilos"] + 5, dear))


def set_alarm(hour: int, volume: float, repeat: bool = False):  # type: ignore[no-untyped-def]
    """Set an alarm."""
    time = f"{hour}:00"  # a variable that is no parameter
    return time, volume, repeat


@check(
    "02-make-spec",
    "make_spec",
    N_("That is most of what `@tool` does."),
    N_("A function has `__name__`, `__doc__` and `__annotations__`. Print them for one."),
    N_('A dict can translate the types: `{int: "integer", ...}`. Skip the hint called "return".'),
)
def make_spec(answer: Any) -> None:
    for function, parameters in (
        (samples.get_user_data, {"user_id": "integer"}),
        (samples.find_train, {"origin": "string", "destination": "string"}),
        (set_alarm, {"hour": "integer", "volume": "number", "repeat": "boolean"}),
        (samples.count_mugs, {}),
    ):
        right = {
            "name": function.__name__,
            "description": function.__doc__,
            "parameters": parameters,
        }
        trial = Trial(_("The function `{name}`.").format(name=function.__name__), due=right)
        hint = _('The hint called "return" is no parameter, and not every function has one.')
        result = trial.result(
            answer,
            fresh(function),
            if_raises={
                "KeyError('return')": hint,
                "KeyError(dict[": hint,
                "KeyError(<class": _("There are four types to translate."),
            },
        )
        trial.need(
            isinstance(result, dict) and result.keys() == right.keys(),
            _('A spec has three keys: "name", "description" and "parameters".'),
        )
        example = _("Read the name and the description from the function that you are given.")
        for key, first in (("name", "get_user_data"), ("description", "Get a user by id.")):
            trial.need(result[key] == right[key], example if result[key] == first else "")
        trial.need(
            isinstance(given := result["parameters"], dict) and "properties" not in given,
            _("In the shorthand, the parameters are a dict from each name to its type."),
        )
        trial.need("return" not in given, hint)
        trial.need(given.keys() == parameters.keys())
        trial.need(
            all(kind in ("string", "integer", "number", "boolean") for kind in given.values()),
            _('Types are written in JSON\'s words, as text: "string" for a `str`.'),
        )
        trial.compare(result)
