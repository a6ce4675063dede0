"""A transcript's messages, put together as cycles and turns. No event is made up."""

from collections import Counter, OrderedDict, defaultdict, deque
from functools import cached_property
from typing import Any

from agentcourse.transcripts import shapes
from agentcourse.transcripts.finding import DAMAGED, Found
from agentcourse.transcripts.left_out import in_words
from agentcourse.transcripts.shapes import Asked, Got, Json, LeftOut, Piece, Said
from agentlib.execution import Observation
from agentlib.i18n import _
from agentlib.messages import Message, Reply, Request
from agentlib.run import Event, Phase, Run
from agentlib.support.replies import claim_id, is_empty
from agentlib.support.staging import Staging


class Turn(Run):
    """Its messages are listed on demand, or a long conversation would fill the memory."""

    whole: list[Message]
    start: int | None = None  # where the user's message is, if the file has it
    end: int

    @cached_property
    def messages(self) -> list[Message]:  # type: ignore[override]
        return self.whole[: self.end]


class Conversation:
    def __init__(self, found: Found) -> None:
        self.messages: list[Message] = []
        self.turns: list[Turn] = []
        self.specs = shapes.specs_in(found.beside)
        self._left_out = defaultdict[int, Counter[LeftOut]](Counter)  # by turn
        self._model = found.beside.get("model")
        self._ids: set[str] = set()
        self._reply: Reply | None = None  # the turn's latest
        self._cycle = 0
        self._texts: list[str] = []  # that reply's, so far
        self._latest: Json = {}  # the last line that it had
        self._unshown = OrderedDict[str, Request]()  # its requests that have no event yet
        self._unanswered = OrderedDict[str, Request]()  # and those with no result yet
        self._open: dict[str, tuple[Reply, deque[Request]]] = {}  # by the file's ids
        for key in ("system", "instructions"):
            if found.beside.get(key):
                self._take({"role": "system", "content": found.beside[key]})
        self._count(["elsewhere"] * found.others)
        self._read(found.lines)

    @property
    def left_out(self) -> str:
        total = Counter[LeftOut]()
        for counts in self._left_out.values():
            total.update(counts)
        return in_words(total)

    def _read(self, lines: list[Any]) -> None:
        has_a_first_agent = any(shapes.message_in(x) and not _is_second_agents(x) for x in lines)
        for line in lines:
            message = shapes.message_in(line)
            if not message:
                self._count(["damaged" if line is DAMAGED else "line"])
                if "role" not in (settings := shapes.unwrapped(line)):  # as Codex names its model
                    self._model = settings.get("model") or self._model
            elif has_a_first_agent and _is_second_agents(line):
                self._count(["second agent"])
            else:
                self._model = message.get("model") or self._model
                self._take(message, not (line.get("isMeta") or line.get("isCompactSummary")))
        if not self.turns:
            self._begin("")
        self._finish()
        for number, counts in self._left_out.items():
            self.turns[number].note = in_words(counts)

    def _count(self, pieces: list[Piece]) -> None:
        self._left_out[max(len(self.turns) - 1, 0)].update(p for p in pieces if isinstance(p, str))

    def _take(self, message: Json, is_typed: bool = True) -> None:
        pieces = list(shapes.pieces_of(message))
        if message.get("role") in ("user", "system", "developer"):
            self._prompt(message["role"] == "user", pieces, is_typed)
        else:
            self._from_model_or_tool(message, pieces)
        self._count(pieces)

    def _prompt(self, is_users: bool, pieces: list[Piece], is_typed: bool) -> None:
        """Anthropic's shape gives results in the user's role. Such a message begins no turn."""
        results = [piece for piece in pieces if isinstance(piece, Got)]
        text = "\n".join(piece.text for piece in pieces if isinstance(piece, Said))
        for result in results:
            self._observe(result)
        if is_users and is_typed and not results:
            # Agents put messages of their own before the user's, in the user's role.
            if self.turns and not self.turns[-1].events:
                self.turns.pop()
            else:
                self._finish()
            self._begin(text)
            self.turns[-1].start = len(self.messages)
        if text or not results:
            self.messages.append({"role": "user" if is_users else "system", "content": text})

    def _from_model_or_tool(self, message: Json, pieces: list[Piece]) -> None:
        goes_on = self._is_more_of_the_reply(message, pieces)
        for piece in pieces:
            if isinstance(piece, Got):
                self._observe(piece)
                goes_on = False
            elif not isinstance(piece, str):
                reply = self._reply if goes_on and self._reply else self._decide()
                goes_on = True
                if isinstance(piece, Asked):
                    self._ask(reply, piece)
                else:
                    self._texts.append(piece.text)
                self._latest = message
                if usage := shapes.usage_of(message):
                    reply["usage"] = usage

    def _is_more_of_the_reply(self, message: Json, pieces: list[Piece]) -> bool:
        """Items and blocks may each have a line of their own. A Chat message is always whole."""
        if "role" in message and (
            not isinstance(message.get("content"), list) or "tool_calls" in message
        ):
            return False
        if shapes.is_providers_own(self._latest):
            return False
        own_id, earlier = (
            each.get("id") if "role" in each else None for each in (message, self._latest)
        )
        if self.messages and self.messages[-1] is self._reply:
            return not (own_id and earlier) or own_id == earlier
        # A tool may give its result while the model is still writing its next request.
        only_asks = not any(isinstance(piece, Said) for piece in pieces)
        return bool(own_id) and own_id == earlier and only_asks

    def _label(self) -> str:
        named = self._model if isinstance(self._model, str) else _("a model")
        return _("{model}, from a transcript").format(model=named)

    def _begin(self, goal: str) -> None:
        turn = Turn(goal, self._label(), self.specs, [], staging=Staging(transcribed=True))
        del turn.messages
        self.turns.append(turn)
        self._reply, self._cycle = None, 0

    def _finish(self) -> None:
        if not self.turns:
            return
        self._close_reply()
        turn, reply = self.turns[-1], self._reply
        turn.whole, turn.end, turn.stop = self.messages, len(self.messages), "cut"
        if reply and not reply["requests"] and not shapes.is_unfinished(self._latest):
            turn.stop = "empty" if is_empty(reply) else "finished"
            reply["done"], turn.answer = True, reply["content"] or None

    def _record(self, phase: Phase, request: Request | None, seen: Observation | None) -> None:
        if not self.turns:  # the file begins in the middle of a turn
            self._begin("")
        self.turns[-1].events.append(Event(self._cycle, phase, self._reply, request, seen))

    def _decide(self) -> Reply:
        self._close_reply()
        if not self.turns:
            self._begin("")
        self.turns[-1].model = self._label()
        self._reply = reply = Reply(role="assistant", content="", requests=[], done=False)
        self._cycle += 1
        self.messages.append(reply)
        self._record("decide", None, None)
        return reply

    def _ask(self, reply: Reply, asked: Asked) -> None:
        request = Request(
            id=claim_id(self._ids, asked.id), tool=asked.tool, parameters=asked.parameters
        )
        reply["requests"].append(request)
        self._unshown[request["id"]] = self._unanswered[request["id"]] = request
        # Files reuse ids, so a result belongs to the latest reply that used its id.
        if asked.id not in self._open or self._open[asked.id][0] is not reply:
            self._open[asked.id] = reply, deque()
        self._open[asked.id][1].append(request)

    def _observe(self, got: Got) -> None:
        request = self._answered_by(got) or Request(id="", tool=got.tool, parameters={})
        self._unanswered.pop(request["id"], None)
        while request["id"] in self._unshown:  # as late as can be, to stand next to its result
            self._record("request", self._unshown.popitem(last=False)[1], None)
        # The file can't say whether the tool ran: a refusal is a result too.
        seen = Observation(request, "failed" if got.failed else "ok", got.text, ran=None)
        self._record("execute", request, seen)
        self.messages.append({"role": "tool", "id": request["id"], "content": got.text})
        self._record("observe", request, seen)

    def _answered_by(self, got: Got) -> Request | None:
        if got.id:
            _asker, waiting = self._open.get(got.id, (None, None))
            return waiting.popleft() if waiting else None
        return next((r for r in self._unanswered.values() if got.tool in ("", r["tool"])), None)

    def _close_reply(self) -> None:
        if self._reply:
            self._reply["content"] = "\n".join(filter(None, self._texts))
        for request in self._unshown.values():
            self._record("request", request, None)
        self._texts, self._unshown, self._unanswered = [], OrderedDict(), OrderedDict()


def _is_second_agents(line: Json) -> bool:
    return bool(line.get("isSidechain") or line.get("parent_tool_use_id"))
