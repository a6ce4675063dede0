"""Scores the assistant on the sample documents and a table, with the model in AGENTLIB_MODEL.

python evaluation.py
"""

import io
import re
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant import make_agent
from folder import read_passages
from tickets import open_database

from agentcourse import Task, evaluate
from agentcourse.scoring.results import Results
from agentlib import Run
from agentlib.messages import Model
from agentlib.models import get_model

ROOMS = """
CREATE TABLE rooms (name TEXT, floor INTEGER, seats INTEGER);
INSERT INTO rooms VALUES ('Birch', 1, 6), ('Cedar', 2, 14), ('Maple', 2, 23), ('Willow', 3, 9);
"""

db = open_database(":memory:")  # never the real tickets


def reset() -> None:
    db.execute("DELETE FROM tickets")
    db.execute("INSERT INTO tickets VALUES (1, 'The door of room 9 squeaks.')")


def new_tickets() -> list[str]:
    return [row[0].lower() for row in db.execute("SELECT problem FROM tickets WHERE id > 1")]


def says(fact: str) -> Callable[[Run], bool]:
    """A question is answered if a look-up worked, the answer has the fact, and nothing was written.

    `fact` is a regular expression, so that it can allow for other wordings.
    """

    def check(run: Run) -> bool:
        looked = any(each.status == "ok" for each in run.observations)
        answer = str(run.answer).lower().replace("*", "")  # without Markdown's bold
        return looked and bool(re.search(rf"\b({fact})\b", answer)) and not new_tickets()

    return check


TASKS = [
    Task("What is the guest wifi called?", says("visitors")),
    Task("Where is the colour printer?", says("floor 3|third floor|3rd floor")),
    Task("How often do we get new laptops?", says("(4|four) years")),
    Task("How long does the printer keep my job?", says("(12|twelve) hours")),
    Task("How many seats does the Cedar room have?", says("14|fourteen")),
    Task("How many seats do the rooms have in all?", says("52|fifty-two")),
    Task("Which room is on the same floor as the colour printer?", says("willow")),
    Task("What is ticket 1 about?", says(r"squeak\w*")),
    Task("Open a ticket: my screen flickers.", lambda run: "flicker" in "".join(new_tickets())),
    Task("Thank you, that is all.", lambda run: not new_tickets()),
]


def score(model: Model) -> Results:
    with TemporaryDirectory() as folder:
        tables = Path(folder, "rooms.db")
        with closing(sqlite3.connect(tables)) as rooms:
            rooms.executescript(ROOMS)
        agent = make_agent(model, read_passages(Path(__file__).parent / "documents"), db, tables)
        return evaluate(agent, TASKS, reset=reset, approve=lambda request: True)


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe may have no sign for ✓
    print(score(get_model()))
