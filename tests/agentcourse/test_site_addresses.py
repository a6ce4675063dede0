import pytest
from bs4 import BeautifulSoup

from agentcourse.site.addresses import Page
from agentlib.i18n import in_language

FILES = dict.fromkeys(
    [
        "notebooks/01_a.ipynb",
        "notebooks/es/01_a.ipynb",
        "exercises/01_a.ipynb",
        "README.md",
        "README.es.md",
        "docs/models.md",
    ],
    b"",
)
OWN = "class/lessons/mine.ipynb"


def shown(source, code="en"):
    with in_language(code):
        return BeautifulSoup(Page(OWN, FILES).prose(source, OWN), "html.parser")


@pytest.mark.parametrize(
    ("code", "link", "address"),
    [
        ("en", "README.md#A-real-model", "README.html#a-real-model"),
        ("en", "README.es.md", "README.es.html"),
        ("es", "docs/models.md#ollama", "docs/models.es.html#ollama"),
        ("es", "notebooks/01_a.ipynb", "notebooks/es/01_a.html"),
        ("es", "notebooks/01_a.ipynb#The-wall", "notebooks/01_a.html#the-wall"),
        (
            "en",
            "exercises/01_a.ipynb#Warm-up",
            "run/lab/index.html?path=exercises/01_a.ipynb&heading=warm-up",
        ),
    ],
)
def test_a_link_keeps_its_anchor_and_its_readers_language(code, link, address):
    assert shown(f"[a](../../{link})", code).a["href"] == f"../../{address}"


@pytest.mark.parametrize("link", ["¿Qué-es-run?", "qué-es-run"])
def test_a_heading_is_found_in_jupyters_spelling_and_in_githubs(link):
    page = shown(f"## ¿Qué es `run`?\n\n[a](#{link})")
    assert (page.h2["id"], page.a["href"]) == ("qué-es-run", "#qu%C3%A9-es-run")


def test_a_link_to_what_a_site_lacks_is_plain_text():
    assert str(shown("[the tests](../../tests)").p) == "<p>the tests</p>"
