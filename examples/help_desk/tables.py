"""The tool that answers from an SQLite file of your own. As in lesson 10, it can only read."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from agentlib import Tool, ToolError, tool

ROWS = 50  # in one result
SIZE = 8000  # characters in those rows
SECONDS = 5  # for one query
LISTING = 4000  # characters about the tables, in the tool's description
READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}


def only_reading(action: int, *details: object) -> int:
    return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A new connection each time, so that no lock is kept on a file that others use."""
    # `mode=ro` guards this file. The authorizer also stops a query from opening or making another.
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
        db.set_authorizer(only_reading)
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 1_000_000)  # bytes in one value
        deadline = time.monotonic() + SECONDS
        db.set_progress_handler(lambda: time.monotonic() > deadline, 100)
        db.text_factory = lambda data: data.decode(errors="replace")
        try:
            yield db
        except sqlite3.Error as error:
            if str(error) != "interrupted":
                raise
            if time.monotonic() <= deadline:  # so it was Ctrl-C, which SQLite reports the same way
                raise KeyboardInterrupt from None
            raise ToolError(f"that took over {SECONDS} s. Write a simpler query.") from error


def quoted(name: str) -> str:
    """In double quotes, SQLite would take a misspelt name for a string."""
    return "`" + name.replace("`", "``") + "`"


def listing(path: Path) -> str:
    """Each table and view, with its columns."""
    tables = []
    with reading(path) as db:
        own = "type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
        for (name,) in db.execute(f"SELECT name FROM sqlite_master WHERE {own} ORDER BY name"):
            try:
                columns = db.execute(f"SELECT * FROM {quoted(name)} LIMIT 0").description
                tables.append(f"{quoted(name)} ({', '.join(quoted(each[0]) for each in columns)})")
            except sqlite3.Error:  # such as a view of a table that is gone
                tables.append(f"{quoted(name)}, which can't be read")
    if not tables:
        raise ValueError(f"{path} has no tables.")
    text = "; ".join(tables)
    return text if len(text) <= LISTING else f"{text[:LISTING]}... sqlite_master lists them all"


def tables_tool(path: Path) -> Tool:
    @tool(effect="read", max_result=3 * SIZE)  # or rows would be cut out of the middle
    def query_tables(sql: str) -> dict[str, object]:
        try:
            with reading(path) as db, closing(db.execute(sql)) as cursor:
                if not cursor.description:
                    raise ToolError("that is no query. Write a SELECT.")
                columns, rows = [each[0] for each in cursor.description], cursor.fetchmany(ROWS + 1)
        except sqlite3.Error as error:
            raise ToolError(f"the database said: {error}.") from error
        count = ROWS
        while count > 1 and len(str(rows[:count])) > SIZE:
            count -= 1
        note = {"note": f"These are only the first {count} rows."} if rows[count:] else {}
        return {"columns": columns, "rows": rows[:count], **note}

    try:
        about = f"Run an SQLite SELECT query, which only reads. The tables are: {listing(path)}."
    except sqlite3.Error as error:
        raise ValueError(f"{path} can't be read as an SQLite file: {error}.") from error
    return query_tables.described_as(about)
