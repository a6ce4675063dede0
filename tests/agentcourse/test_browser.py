"""What stands in for a socket, matplotlib and the grader. tests/slow runs it in a browser."""

import socket
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import pytest

from agentcourse import Kitchen, Shop, Task, evaluate, exercise
from agentcourse.class_setup.folder import Class
from agentcourse.class_setup.settings import Settings
from agentcourse.scoring import results
from agentcourse.site.in_browser import outputs
from agentcourse.site.in_browser.rerun import passed_by
from agentcourse.worlds.shop import shop as shops
from agentlib import Agent, execute, views
from agentlib.models import PracticeModel
from agentlib.views import plot_data, sketches
from tests.hand_ins import RIGHT, answer, example_class, notebook
from tests.support import ask

GOAL = "Make <b>soup</b>."


@pytest.fixture
def no_sockets(monkeypatch):
    monkeypatch.setattr(shops, "IN_A_BROWSER", True)
    monkeypatch.setattr(socket, "create_connection", socket.create_connection)  # to put it back
    monkeypatch.setattr(socket, "socket", None)


def test_the_same_http_code_reaches_the_api_with_no_socket(no_sockets):
    imports = "import json; from contextlib import closing; from http.client import HTTPConnection"
    more = "from urllib.parse import quote; from agentlib import ToolError"
    exec("\n".join([imports, more, RIGHT["08-http"]]), names := {})
    assert exercise("08-http").check(names["parcel_status"])
    with Shop() as shop:
        reply = build_opener(ProxyHandler({})).open(f"http://{shop.api_host}/parcels/PX1001")
        assert b"delivered" in reply.read()
        shop._api.close()
        assert execute(ask("track_parcel", tracking_code="PX1001"), shop.tools).status == "failed"


@pytest.fixture(scope="module")
def run():
    return Agent(PracticeModel(), Kitchen().tools).run(GOAL)


@pytest.mark.parametrize("name", ["timeline", "token_plot", "ranking"])
def test_without_matplotlib_a_plot_says_the_same_in_html(monkeypatch, run, name):
    given = ([GOAL], {"before": Kitchen().tools}) if name == "ranking" else ([run], {})
    plot = getattr(views, name)(*given[0], **given[1])
    monkeypatch.setattr(plot_data, "has_matplotlib", lambda: False)
    sketch = getattr(views, name)(*given[0], **given[1])
    assert isinstance(sketch, sketches.Sketch) and repr(sketch) == repr(plot)
    assert "&lt;b&gt;soup" in sketch.html


def test_a_sketch_draws_the_runs_own_numbers(run):
    assert sketches.timeline(run).html.count("◆") == len(run.tokens)
    html = sketches.token_plot(run).html
    assert all(f"{each.read} + {each.written}" in html for each in run.tokens)
    assert f">{sum(each.read + each.written for each in run.tokens)}<" in html


def test_scores_have_a_sketch_too(monkeypatch):
    tasks = [Task("Hello.", lambda run: True), Task("Bye.", lambda run: False)]
    scored = evaluate(Agent(PracticeModel(), []), tasks)
    plot = scored.plot()
    monkeypatch.setattr(results, "has_matplotlib", lambda: False)
    assert repr(scored.plot()) == repr(plot) and "width:35.0%" in scored.plot().html


@pytest.fixture
def page(monkeypatch):
    """A limiter, all that it lets through, and a clock that stands still unless it sleeps."""
    page = SimpleNamespace(now=0, stdout="", stderr="")
    clock = SimpleNamespace(
        monotonic=lambda: page.now, sleep=lambda seconds: setattr(page, "now", page.now + seconds)
    )
    monkeypatch.setattr(outputs, "time", clock)
    page.limiter = outputs.Limiter(lambda name, s: setattr(page, name, getattr(page, name) + s))
    return page


def test_a_flood_keeps_its_beginning_and_its_end_and_says_so_once(page):
    for number in range(50_000):
        page.limiter.write("stdout", f"line {number}\n")
    assert not page.limiter.allows({"text/plain": "a display"})
    page.limiter.finish()
    lines = page.stdout.splitlines()
    assert lines[0] == "line 0" and lines[-1] == "line 49999" and len(lines) < 5000
    assert all(line.startswith("line ") for line in lines) and page.stderr.count("left out") == 1
    assert page.limiter.allows({"text/plain": "the next cell's"})


def test_output_that_a_page_can_keep_up_with_is_never_left_out(page):
    for _line in range(50_000):
        page.limiter.write("stdout", "hi\n")
        page.now += 0.01
    assert (page.stdout, page.stderr) == ("hi\n" * 50_000, "")


def test_a_widgets_messages_wait_only_in_a_flood_and_leave_no_output_out(page):
    for _message in range(500):
        page.limiter.pace()
    assert page.now == 0
    for _message in range(5000):
        page.limiter.pace()
    page.limiter.write("stdout", "done")
    assert page.now > 0 and (page.stdout, page.stderr) == ("done", "")


def earned(tmp_path, *cells, **files):
    file = example_class(tmp_path / "class") / "class.toml"
    own = Class(file, Settings("", [], None, "en"), {}, [])
    saved = {"exercises/mine.ipynb": notebook(*cells), **files}
    return passed_by({name: text.encode() for name, text in saved.items()}, ["01-dispatch"], own)


DISPATCH = answer("01-dispatch")
CALLS = answer("01-dispatch", "def dispatch(model_output, tools): return mine(model_output, tools)")
MINE = RIGHT["01-dispatch"].replace("def dispatch", "def mine")


@pytest.mark.parametrize(
    "cells, passes",
    [
        ([DISPATCH], True),
        (["1 / 0", "input()", "exit()", DISPATCH, "dispatch = None"], True),
        ([CALLS, MINE], True),
        ([CALLS], False),  # its helper was deleted
        ([answer("01-dispatch", "def dispatch(model_output, tools): return 1")], False),
        ([answer("01-dispatch", f"1 / 0\n{RIGHT['01-dispatch']}")], False),
        ([{**DISPATCH, "cell_type": "markdown"}], False),
    ],
)
def test_the_sites_points_are_those_of_the_saved_cells(tmp_path, cells, passes):
    assert earned(tmp_path, *cells) == ({"01-dispatch"} if passes else set())


def test_scoring_imports_saved_modules_afresh_and_changes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = "open('made.txt', 'w').close()", "from helpers import mine", CALLS
    assert earned(tmp_path / "a", *cells, **{"exercises/helpers.py": MINE})
    assert not earned(tmp_path / "b", *cells, **{"exercises/helpers.py": "mine = None"})
    assert not list(tmp_path.rglob("made.txt"))
