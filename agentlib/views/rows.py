"""A run as the rows of its picture. What repeats is folded, and a long run loses its middle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from agentlib.i18n import ngettext
from agentlib.run import Event, Run
from agentlib.support.trace import Fault
from agentlib.support.worlds import Thing, updated
from agentlib.views import wording

FIRST_ROWS, LAST_ROWS = 22, 6
LONGEST_PATTERN = 4  # of cycles, or of rows in one cycle


@dataclass
class Row:
    """Events that are drawn side by side: a decision, its request and what came of that.

    A row with no events holds a change from outside, or a note on rows that are not drawn.
    """

    cycle: int
    events: dict[str, Event] = field(default_factory=dict)  # by phase
    checked: bool = True
    changes: list[Thing] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    outside: list[Thing] = field(default_factory=list)
    note: str = ""
    left_out: bool = False

    def look(self) -> object:
        """Equal for two rows that differ only in their cycle and their ids."""
        # Only the first request of a reply shares its row with the decision.
        drawn = [event for event in self.events.values() if event.request or len(self.events) == 1]
        events = [(event.phase, _look(event)) for event in drawn]
        faults = [(fault.message, fault.line) for fault in self.faults]
        return events, self.checked, self.changes, faults, self.outside


def rows_of(run: Run) -> list[Row]:
    rows = list(_fold_cycles(_all_rows(run), run))
    hidden = rows[FIRST_ROWS:-LAST_ROWS]
    if not hidden:
        return rows
    note = ngettext("… {count} row left out …", "… {count} rows left out …", len(hidden))
    gap = Row(hidden[0].cycle, note=note.format(count=len(hidden)), left_out=True)
    drawn = {fault.message for row in rows[:FIRST_ROWS] for fault in row.faults}
    unseen = {f.message: f for row in hidden for f in row.faults if f.message not in drawn}
    gap.faults = list(unseen.values())[:3]
    gap.outside = updated([], [thing for row in hidden for thing in row.outside])
    return [*rows[:FIRST_ROWS], gap, *rows[-LAST_ROWS:]]


def _look(event: Event) -> object:
    reply, request, seen = event.reply, event.request, event.observation
    return (
        reply and (wording.sourced(reply["content"], reply), wording.choice(reply)),
        request and (request["tool"], wording.arguments(request)),
        seen and (seen.status, seen.ran, seen.text, seen.raised),
        event.needs_approval,
        event.approved,
    )


def _all_rows(run: Run) -> list[Row]:
    rows: list[Row] = []
    row_of: list[Row] = []
    scene, outside = run.staging.scene, dict[int, list[Thing]]()
    for change in run.outside:
        outside[change.step] = updated(outside.get(change.step, []), change.things)
    for index, event in enumerate(run.events):
        before = run.events[index - 1] if index else event
        goes_on = (before.phase, event.phase) in (("decide", "request"), ("request", "execute"))
        if before.request and event.request and before.request["id"] != event.request["id"]:
            goes_on = False
        if index in outside:
            # Before the row that it falls into, since that row's tool has not run yet.
            rows.insert(len(rows) - goes_on, Row(before.cycle, outside=outside[index]))
            scene = updated(scene, outside[index])
        if not goes_on:
            rows.append(Row(event.cycle))
        rows[-1].events[event.phase] = event
        rows[-1].checked = not run.staging.trace or run.staging.trace.marks[index].checked
        if acted := run.staging.acted.get(index + 1):
            rows[-1].changes = [thing for thing in acted if thing not in scene]
            scene = updated(scene, acted)
        row_of.append(rows[-1])
    if last := outside.get(len(run.events)):
        rows.append(Row(rows[-1].cycle if rows else 0, outside=last))
    for fault in run.faults:
        if fault.step < len(row_of):
            row_of[fault.step].faults.append(fault)
    return rows


def _fold_cycles(rows: list[Row], run: Run) -> Iterator[Row]:
    cycles = [list(group) for _number, group in groupby(rows, lambda row: row.cycle)]
    looks = [[_look_in(run, row) for row in cycle] for cycle in cycles]
    for start, size, repeated in _stretches(looks):
        for index in range(start, start + size):
            yield from _fold_rows(cycles[index], looks[index])
        if repeated:
            first, last = (
                cycles[start + size][0].cycle,
                cycles[start + size + repeated - 1][0].cycle,
            )
            text = ngettext(
                "Cycles {first} to {last} repeat the cycle above.",
                "Cycles {first} to {last} repeat the {count} cycles above.",
                size,
            )
            yield Row(first, note="↻ " + text.format(first=first, last=last, count=size))


def _fold_rows(rows: list[Row], looks: list[object]) -> Iterator[Row]:
    for start, size, repeated in _stretches(looks):
        yield from rows[start : start + size]
        if repeated:
            count = repeated // size
            text = ngettext(
                "The same again, once more.", "The same again, {count} more times.", count
            )
            yield Row(rows[start].cycle, note="↻ " + text.format(count=count))


def _look_in(run: Run, row: Row) -> object:
    """An outcome that a person made up is never the same as a real one."""
    edited = any(e.request and e.request["id"] in run.staging.edited for e in row.events.values())
    return row.look(), edited


def _stretches(looks: Sequence[object]) -> Iterator[tuple[int, int, int]]:
    """Where a pattern starts, its size, and how many of the items after it only repeat it."""
    start = 0
    while start < len(looks):
        size, repeated = 1, 0
        for trial in range(1, LONGEST_PATTERN + 1):
            end = start + trial
            while end < len(looks) and looks[end] == looks[end - trial]:
                end += 1
            whole = (end - start - trial) // trial * trial
            if whole >= 2 * trial and whole > repeated:  # said only twice, it is quicker to read
                size, repeated = trial, whole
        yield start, size, repeated
        start += size + repeated
