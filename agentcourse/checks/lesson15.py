"""A conversation."""

from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agentcourse.checks.samples import ask_user, get_user_data, reply
from agentcourse.checks.trial import Trial, check, code, fresh
from agentlib import Agent, Run
from agentlib.i18n import N_, _


@check(
    "15-cut",
    "bad_starts",
    N_("A turn's start is always safe, since a request and its observations are in one turn."),
    N_("Both requests are in B. Which messages answer them?"),
    N_("Look for the starts that drop B, and keep one of those."),
)
def cut(answer: Any) -> None:
    trial = Trial(_("Cutting the history at each letter."), _("Other letters."))
    chosen = trial.letters(answer, "ABCDEFG")
    trial.need(chosen != {"A", "F"}, _("Those are the turns' starts. List the bad ones."))
    trial.need("B" not in chosen, _("Starting at B keeps the requests with their observations."))
    trial.need(chosen <= {"C", "D"}, _("One of your starts leaves no observation alone."))
    trial.need(chosen == {"C", "D"}, _("Each of the two observations needs the reply in B."))


def _run_for_history() -> dict[object, str]:
    return {"'Run' object is not iterable": _("The history is `run.messages`, and not the run.")}


def _listener() -> Agent:
    """It uses a tool in each turn, and then answers with all the turns that it can read whole."""

    def model(messages: list[Any], specs: object) -> Any:
        if messages[-1]["role"] == "user":
            return reply({"id": "", **ask_user(123)})
        heard = [message["content"] for message in messages if message["role"] == "user"]
        whole = sum(message["role"] == "tool" for message in messages) == len(heard)
        return reply(content=" ".join(heard) + ("" if whole else " ?"), done=True)

    return Agent(model, [fresh(get_user_data)])


def _judge_the_memory(trial: Trial, heard: object, lines: list[str]) -> None:
    """`heard` is the listener's answer to the last of the lines."""
    words = heard.split() if isinstance(heard, str) else []
    trial.need(words != lines[-1:] or len(lines) == 1, _("The model was handed no history."))
    trial.need(words[-1:] != ["?"], _("Keep all the run's messages, the observations too."))
    trial.need(
        words[-len(lines) :] != lines or set(words) <= set(lines),
        _("Messages are left over from an earlier run. Start a new list in each."),
    )
    trial.need(
        len(words) <= len(lines) or not set(words) <= set(lines),
        _("`run.messages` holds the earlier turns already."),
    )


@check(
    "15-history",
    "answers",
    N_("Each run's messages are the next one's history."),
    N_("`agent.run` takes the history as its second argument."),
    N_("Start with an empty list, and after each run replace it with `run.messages`."),
)
def history(answer: Any) -> None:
    told = _("The lines {lines}, to a model that repeats all that the user has said.")
    for lines in (["Hello."], ["One.", "Two."], ["A.", "B.", "A.", "C.", "D.", "E.", "F."], []):
        due = [" ".join(lines[: count + 1]) for count in range(len(lines))]
        trial = Trial(told.format(lines=code(lines)), due=due)
        result = trial.result(answer, _listener(), lines, if_raises=_run_for_history())
        trial.need(isinstance(result, list), _("Return a list, with one answer for each line."))
        if lines and len(result) == len(lines):
            _judge_the_memory(trial, result[-1], lines)
        trial.compare(result)


@check(
    "15-save",
    "one_turn",
    N_("The conversation is in the file, and not in the agent or the model."),
    N_("`Run.load(path).messages` is the history. With no file, it is an empty list."),
    N_("Run with that history, call `run.save(path)`, and return `run.answer`."),
)
def save(answer: Any) -> None:
    told = _("Turn {number} in one file, with a new agent that repeats all that the user has said.")
    causes = _run_for_history() | {FileNotFoundError: _("On the first turn there is no file yet.")}
    with TemporaryDirectory() as folder:
        for name, lines in (
            ("a.json", ["A.", "B.", "C.", "D.", "E.", "F."]),
            ("b.json", ["Red.", "Blue."]),
        ):
            path = Path(folder, name)
            for count, line in enumerate(lines, 1):
                trial = Trial(told.format(number=count), due=" ".join(lines[:count]))
                result = trial.result(answer, _listener(), line, path, if_raises=causes)
                trial.need(not isinstance(result, Run), _("Return the run's answer."))
                _judge_the_memory(trial, result, lines[:count])
                trial.compare(result)
                trial.expected = _("The new run is saved at `path`.")
                trial.need(
                    _saved_answer(path) == trial.due,
                    _("Call `run.save(path)` after every turn."),
                    _("That file doesn't hold this turn's run."),
                )


def _saved_answer(path: Path) -> str | None:
    try:
        return Run.load(path).answer
    except (OSError, ValueError):
        return None


@check(
    "15-fit",
    "fit",
    N_("The history is as long as the window allows, and always legal."),
    N_("`trim(messages, turns)`, from `agentlib`, keeps the instructions and the last turns."),
    N_("Start with all the turns. While there is more than one, and it is too large, keep fewer."),
)
def fit(answer: Any) -> None:
    def turn(number: str, size: int) -> list[dict[str, Any]]:
        return [
            {"role": "user", "content": number},
            reply({"id": number, **ask_user(123)}),
            {"role": "tool", "id": number, "content": "x" * (size - 3)},
            reply(content="OK", done=True),
        ][: 1 if size == 1 else 4]  # the shortest turn is one that got no reply

    told = _("Instructions of {first} characters, turns of {sizes}, and room for {room}.")
    newest = _("The newest turn stays, even if it is too large.")
    # A slip is a wrong number of turns, with its cause.
    situations: list[tuple[int, list[int], int, int, dict[int, str]]] = [
        (0, [10, 10, 10], 100, 3, {}),
        (0, [1, 1, 1], 100, 3, {}),
        (0, [10, 10, 10], 29, 2, {}),
        (0, [10, 10, 10], 21, 2, {}),
        (0, [10, 10, 10], 20, 2, {1: _("A list that fills the room exactly still fits.")}),
        (0, [10, 10, 10], 30, 3, {}),
        (0, [10, 10, 10, 10], 19, 1, {3: _("More than one turn may have to go.")}),
        (0, [5, 40, 10], 20, 1, {}),
        (0, [40, 5, 10], 20, 2, {}),
        (8, [10, 10], 28, 2, {}),
        (8, [10, 10], 27, 1, {2: _("The instructions stay, and count towards the size.")}),
        (0, [10, 30], 20, 1, {0: newest}),
        (30, [10, 10], 20, 1, {0: newest}),
        (8, [10], 0, 1, {0: newest}),
    ]
    for first, sizes, room, kept, slips in situations:
        start = [{"role": "system", "content": "s" * first}] * bool(first)
        turns = [turn(str(number), size) for number, size in enumerate(sizes, 1)]
        last = [[*start, *chain(*turns[len(turns) - n :])] for n in range(len(turns) + 1)]
        right, given = last[kept], list(last[-1])
        trial = Trial(
            told.format(first=first, sizes=code(sizes), room=room), _outline(right), right
        )
        result = trial.result(answer, given, room)
        trial.need(
            isinstance(result, list) and all(isinstance(each, dict) for each in result),
            _("Return a list of dicts."),
        )
        trial.did = _outline(result)
        trial.need(all(each in result for each in start), _("The instructions always stay."))
        opening = next((each.get("role") for each in result if each not in start), "user")
        trial.need(opening == "user", _("Cut only just before a message of the user's."))
        gap = len(turns) > 2 and result == start + turns[0] + turns[-1]
        trial.need(not gap, _("Once a turn goes, all the older ones go too."))
        trial.compare(result, *((last[count], why) for count, why in slips.items()))
        trial.is_new(result, given)


def _outline(messages: list[Any]) -> str:
    turns = [each.get("content") for each in messages if each.get("role") == "user"]
    roles = [each.get("role") for each in messages]
    text = _("The turns with the numbers {turns}, and the roles {roles}.")
    return text.format(turns=code(turns), roles=code(roles))
