"""Choosing."""

from typing import Any

from agentcourse.checks import steering
from agentcourse.checks.trial import Trial, check, code
from agentcourse.real import real_model
from agentcourse.worlds import Kitchen
from agentlib import Agent, Budget, Run
from agentlib.i18n import N_, _
from agentlib.messages import Message, Reply, Spec
from agentlib.models import PracticeModel, ScriptedModel
from agentlib.views.inside.tool_chances import Comparison, chances, compare


@check(
    "06-route",
    "my_route",
    N_("The model finds out about the world only by asking."),
    N_("What has the model read at each step? It can't see the kitchen."),
    N_("The fridge's result makes one step needless. Nothing warns the model of the stove."),
)
def route(answer: Any) -> Run:
    kitchen = Kitchen("chopped")
    kitchen.break_stove()
    run = Agent(PracticeModel(), kitchen.tools).run(_("Make soup."))
    trial = Trial(
        _("Comparing your list with the practice model's requests."), _("Every request, in order.")
    )
    trial.given(answer, (list, tuple), _("Answer with a list of strings."))
    trial.need(
        all(isinstance(name, str) and name in kitchen.tools for name in answer),
        _("Use the tools' names, exactly as they are written."),
    )
    trial.need(
        "open_fridge" in answer, _("The model doesn't know what is in the fridge until it looks.")
    )
    trial.need(
        "chop" not in answer and "thaw" not in answer,
        _("The model reads the fridge's result, and skips what is done already."),
    )
    trial.need(
        "cook_on_stove" in answer,
        _("You know that the stove is broken. The model doesn't, until it asks."),
    )
    trial.need(
        "cook_in_microwave" in answer,
        _("After an error, the model tries another tool that fits the goal."),
    )
    trial.need([*answer] == [o.request["tool"] for o in run.observations])
    return run


ADVICE = {  # by letter: a sentence, and the tools whose descriptions get it
    "A": (N_("Always start here: nothing else works until you do."), ["open_fridge"]),
    "B": (N_("Call open_fridge first."), ["cook_on_stove", "cook_in_microwave"]),
}
ENOUGH = 0.5


@check(
    "06-fridge",
    "fridge_changes",
    N_("A description can say when to use a tool, and what must come before it."),
    N_("Try each change alone, and compare the bars. Is one enough?"),
    N_(
        "The model reads every description, also those of the tools that it should not ask for yet."
    ),
)
def fridge(answer: Any) -> Comparison:
    trial = Trial(_("Reading your changes."), _("At most two letters."))
    shape = _('Answer with a list of letters, such as ["C"].')
    trial.given(answer, (list, tuple, set), shape)
    trial.need(all(isinstance(letter, str) for letter in answer), shape)
    letters = {steering.offered(letter, [*ADVICE, "C"]) for letter in answer}
    trial.need(len(letters) <= 2, _("Leave out the change that helps least."))
    tools = Kitchen().tools
    for letter in letters & ADVICE.keys():
        sentence, names = ADVICE[letter]
        for name in names:
            tools[name] = tools[name].described_as(
                f"{tools[name].spec['description']} {_(sentence)}"
            )
    if "C" in letters:
        tools["open_fridge"] = tools.pop("open_fridge")
    before = chances(real_model(), Kitchen().tools, _("Make soup."))
    after = chances(real_model(), tools, _("Make soup."))
    trial = Trial(_("The first step towards soup."), steering.wanted("open_fridge", ENOUGH))
    trial.chances = compare({_("before"): before, _("after"): after})
    if not letters:
        why = _("Nothing has changed yet. Put a letter in the list.")
    elif "C" in letters:
        why = _("A new place in the list doesn't tell the model why the fridge comes first.")
    else:
        why = _("That helps, but one sentence is not enough for this model.")
    trial.need(after.tools["open_fridge"] >= ENOUGH, why, steering.found("open_fridge", after))
    return trial.chances


@check(
    "06-be-the-model",
    "next_tool",
    N_("You wrote a model: it chooses from text alone."),
    N_("With no observations yet, open the fridge. After that, the last one says where you are."),
    N_(
        'Test it with `in`, as in `"frozen" in observations[-1]`. Have a rule for each text in '
        "the table."
    ),
    N_("Before you choose the stove, see that it is in `names`, and that it hasn't just failed."),
)
def be_the_model(answer: Any) -> Run:
    for kitchen, told in (
        (Kitchen(), _("Making soup from whole vegetables.")),
        (Kitchen("chopped"), _("Making soup from chopped vegetables.")),
        (Kitchen("frozen"), _("Making soup from frozen vegetables.")),
        (Kitchen(stove=False), _("Making soup with no stove.")),
        (Kitchen("chopped", stove=False), _("Making soup from chopped vegetables, with no stove.")),
        (Kitchen("frozen", stove=False), _("Making soup from frozen vegetables, with no stove.")),
    ):
        _cook(answer, kitchen, told)
    run = _cook(answer, _broken(Kitchen()), _("Making soup with a broken stove."))
    told = _("Making soup from frozen vegetables, with a broken stove.")
    _cook(answer, _broken(Kitchen("frozen")), told)
    told = _("Making soup from chopped vegetables, with a broken stove.")
    _cook(answer, _broken(Kitchen("chopped")), told)
    return run


def _broken(kitchen: Kitchen) -> Kitchen:
    kitchen.break_stove()
    return kitchen


def _cook(next_tool: Any, kitchen: Kitchen, told: str) -> Run:
    trial = Trial(
        told, _("Soup, and then `None`, within 10 cycles and with only tools from the list.")
    )

    start = kitchen.snapshot()

    def your_function(messages: list[Message], specs: list[Spec]) -> Reply:
        trial.run = agent.last_run
        seen = [message["content"] for message in messages if message["role"] == "tool"]
        name = trial.call(
            next_tool,
            seen,
            list(kitchen.tools),
            if_raises={
                IndexError: "" if seen else _("At the start there are no observations yet.")
            },
        )
        if not seen:
            trial.returned(name)
        trial.need(
            name is None or (isinstance(name, str) and name in kitchen.tools),
            _("Choose only from `names`."),
        )
        return ScriptedModel([{"tool": name} if name else _("Finished.")])([], [])

    your_function.__name__ = _("your function")
    agent = Agent(your_function, kitchen.tools, budget=Budget(repeats=None))
    run = agent.run(_("Make soup."))
    asked = [o.request["tool"] for o in run.observations]
    trial.did = _("Your function chose {names}.").format(names=code(asked))
    if not kitchen.state.soup:
        trial.need(run.stop != "finished", _("It returned `None` before the soup was ready."))
        stuck = asked[-1] == asked[-2] and run.observations[-1].status != "ok"
        trial.fail(_("An error is information too. Choose something else.") if stuck else "")
    needless = ("thaw" in asked and start.vegetables != "frozen") or (
        "chop" in asked and start.vegetables == "chopped"
    )
    trial.need(
        not needless,
        _("Let the observations decide. The fridge told you that this step wasn't needed."),
    )
    for step in ("thaw", "chop"):
        worked = [o.status == "ok" for o in run.observations if o.request["tool"] == step]
        trial.need(not any(worked[:-1]), _("`{tool}` had worked already.").format(tool=step))
    first_cooker = next(name for name in asked if name.startswith("cook"))
    trial.need(
        first_cooker == "cook_on_stove" or start.stove == "missing",
        _("Try the stove first, if there is one."),
    )
    trial.need(run.stop == "finished", _("Once the soup is ready, return `None`."))
    return run
