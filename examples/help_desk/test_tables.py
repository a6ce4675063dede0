"""Tests of the tool that reads a file of your own."""

import json
import sqlite3
from contextlib import closing

import pytest
import tables

from agentlib import execute

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT"


@pytest.fixture(params=["delete", "wal"])
def path(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect(path := tmp_path / "my #1 %3F.db")) as db:
        db.execute(f"PRAGMA journal_mode = {request.param}")
        db.executescript('CREATE TABLE "odd `s" ("order"); INSERT INTO "odd `s" VALUES (7)')
    before = path.read_bytes()
    yield path
    assert path.read_bytes() == before and list(tmp_path.glob("*.db")) == [path]


def ask(path, sql):
    return execute({"tool": "query_tables", "parameters": {"sql": sql}}, [tables.tables_tool(path)])


def test_the_model_is_told_names_that_it_can_use(path):
    assert "`odd ``s` (`order`)" in tables.tables_tool(path).spec["description"]
    assert json.loads(ask(path, "SELECT `order` FROM `odd ``s`").text)["rows"] == [[7]]


def test_nothing_but_reading_is_allowed(path):
    for sql in (
        'DELETE FROM "odd `s"',
        'SELECT 1; DROP TABLE "odd `s"',
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'copy.db'",
        "PRAGMA user_version = 5",
    ):
        assert "the database said" in ask(path, sql).text


def test_rows_and_time_are_bounded(path, monkeypatch):
    result = json.loads(ask(path, f"{ENDLESS} i FROM n").text)
    assert len(result["rows"]) == tables.ROWS and "only the first" in result["note"]
    monkeypatch.setattr(tables, "SECONDS", 0.1)
    assert "took over" in ask(path, f"{ENDLESS} count(*) FROM n").text


def test_long_rows_are_fewer_and_none_is_missing_in_between(path):
    result = json.loads(ask(path, f"{ENDLESS} i, printf('%300d', i) FROM n").text)
    numbers = [row[0] for row in result["rows"]]
    assert numbers == [*range(1, len(numbers) + 1)] and f"first {len(numbers)} " in result["note"]


def test_a_file_of_another_kind_gets_a_clear_message(tmp_path):
    (tmp_path / "notes.db").write_text("Not a database.", encoding="utf-8")
    with pytest.raises(ValueError, match="can't be read as an SQLite file"):
        tables.tables_tool(tmp_path / "notes.db")
