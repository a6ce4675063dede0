"""Every lesson and solution, on the site's own Python, gives what it gives at home."""

import re

import pytest

from agentcourse.course import AT_HOME
from scripts import notebooks
from tests.browser.site import Host, Lite
from tests.support import ROOT, untouched

AFRESH = """%reset -f
__import__("os").environ.update(AGENTLIB_LANG="en", AGENTCOURSE_PROGRESS="off")"""
# With the cells tagged `at-home`, these are all that differ. docs/site.md lists the same.
OTHERWISE = {
    "hand_in()": r"Download my work|Descargar",
    '"13-server").check': r"^○ .*(browser|navegador)",
}
PATHS = [*untouched("notebooks/**/[0-9]*.ipynb"), *untouched("solutions/**/*.ipynb")]


@pytest.fixture(scope="module")
def lite(offline_browser, plain_site):
    with Host(plain_site).serving() as host, offline_browser.new_page() as page:
        yield Lite(page, host.url).open("notebooks/00_index.ipynb")


def said(outputs):
    """What was printed, and each other output's text, as nbval compares them."""
    printed = "".join(each["text"] for each in outputs if each["output_type"] == "stream")
    errors = [each["evalue"] for each in outputs if each["output_type"] == "error"]
    shown = [each.get("data", {}).get("text/plain") for each in outputs]
    return printed, errors + list(filter(None, shown))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_each_output_is_the_stored_one(lite, path):
    cells = [cell for cell in notebooks.read(path).cells if cell.cell_type == "code"]
    _reset, *results = lite.outputs(AFRESH, *(cell.source for cell in cells))
    for cell, outputs in zip(cells, results, strict=True):
        printed, shown = said(outputs)
        if AT_HOME in notebooks.tags(cell):
            assert re.match(".*(is stored|está guardada)", shown.pop(0))
        if instead := [text for code, text in OTHERWISE.items() if code in cell.source]:
            assert re.search(instead[0], shown[0])
        else:
            assert (printed, shown) == said(cell.outputs), cell.source
