"""What nbval can't see: how the notebooks are stored."""

import re

import nbformat
import pytest

from tests.support import ROOT, untouched

NOTEBOOKS = untouched("notebooks/**/*.ipynb") + untouched("solutions/**/*.ipynb")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_lesson_is_stored_with_outputs_that_read_without_a_kernel(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code)
    outputs = [output for cell in code for output in cell.outputs]
    assert outputs and not any(
        o.output_type == "error" or o.get("name") == "stderr" for o in outputs
    )
    assert "widget-view" not in str(outputs) and "widgets" not in notebook.metadata
    assert path.stat().st_size < 500_000


@pytest.mark.parametrize(
    "path",
    [*NOTEBOOKS, *ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")],
    ids=lambda path: path.name,
)
def test_every_link_leads_somewhere(path):
    for target, anchor in re.findall(
        r"(?<!\")\]\((?!http)([\w./-]+)(?:#([\w-]+))?\)", path.read_text("utf-8")
    ):
        assert (path.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (path.parent / target).read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
