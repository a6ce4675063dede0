"""A help desk in the terminal. It answers from your documents and tables, and keeps tickets.

python assistant.py documents
python assistant.py documents --tables shop.db
"""

import argparse
import io
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from filelock import FileLock, Timeout
from folder import KINDS, read_passages
from passages import Passage
from search import search_tool
from tables import tables_tool
from terminal import chat, tell
from tickets import is_for_something_else, open_database, ticket_tools

from agentlib import Agent, Budget, ModelError, by_effect
from agentlib.messages import Model
from agentlib.models import get_model

INSTRUCTIONS = "Answer briefly."
BUDGET = Budget(cycles=6, calls=8, tokens=60_000)  # for each turn
TICKETS = Path("tickets.db")


def make_agent(
    model: Model, passages: list[Passage], db: sqlite3.Connection, tables: Path | None = None
) -> Agent:
    tools = [search_tool(passages), *([tables_tool(tables)] if tables else []), *ticket_tools(db)]
    policy = by_effect(read="allow", write="ask")
    return Agent(model, tools, instructions=INSTRUCTIONS, policy=policy, budget=BUDGET)


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Chat with a help desk.")
    parser.add_argument("folder", type=Path, help=f"a folder of documents: {KINDS}")
    parser.add_argument("--tables", type=Path, help="an SQLite file to answer from, and only read")
    parser.add_argument("--database", type=Path, help="the SQLite file to keep tickets in")
    parser.add_argument("--conversation", type=Path, default="conversation.json")
    given = parser.parse_args()
    if given.tables and not given.tables.is_file():
        sys.exit(f"There is no file called {given.tables}.")
    if not given.database and TICKETS.exists():
        is_only_read = given.tables and TICKETS.samefile(given.tables)
        if is_only_read or is_for_something_else(TICKETS):
            sys.exit(f"New tickets would go into {TICKETS}. Pass --database with it, or another.")
    given.database = given.database or TICKETS
    return given


def main() -> None:
    given = options()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a document may have letters that a pipe lacks
    try:
        print(f"Reading {given.folder}...", flush=True)
        passages = read_passages(given.folder, tell)
        # Two chats that saved to one file would erase each other's turns.
        only_chat = FileLock(f"{given.conversation}.lock", blocking=False)
        with only_chat, closing(open_database(given.database)) as db:
            agent = make_agent(get_model(stream=True), passages, db, given.tables)
            print("Model:", agent.begin("").model)
            chat(agent, given.conversation)
    except Timeout:
        sys.exit(f"{given.conversation} is open in another chat. Use that, or pass --conversation.")
    except sqlite3.Error as error:
        hint = "To answer from a file of your own, pass it as --tables."
        sys.exit(f"{given.database} can't hold the tickets: {error}. {hint}")
    except (ModelError, OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped.")


if __name__ == "__main__":
    main()
