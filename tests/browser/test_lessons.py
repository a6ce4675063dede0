import pytest

from tests.browser.site import RUN
from tests.support import untouched


def test_a_prediction_gives_nothing_away_until_its_cell_is_run(lab, expect):
    if not untouched("notebooks/03_*.ipynb"):
        pytest.skip("the lesson has been changed")
    cell = lab.open("notebooks/03_checking_a_request.ipynb").page.locator(".jp-CodeCell")
    cell = cell.filter(has_text="dispatch(mistyped)")
    expect(cell.locator(".jp-OutputPlaceholder")).to_be_visible()
    assert "121212" not in cell.inner_text()
    lab.run_all()
    expect(cell.get_by_text("121212")).to_be_visible()


def test_an_explanation_opens_when_its_prediction_is_run_or_on_a_click(lab, expect):
    if not untouched("notebooks/08_*.ipynb"):
        pytest.skip("the lesson has been changed")
    folds = lab.open("notebooks/08_real_tools.ipynb").page.locator(".al-reveal")
    first, last = folds.first.locator("p").first, folds.last.locator("p").first
    first.wait_for(state="attached")
    assert first.evaluate("p => p.checkVisibility()") is False
    folds.first.locator("summary").click()
    expect(first).to_be_visible()
    assert last.evaluate("p => p.checkVisibility()") is False
    lab.run_all()
    expect(folds.last.locator("summary")).to_be_hidden()
    assert last.evaluate("p => p.checkVisibility()") is True


def test_any_cell_of_a_spanish_notebook_answers_in_spanish_when_it_is_run_first(lab):
    cell = "from agentlib import execute\nprint(execute({'tool': 'horno'}, []).text)"
    ((said,),) = lab.open("notebooks/es/00_index.ipynb").page.evaluate(RUN, [cell])
    assert "herramienta" in said["text"]
