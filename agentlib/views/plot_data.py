"""What each plot shows, apart from how it is drawn."""

from importlib.util import find_spec
from itertools import accumulate
from typing import NamedTuple

from agentlib.i18n import _, ngettext
from agentlib.models import PracticeModel
from agentlib.run import Event, Run
from agentlib.tools import Tools, describe
from agentlib.views import wording

# An image can't know the theme. So it has no background, and its colours suit light and dark.
MODEL, SYSTEM, WORLD, BAD, GREY = "#8b63e0", "#2a7fce", "#b86d12", "#dc4549", "#797979"


def has_matplotlib() -> bool:
    """A browser's Python has none."""
    return find_spec("matplotlib") is not None


def timeline_summary(run: Run) -> str:
    count = len(run.events)
    text = ngettext(
        "Timeline of {count} step. {ending}", "Timeline of {count} steps. {ending}", count
    )
    return text.format(count=count, ending=wording.ending(run))


def lane(event: Event) -> str:
    if event.phase in ("decide", "observe"):
        return "model"
    return "world" if event.observation and event.observation.ran else "system"


def look(event: Event) -> tuple[str, str, str]:
    """A marker, a colour and a label. Each status has a shape of its own."""
    if event.phase != "execute" or not event.observation:
        marker = {"decide": "D", "request": "v", "observe": "^"}[event.phase]
        return marker, SYSTEM if event.phase == "observe" else MODEL, wording.phases()[event.phase]
    if event.observation.ran is False:
        return "X", BAD, _("refused")
    if event.observation.status == "ok":
        return "o", WORLD, wording.phases()["execute"]
    return "s", BAD, _("failed")


class Ranking(NamedTuple):
    scores: dict[str, dict[str, float]]  # by version, and then by tool
    names: list[str]
    model: str
    summary: str


def ranked(goal: str, versions: dict[str, Tools]) -> Ranking:
    if not versions:
        raise TypeError(_("Name each list of tools, as in ranking(goal, before=tools)."))
    model = PracticeModel()
    scores = {key: dict(model.rank(goal, describe(tools))) for key, tools in versions.items()}
    names = list(dict.fromkeys(name for each in reversed(scores.values()) for name in each))
    return Ranking(scores, names, model.label, _("Ranking: {scores}").format(scores=scores))


class Spending(NamedTuple):
    read: list[int]
    written: list[int]
    totals: list[int]
    flat: list[int]  # the totals, if each cycle were like the first
    unit: str
    summary: str


def spent(run: Run) -> Spending:
    counts = run.tokens
    totals = list(accumulate(each.read + each.written for each in counts))
    estimated = any(each.estimated for each in counts)
    unit = _("tokens (estimated)") if estimated else _("tokens (the server's count)")
    summary = ngettext(
        "{total} {unit} in {count} cycle", "{total} {unit} in {count} cycles", len(counts)
    ).format(total=sum(totals[-1:]), unit=unit, count=len(counts))
    flat = [totals[0] * cycle for cycle in range(1, len(counts) + 1)]
    read, written = [each.read for each in counts], [each.written for each in counts]
    return Spending(read, written, totals, flat, unit, summary)
