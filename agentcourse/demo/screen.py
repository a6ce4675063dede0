"""What the room sees: a function from the talk's state to HTML."""

from agentcourse.course.markup import render
from agentcourse.demo.looking import Look
from agentcourse.demo.take import Take
from agentcourse.demo.talk import Talk
from agentlib.i18n import _
from agentlib.models.local.model import Chances, Writing
from agentlib.run import Event
from agentlib.views.inside import token_frames
from agentlib.views.inside.asking import percent
from agentlib.views.stage import Wait, stage


def screen(talk: Talk) -> str:
    run, step = talk.take.run, talk.step
    if talk.view == "compare" and talk.before:
        takes = [talk.before, talk.take]
        return render("demo/compare.html", takes=takes, two_models=_only_the_model_differs(*takes))
    if talk.view == "tokens" and talk.look:
        return _tokens(talk.look)
    if talk.view == "chances" and talk.look:
        wait = Wait("model", _("The model has not written yet. These are its own chances."))
        return stage(run, step, wait, aside=_chances(talk.look))
    if talk.view == "guess":
        wait = Wait("model", _("Predict: what will the model do next?"))
        return stage(run, step, wait, blind=talk.blind or talk.audience_plays)
    if talk.audience_decides:
        wait = Wait("model", _("You are the model. This is all that you can see. What next?"))
        return stage(run, step, wait, blind=True)
    if talk.audience_plays:
        return stage(run, step, blind=True, told=_for_the_audience(run.events[:step]))
    return stage(run, step, talk.take.deciding if talk.at_the_front else None, blind=talk.blind)


def _for_the_audience(past: list[Event]) -> str:
    """The usual captions say what happened behind the wall, and whether it was forged."""
    return {
        "execute": _("The system deals with the request, behind the wall."),
        "observe": _("The system reports back. This text is all that the model learns."),
    }.get(past[-1].phase if past else "", "")


def _only_the_model_differs(one: Take, other: Take) -> bool:
    """From the first cycle on. Then the two are rivals, and neither came before a change."""
    settings = [(s.goal, s.off, s.mishaps, s.forged) for s in (one.script, other.script)]
    whole = len(one.script.models) == len(other.script.models) == 1
    return whole and settings[0] == settings[1] and one.run.model != other.run.model


def _chances(look: Look) -> str:
    found = look.found
    if not isinstance(found, Chances):
        return render("demo/chances.html", rows=[], words=found)
    rows = [(name, True, chance) for name, chance in found.tools.items()]
    if (rest := 1 - found.text - sum(found.tools.values())) >= 0.01:
        rows.append((_("a request for no listed tool"), False, rest))
    rows.append((_("plain text"), False, found.text))
    return render("demo/chances.html", rows=rows, source=found.source, percent=percent)


def _tokens(look: Look) -> str:
    if isinstance(found := look.found, Writing):
        cycle = _("Cycle {number}").format(number=look.cycle)
        return token_frames.frame(found, f"{cycle} · {look.label}", look.token)
    return render("notice.html", text=found)
