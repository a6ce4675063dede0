import collections
import dataclasses
import io
import itertools
import json
import re
import sqlite3
import types
from concurrent.futures import Future
from contextlib import closing
from importlib import import_module
from importlib.util import find_spec
from xml.etree import ElementTree

import httpx2
import numpy
import pytest
from matplotlib.figure import Figure

from agentlib import Agent, execute
from agentlib.models import ScriptedModel
from tests.support import ask, require

Point = collections.namedtuple("Point", "x y")


class Guest:
    def __init__(self, **more):
        self.name, self._password = "Anna", "hunter2"
        vars(self).update(more)


class Slotted:
    __slots__ = ("name", "unset")

    def __init__(self):
        self.name = "Anna"


class Worded(Guest):
    def __repr__(self):
        return "<a guest>"


@dataclasses.dataclass
class Box:
    content: object


def text_of(result):
    return execute(ask("it"), {"it": lambda: result}).text


def row(sql):
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        return db.execute(sql).fetchone()


@pytest.mark.parametrize(
    ("result", "data"),
    [
        (row("select 1 as id, 'Anna' as name"), {"id": 1, "name": "Anna"}),
        (row("select 1 as id, 2 as id"), {"id": 1, "id_2": 2}),
        (row("select x'ff' as photo"), {"photo": "b'\\xff'"}),
        (Point(1, 2), {"x": 1, "y": 2}),
        (Guest(), {"name": "Anna"}),
        (Slotted(), {"name": "Anna"}),
        (Worded(), "<a guest>"),
        (types.MappingProxyType({"a": 1}), {"a": 1}),
        ({"a": Guest()}.values(), [{"name": "Anna"}]),
        (collections.deque([1]), [1]),
        (range(3), [0, 1, 2]),
        (numpy.arange(1001), list(range(1001))),
        (numpy.int64(3), 3),
        (numpy.datetime64("2024-01-02", "ns"), "2024-01-02T00:00:00.000000000"),
        (httpx2.Response(404, text="gone"), {"status": 404, "text": "gone"}),
        (ElementTree.fromstring("<a>b</a>"), "<a>b</a>"),
        (re.match("(a+)", "a" * 80), {"match": "a" * 80, "groups": ["a" * 80]}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_results_data_reaches_the_model_at_any_depth(result, data):
    assert json.loads(text_of(result)) == data
    assert json.loads(text_of({"all": [Box(result)]})) == {"all": [{"content": data}]}


def library(name):
    require(find_spec(name), f"needs {name}: run `python start.py dev`")
    return import_module(name)


@pytest.mark.parametrize("name", ["pandas", "polars"])
def test_a_data_frame_arrives_with_every_row(name):
    rows = [{"id": n, "name": f"guest {n}"} for n in range(100)]
    frame = library(name).DataFrame(rows)
    assert json.loads(text_of(frame)) == rows
    assert "guest 50" in text_of(frame["name"])


def test_a_data_frames_own_index_is_a_column():
    frame = library("pandas").DataFrame({"city": ["Oslo", "Oslo"], "guests": [1, 2]})
    assert json.loads(text_of(frame.groupby("city").sum())) == [{"city": "Oslo", "guests": 3}]


def test_sqlalchemys_rows_have_their_names():
    alchemy = library("sqlalchemy")
    with alchemy.create_engine("sqlite://").connect() as db:
        query = alchemy.text("select 1 as id, 'Anna' as name")
        for result in (db.execute(query), db.execute(query).all(), db.execute(query).mappings()):
            assert json.loads(text_of(result)) == [{"id": 1, "name": "Anna"}]


def test_a_response_of_requests_and_a_picture_of_pillow():
    response = library("requests").Response()
    response.status_code, response.raw = 404, io.BytesIO(b"gone")
    assert json.loads(text_of(response)) == {"status": 404, "text": "gone"}
    assert "should return" in text_of(library("PIL.Image").new("L", (1, 1)))


def test_a_buffer_that_was_just_written_is_not_empty():
    buffer = io.StringIO()
    buffer.write("a,b")
    assert text_of(buffer) == "a,b"


def test_an_async_generator_is_run():
    async def count():
        yield 1
        yield 2

    assert execute(ask("count"), [count]).text == "[1, 2]"


def test_what_has_no_end_is_cut():
    guests = [Guest() for _ in range(30)]
    for guest in guests:
        guest.friends = guests
    assert text_of(guests[0]).startswith('{"name": "Anna", "friends": ["...", {"name": "Anna"')
    assert text_of({"all": itertools.count()}).endswith('"..."]}')


@pytest.mark.parametrize("result", [object(), Future(), Figure(), lambda: 1])
def test_what_holds_no_text_says_so(result):
    for text in (text_of(result), text_of([result])):
        assert f"`{type(result).__name__}`" in text and "should return" in text


def test_an_object_that_holds_a_run_keeps_its_details_private():
    def fail():
        raise RuntimeError("hunter" + "2")

    run = Agent(ScriptedModel([ask("fail"), "Sorry."]), [fail]).run("Try.")
    text = text_of(Guest(run=run))
    assert "Sorry." in text and "hunter2" not in text
