import json

from tests.hand_ins import command
from tests.transcripts import chat_asks, chat_call, chat_result, says, user

HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>\ud83d"
LONG = "x" * 100_000 + " the end"
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    user(HOSTILE),
    chat_asks(chat_call("a", HOSTILE, code="one\ntwo", n=2**60 + 1)),
    chat_result("a", HOSTILE),
    chat_asks(chat_call("a", n=1)),
    chat_result("a", "Error: no"),
    says("No."),
    user("Again."),
    chat_asks(chat_call("a", n=1), chat_call("b", n=2)),
    chat_result("a", LONG),
]


def test_the_page_steps_through_all_of_it_as_text(browser, tmp_path):
    (tmp_path / "log.json").write_text(json.dumps(MESSAGES), "utf-8")
    command("view", tmp_path / "log.json", "--out", tmp_path / "page.html", "--no-browser")
    page, troubles = browser.new_page(), []
    page.on("pageerror", troubles.append)
    page.goto((tmp_path / "page.html").as_uri())
    page.on("request", troubles.append)
    assert page.inner_text("#counts") == "2 turns · 4 requests · 3 results"
    assert page.locator(".total td").all_inner_texts() == ["4", "1", "1"]
    page.click("#back")
    seen = []
    for _step in range(int(page.get_attribute("#step", "max")) + 1):
        seen.append(page.text_content("#whole"))
        assert not page.locator("img, .al-gate").count()
        page.keyboard.press("ArrowRight")
    assert "Be brief." in seen[0] and HOSTILE[:-1] in seen[1] and HOSTILE[:-1] in seen[5]
    assert "one\ntwo" in seen[3] and str(2**60 + 1) in seen[3]
    assert "no more of this turn" in page.inner_text(".al-caption")

    page.click("[data-what=unanswered]")
    assert "no result for this request" in page.inner_text(".al-stage")
    page.click(".total [data-what=errors]")
    assert page.inner_text(".al-observation.al-bad .al-long") == "Error: no"
    page.click(".total [data-what=repeats]")
    assert page.inner_text(".al-cycle") == "Turn 2 · Cycle 1"
    page.click(".tile.now > button")
    page.click("#whole >> text=Show more")
    assert LONG in page.text_content("#whole")
    page.click("text=The same was asked before")
    assert page.inner_text(".al-cycle") == "Turn 1 · Cycle 2" and not troubles
    page.close()
