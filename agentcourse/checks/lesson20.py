"""Long runs."""

from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agentcourse.checks.samples import ask, ask_user, get_user_data, reply
from agentcourse.checks.trial import Trial, check, code, fresh
from agentlib import ToolError
from agentlib.i18n import N_, _
from agentlib.models import ScriptedModel


@check(
    "20-total",
    "saved",
    N_("What is cleared is saved again in every cycle that follows."),
    N_("In which cycles would the model have read that result, had it stayed?"),
    N_("Cycles 11 to 30 are twenty calls, and each is 1,000 tokens shorter."),
)
def total(answer: Any) -> None:
    trial = Trial(_("Adding up what the model reads, with and without."), _("Another number."))
    trial.number(answer)
    slips = {
        1000: _("That is one cycle's saving. The model reads the history in every cycle."),
        19_000: _("Count both cycle 11 and cycle 30."),
        28_000: _("Up to cycle 10, the model still read that result."),
    }
    trial.need(answer == 20_000, slips.get(answer, ""))


def _history(*results: str) -> list[dict[str, Any]]:
    """Instructions, a goal, and a cycle for each word. A word of two letters has two requests."""
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Go."}]
    for word in results:
        messages.append(reply(*({"id": each, **ask_user(123)} for each in word), content="Next."))
        messages += [{"role": "tool", "id": each, "content": each} for each in word]
    return messages


def _results(messages: list[Any]) -> str:
    found = [each.get("content") for each in messages if each.get("role") == "tool"]
    text = _("{count} messages, with the results {results}.")
    return text.format(count=len(messages), results=code(found))


@check(
    "20-clear",
    "clear",
    N_("The text goes and the message stays, so each request still has its observation."),
    N_('`message | {"content": "(cleared)"}` is a new dict, which keeps the id.'),
    N_("Count the results first. Clear each that you meet, until only `keep` are left."),
)
def clear(answer: Any) -> None:
    answered = [reply(content="Done.", done=True), {"role": "user", "content": "More."}]
    for words, keep, after in (
        ("a b c", 1, []),
        ("a bc d", 2, []),
        ("a b", 2, []),
        ("a b", 3, []),
        ("a b", 0, []),
        ("", 1, []),
        ("a b c", 2, answered),
    ):
        given, letters = _history(*words.split()) + after, words.replace(" ", "")
        old = [*letters[: max(0, len(letters) - keep)]]
        due = [m | {"content": "(cleared)"} if m.get("id") in old else m for m in given]
        trial = Trial(f"{_results(given)} `keep={keep}`", _results(due))
        result = trial.result(answer, handed := deepcopy(given), keep)
        trial.is_new(result, handed)
        is_a_list = isinstance(result, list) and all(isinstance(each, dict) for each in result)
        trial.need(is_a_list, _("Return a list of dicts."))
        trial.did = _results(result)
        trial.need(len(result) >= len(due), _("Keep every message: a request needs its result."))
        ids = [[each.get("id") for each in side] for side in (result, due)]
        lost_an_id = len(result) == len(due) and ids[0] != ids[1]
        trial.need(
            not lost_an_id,
            _("A cleared result still needs its `id`."),
            _("Its ids are {ids}.").format(ids=code(ids[0])),
        )
        trial.need(_results(result) == _results(due))
        for now, right in zip(result, due, strict=True):
            trial.need(
                now == right, did=_("One message became {message}.").format(message=code(now))
            )


@check(
    "20-notes",
    "with_notes",
    N_("Notes in a file reach the model in every cycle, whatever happens to the history."),
    N_("Define `wrapped(messages, specs)` inside, and return that function."),
    N_("In it, read the file, and call `model` with a new list: the note, and then `messages`."),
)
def notes(answer: Any) -> None:
    heard: list[Any] = []

    def model(messages: list[Any], specs: list[Any]) -> Any:
        heard.append((list(messages), specs))
        return reply(content="Done.", done=True)

    with TemporaryDirectory() as folder:
        path = Path(folder, "TODO.md")
        trial = Trial(_("Wrapping a model, before the file exists."), _("A function."))
        missing = {FileNotFoundError: _("Look for the file in each call. It may not be there yet.")}
        wrapped = trial.result(answer, model, path, if_raises=missing)
        trial.need(callable(wrapped), _("Return the inner function itself, without calling it."))
        _calls(wrapped, path, heard, [None, "1. Add VAT", "2. Add coupons\n3. Test", None])
        path.write_text(old := "4. Tidy up", "utf-8")
        trial = Trial(_("Wrapping a model, once the file exists."), _("A function."))
        _calls(trial.result(answer, model, path), path, heard, ["5. Rest"], old)


def _calls(
    wrapped: Any, path: Path, heard: list[Any], texts: list[str | None], old: str | None = None
) -> None:
    """The file holds each text in turn, or is missing. `old` is what it held before."""
    missing = {FileNotFoundError: _("Look for the file in each call. It may not be there yet.")}
    for text in texts:
        path.write_text(text, "utf-8") if text else path.unlink(missing_ok=True)
        due = [{"role": "system", "content": text}] * bool(text) + _history("a")
        told = (
            _("A later call, once the file holds {text}.") if text else _("A call, with no file.")
        )
        trial = Trial(told.format(text=code(text)), _read(due))
        heard.clear()
        specs = [{"name": "a_tool", "description": "", "parameters": {}}]
        result = trial.result(wrapped, _history("a"), specs, if_raises=missing)
        trial.need(len(heard) == 1, _("Call the model that you were given, once."))
        trial.need(result == reply(content="Done.", done=True), _("Return the model's reply."))
        messages, handed = heard[0]
        trial.need(handed == specs, _("Hand `specs` on as they are."))
        trial.did = _read(messages)
        trial.need(not old or old not in str(messages), _("Read the file anew in each call."))
        match messages:
            case [{"role": "system", "content": str(note)}, *rest] if text and text in note:
                trial.need(rest == due[1:])  # the note may have a heading
            case _:
                trial.need(messages == due)
        old = text and text.splitlines()[0]


def _read(messages: list[Any]) -> str:
    texts = [f"{m.get('role')}: {m.get('content')}" if isinstance(m, dict) else m for m in messages]
    return _("The model reads {texts}.").format(texts=code(texts))


@check(
    "20-delegate",
    "delegate",
    N_("The first agent reads one answer, however much the second had to read for it."),
    N_("Make an `Agent` with `budget=Budget(cycles=5)`, and run it on the question."),
    N_('Return `run.answer` if `run.stop` is "finished". If not, raise a `ToolError`.'),
)
def delegate(answer: Any) -> None:
    told = _("A script that needs {count} cycles to answer {question}.")
    for count, question in ((2, "Who is user 1?"), (5, "Who are they?"), (6, "And the others?")):
        heard: list[Any] = []
        requests = [ask("get_user_data", user_id=number) for number in range(1, count)]
        script = ScriptedModel([*requests, due := f"I looked at {count - 1}."])

        def model(messages: list[Any], specs: Any, given: Any = (script, heard)) -> Any:
            given[1][:] = messages
            return given[0](messages, specs)

        tried = told.format(count=count, question=code(question))
        trial = Trial(tried, _("A `ToolError`.")) if count > 5 else Trial(tried, due=due)
        result = trial.call(answer, model, [fresh(get_user_data)], question, may_raise=ToolError)
        if count > 5:
            trial.need(
                result is not None, _("`None` tells the first agent nothing. Raise an error.")
            )
            trial.need(result != due, _("Give the second agent a budget of five cycles."))
            trial.need(
                sum(message["role"] == "assistant" for message in heard) < 5,
                _("Give the second agent a budget of five cycles."),
                _("The model was called a sixth time."),
            )
            trial.refused(result)
            continue
        trial.returned(result)
        trial.need(not hasattr(result, "messages"), _("Return only the answer, and not the run."))
        trial.compare(result)
        asked = any(m["role"] == "user" and question in m["content"] for m in heard)
        trial.need(asked, _("The question is the second agent's goal."))
        ran = all("Error" not in m["content"] for m in heard if m["role"] == "tool")
        trial.need(ran, _("Give the second agent the tools."), _read(heard))
    for told, outputs in (
        (_("The model asks for user 123 again and again."), [ask_user(123)] * 10),
        (_("The model's reply is empty."), [{"content": ""}] * 10),
    ):
        trial = Trial(told, _("A `ToolError`."))
        stuck, tools = ScriptedModel(outputs), [fresh(get_user_data)]
        result = trial.call(answer, stuck, tools, "Who is it?", may_raise=ToolError)
        why = _("A run can stop unfinished for other reasons than its cycles.")
        trial.need(isinstance(result, ToolError), why)
