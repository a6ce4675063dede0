"""A class's site, as its learners use it. No other host can be reached."""

import re
from functools import cache
from urllib.parse import parse_qs, unquote, urlsplit
from zipfile import ZipFile

from bs4 import BeautifulSoup

from agentcourse.site.addresses import anchor
from tests.browser.lab import chromium, press
from tests.browser.site import NOWHERE_ELSE, UNDER, Host, Lite
from tests.hand_ins import RIGHT, command, contents, edit, example_class, graded, put

FIRST, WEATHER = "exercises/01_the_model_only_asks.ipynb", "class/exercises/weather.ipynb"
HAND_IN = "__import__('agentcourse').hand_in()"
PHONE = {"width": 360, "height": 740}
ENDLESS = """
from agentcourse import exercise
def dispatch(model_output, tools):
    while True:
        tools = dict(tools)
exercise("01-dispatch").check(dispatch)
"""


def downloaded(lite, path):
    with lite.page.expect_download() as fetched:
        lite.page.locator(".al-work > .jp-mod-accept").click()
    fetched.value.save_as(path)
    return path


def test_a_learner_works_comes_back_and_hands_in(browser, can_build, expect, tmp_path, monkeypatch):
    own, site = example_class(tmp_path / "mine"), tmp_path / "site"
    edit(own / "class.toml", 'language = "en"', 'language = "es"')
    command("site", site, "--class", own, "--no-model")
    assert not (site / "run/model").exists()
    assert "real model included" not in (site / "index.html").read_text("utf-8")
    asked = set()

    def visit(profile):
        """A browser that keeps what a real one keeps when it is closed."""
        context = browser.browser_type.launch_persistent_context(
            tmp_path / profile, executable_path=chromium(), args=NOWHERE_ELSE
        )
        context.on("request", lambda request: asked.add(request.url))
        return context

    with Host(site).serving() as host:
        with visit("laptop") as context:
            lite = Lite(page := context.new_page(), host.url)
            page.goto(host.url)
            expect(page.get_by_role("cell", name="Homework 2")).to_be_visible()
            expect(page.get_by_text("To hand them in")).to_contain_text("Download my work")
            page.get_by_role("link", name="Install the course").click()
            with page.expect_download() as fetched:
                page.get_by_role("link", name="Download course.zip").click()
            with ZipFile(fetched.value.path()) as archive:
                archive.extractall(tmp_path)
            page.go_back()
            page.get_by_role("link", name="The model only asks", exact=True).click()
            page.get_by_role("link", name="Run this lesson").click()
            assert lite.ready().run_all().errors() == []
            stepper = lite.widgets().filter(has=page.get_by_role("slider")).last
            stepper.evaluate("stepper => stepper.scrollIntoView()")
            press(stepper, "Next")
            expect(stepper.locator(".al-now")).to_have_text("decide")
            option = page.get_by_role("button", name="No. It writes text")
            page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(1e3)")
            option.click()
            expect(option).to_contain_text("✓")
            assert not [path for path, _size in host.sent if "openai" in path]

            lite.open(FIRST).write("01-dispatch", RIGHT["01-dispatch"]).run_all()
            assert "✓ Correct." in lite.text()
            lite.saved().reload()
            progress = lite.says("__import__('agentcourse').progress()")
            assert "01  quiz 1/3  ○ request  ○ count  ✓ dispatch" in progress
            assert "✓ Correct." in lite.text()
            lite.open(WEATHER).write("weather-forecast", RIGHT["weather-forecast"]).run_all()
            assert "✓ Correcto." in lite.text()
            assert "no se muestra" in lite.says('exercise("weather-forecast").solution()')
            lite.saved()

        # The browser is closed, and the lecturer publishes a new release.
        edit(own / "solutions/weather.ipynb", "Say what would work", "Say what will work")
        theirs = {".git/HEAD": b"ref", "CNAME": b"course.example.edu", "slides/1.pdf": b"%PDF"}
        command("site", put(site, theirs), "--class", own, "--no-model")
        assert theirs.items() <= contents(site).items()
        with visit("laptop") as context:
            lite = Lite(page := context.new_page(), host.url).open(WEATHER)
            expect(page.locator(".al-work")).to_contain_text("weather-new.ipynb")
            assert "Try one of" in lite.text()
            said = lite.write("weather-forecast", "forecast = None").says(HAND_IN)
            assert "Homework 2: 0 de 10" in said and re.search("⚠.*weather-forecast", said)
            said = lite.write("weather-forecast", RIGHT["weather-forecast"]).says(HAND_IN)
            assert "Homework 1: 2 de" in said and "Homework 2: 6 de 10" in said
            page.get_by_placeholder("Tu nombre completo").fill("Zoë Smith")
            hand_in = downloaded(lite, tmp_path / "in/work.zip")

        with visit("library") as context:
            lite = Lite(page := context.new_page(), host.url).open(FIRST)
            lite.write("01-count", "times_run = 2").run_all()
            picker, bar = page.locator(".al-work [type=file]"), page.locator(".al-work")
            picker.set_input_files(own / "class.toml")
            expect(bar).to_contain_text("Nothing was changed")
            picker.set_input_files(hand_in)
            expect(bar).to_contain_text("01_the_model_only_asks-loaded.ipynb")
            assert "✓ count  ✓ dispatch" in lite.says("__import__('agentcourse').progress()")
            both = downloaded(lite, tmp_path / "both/work.zip")

    assert {urlsplit(url).netloc for url in asked} - {""} == {urlsplit(host.url).netloc}
    for folder in (hand_in.parent, both.parent):
        results = graded(folder, tmp_path / "out", "--class", own)
        row = results.rows["Zoë Smith"]
        assert (row["Homework 1"], row["Homework 2"]) == (
            "2",
            "6",
        ) and "Warning" not in results.said
    monkeypatch.chdir(home := tmp_path / "course")
    assert (home / "start.py").is_file() and not (home / "solutions").exists()
    monkeypatch.delenv("AGENTCOURSE_PROGRESS")
    command("load", hand_in)
    assert "✓ dispatch" in command("progress")
    assert "Try one of" in (home / WEATHER).read_text("utf-8")


def test_a_phone_opens_the_spanish_index_and_is_told_what_a_browser_lacks(
    offline_browser, plain_site, expect
):
    with Host(plain_site).serving() as host, offline_browser.new_page(viewport=PHONE) as page:
        lite = Lite(page, host.url)
        page.add_init_script("Object.defineProperty(navigator, 'deviceMemory', { value: 2 })")
        page.goto(f"{host.url}index.es.html")
        page.get_by_role("link", name="Tu progreso").click()
        assert "ejercicios" in lite.ready().says("__import__('agentcourse').progress()")
        assert page.locator(".jp-Notebook").bounding_box()["width"] > 0.8 * PHONE["width"]
        expect(page.get_by_role("heading", name="Tu progreso")).to_be_in_viewport()
        stored = page.locator(".jp-OutputArea", has_text="ejercicios superados")
        assert not re.search(r"(?m)^,", stored.inner_text())
        assert f"{host.url}install.es.html" in lite.says("import agentlib.mcp")

        lite.says("__import__('agentcourse').set_language('en')")
        assert "still going round, so I stopped it" in lite.says(ENDLESS)
        lite.says("from agentcourse.site.in_browser import watchdog; watchdog.SECONDS = 1")
        assert "was stopped" in lite.says("while True: pass")
        assert "on your computer" in lite.says("import agentlib.mcp")
        assert "on your computer" in lite.says("import threading; threading.Thread().start()")
        unrecorded = "from agentcourse import real_model\nfrom agentlib import Agent\n"
        said = lite.says(f"{unrecorded}Agent(real_model(), []).run('Sing.').detail")
        assert "needs 4 GB of memory" in said and f"{host.url}install.html" in said

        assert "start.py" not in lite.edit("README.md").text()
        with page.expect_popup() as opened:
            page.get_by_role("link", name="Install the course").click()
        expect(opened.value).to_have_url(f"{host.url}install.html")
        page.get_by_role("link", name="a browser can't run").click()
        expect(page.get_by_role("heading", name="What differs in a browser")).to_be_in_viewport()


def pages_of(site):
    return [path for path in site.rglob("*.html") if site / "run" not in path.parents]


@cache
def parsed(page):
    return BeautifulSoup(page.read_text("utf-8"), "html.parser")


def test_every_link_on_a_page_leads_somewhere_in_the_site(plain_site):
    lessons = list(plain_site.glob("run/files/notebooks/**/*.ipynb"))
    assert len(list(plain_site.glob("notebooks/**/*.html"))) == len(lessons)
    for page in pages_of(plain_site):
        assert not parsed(page).select("script[src], img[src^=http], link[href^=http]")
        for link in (urlsplit(each["href"]) for each in parsed(page).select("[href]")):
            if link.scheme:
                continue
            target = (page.parent / unquote(link.path)).resolve() if link.path else page
            assert not link.path.startswith("/") and target.is_file(), (page, link)
            if link.fragment:
                assert parsed(target).find(id=unquote(link.fragment)), (page, link)
            if query := parse_qs(link.query):
                assert (file := plain_site / "run/files" / query["path"][0]).exists(), (page, link)
                assert all(
                    each in anchor(file.read_text("utf-8")) for each in query.get("heading", ())
                )


def test_each_page_switches_to_itself_in_the_other_language(plain_site):
    def switched(page):
        (link,) = parsed(page).select("a[hreflang]")
        other = (page.parent / unquote(link["href"])).resolve()
        assert parsed(other).html["lang"] == link["hreflang"] != parsed(page).html["lang"]
        return other

    for page in pages_of(plain_site):
        assert switched(switched(page)) == page


def test_the_pages_need_no_python_and_fit_a_phone(offline_browser, plain_site, expect):
    with Host(plain_site).serving() as host, offline_browser.new_page() as page:
        for front, words in [("", "Next"), ("index.es.html", "Siguiente")]:
            page.goto(host.url + front)
            press(page, words)
            expect(page.locator(".al-now")).to_be_in_viewport()
            expect(page.locator(".al-stage")).to_contain_text(re.compile("relayed|retransmitido"))
        page.set_viewport_size(PHONE)
        for path in pages_of(plain_site):
            page.goto(host.url + path.relative_to(plain_site).as_posix())
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
        plain = (".html", ".css", ".ico", ".png", ".svg", UNDER)
        assert [path for path, _size in host.sent if not path.endswith(plain)] == []


def test_a_page_that_the_build_did_not_write_is_never_replaced(can_build, tmp_path):
    put(tmp_path, {"index.html": "mine"})
    assert "Move them away" in command("site", tmp_path, code=1)
    assert contents(tmp_path) == {"index.html": b"mine"}
