"""An SQLite connection that can be put back to an earlier state, whatever is using it."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet


class Database(sqlite3.Connection):
    def __init__(self, path: Path) -> None:
        # A tool with a time-out runs in a worker thread.
        super().__init__(path, isolation_level=None, check_same_thread=False)
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        self.execute("PRAGMA synchronous = OFF")  # nothing here has to survive a power cut

    def cursor(self, factory: Any = sqlite3.Cursor) -> Any:
        self._cursors.add(cursor := super().cursor(factory))
        return cursor

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        cursor: sqlite3.Cursor = self.cursor()
        return cursor.execute(sql, parameters)

    def restore(self, serialized: bytes) -> None:
        for cursor in list(self._cursors):  # SQLite refuses while a query has unread rows
            with suppress(sqlite3.ProgrammingError):  # it is closed already
                cursor.execute("SELECT 1").fetchall()  # ends its query, and leaves it usable
        self.rollback()
        with closing(sqlite3.connect(":memory:")) as saved:
            saved.deserialize(serialized)
            saved.backup(self)
