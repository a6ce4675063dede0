"""The shop's life: made in a temporary folder, rewound in place, and cleared away."""

import shutil
import sqlite3
import tempfile
import weakref
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from typing import NamedTuple

from agentcourse.course import IN_A_BROWSER
from agentcourse.worlds.shop import stock
from agentcourse.worlds.shop.database import Database
from agentcourse.worlds.shop.desk import Desk
from agentcourse.worlds.shop.parcels import ParcelApi
from agentcourse.worlds.shop.socketless import SocketlessApi
from agentlib.i18n import _
from agentlib.support.worlds import Thing

FOLDERS = ("policies", "outbox", "reports")
ICONS = {
    "users": "M8 7a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 22c0-11 16-11 16 0z",
    "refunds": "M2 12a10 10 0 1 0 20 0a10 10 0 1 0-20 0M16 8c-8-4-8 12 0 8M7 11h6M7 13.5h6",
    "outbox": "M2 5h20v14H2zM2 5l10 8 10-8",
    "reports": "M5 2h10l4 4v16H5zM8 10h8M8 14h8M8 18h5",
}


class Snapshot(NamedTuple):
    database: bytes
    files: dict[str, bytes]


class Shop:
    """`.tools` has the ready-made tools. The other attributes are the parts, to wrap yourself."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="shop-")).resolve()
        self.policies, self.outbox, self.reports = (self.folder / name for name in FOLDERS)
        self.database = self.folder / "shop.db"
        self.db = Database(self.database)
        self._api = SocketlessApi() if IN_A_BROWSER else ParcelApi()
        self.api_host = self._api.host
        self.close = weakref.finalize(self, _clear_away, self.db, self._api, self.folder)
        stock.fill(self.db)
        texts = {name: text.encode() for name, text in stock.files().items()}
        self._start = Snapshot(self.db.serialize(), texts)
        self.reset()
        self.tools = Desk(self.db, self.folder, self.api_host).tools(self)

    def __enter__(self) -> "Shop":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "<Shop: " + ", ".join(f"{t['name']} {t['state']}" for t in self.scene()) + ">"

    def sent(self) -> list[EmailMessage]:
        """What is in the outbox, oldest first. Nothing is ever really sent."""
        paths = sorted(self.outbox.glob("*.eml"))
        return [message_from_bytes(path.read_bytes(), policy=policy.default) for path in paths]

    def reset(self) -> None:
        self.restore(self._start)

    def snapshot(self) -> Snapshot:
        files = {
            path.relative_to(self.folder).as_posix(): path.read_bytes()
            for path in self.folder.rglob("*")
            if path.is_file() and not path.is_symlink() and not self._is_the_database(path)
        }
        return Snapshot(self.db.serialize(), files)

    def restore(self, snapshot: Snapshot) -> None:
        self.db.restore(snapshot.database)
        for path in (p for p in self.folder.iterdir() if not self._is_the_database(p)):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        for name in FOLDERS:
            (self.folder / name).mkdir()
        for name, content in snapshot.files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)

    def _is_the_database(self, path: Path) -> bool:
        """Or its journal, which SQLite keeps beside it."""
        return path.parent == self.folder and path.name.startswith(self.database.name)

    def scene(self) -> list[Thing]:
        states = {
            "users": (_("users"), self._total("SELECT count(*) FROM users")),
            "refunds": (_("refunded"), self._total("SELECT total(refunded) FROM orders") + " €"),
            "outbox": (_("mails sent"), str(len(list(self.outbox.glob("*"))))),
            "reports": (_("reports"), str(len(list(self.reports.glob("*"))))),
        }
        return [
            Thing(name=name, state=state, icon=ICONS[key]) for key, (name, state) in states.items()
        ]

    def _total(self, sql: str) -> str:
        with suppress(sqlite3.Error):  # a learner's SQL may have dropped the table
            return f"{self.db.execute(sql).fetchone()[0]:g}"
        return "?"


def _clear_away(db: sqlite3.Connection, api: ParcelApi | SocketlessApi, folder: Path) -> None:
    db.close()
    api.close()
    shutil.rmtree(folder, ignore_errors=True)
