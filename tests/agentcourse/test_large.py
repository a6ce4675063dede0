"""`large_model()`, on the recordings that ship."""

import pytest

from agentcourse import Kitchen, evaluate, large_model
from agentcourse.real import notice, recordings
from agentlib import Agent, ModelError, Run
from agentlib.views import chances
from scripts import takes


def soup(goal="Make soup."):
    return Agent(large_model(), Kitchen("frozen").tools).run(goal)


def html(run):
    return run._repr_mimebundle_()["text/html"]


def test_a_relayed_run_says_so_even_after_it_is_saved(tmp_path):
    soup().save(tmp_path / "run.json")
    run = Run.load(tmp_path / "run.json")
    assert run.stop == "finished" and "relayed" in html(run) and "large" in run.model


def test_its_tokens_are_estimates_and_it_has_no_chances():
    assert {each.estimated for each in soup().tokens} == {True}
    with pytest.raises(TypeError, match="real_model"):
        chances(large_model(), Kitchen().tools, "Make soup.")


@pytest.mark.parametrize(("in_a_browser", "live"), [(False, True), (True, True), (True, False)])
def test_anything_else_gets_a_notice_of_what_differs_and_of_a_way_on(
    in_a_browser, live, monkeypatch
):
    monkeypatch.setattr(notice, "IN_A_BROWSER", in_a_browser)
    monkeypatch.setattr(notice.eight_bits, "can_run_here", lambda: live)
    run = soup("Make soup")
    assert run.stop == "unrecorded" and "“Make soup⟦.⟧”" in run.detail
    assert ("get_model()" in html(run)) == live and "start.py local" not in run.detail
    with pytest.raises(ModelError, match="only a recording"):
        large_model()([{"role": "user", "content": "Hello"}], [])


def test_a_replay_is_not_a_repeat_even_through_a_wrapper():
    kitchen = Kitchen("frozen")
    models = {"plain": large_model(), "wrapped": lambda *given: large_model()(*given)}
    agents = {name: Agent(model, kitchen.tools) for name, model in models.items()}
    results = evaluate(agents, [("Make soup.", lambda run: kitchen.state.soup)], repeats=3)
    assert [results.score(name) for name in agents] == [(1, 1), (1, 1)]


def test_a_named_models_answer_is_played_before_a_relayed_one():
    for answers in ([{"by": "x"}, {"by": None}], [{"by": None}, {"by": "x"}]):
        library = recordings.Library([])
        for answer in answers:
            library.add({}, answer)
        assert library.find({}) == {"by": "x"}


def test_every_reply_that_ships_is_in_the_log_as_it_was_written():
    shipped = [
        (question, answer)
        for path in recordings.FOLDER.glob("*.json")
        for question, answer in recordings.read(path)
        if question["model"] == recordings.LARGE
    ]
    logged = {by: takes.answers(by) for by in {answer["by"] for _question, answer in shipped}}
    assert shipped
    for question, answer in shipped:
        assert logged[answer["by"]][recordings.fingerprint(question)] == answer
