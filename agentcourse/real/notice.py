"""What a learner reads in place of a reply that was never recorded."""

from agentcourse.course import IN_A_BROWSER
from agentcourse.course.installing import how_to_install
from agentcourse.real.cells import cells
from agentcourse.real.difference import Difference, described, from_the_nearest
from agentcourse.real.recordings import LARGE, Library, key
from agentlib.i18n import _
from agentlib.messages import NotRecorded
from agentlib.models.local import eight_bits
from agentlib.models.local.loading import is_live_off
from agentlib.models.reading import Json

SHOWN = 2  # differences


class Notice(NotRecorded):
    def _render_traceback_(self) -> list[str]:
        """IPython calls this where the model was called directly, with no run to end."""
        cells().draw(str(self))
        return [_("The cell stopped here, for want of that reply.")]


def not_recorded(question: Json, library: Library) -> Notice:
    """Lines that say the likely cause, what differs, and how to go on."""
    recorded = {k: q for k, (q, _a) in library.entries.items() if q["model"] == question["model"]}
    if library.troubles:
        text = _("A recording can't be read, so download the course again: {reason}")
        lines = [text.format(reason=" ".join(library.troubles[0].split()))]
    elif found := from_the_nearest(key(question), recorded):
        lines = [_cause(question, found[0], list(recorded.values()))]
        lines += [line for each in found[:SHOWN] for line in described(each)]
        lines += [_("It differs in more than that.")] * (len(found) > SHOWN)
    else:
        lines = []
    way_on, when_ready = _without_granite(), _("The real model is ready. Run this cell again.")
    if question["model"] == LARGE:
        way_on = _without_the_large_model()
        when_ready = _(
            "The small model is ready. Write `get_model()` for `large_model()` to use it."
        )
    cells().note(text := "\n".join(filter(None, [*lines, way_on])), when_ready)
    return Notice(text)


def for_a_faulty_loop(fault: str) -> str:
    """No other model would mend it, so none is offered."""
    text = _(
        "Mend your loop first. The model was recorded with a right one, and yours has a fault:"
    )
    cells().note(text := f"{text}\n{' '.join(fault.split())}")
    return text


def _cause(question: Json, first: Difference, recorded: list[Json]) -> str:
    again = _("If you didn't mean that, choose Run ▸ Run All Above Selected Cell, and try again.")
    if question["messages"][-1]["role"] == "assistant":
        return _("Your loop asked again after the model's answer. It should stop there.")
    if cells().has_played_before():
        cause = _("This cell has run before as it is, so another run has changed what it uses.")
    elif first.part[0] == "tool" and first.yours is not None and first.recorded is not None:
        cause = _(
            "A tool's result is new. The tool has changed, or the way your loop writes its "
            "result, or an earlier run has changed what it finds."
        )
    elif all(any(q[part] == question[part] for q in recorded) for part in ("tools", "messages")):
        if first.part[0] in ("options", "view"):
            return ""
        cause = _("These tools and messages are recorded apart, as when cells run out of order.")
    else:
        return ""
    return f"{cause} {again}"


def _without_the_large_model() -> str:
    if IN_A_BROWSER and not eight_bits.can_run_here():
        text = _(
            "The large model is only a recording, so put back what differs. To try your own "
            "ideas on a live model, install the course on your computer."
        )
        return f"{text} {how_to_install()}"
    if IN_A_BROWSER:
        return _(
            "The large model is only a recording, so put back what differs. To try your own "
            "ideas on the small real model, import `get_model` from `agentlib.models`, and write "
            "`get_model()` for `large_model()`. Until that model is here, you get the practice "
            "model, which only matches words."
        )
    return _(
        "The large model is only a recording, so put back what differs. To try your own ideas, "
        "import `get_model` from `agentlib.models`, and write `get_model()` for `large_model()`. "
        "That gives the small real model once it is installed, or one of your own: see "
        "`docs/models.md`. Until then it gives the practice model, which only matches words."
    )


def _without_granite() -> str:
    undo = _("To go on with the recordings, put back what differs.")
    if is_live_off():
        live = _("The model can't run live here, because `AGENTCOURSE_LIVE` is `off`.")
    elif not eight_bits.can_run_here():
        live = eight_bits.why_not_here()
        if IN_A_BROWSER:
            live += f" {_('The model also runs in the installed course.')} {how_to_install()}"
    elif cells().is_watched:
        live = _("For an answer to anything that you type, press “Run the real model here”.")
    else:
        live = _("For an answer to anything else, type `{command}` in a terminal (0.8 GB, once).")
        live = live.format(command=eight_bits.command())
    return f"{undo} {live}"
