"""The tools that read and open tickets, and the SQLite file that keeps them."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from tables import reading

from agentlib import Tool, ToolError, tool


def open_database(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None)  # each change is saved at once
    try:
        db.execute("CREATE TABLE IF NOT EXISTS tickets (id INTEGER PRIMARY KEY, problem TEXT)")
        db.execute("SELECT id, problem FROM tickets LIMIT 1")
    except sqlite3.Error:
        db.close()
        raise
    return db


def is_for_something_else(path: Path) -> bool:
    """Whether it has tables already, and none for tickets."""
    names = set()
    with suppress(sqlite3.Error), reading(path) as db:  # `open_database` will tell of an error
        names = {name for (name,) in db.execute("SELECT lower(name) FROM sqlite_master")}
    return bool(names) and "tickets" not in names


def ticket_tools(db: sqlite3.Connection) -> list[Tool]:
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

    return [get_ticket, open_ticket]
