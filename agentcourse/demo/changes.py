"""The actions that put another run on the stage. Each edits the script, and plays it again."""

from dataclasses import replace

from agentcourse.demo import bookmark
from agentcourse.demo.script import Script, opening
from agentcourse.demo.take import Take
from agentcourse.demo.talk import Talk
from agentlib.i18n import _


def _moment_to_change(talk: Talk) -> int:
    """Just before the request in view runs. With none in view, at the start."""
    if talk.audience_decides:  # what a room has read can't be taken back
        return talk.step
    return found[0] if (found := talk.request_in_view()) else 0


def change_the_world(talk: Talk, mishap: str) -> None:
    if mishap not in talk.take.world.mishaps:
        return
    step = _moment_to_change(talk)
    script = talk.take.until(step)
    take = Take(replace(script, steps=step, mishaps=(*script.mishaps, (step, mishap))))
    if len(take.run.outside) <= sum(each.step <= step for each in talk.take.run.outside):
        take.close()
        talk.notice = _("That would change nothing at this point. Go back, and try it earlier.")
        return
    if step in script.forged and not talk.audience_plays:
        talk.notice = _("The forgery still stands, so this request's tool will not run.")
    talk.tell_of_losses(take.script)
    talk.put_on(take, talk.take)


def forge(talk: Talk) -> None:
    if talk.editor != "forge" or not (found := talk.request_in_view()):
        return
    if not (text := talk.forgery.strip()):
        talk.notice = _("Type what the model is to read.")
        return
    step, script = found[0], talk.take.until(found[0])
    talk.depart(replace(script, steps=step + 1, forged=script.forged | {step: text}))
    talk.draft = None


def carry_on(talk: Talk, model: str | None = None) -> None:
    """Ask again from the same point: the same model, or another for the rest of this run."""
    if not (old := talk.troubled):
        return
    script = old.until(len(old.run.events) - (old.run.stop == "empty"))
    new = Take(script.handed_to(model) if model else script)
    if talk.view != "compare":
        talk.put_on(new, talk.before)
        talk.advance()
        return
    step = talk.step
    talk.put_on(*((new, talk.before) if old is talk.take else (talk.take, new)))
    talk.step = min(step, talk.step)
    talk.show("compare")
    if len(new.run.events) == script.steps:  # the press was the leave that a server's reply needs
        talk.go_on_with(new)


def choose_model(talk: Talk, model: str) -> None:
    """It takes over at the step in view. After the last decision, that means a new run."""
    script = talk.take.until(talk.step)
    is_over = talk.take.run.stop not in (None, "model_error")  # a failed decision is still to make
    if talk.in_trouble:
        carry_on(talk, model)
    elif is_over and len(script.replies) == len(talk.take.so_far().replies):
        _start_again(talk, model=model)
    else:
        talk.depart(script.handed_to(model))
    talk.model = model


def choose_goal(talk: Talk, goal: str) -> None:
    if not goal.strip():
        talk.notice = _("Type a goal first.")
    elif goal.strip() != talk.take.script.goal:
        _start_again(talk, goal=goal.strip())


def switch_tool(talk: Talk, name: str, on: bool) -> None:
    off = {*talk.take.script.off} - {name} if on else {*talk.take.script.off, name}
    _start_again(talk, off=tuple(sorted(off)))


def choose_scenario(talk: Talk, key: str) -> None:
    _open(talk, opening(key, talk.model))


def reset(talk: Talk) -> None:
    choose_scenario(talk, talk.take.script.scenario)


def go_back_a_run(talk: Talk) -> None:
    """The run in view joins the far end of the line, so that no press of this loses one either."""
    if not talk.left:
        return
    latest = talk.left.pop()
    if talk.take.run.events:
        talk.left.appendleft(bookmark.write(talk))
    bookmark.go_to(talk, latest)


def _keep(talk: Talk) -> None:
    if talk.take.run.events:
        talk.left.append(bookmark.write(talk))


def _open(talk: Talk, script: Script) -> None:
    _keep(talk)
    take = Take(script)
    rival = take.scenario.rival
    is_another = rival and rival != talk.model
    talk.put_on(take, Take(script.handed_to(rival)) if is_another else None)
    talk.draft = None


def _start_again(
    talk: Talk, goal: str = "", off: tuple[str, ...] | None = None, model: str = ""
) -> None:
    _keep(talk)
    old = talk.take.script
    off = old.off if off is None else off
    talk.depart(Script(old.scenario, goal or old.goal, {1: model or talk.model}, off))
    if old.mishaps or old.forged:
        talk.notice = _("This is a new run, in a world that nobody has meddled with.")
