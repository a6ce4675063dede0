"""The next step towards a goal. Nothing is remembered: the plan is made anew for each reply."""

from typing import Any

from agentlib.models.practice.arguments import evidence, fill
from agentlib.models.practice.cards import Card, scores
from agentlib.models.practice.doubts import answered, misread, named, unheeded
from agentlib.models.practice.goals import Task
from agentlib.models.practice.memory import Step, by_key, by_type, concerning
from agentlib.models.practice.values import Value, find_values, read_data, to_number
from agentlib.models.practice.words import (
    ACTING,
    FILLER,
    alike,
    listed,
    meanings,
    mentions,
    pattern,
    split,
    stems,
)

Call = tuple[str, dict[str, Any]]
Chain = tuple[Card, ...]  # the tool that the goal asked for, and those that it is waiting on


class Next(Exception):
    """Planning ends at the first calls that have not been made yet."""


class Stuck(Exception):
    """A tool failed, and nothing else can be tried for it."""


class Unsure(Exception):
    """A tool, and the parameter for which no value was found."""


class Declined(Exception):
    """A tool that acts, and words of the goal that a call of it would go against."""


class Plan:
    def __init__(
        self, goal: str, cards: list[Card], earlier: list[Step], steps: list[Step]
    ) -> None:
        self.goal, self.cards, self.steps = goal, cards, steps
        self.answers: dict[tuple[str, str], str] = {}  # the user's, by tool and parameter
        self.forbidden: dict[Card, str] = {}  # with the user's words that rule each out
        self.known = [step for step in earlier if step.ok]
        self.old = len(self.known)  # so many are from earlier goals
        if isinstance(read_data(goal), dict):
            self.known.append(Step("", {}, goal))
        self._begin(Task(goal, []))

    def _begin(self, task: Task) -> None:
        self.task, self.fresh = task, len(self.known)
        self.dead_ends: set[tuple[str, str]] = set()  # or every order of the tools would be tried

    def carry_out(self, task: Task) -> None:
        """Return if the task is done. Otherwise raise Next, Unsure, Declined or Stuck."""
        self._begin(task)
        stuck = Stuck()
        best, said = task.cards[0], meanings(task.text)
        for card in task.cards:
            if card.required != best.required or (best.title <= said and not card.title <= said):
                continue  # it is no stand-in for the best
            try:
                self._use(card, task.text, ())
                return self._follow_up(card, task.text)
            except Stuck as problem:
                stuck = problem
        raise stuck

    def _use(self, card: Card, text: str, chain: Chain) -> None:
        if card in self.forbidden:
            raise Declined(card.name, self.forbidden[card])
        chain = (*chain, card)
        if not any(step.tool == card.name for step in self.steps):
            for need in (need for need in card.needs if not self._has_seen(need)):
                self._provide(need, chain)
        calls = [(card.name, arguments) for arguments in self._arguments(card, text, chain)]
        self._heed_caveats(card, calls, chain)
        latest = {i: call for i, s in enumerate(self.steps) for call in calls if s[:2] == call}
        if untried := [call for call in calls if call not in latest.values()]:
            raise Next(*untried * _repetitions(card, text))
        for call in calls:
            index = max(i for i in latest if latest[i] == call)
            step = self.steps[index]
            if not step.ok and _names_a_missing_step(step.text):
                self._provide(step.text, chain)
                if any(later.ok for later in self.steps[index:]):
                    raise Next(call)
            if not step.ok:
                raise Stuck(step)
            self.known.append(step)

    def _heed_caveats(self, card: Card, calls: list[Call], chain: Chain) -> None:
        """A Monday may be a value, or pick a record out. If not, acting now would ignore it."""
        times = listed("date", "roles") | listed("time", "roles")
        if not card.verbs or any(
            tool == card.name and mentions(n, times) for tool, n in self.answers
        ):
            return
        values = [str(value) for _tool, given in calls for value in given.values()]
        records = [concerning(self.known[self.fresh :], [value]) for value in values]
        if caveat := unheeded(self.task.caveats, [calls, records]):
            raise Declined(chain[0].name, caveat)

    def _has_seen(self, need: str) -> bool:
        said = [
            s for step in self.steps if step.ok for s in pattern("sentence_end").split(step.text)
        ]
        return any(
            {*stems(way)} <= {*stems(sentence)} and not pattern("negation").search(sentence)
            for way in pattern("either").split(need)
            for sentence in said
        )

    def _provide(self, need: str, chain: Chain) -> None:
        """Work towards something that a description or an error says is missing."""
        helpers = [
            card
            for card in self.cards
            if card not in chain and not card.drastic and mentions(need, card.about)
            # A question is no licence to act, unless the need names the very act.
            if card.reads or not chain[0].reads or mentions(need, card.opening)
        ]
        for card, _score in scores(pattern("either").split(need)[0], helpers)[:1]:
            self._use(card, self.goal, chain)

    def _arguments(self, card: Card, text: str, chain: Chain) -> list[dict[str, Any]]:
        calls = fill(card, text, self._nouns())
        result = read_data(self.known[-1].text) if self.known else None
        if isinstance(result, int | float) and not set(card.required) <= calls[0].keys():
            # In "divide it by 4", the place of "it" says which parameter the result is for.
            text = pattern("refers_back").sub(str(result), text, count=1)
            calls = fill(card, text, self._nouns())
        doubted = misread(card, text, self._nouns())
        for name in dict.fromkeys([*doubted, *card.required]):
            if answer := self.answers.get((card.name, name)):
                values = answered(card, name, answer)
            elif name in doubted:
                values = []
            elif name not in calls[0]:
                values = self._find(card, name, text, chain, given=calls[0])
                if card.parameters[name].get("nullable") and not named(card, text, self._nouns()):
                    values = values or [None]
            elif not (values := self._instead(card, name, calls[0][name], text, chain)):
                continue
            if name in card.choices:
                values = [value for value in values if value in (*card.choices[name], None)]
            if not values or (len(values) > 1 and card.verbs):
                raise Unsure(card.name, name)
            calls = [call | {name: value} for call in calls for value in values]
        return [call for i, call in enumerate(calls) if call not in calls[:i]]

    def _nouns(self) -> set[str]:
        return {word for card in self.cards for word in card.title}

    def _instead(self, card: Card, name: str, value: Any, text: str, chain: Chain) -> list[Any]:
        """In "the weather in the capital of Peru", Peru is not the city but leads to it."""
        hinted = self._hinted(card, text, chain)
        sources = [source for source in hinted if _may_give(source, name)]
        if pattern("possessive").search(text) or f"{value} {name}" in text:
            sources = [c for c in self._readers(chain) if _may_give(c, name) or c in hinted]
        return self._look_up(card, name, sources, text, chain) if isinstance(value, str) else []

    def _find(
        self, card: Card, name: str, text: str, chain: Chain, given: dict[str, Any]
    ) -> list[Any]:
        """A value that this task doesn't hold: seen before, said elsewhere, or looked up."""
        refers_back = pattern("refers_back").search(text)
        if refers_back and self.known and {*stems(name)[-1:]} & listed("text", "roles"):
            return [self.known[-1].text]  # "look it up, and save it"
        trusted, spare = self._memories(card, text)
        if values := by_key(name, trusted, self.cards, self.goal):
            return values
        for value in by_type(card.parameters[name], trusted[-1]) if trusted else ():
            bare_number = read_data(trusted[-1].text) == value and not isinstance(value, str)
            if refers_back or (bare_number and value not in given.values() and not card.verbs):
                return [value]
        things = named(card, text, self._nouns())
        points_elsewhere = not things or _pronoun_leads(text, things)
        rest = self.goal if card is chain[0] and points_elsewhere else text
        said = [call[name] for call in fill(card, rest, self._nouns())[:1] if name in call]
        if refers_back and said:
            return said
        hinted = self._hinted(card, text, chain)
        sources = [c for c in self._readers(chain) if _may_give(c, name) or c in hinted]
        for value in (value for value in given.values() if isinstance(value, str)):
            rest = rest.replace(value, "")  # a message's own words are no clue to its address
        if card.verbs and self.old and things and points_elsewhere:
            sources = []  # in "email her about order 55", the order is no clue to her
        found = self._look_up(card, name, sources, rest, chain)
        return found or by_key(name, spare, self.cards, self.goal) or said * card.reads

    def _memories(self, card: Card, text: str) -> tuple[list[Step], list[Step]]:
        """The steps to go by, and those to fall back on. What the text names wins over both."""
        earlier, current = self.known[: self.old], self.known[self.old : self.fresh]
        values = named(card, text, self._nouns())
        things = [value.text for value in values]
        if not _pronoun_leads(text, values):
            current = concerning(current, things)
            known = FILLER.union(listed("loose"), ACTING, *(each.weights for each in self.cards))
            taken = {*stems(str(fill(card, text, self._nouns())))}
            things += [w for w in split(text) if stems(w) and not mentions(w, known | taken)]
        current += self.known[self.fresh :]
        return (current, concerning(earlier, things)) if things else (earlier + current, [])

    def _readers(self, chain: Chain) -> list[Card]:
        return [card for card in self.cards if card.reads and card not in chain]

    def _hinted(self, card: Card, text: str, chain: Chain) -> list[Card]:
        """Tools that only look, and that words of the goal point to which `card` doesn't know."""
        hints = meanings(text) - set().union(*map(alike, card.weights)) - FILLER
        return [source for source in self._readers(chain) if hints & source.about]

    def _look_up(
        self, card: Card, name: str, sources: list[Card], text: str, chain: Chain
    ) -> list[Any]:
        sources = [source for source in sources if name not in source.required]
        # First a tool that the goal has a value for, and last one that lists everything.
        for source, _score in sorted(
            scores(f"{name} {text}", sources),
            key=lambda pair: (not evidence(pair[0], text), not pair[0].required),
        ):
            if (source.name, text) in self.dead_ends:
                continue
            already = len(self.known)
            try:
                self._use(source, text, chain)
            except Unsure:
                self.dead_ends.add((source.name, text))
                continue
            values = []
            for step in (step for step in self.known[already:] if step.tool == source.name):
                schema, found = card.parameters[name], by_key(name, [step], self.cards, self.goal)
                values += found or (by_type(schema, step) if card.reads else [])
            if values:
                return values
        return []

    def _follow_up(self, card: Card, text: str) -> None:
        """Go on with another tool, if the goal has a word that only it mentions."""
        observed = " ".join(f"{s.tool} {s.parameters} {s.text}" for s in self.known)
        seen = meanings(pattern("id_key").sub("", observed))  # a `user_id` doesn't say who
        left = {*stems(text)} - seen - FILLER - set().union(*map(alike, card.weights))
        for other, _score in scores(" ".join(sorted(left)), self._readers((card,))):
            if not (other.required and any(alike(word) & other.about for word in left)):
                continue
            last = self.known[-1]
            if all(by_key(name, [last], self.cards) for name in other.required):
                return self._use(other, "", (card,))
            numbers = [v for v in by_type(other.parameters[other.required[0]], last) if v != str(v)]
            if numbers and len(other.required) == 1 and left & other.title & listed("units"):
                return self._use(other, str(numbers[0]), (card,))


def _pronoun_leads(text: str, values: list[Value]) -> bool:
    pronoun = pattern("refers_back").search(text)
    return bool(pronoun and all(pronoun.start() < value.start for value in values))


def _repetitions(card: Card, text: str) -> int:
    """For "roll 3 times" or "flip two coins", where the tool has no parameter for that."""
    used = fill(card, text)[0].values()
    for value in (v for v in find_values(text) if v.kind == "number" and card.reads):
        count, following = to_number(value.text), " ".join(text[value.end :].split()[:1])
        counted = pattern("repetition").match(text, value.start) or (
            not card.required and mentions(following, card.title)
        )
        if counted and count not in used and count in range(2, 21):
            return int(count)
    return 1


def _names_a_missing_step(error: str) -> bool:
    return bool(pattern("missing_step").search(error) and not pattern("refusal").search(error))


def _may_give(card: Card, name: str) -> bool:
    wanted = meanings(name) - FILLER
    if {*stems(name)} & listed("email", "roles"):
        wanted |= listed("recipient")
    related = wanted & card.about or stems(name) == ["id"]
    return name not in card.parameters and bool(related)
