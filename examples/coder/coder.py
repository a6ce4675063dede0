"""A coding agent in the terminal. It reads a folder freely, and asks before it edits or runs.

python coder.py FOLDER
"""

import argparse
import hashlib
import io
import json
import signal
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from commands import command_tool
from conversation import ROOM, Conversation
from filelock import FileLock, Timeout
from workspace import Workspace

from agentlib import Agent, Budget, Event, ModelError, Run, Tool, by_effect
from agentlib.messages import Model
from agentlib.models import get_model, listening
from agentlib.policy import Verdict

INSTRUCTIONS = """You are a coding agent, at work in the user's project.
If there is an AGENTS.md, read it first. Search before you read, and read before you edit.
Fix the cause, with the smallest change that does. Never change a test to make it pass.
Run the tests before you finish. Say what you changed, and what you didn't check."""
BUDGET = Budget(cycles=50, tokens=2_000_000)  # for each thing that you ask
POLICY = by_effect(read="allow", write="ask", execute="ask")

Ask = Callable[[], str]  # gets the person's answer


def show(text: str) -> None:
    """A terminal obeys control characters, which could hide a command. So they are spelled out."""
    safe = (c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
    letters = sys.stdout.encoding or "utf-8"  # so is any letter that the terminal lacks
    print("".join(safe).encode(letters, "backslashreplace").decode(letters), end="", flush=True)


def ask_at_the_terminal() -> str:
    """What was typed before the question is no answer to it, so that is dropped."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    elif sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
    return input("Allow it? Type y, or n, or why not: ")


class Coder:
    def __init__(self, model: Model, folder: Path, saved: Path, room: int = ROOM) -> None:
        self.workspace, self.saved = Workspace(folder), saved
        self.conversation = Conversation.load(saved)
        self.agent = Agent(
            self.conversation.compacting(model, room),
            [*self.workspace.tools(), command_tool(folder)],
            instructions=INSTRUCTIONS,
            policy=self.policy,
            budget=BUDGET,
        )

    def policy(self, tool: Tool, parameters: dict[str, Any]) -> Verdict:
        if tool.effect == "write":  # nobody is asked about an edit that would fail
            self.workspace.diff(tool.name, parameters)
        return POLICY(tool, parameters)

    def take_turn(self, goal: str, ask: Ask = ask_at_the_terminal) -> Run:
        """However the turn ends, all of it is saved."""
        steps = self.agent.steps(goal, self.conversation.messages)
        try:
            with closing(steps), listening(show, prose_only=True):
                for event in steps:
                    self.attend(event, ask)
        except (KeyboardInterrupt, EOFError):
            show("\n[Stopped.]")
        except ModelError as error:
            show(f"\n[The model gave no reply. {error}]")
        finally:
            self.save()
        run = self.agent.last_run
        assert run
        if run.stop not in ("finished", "interrupted", "model_error"):
            show(f'\n[Stopped without an answer: {run.stop}. Say "go on" for more.]')
        return run

    def attend(self, event: Event, ask: Ask) -> None:
        if event.phase == "request" and event.request:
            name, given = event.request["tool"], event.request["parameters"]
            if not (event.needs_approval and isinstance(given, dict)):
                show(f"\n→ {name} {json.dumps(given, ensure_ascii=False)[:200]}\n")
                return
            shown = given["command"] if name == "run_command" else self.workspace.diff(name, given)
            show(f"\n→ {name} {given.get('path', '')}\n{shown}\n")
            if (count := shown.count("\n") + 1) > 15 or len(shown) > 1000:
                show(f"[That is {count} lines and {len(shown)} characters. Scroll up for all.]\n")
            if (answer := ask().strip()).lower() in ("y", "yes"):
                event.approve()
            elif answer.lower() not in ("", "n", "no"):
                event.deny(f"the user refused this, and says: {answer}")
        elif event.phase == "observe" and event.observation and event.reply:
            lines = event.observation.text.strip().splitlines()
            is_a_command = event.observation.request["tool"] == "run_command"
            show(
                "".join(f"  {line[:200]}\n" for line in (lines[-5:] if is_a_command else lines[:1]))
            )
            if event.observation.request["id"] == event.reply["requests"][-1]["id"]:
                self.save()  # each request has its result, so this history can be continued

    def save(self) -> None:
        if self.agent.last_run:
            self.conversation.messages = self.agent.last_run.messages
            self.conversation.save(self.saved)


def chat(coder: Coder) -> None:
    going_on = bool(coder.conversation.messages)
    print(f"Going on from {coder.saved}." if going_on else "What shall I do?", "Ctrl-C stops me.")
    try:
        while True:
            if goal := input("\n> ").strip():
                coder.take_turn(goal)
                print()
    except (KeyboardInterrupt, EOFError):
        print(f"\nBye. The conversation is in {coder.saved}." if coder.saved.exists() else "\nBye.")


def quit_now(*signal_given: object) -> None:
    """A closed terminal counts as Ctrl-C, and as the end of the input."""
    sys.stdin = io.StringIO()
    raise KeyboardInterrupt


def usual_file(folder: Path) -> Path:
    """Outside the folder, where the agent can't rewrite its own past, and git won't pick it up."""
    mark = hashlib.sha256(bytes(folder)).hexdigest()[:8]
    return Path.home() / ".agentcourse-coder" / f"{folder.name}-{mark}.json"


def main() -> None:
    parser = argparse.ArgumentParser(description="A coding agent for one folder.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--conversation", type=Path, help="the file that keeps it")
    parser.add_argument("--room", type=int, default=ROOM, help="characters between summaries")
    given = parser.parse_args()
    folder = given.folder.resolve()
    saved = given.conversation or usual_file(folder)
    if not folder.is_dir():
        sys.exit(f"{given.folder} is not a folder.")
    for name in {"SIGHUP", "SIGTERM"} & {*dir(signal)}:
        signal.signal(getattr(signal, name), quit_now)
    try:
        with FileLock(f"{saved}.lock", blocking=False):  # two would erase each other's turns
            model = get_model(stream=True)
            print("Model:", Agent(model, []).begin("").model)
            chat(Coder(model, folder, saved, given.room))
    except Timeout:
        sys.exit(f"{saved} is open in another terminal. Use that, or pass --conversation.")
    except (ModelError, OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped.")


if __name__ == "__main__":
    main()
