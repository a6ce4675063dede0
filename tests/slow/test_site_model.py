"""One visit to the site, in which the real model comes to run in the tab. The tests go in order."""

import re
from collections import Counter

import pytest

from agentlib.models.local import GRANITE, eight_bits, vocabulary
from tests.browser.lab import chromium, press
from tests.browser.site import NOWHERE_ELSE, Host, Lite
from tests.support import granite_in

OFFER, LESSON = "Run the real model here", "notebooks/15_a_conversation.ipynb"
STOP = "jupyterapp.commands.execute('notebook:interrupt-kernel')"
SETUP = """from agentcourse import real_model
from agentlib import describe
from agentlib.models import get_model
def get_time() -> str:
    "Tell the time."
def ask(goal, **options):
    return real_model(**options)([{"role": "user", "content": goal}], describe([get_time]))"""


@pytest.fixture(scope="module")
def visit(browser, plain_site, tmp_path_factory):
    """With a profile on disk, as a private window keeps its storage in memory."""
    options = {"executable_path": chromium(), "args": NOWHERE_ELSE}
    profile = tmp_path_factory.mktemp("profile")
    with (
        Host(plain_site).serving() as host,
        browser.browser_type.launch_persistent_context(profile, **options) as context,
    ):
        yield host, Lite(context.new_page(), host.url)


def parts(host):
    return Counter(path for path, _size in host.sent if path.endswith(".part"))


def test_a_goal_of_ones_own_gets_a_real_answer(visit, expect):
    host, lite = visit
    page = lite.open(LESSON).run_all().page
    chat = lite.widgets().filter(has=page.locator(".al-chat")).last
    chat.get_by_role("textbox").fill("Please look up user 789 for me")
    press(chat, "Send")
    expect(chat).to_contain_text("was not recorded")
    assert not [path for path, _size in host.sent if re.search("/model/|numpy", path)]

    # A full storage keeps none of it, and the notebook goes on saving.
    tools = page.context.new_cdp_session(page)
    origin = {"origin": page.evaluate("location.origin")}
    tools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 40_000_000})
    press(chat, OFFER)
    expect(chat).to_contain_text("no room for the model", timeout=120_000)
    expect(page.get_by_role("button", name="Remove the model")).to_be_hidden()
    assert "# mine" in lite.write("try-it", "# mine").saved().stored(LESSON)
    tools.send("Storage.overrideQuotaForOrigin", origin)

    press(chat, OFFER)
    expect(chat).to_contain_text(re.compile(r"from this site: [1-9]\d?%"))
    press(page, "Remove the model")
    expect(chat).to_contain_text("its download has stopped")
    expect(page.get_by_role("button", name="Remove the model")).to_be_hidden()
    host.sent.clear()

    press(chat, OFFER)
    expect(chat).to_contain_text(re.compile(r"from this site: [1-9]\d?%"))
    press(chat, "Stop the download")
    expect(chat).to_contain_text("What was fetched is kept")
    host.spoils = lambda path: path.endswith(".part") and len(parts(host)) > 30
    press(chat, OFFER)
    expect(chat).to_contain_text("The download broke off", timeout=120_000)
    host.spoils = None

    press(chat, OFFER)
    expect(chat.locator(".al-chat")).to_contain_text("▌", timeout=240_000)
    assert "# at work" in lite.write("try-it", "# at work").saved().stored(LESSON)
    expect(chat.locator(".al-chat")).to_contain_text("Carla", timeout=120_000)  # from the tool
    expect(chat.locator(".al-chat")).not_to_contain_text(re.compile("▌|not recorded"))
    expect(chat.locator(".al-chat")).to_contain_text("(live)")
    assert parts(host).total() == len(parts(host)) + 1  # only the spoiled one came twice

    press(chat, "Look inside")
    expect(chat.get_by_role("button", name="Next real choice")).to_be_visible(timeout=120_000)
    press(chat, "Next real choice")
    expect(chat.locator(".al-tokens")).to_contain_text("%")
    assert lite.errors() == []


def test_a_second_visit_fetches_no_weights_and_has_threads_and_the_mask(visit):
    host, lite = visit
    host.sent.clear()
    lite.saved().clear()
    lite.path = "notebooks/00_index.ipynb"
    lite.reload().says(SETUP)
    assert lite.says("get_model()") == f"<{GRANITE}>"
    lite.says("from agentlib.models.local import tab")
    # The engine's frame appears as it starts, and a stop then must count too.
    lite.page.evaluate(
        f"""const look = () => document.querySelector(".al-engine") ? {STOP} : setTimeout(look, 10);
        void look()"""
    )
    assert "stopped" in lite.says(
        "try: tab.ask('about')\nexcept KeyboardInterrupt: print('stopped')"
    )
    forced = 'reply = ask("Hello!", tool_choice="required")'
    said = lite.says(f'{forced}\nreply["raw"]["source"], reply["requests"][0]["tool"]')
    assert said == "('live', 'get_time')" and not parts(host)
    assert int(lite.says('tab.ask("about")["threads"]')) > 1


def test_the_tab_cuts_text_into_the_same_tokens_as_at_home(visit):
    granite_in(8)
    text = (
        '<|start_of_role|>user: ¿Añade 12345 🥕?  I\'LL\r\n\n\t<tool_call>{"a": 1.5} 日本語 , ok .'
    )
    tokens = vocabulary.granites(eight_bits.folder()).encode(text)
    assert visit[1].says(f"tab.ask('encode', {text!r}) == {tokens}") == "True"
    assert visit[1].says(f"tab.ask('decode', {tokens}) == {text!r}") == "True"


def test_a_longer_conversation_in_between_changes_no_score(visit):
    code = """def scores(count): return bytes(tab.ask("read", [*range(1000, 1000 + count)], 1))
before, _longer = scores(40), scores(400)
scores(40) == before"""
    assert visit[1].says(code) == "True"


def test_the_stop_button_and_a_crash_each_end_the_call_and_nothing_else(visit):
    lite = visit[1]
    call = "try: ask('Tell me a story. ' * 200)\nexcept BaseException as end: print(repr(end))"
    for action, due in [
        (STOP, "KeyboardInterrupt"),
        ("document.querySelector('.al-engine').remove()", "lack of memory"),
    ]:
        lite.says("tab.ask('about')")  # waits for any pass that was given up, or that would be hit
        lite.page.evaluate(f"void setTimeout(() => {action}, 1000)")
        assert due in lite.says(call)


def test_it_can_be_removed_and_is_not_offered_where_it_cannot_run(visit, expect):
    _host, lite = visit
    press(lite.page, "Remove the model")
    expect(lite.page.locator(".al-work")).to_contain_text("gone from this browser")
    assert lite.page.evaluate("navigator.storage.estimate()")["usage"] < 50_000_000
    assert "practice" in lite.says("get_model().label") and "# at work" in lite.stored(LESSON)
    notice = "try: ask('Mine.')\nexcept Exception as notice: print(notice)"
    assert OFFER in lite.says(notice)
    again = "new BroadcastChannel('agentcourse-model').postMessage({})"  # in place of a reload
    lite.page.evaluate(f"delete WebAssembly.Suspending; {again}")
    assert "JSPI" in (said := lite.says(notice)) and OFFER not in said
