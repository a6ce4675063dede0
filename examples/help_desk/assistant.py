"""A help desk in the terminal. It answers from a folder of documents, and keeps tickets in SQLite.

python assistant.py documents
"""

import argparse
import json
import re
import sqlite3
import sys
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from agentlib import Agent, Budget, ModelError, Run, Tool, ToolError, by_effect, tool, trim
from agentlib.messages import Message, Model
from agentlib.models import get_model, listening

INSTRUCTIONS = "Answer briefly."
BUDGET = Budget(cycles=5, calls=6, tokens=20_000)  # for each turn
TURNS = 4  # how many earlier turns the model reads. The saved conversation keeps them all.

Passage = dict[str, str]


def read_passages(folder: Path) -> list[Passage]:
    """Each paragraph of each text file, with the file's name."""
    passages = []
    for path in sorted(folder.rglob("*")):
        source = path.relative_to(folder).as_posix()
        if not path.is_file() or "/." in f"/{source}":  # hidden files, such as .env, stay private
            continue
        try:
            if path.suffix.lower() not in (".md", ".txt"):
                raise ValueError("only .md and .txt files are read")
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeError:
            print(f"Skipped {source}: it isn't text. If it should be, save it as UTF-8.")
        except (OSError, ValueError) as error:
            print(f"Skipped {source}: {error}.")
        else:
            parts = [part.strip() for part in re.split(r"\n\s*\n", text)]
            passages += [{"source": source, "text": part} for part in parts if part]
    if not passages:
        raise ValueError(f"There are no documents in {folder}. Put .md or .txt files there.")
    return passages


def open_database(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None)  # each change is saved at once
    try:
        db.execute("CREATE TABLE IF NOT EXISTS tickets (id INTEGER PRIMARY KEY, problem TEXT)")
        db.execute("SELECT id, problem FROM tickets LIMIT 1")
    except sqlite3.Error:
        db.close()
        raise
    return db


def words(text: str) -> set[str]:
    return {word.rstrip("s") for word in re.findall(r"\w{3,}", text.lower())}


def make_tools(passages: list[Passage], db: sqlite3.Connection) -> list[Tool]:
    @tool(effect="read")
    def search_office_guide(question: str) -> list[Passage]:
        scores = [(len(words(question) & words(each["text"])), each) for each in passages]
        best = sorted(scores, key=lambda pair: -pair[0])[:3]
        if best[0][0] == 0:
            raise ToolError("nothing matches. Try other words, or tell the user.")
        return [passage for score, passage in best if score > 0]

    @tool(effect="read")
    def get_ticket(ticket_id: int) -> str:
        """Read a ticket by its id."""
        row = db.execute("SELECT problem FROM tickets WHERE id = ?", [ticket_id]).fetchone()
        if row is None:
            raise ToolError("there is no ticket with that id.")
        return str(row[0])

    @tool(effect="write")
    def open_ticket(problem: str) -> str:
        """Open a new ticket about a problem."""
        added = db.execute("INSERT INTO tickets (problem) VALUES (?)", [problem])
        return f"Opened ticket {added.lastrowid}."

    # A small model searches far more often once it is told what there is to find.
    topics = sorted({Path(passage["source"]).stem for passage in passages})[:30]
    about = f"Search the office guide, which answers any question about {', '.join(topics)}."
    return [search_office_guide.described_as(about), get_ticket, open_ticket]


def make_agent(model: Model, passages: list[Passage], db: sqlite3.Connection) -> Agent:
    policy, tools = by_effect(read="allow", write="ask"), make_tools(passages, db)
    return Agent(model, tools, instructions=INSTRUCTIONS, policy=policy, budget=BUDGET)


def show(text: str) -> None:
    """A terminal obeys control characters, and can't print half an emoji. Both are left out."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text), end="", flush=True)


def approve(request: Mapping[str, Any]) -> bool:
    show(f"\n{request['tool']} {json.dumps(request['parameters'], ensure_ascii=False)}\n")
    return input("May this run? [y/N] ").strip().lower() in ("y", "yes")


def take_turn(agent: Agent, goal: str, history: list[Message]) -> Run:
    """However the turn ends, the run that is returned holds the whole conversation."""
    try:
        with listening(show, prose_only=True):
            agent.run(goal, trim(history, TURNS), approve)
    except (KeyboardInterrupt, EOFError):
        show("\n[Stopped.]")
    except ModelError as error:
        show(f"\n[The model gave no reply. {error}]")
    run = agent.last_run
    assert run
    if run.result is not None:  # from a tool with ends_run=True, should you add one
        show(str(run.result))
    if run.stop not in ("finished", "interrupted", "model_error"):
        show(f"\n[Stopped without an answer: {run.stop}.]")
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
                print()
    except (KeyboardInterrupt, EOFError):
        print(f"\nBye. The conversation is in {saved}." if history else "\nBye.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Chat with a help desk.")
    parser.add_argument("folder", type=Path, help="a folder of .md and .txt files")
    parser.add_argument("--database", type=Path, default="tickets.db")
    parser.add_argument("--conversation", type=Path, default="conversation.json")
    given = parser.parse_args()
    try:
        passages = read_passages(given.folder)
        # Two chats that saved to one file would erase each other's turns.
        only_chat = FileLock(f"{given.conversation}.lock", blocking=False)
        with only_chat, closing(open_database(given.database)) as db:
            agent = make_agent(get_model(stream=True), passages, db)
            print("Model:", agent.begin("").model)
            chat(agent, given.conversation)
    except Timeout:
        sys.exit(f"{given.conversation} is open in another chat. Use that, or pass --conversation.")
    except sqlite3.Error as error:
        sys.exit(f"{given.database} can't hold the tickets: {error}.")
    except (ModelError, OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped.")


if __name__ == "__main__":
    main()
