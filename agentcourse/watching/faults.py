"""The slips of one cycle. They show at the model's next call, but belong to where they happened."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from agentcourse.watching import truth
from agentcourse.watching.handover import Edits, answers, difference, is_reply
from agentlib import Observation
from agentlib.i18n import _
from agentlib.messages import Message, Reply, Request, Spec
from agentlib.views.wording import clip, name


class Slip(NamedTuple):
    kind: str
    message: str
    step: int | None = None  # the event that it belongs to
    line: int | None = None  # if not that event's own


@dataclass
class Open:
    """A request of the latest reply, and how far the loop has got with it."""

    request: Request
    step: int | None = None  # its latest event
    observation: Observation | None = None
    spelled: list[str] = field(default_factory=list)  # its outcome, if the loop got it as a value
    checked: bool = False
    skipped: bool = False  # the loop answered it without `execute`, and without the tool
    given_back: bool = False

    def slip(self, kind: str, text: str, line: int | None = None, content: str = "") -> Slip:
        quoted = clip(content, 80).replace("`", "'")
        return Slip(kind, text.format(tool=name(self.request), text=quoted), self.step, line)

    def missing(self, dropped_at: int | None = None) -> Slip:
        if self.given_back:
            text = _(
                "The observation of `{tool}` was appended, but was gone when the model was called."
            )
            return self.slip("observation_dropped", text, dropped_at)
        if self.observation and self.observation.ran:
            text = _("Your loop ran `{tool}`, but the result never got back to the model.")
            return self.slip("not_given_back", text)
        text = _("The model asked for `{tool}`, and your loop never gave it an observation.")
        return self.slip("unanswered", text)


@dataclass
class Cycle:
    reply: Reply
    open: list[Open]
    before: list[Message]  # what the model was handed for this reply
    given: list[Message]  # and what it is handed next
    edits: Edits
    specs: list[Spec]

    def slips(self) -> list[Slip]:
        new, gone = difference(self.before, self.given)
        found = [slip for each in self.open if (slip := self._of_request(each, new))]
        replies = partial(is_reply, reply=self.reply)
        answered = not self.open or any(m["role"] == "tool" for m in self.given)
        if answered and not any(map(replies, self.given)):
            text = _("The model's last reply is not in the messages that it was handed next.")
            kept = {each["id"] for m in new if m["role"] == "assistant" for each in m["requests"]}
            if self.reply and kept & {each["id"] for each in self.reply["requests"]}:
                text = _("The model's last reply was cut or changed before it was handed back.")
            found.append(Slip("reply_dropped", text, line=self.edits.dropped_at()))
        elif sum(map(replies, new)) > 1:
            text = _("The model's reply was appended more than once.")
            found.append(Slip("reply_twice", text, line=self.edits.doubled_at(replies)))
        if not found and any(message["role"] in ("assistant", "tool") for message in gone):
            text = _("An earlier reply or observation was gone, or changed, at the next call.")
            found.append(Slip("history_dropped", text, line=self.edits.dropped_at()))
        return found

    def has_own_words(self) -> bool:
        return any(self._report(each) == "own words" for each in self.open)

    def _of_request(self, each: Open, new: list[Message]) -> Slip | None:
        own = partial(answers, request_id=each.request["id"])
        if (content := self._content(each)) is None:
            return each.missing(self.edits.dropped_at())
        if sum(map(own, new)) > 1:
            text = _("The observation of `{tool}` was appended more than once.")
            return each.slip("observation_twice", text, self.edits.doubled_at(own))
        pair = [m["role"] for m in new if own(m) or is_reply(m, self.reply)]
        if pair[:2] == ["tool", "assistant"]:
            text = _("The observation of `{tool}` stands before the reply that asked for it.")
            return each.slip("wrong_order", text)
        if self._report(each) != "false":
            return None
        if each.skipped:
            text = _(
                "Your loop never ran `{tool}`, but told the model “{text}”. A refusal starts with "
                "`Error: `."
            )
            return each.slip("made_up", text, content=content)
        text = _("The model read “{text}”, which is not what came of `{tool}`.")
        return each.slip("wrong_result", text, content=content)

    def _content(self, each: Open) -> str | None:
        found = [m["content"] for m in self.given if answers(m, each.request["id"])]
        return found[-1] if found else None

    def _report(self, each: Open) -> truth.Report | None:
        if (content := self._content(each)) is None:
            return None
        if each.observation and not each.skipped:
            return truth.judge(content, each.observation, each.spelled)
        exists = any(spec["name"] == each.request["tool"] for spec in self.specs)
        could_run = exists and isinstance(each.request["parameters"], dict)
        excused = truth.is_a_refusal(content) if could_run else content.strip()
        return "own words" if excused else "false"
