"""The chat. Each line of the model's begins with a bar, so it can't pass for the system's."""

import json
from contextlib import closing
from pathlib import Path

import click

from agentlib import Agent, Event, ModelError, Observation, Run, trim
from agentlib.messages import Message
from agentlib.models import listening

TURNS = 4  # how many earlier turns the model reads. The saved conversation keeps them all.


def tell(line: str) -> None:
    """One line of the system's. A terminal obeys control characters, so they are spelled out."""
    click.secho("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line), bold=True)


class Prose:
    """What the model writes, piece by piece, without any control characters."""

    def __init__(self) -> None:
        self.in_a_line = self.has_begun = False

    def show(self, piece: str) -> None:
        self.has_begun |= bool(piece)
        for c in piece:
            if c.isprintable() or c.isspace():
                bar = "" if self.in_a_line else "| "
                print(bar, c if c.isprintable() or c == "\n" else " ", sep="", end="")
                self.in_a_line = c != "\n"
        print(end="", flush=True)

    def end(self) -> None:
        if self.in_a_line:
            self.show("\n")
        self.has_begun = False


def attend(event: Event) -> None:
    """Show each request and each error, and ask about a request that needs a yes."""
    if event.phase == "request" and event.request:
        parameters = json.dumps(event.request["parameters"], ensure_ascii=False)
        tell(f"-> {event.request['tool']} {parameters}")
        if event.needs_approval and input("May this run? [y/N] ").strip().lower() in ("y", "yes"):
            event.approve()
    elif event.phase == "observe" and event.observation and event.observation.status != "ok":
        tell(f"   {event.observation.text}")


def sources_of(result: Observation) -> list[str]:
    match result.request:
        case {"tool": "search_office_guide"}:
            found = json.loads(result.text)
            return [": ".join(filter(None, [each["source"], each["heading"]])) for each in found]
        case {"tool": "query_tables", "parameters": {"sql": sql}}:
            is_empty = result.text.endswith('"rows": []}')
            return [f"your tables{', with no rows found' if is_empty else ''}: {sql}"]
        case {"tool": "get_ticket", "parameters": {"ticket_id": number}}:
            return [f"ticket {number}"]
    return [result.request["tool"]]  # one that you have added


def show_sources(agent: Agent, run: Run) -> None:
    """They come from the record of what ran, and never from the model's words."""
    reading = {name for name, tool in agent.tools.items() if tool.effect == "read"}
    looks = [each for each in run.observations if each.request["tool"] in reading]
    if sources := [source for each in looks if each.status == "ok" for source in sources_of(each)]:
        tell("Sources:")
        for source in dict.fromkeys(sources):
            tell(f"- {source}")
    elif looks:
        tell("No sources: nothing was found for this answer.")
    else:
        tell("No sources: nothing was looked up for this answer.")


def take_turn(agent: Agent, goal: str, history: list[Message]) -> Run:
    """However the turn ends, the run that is returned holds the whole conversation."""
    prose, steps, trouble = Prose(), agent.steps(goal, trim(history, TURNS)), ""
    try:
        with closing(steps), listening(prose.show, prose_only=True):
            for event in steps:
                if event.phase == "decide" and event.reply and not prose.has_begun:
                    prose.show(event.reply["content"])  # from a model that doesn't stream
                prose.end()
                attend(event)
    except (KeyboardInterrupt, EOFError):
        trouble = "Stopped."
    except ModelError as error:
        trouble = f"The model gave no reply. {' '.join(str(error).split())}"
    run = agent.last_run
    assert run
    if run.result is not None:  # from a tool with ends_run=True, should you add one
        prose.show(str(run.result))
    prose.end()
    if run.stop == "finished":
        show_sources(agent, run)
    else:
        tell(f"[{trouble or f'Stopped without an answer: {run.stop}.'}]")
    run.messages = history + [each for each in trim(run.messages, 1) if each["role"] != "system"]
    return run


def chat(agent: Agent, saved: Path) -> None:
    history = Run.load(saved).messages if saved.exists() else []
    print(f"Going on from {saved}." if history else "Ask me something.", "Ctrl-C ends the chat.")
    try:
        while True:
            if goal := input("\n> ").strip():
                run = take_turn(agent, goal, history)
                history = run.messages
                run.save(saved)
    except (KeyboardInterrupt, EOFError):
        print(f"\nBye. The conversation is in {saved}." if history else "\nBye.")
