"""Choosing."""

from typing import Any

from agentcourse.checks.trial import Trial, check, code
from agentcourse.worlds import Kitchen
from agentlib import Agent, Budget, Run, describe
from agentlib.i18n import N_, _
from agentlib.messages import Message, Reply, Spec
from agentlib.models import PracticeModel, ScriptedModel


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
        [*answer] == [o.request["tool"] for o in run.observations],
        _("After an error, the model tries another tool that fits the goal."),
    )
    return run


@check(
    "06-steer",
    "button_description",
    N_("The error named what was missing, and your description offered it."),
    N_("Read the error in the picture. What does it tell the model to do?"),
    N_("The model looks for a tool whose description has the error's words. Use its verb."),
)
def steer(answer: Any) -> Run:
    Trial(_("Reading your description."), "").given(answer, str, _("A description is a string."))
    kitchen = Kitchen("frozen")
    tools = {"press_button": kitchen.tools.pop("thaw").described_as(answer), **kitchen.tools}
    trial = Trial(_("Making soup from frozen vegetables."), _("The button pressed, and soup."))
    trial.run = Agent(PracticeModel(), tools).run(_("Make soup."))
    trial.did = _("The practice model made no soup.")
    error = next((o.text for o in trial.run.observations if o.status != "ok"), "")
    score = dict(PracticeModel().rank(error, describe(tools)))["press_button"]
    trial.need(
        score or kitchen.state.soup,
        _("Nothing in your description matches what the error says to do first."),
    )
    trial.need(
        kitchen.state.soup,
        _("The model passed it over, as a poor match or as risky. Use the error's own verb."),
    )
    verb = dict(PracticeModel().rank(_("thaw"), describe(tools)))["press_button"]
    trial.need(
        verb,
        _("That worked by luck. Say what the button does to frozen food."),
        _("The model made soup, but your description doesn't say what the button is for."),
    )
    return trial.run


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
    broken = Kitchen()
    broken.break_stove()
    results = _(
        "Let the text of the last observation decide. A fixed list of steps fits only one kitchen."
    )
    runs = [
        _cook(answer, kitchen, told, why)
        for kitchen, told, why in (
            (Kitchen(), _("Making soup from whole vegetables."), results),
            (Kitchen("chopped"), _("Making soup from chopped vegetables."), results),
            (Kitchen("frozen"), _("Making soup from frozen vegetables."), results),
            (Kitchen(stove=False), _("Making soup with no stove."), _("Choose only from `names`.")),
            (
                broken,
                _("Making soup with a broken stove."),
                _("An error is information too. Choose something else."),
            ),
        )
    ]
    return runs[-1]


def _cook(next_tool: Any, kitchen: Kitchen, told: str, why: str) -> Run:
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
            if_raises={IndexError: _("At the start there are no observations yet.")},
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
    trial.need(kitchen.state.soup, why)
    needless = ("thaw" in asked and start.vegetables != "frozen") or (
        "chop" in asked and start.vegetables == "chopped"
    )
    trial.need(
        not needless,
        _("Let the observations decide. The fridge told you that this step wasn't needed."),
    )
    trial.need(
        "cook_on_stove" in asked or start.stove == "missing",
        _("Try the stove first, if there is one."),
    )
    trial.need(run.stop == "finished", _("Once the soup is ready, return `None`."))
    return run
