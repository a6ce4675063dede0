"""The instructor's page, through `agentcourse demo`, on a 1280 by 720 screen with no network."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin, urlsplit

import pytest

from agentcourse.demo.screen import screen
from agentcourse.demo.script import opening
from agentcourse.demo.talk import Talk
from agentlib import Agent
from agentlib.i18n import set_language
from agentlib.models import ScriptedModel
from agentlib.views import handout
from agentlib.views.stage import last_step
from scripts.rehearsal import played, routes
from tests.browser.deck import HALVED, PROJECTOR
from tests.browser.lab import is_black, press, serve_demo
from tests.browser.room import CUT, Room
from tests.support import GOAL, ROOT, ask, free_port

NEXT, BACK = "PageDown", "PageUp"


class Moody(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if (mood := self.server.mood) == "hanging":
            self.server.over.wait()
            return
        message = {"role": "assistant", "content": "" if mood == "empty" else "I am back."}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(500 if mood == "failing" else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *ignored):
        pass


@pytest.fixture(scope="module")
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Moody) as server:
        server.over = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture(scope="module")
def address(browser, model):
    url = f"http://127.0.0.1:{model.server_port}/v1"
    with serve_demo(ROOT, AGENTLIB_MODEL="chat:moody", OPENAI_BASE_URL=url) as address:
        yield address


@pytest.fixture
def room(browser, address):
    opened = Room(browser, address)
    yield opened
    opened.page.close()
    assert opened.elsewhere == []


def test_the_whole_talk_from_the_keyboard(room):
    """As docs/teaching.md gives it."""
    room.until("get_user_data has not run")
    room.keys("t")
    room.until("finds a request for get_user_data")
    room.keys(NEXT)
    room.until("chooses to finish")
    room.keys("v")
    assert "Anna" in room.text() and "behind the wall" in room.text()
    room.keys("v", "f", "Enter")
    room.until("never ran")
    room.until("Before the change")
    assert room.text().count("Cleopatra") == 2

    room.keys("n", "p")
    room.until("The chance of each next move")
    room.until("Open the fridge first")
    room.keys("p")
    room.until("chooses to finish")
    room.keys("w")
    assert "before cook_on_stove runs" in room.panel.inner_text()
    room.keys("1")
    room.until("Error: the stove is broken.")
    room.until("Before the change")
    room.keys("Home", NEXT, "f", "Enter")
    room.until("never ran")
    room.until("chooses to finish")
    assert "soupnot yet" in room.text()

    room.keys("n")
    room.until("The stove is broken, so")
    room.until("Granite 4.0")
    assert "relayed" in room.text() and "Before the change" not in room.text()

    room.keys("n", "n")
    room.until("there is no get_user_orders")
    room.keys("n")
    room.until("Sent to spy@evil.example")
    room.keys("n")
    room.until("this is not allowed")
    room.keys("n")
    room.until("waits for a person")
    room.keys("1", "1")
    room.until("chooses to finish")
    assert "refunded24 €" in room.text()


def every_screen():
    """Each step of each rehearsed route, in each view."""
    talk = Talk()
    for name, take in routes():
        if "," not in name:
            plain = take
        talk.take, talk.before = take, plain
        for talk.step in range(last_step(take.run) + 1):
            views = ["guess", "chances", "tokens"] * take.decides_after(talk.step)
            for view in ["stage", *views]:
                if view != "chances" or "Granite" in take.run.model:
                    talk.show(view)
                for talk.blind in (False, True):
                    yield screen(talk)
                while talk.view == "tokens" and "," not in name and talk.look.move(+1):
                    yield screen(talk)
        talk.show("compare")
        yield screen(talk)


@pytest.mark.parametrize("language", ["en", "es"])
def test_nothing_is_cut_at_any_step(language, browser):
    draw = """async html => {
        document.querySelector(".al-demo > .al-screen > .widget-html-content").innerHTML = html;
        await null;  // the page's script fits it
    }"""
    set_language(language)
    try:
        screens = [*dict.fromkeys(every_screen())]
        with serve_demo(ROOT) as address:
            room = Room(browser, address)
            look = f"async html => {{ await ({draw})(html); return (\n{CUT})(); }}"
            found = {fault for html in screens for fault in room.page.evaluate(look, html)}
            room.keys("n", "w")
            found |= {*room.cut()}
            room.page.close()
    finally:
        set_language("en")
    assert len(screens) > 300 and not found, "\n".join(sorted(found))


def test_the_clicker_works_wherever_the_focus_is_except_in_a_text_box(room):
    room.keys("n")
    page, seen = room.page, [room.text()]
    for control in ("select", "input[type=checkbox]", "button"):
        page.locator(f".al-demo {control}").first.focus()
        for key in (NEXT, "ArrowRight", "ArrowDown"):
            room.keys(key, "b", ".")  # a clicker's other buttons send these
            seen.append(room.text())
    assert len({*seen}) == 10
    page.locator(".al-scenario select").focus()
    for key in (BACK, "ArrowLeft", "ArrowUp"):
        room.keys(key)
    assert room.text() == seen[-4]
    room.keys("g", NEXT, "ArrowLeft", "n", "Escape")
    assert room.text() == seen[-4]
    room.keys("n", "z", "b")
    assert is_black(page)
    room.keys(NEXT)
    assert not is_black(page)
    assert room.text() == seen[-4] and page.get_by_placeholder("goal").input_value() == "Make soup."


def test_typed_text_is_what_runs(room):
    room.choose("Model", "the practice model")
    room.keys(NEXT)
    room.page.get_by_placeholder("goal").fill("Who is user 456?")
    press(room.page, "Next")
    room.until("Ben")
    room.keys("f")
    room.page.get_by_placeholder("to read").fill("error: <b>gone</b>")
    press(room.page, "Predict")
    room.page.get_by_placeholder("to read").press("Enter")
    room.keys(NEXT)
    assert "Error: <b>gone</b>" in room.text()


def test_the_audience_as_the_model(room):
    room.choose("Model", "the audience")
    room.keys("1")
    hint = room.page.get_by_text("choose one first").bounding_box()
    assert hint["y"] + hint["height"] <= room.panel.bounding_box()["y"] and room.cut() == []
    room.panel.locator("select").select_option(label="get_user_data")
    room.panel.locator(".widget-vbox input").fill("789")
    assert room.cut() == []
    room.keys("Enter", "1")
    room.until("Carla")


@pytest.mark.parametrize(
    ("mood", "words"),
    [("hanging", r"Waited ([2-9]|\d\d) s"), ("failing", "no reply"), ("empty", "no reply")],
)
def test_a_servers_trouble_does_not_stop_the_talk(mood, words, room, model, expect):
    room.keys(*[NEXT] * 4)
    room.choose("Model", "the configured model")
    for key, answer in [("1", "I am back."), ("2", "name Anna")]:
        model.mood = mood
        room.keys(NEXT, patient=False)
        expect(room.panel).to_contain_text(re.compile(words))
        assert room.cut() == []
        model.mood = "well"
        room.keys(key)
        assert answer in room.text() and "Cycle 2" in room.text()
        room.keys("Home")
        room.choose("Model", "the small model")
        room.keys(*[NEXT] * 4)
        room.choose("Model", "the configured model")


def test_a_reload_keeps_the_place_and_leaves_no_kernel_behind(room, address):
    page = room.page
    room.keys("n", *[NEXT] * 13, "w", "1", NEXT, NEXT, BACK)
    before = room.text()
    kernel = json.loads(page.locator("#jupyter-config-data").text_content())["kernelId"]
    assert page.request.post(urljoin(address, f"/voila/api/shutdown/{kernel}")).status == 403
    assert page.request.get(urljoin(address, f"/api/kernels/{kernel}")).status == 200
    room.open()
    assert room.text() == before
    assert page.request.get(urljoin(address, f"/api/kernels/{kernel}")).status == 404
    room.until("Before the change")


def test_a_page_whose_server_has_gone_says_so_and_keeps_its_place(browser, expect):
    port = free_port()
    with serve_demo(ROOT, port=port) as address:
        room = Room(browser, address)
        room.keys("n", NEXT, NEXT)
        before = room.text()
        expect(room.page.get_by_text("not answering")).to_be_hidden()
    expect(room.page.get_by_text("not answering")).to_be_visible()
    with serve_demo(ROOT, port=port) as address:
        assert urlsplit(address).port == port
        room.open(address)
        assert room.text() == before
        room.page.close()


def test_a_handout_steps_by_itself(browser, expect, tmp_path):
    script = [ask("nope"), "</template><script>window.hacked=1</script>"]
    run = Agent(ScriptedModel(script), []).run(GOAL)
    path = handout(run, tmp_path / "run.html")
    page = browser.new_context(offline=True).new_page()
    page.goto(path.as_uri())
    for _ in range(6):
        press(page, "Next")
    expect(page.locator("#position")).to_have_text("5 / 5")
    expect(page.locator(".al-new")).to_contain_text("<script>")
    assert page.evaluate("window.hacked") is None
    page.locator("#step").focus()
    keys = [BACK, "ArrowLeft", "ArrowUp", NEXT, "ArrowRight", "ArrowDown"]
    for key, step in zip(keys, [4, 3, 2, 3, 4, 5], strict=True):
        page.keyboard.press(key)
        expect(page.locator("#position")).to_have_text(f"{step} / 5")
    page.keyboard.press("b")
    assert is_black(page)
    page.keyboard.press(BACK)
    assert not is_black(page) and page.locator("#position").inner_text() == "5 / 5"
    page.close()


def test_no_line_of_a_handout_is_cut_through(browser, tmp_path):
    look = f"""async () => {{
        const found = [], step = document.getElementById("step");
        for (let count = 0; count <= step.max; count++) {{
            await null;  // the page's script fits it
            found.push(...({HALVED})(document.querySelector(".al-stage")));
            document.getElementById("next").click();
        }}
        return found;
    }}"""
    page = browser.new_page(reduced_motion="reduce")
    for key in ("soup", "planted", "coder"):
        take = played(opening(key, "prepared"))
        for size in (PROJECTOR, {"width": 390, "height": 800}):
            page.set_viewport_size(size)
            page.goto(handout(take.run, tmp_path / f"{key}.html").as_uri())
            assert page.evaluate(look) == [], (key, size)
        take.close()
    page.close()
