"""The site loses no work: in two tabs, offline, on a busy or full computer, or in a flood."""

import json
import unicodedata

import pytest

from tests.browser.lab import IDLE, press
from tests.browser.site import Host, Lite, files_in
from tests.hand_ins import answer, notebook, signed, zipped

FIRST = "exercises/01_the_model_only_asks.ipynb"
CONTENTS = "jupyterapp.serviceManager.contents"
# Until `release()`, no tab can save.
HOLD = """() => new Promise(held => navigator.locks.request(
    `agentcourse-work ${new URL("..", location)}`,
    () => new Promise(release => { window.release = release; held(); }),
))"""
# A save ends only after the next has become due, and the learner types on meanwhile.
BUSY = """() => new Promise(done => {
    const { contents } = jupyterapp.serviceManager, { save } = contents;
    const cell = jupyterapp.shell.currentWidget.content.widgets[0].model.sharedModel;
    contents.save = async (...given) => {
        contents.save = save;
        const saved = await contents.save(...given);
        cell.setSource("Typed during a save.");
        await new Promise(later => setTimeout(later, 2500));
        done();
        return saved;
    };
    cell.setSource("Typed first.");
})"""
FULL = """() => {
    const { put } = IDBObjectStore.prototype;
    window.makeRoom = () => { IDBObjectStore.prototype.put = put; };
    IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
}"""
RUN_IN_A_CELL = """async code => {
    const cells = jupyterapp.shell.currentWidget.content;
    cells.activeCellIndex = cells.widgets.findIndex(cell => cell.model.type === "code");
    cells.activeCell.model.sharedModel.setSource(code);
    await jupyterapp.commands.execute("notebook:run-cell");
    return cells.activeCell.model.outputs.toJSON();
}"""
# A file as the site's first release kept it, with no record of its folder.
AS_FIRST_KEPT = f"""async ([path, content]) => (await {CONTENTS}.defaultDrive.storage).setItem(
    path,
    {{ path, content, name: path.split("/").pop(), format: "json", type: "notebook",
      writable: true, last_modified: "2026-01-01T00:00:00.000Z" }},
)"""
WOULD_ASK = """() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))"""


@pytest.fixture(scope="module")
def host(plain_site):
    with Host(plain_site).serving() as serving:
        yield serving


@pytest.fixture(scope="module")
def shared(offline_browser, host):
    """The site takes many seconds to load, so most tests use this one, with files of their own."""
    with offline_browser.new_context() as context:
        yield Lite(context.new_page(), host.url).open(FIRST)


@pytest.fixture
def lite(shared):
    yield shared.edit(FIRST).saved()
    assert not shared.page.locator(".jp-Dialog").count()


def bar(lite):
    return lite.page.locator(".al-work")


def save(lite, path, text):
    script = f"([path, content]) => {CONTENTS}.save(path, {{ format: 'text', content }})"
    lite.page.evaluate(script, [path, text])


def shows(lite, text):
    script = "text => jupyterapp.shell.currentWidget.context.model.toString().includes(text)"
    lite.page.wait_for_function(script, arg=text)


def progress(**results):
    return json.dumps({"format": "agentcourse.progress", "version": 1, "results": results})


def test_what_is_written_in_either_of_two_tabs_survives(lite, host):
    with lite.page.context.new_page() as page:
        second = Lite(page, host.url).edit(FIRST).saved()
        lite.write("01-count", "times_run = 'the answer'").saved()
        shows(second, "the answer")
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.type("# and a sentence")
        shows(lite, "and a sentence")
        assert "the answer" in lite.stored(FIRST) and "and a sentence" in lite.stored(FIRST)

        page.evaluate(HOLD)
        lite.write("01-count", "times_run = 'one tab'")
        second.write("01-count", "times_run = 'the other tab'")
        page.evaluate("release()")
        lite.saved(), second.saved()
        beside = FIRST.replace(".ipynb", "-other.ipynb")
        both = lite.stored(FIRST) + lite.stored(beside)
        assert "one tab" in both and "the other tab" in both
        assert beside in bar(lite).inner_text() + bar(second).inner_text()
        assert not page.locator(".jp-Dialog").count()


def test_a_lesson_and_its_exercises_keep_a_python_each(lite):
    lesson = FIRST.replace("exercises", "notebooks")
    lite.says("only_here = 1")
    lite.edit(lesson).page.wait_for_function(IDLE)
    assert "not defined" in lite.says("only_here")
    assert lite.edit(FIRST).says("only_here") == "1"


def test_a_slow_save_asks_nothing_and_saving_goes_on(lite):
    lite.page.evaluate(BUSY)
    assert "Typed during a save." in lite.saved().stored(FIRST)


def test_an_open_file_that_python_rewrites_shows_the_new_text(lite):
    save(lite, "exercises/notes.txt", "old")
    lite.edit("exercises/notes.txt").edit(FIRST).says("open('notes.txt', 'w').write('new')")
    shows(lite.edit("exercises/notes.txt"), "new")


def test_a_file_from_windows_is_edited_in_place(lite):
    save(lite, "windows.py", "\ufeffa = 1\r\nb = 2\r\n")
    editor = lite.edit("windows.py").page.get_by_role("tabpanel", name="windows.py")
    editor.get_by_role("textbox").fill("c = 3")
    files = lite.download()
    assert files["windows.py"] == "c = 3" and "windows-other.py" not in files


def test_offline_the_work_opens_saves_downloads_and_loads(lite, expect):
    path = "exercises/es/01_the_model_only_asks.ipynb"
    lite.page.evaluate(AS_FIRST_KEPT, [path, json.loads(lite.text())])
    lite.page.context.set_offline(True)
    try:
        expect(bar(lite)).to_contain_text("You are offline")
        lite.edit(path).write("01-count", "times_run = 'on a train'").saved().edit(FIRST)
        assert "on a train" in lite.download()[path]
        lite.load(zipped({"hand-in.json": signed("Zoë"), "train.py": "x = 1"}))
        expect(bar(lite)).to_contain_text("Files loaded: 1.")
    finally:
        lite.page.context.set_offline(False)


def test_a_full_browser_says_so_and_the_download_has_what_it_could_not_save(lite, expect):
    lite.page.evaluate(FULL)
    try:
        lite.write("01-count", "times_run = 'with no room'")
        expect(bar(lite)).to_contain_text("can't save your changes")
        assert "with no room" in lite.download()[FIRST]
    finally:
        lite.page.evaluate("makeRoom()")
    assert "with no room" in lite.saved().stored(FIRST)
    expect(bar(lite)).not_to_contain_text("can't save your changes")


@pytest.mark.parametrize(
    "body, rounds",  # enough to pass the limit, however slow the computer
    [
        ("print('hi')", 50_000),
        ("display('hi')", 5000),
        ("print('hi' * 10**6)", 100),
        ("slider.value += 1", 2100),
    ],
)
def test_an_endless_loop_with_output_is_stopped_and_the_page_lives(lite, body, rounds):
    lite.page.wait_for_function(IDLE)
    lite.says("from agentcourse.site.in_browser import watchdog; watchdog.SECONDS = 1")
    lite.says(f"from ipywidgets import IntText; slider = IntText(); watchdog.ROUNDS = {rounds}")
    *shown, last = lite.page.evaluate(RUN_IN_A_CELL, f"while True: {body}")
    assert "was stopped" in last["evalue"]
    assert ("left out" in str(shown)) == ("hi" in body) and len(str(shown)) < 3e6
    assert body in lite.saved().stored(FIRST)
    assert lite.page.evaluate(RUN_IN_A_CELL, "print('again')")[0]["text"] == "again\n"


def test_an_endless_loop_behind_a_button_is_stopped(lite, expect):
    code = """from agentcourse.site.in_browser import watchdog; watchdog.SECONDS = 1
from ipywidgets import Button
def spin(button):
    button.description = "Going round"
    while True: print("hi")
button = Button(description="Spin"); button.on_click(spin); button"""
    lite.page.evaluate(RUN_IN_A_CELL, code)
    press(lite.page, "Spin")
    expect(lite.page.get_by_role("button", name="Going round")).to_be_visible()
    assert lite.says("1 + 1") == "2"


def test_so_is_one_in_a_chats_tool(lite, expect):
    code = """from agentcourse.site.in_browser import watchdog; watchdog.SECONDS = 1
from agentcourse.chat import Chat
from agentlib import Agent
from agentlib.models import ScriptedModel
def spin() -> str:
    "Go round."
    while True: pass
chat = Chat(Agent(ScriptedModel([{"tool": "spin", "parameters": {}}]), [spin])); chat"""
    lite.page.evaluate(RUN_IN_A_CELL, code)
    chat = lite.widgets().filter(has=lite.page.locator(".al-chat"))
    chat.get_by_role("textbox").fill("Go round.")
    press(chat, "Send")
    expect(chat).to_contain_text("was interrupted")
    assert lite.says("chat.runs[0].stop") == "'interrupted'"


def test_a_rename_replaces_no_file_and_any_name_stays_within_reach(lite, expect):
    save(lite, "a.py", "first"), save(lite, "b.py", "second")
    lite.edit("a.py")

    def rename(name):
        lite.page.evaluate("void jupyterapp.commands.execute('docmanager:rename')")
        lite.page.locator(".jp-Dialog input").fill(name)
        lite.page.keyboard.press("Enter")

    rename("b.py")
    expect(bar(lite)).to_contain_text("b.py exists already")
    expect(lite.page.locator(".jp-Dialog")).to_have_count(0)
    rename("100% done.py")
    lite.page.wait_for_function("jupyterapp.shell.currentWidget.context.path === '100% done.py'")
    files = lite.download()
    assert lite.stored("100% done.py") == files["100% done.py"] == "first"
    assert files["b.py"] == "second" and "a.py" not in files


def test_two_kernels_that_write_the_progress_at_once_lose_no_pass(lite):
    for id in ("one", "other"):  # each read the progress before the other wrote it
        text = progress(**{id: "passed"})
        lite.says(f"""from pathlib import Path
(draft := Path('/drive/.draft')).write_text({text!r}); draft.replace('/drive/.progress.json')""")
    results = json.loads(lite.download()[".progress.json"])["results"]
    assert results["one"] == results["other"] == "passed"


def test_a_hand_in_that_a_mac_unpacked_and_zipped_again_loads(lite, expect):
    top, name = "José - hand-in", "exercises/año.py"
    files = {
        f"{top}/": "",
        f"{top}/hand-in.json": signed("José"),
        f"{top}/.progress.json": progress(rezipped="passed"),
        f"{top}/.DS_Store": "",
        f"{top}/{name}": "x = 'ñ'",
        f"__MACOSX/{top}/._hand-in.json": "",
    }
    # zipfile would flag these names as UTF-8, so they go in as ASCII of the same length.
    content = zipped({k.replace("é", "e@@").replace("ñ", "n##"): v for k, v in files.items()})
    for stand_in, letter in [(b"e@@", "é"), (b"n##", "ñ")]:
        content = content.replace(stand_in, unicodedata.normalize("NFD", letter).encode())
    lite.load(zipped({f"{who}/hand-in.json": signed(who) for who in ("Ana", "Bo")}))
    expect(bar(lite)).to_contain_text("Nothing was changed")
    lite.load(content)
    expect(bar(lite)).to_contain_text("Files loaded: 1.")
    here = lite.download()
    assert here[name] == "x = 'ñ'" and "rezipped" in here[".progress.json"]
    assert not [path for path in here if "Jos" in path or "MACOSX" in path]


def test_a_zip_that_is_loaded_twice_adds_nothing_and_takes_nothing_away(lite, expect):
    lite.page.evaluate(f"{CONTENTS}.save('twice', {{ type: 'directory', format: 'json' }})")
    save(lite, "twice/both.py", "here")
    files = {"twice/both.py": "there", "twice/excel.csv": "\ufeffaño\r\n", "twice/new.py": "new"}
    lite.load(content := zipped({"hand-in.json": signed("Zoë"), **files}))
    expect(bar(lite)).to_contain_text("Files loaded: 3.")
    lite.page.evaluate(f"{CONTENTS}.rename('twice/both-loaded.py', 'twice/renamed.py')")
    lite.load(content)
    expect(bar(lite)).to_contain_text("here already")
    kept = {name: text for name, text in lite.download().items() if name.startswith("twice/")}
    assert kept == files | {"twice/both.py": "here", "twice/renamed.py": "there"}

    save(lite, "twice/new.py", "spoilt")
    lite.load(content)
    expect(bar(lite)).to_contain_text("twice/new-loaded.py")
    assert (lite.stored("twice/new.py"), lite.stored("twice/new-loaded.py")) == ("spoilt", "new")


@pytest.mark.parametrize("typed, choice", [("Ana Ruiz", "Download my work"), ("", "Only keep")])
def test_a_download_with_no_name_asks_for_one_and_can_do_without(lite, expect, typed, choice):
    lite.write("01-count", "times_run = 'mine'")
    bar(lite).get_by_placeholder("Your full name").fill(" ")
    press(lite.page, "Download my work")
    dialog = lite.page.get_by_role("dialog")
    press(dialog, "Download my work")  # which needs a name
    dialog.get_by_label("Your full name").fill(typed)
    with lite.page.expect_download() as fetched:
        press(dialog, choice)
    files = files_in(fetched.value.path())
    assert json.loads(files["hand-in.json"])["name"] == typed and "mine" in files[FIRST]
    expect(bar(lite)).to_contain_text("Hand in that file" if typed else "with no name in it")


def test_a_browser_that_may_erase_the_work_asks_for_a_download(offline_browser, host, expect):
    with offline_browser.new_context() as private:
        lite = Lite(page := private.new_page(), host.url).edit(FIRST).saved()
        expect(bar(lite)).to_contain_text("This browser may erase your work")
        assert not page.evaluate(WOULD_ASK)
        lite.write("01-count", "times_run = 2").saved()
        expect(bar(lite)).to_contain_text("You have new work")
        assert page.evaluate(WOULD_ASK)
        lite.download()
        expect(bar(lite)).not_to_contain_text("You have new work")
        assert not page.evaluate(WOULD_ASK)

        # The learner comes back to a release that has dropped a folder, in a browser that agrees.
        dropped = "dropped/mine.ipynb"
        page.evaluate(AS_FIRST_KEPT, [dropped, json.loads(notebook(answer("01-count")))])
        private.add_init_script("navigator.storage.persist = async () => true")
        page.goto("about:blank")
        lite.edit(FIRST)
        expect(bar(lite)).to_contain_text("Your work lives in this browser alone")
        assert "mine.ipynb" in lite.stored("dropped") and dropped in lite.download()
