"""The next step towards a goal. Nothing is remembered: the plan is made anew for each reply."""

from typing import Any, NamedTuple

from agentlib.models.practice.arguments import fill
from agentlib.models.practice.cards import Card, scores
from agentlib.models.practice.values import facts, find_values, read_data
from agentlib.models.practice.words import alike, listed, meanings, pattern, stems

Call = tuple[str, dict[str, Any]]


class Step(NamedTuple):
    """A request that has its observation."""

    tool: str
    parameters: Any
    text: str

    @property
    def ok(self) -> bool:
        return not self.text.startswith("Error")


class Task(NamedTuple):
    text: str
    cards: list[Card]  # the tools that fit it, best first


class Next(Exception):
    """Planning ends at the first calls that have not been made yet."""


class Stuck(Exception):
    """A tool failed, and nothing else can be tried for it."""


class Unsure(Exception):
    """A tool, and the parameter for which no value was found."""


def tasks(goal: str, cards: list[Card]) -> list[Task]:
    """Split a goal where its words turn to another tool, or to another call of the same one."""
    masked = goal
    for value in (v for v in find_values(goal) if v.kind == "quoted"):
        masked = masked[: value.start] + "_" * (value.end - value.start) + masked[value.end :]
    cuts = sorted(
        m.span() for name in ("sentence_end", "joint") for m in pattern(name).finditer(masked)
    )
    sentences = [0] + [m.end() for m in pattern("sentence_end").finditer(masked)] + [len(goal) + 1]
    found: list[Task] = []
    began, whole = 0, _fitting(goal, masked, cards, may_act=False)
    for start, end in zip(
        [0] + [c[1] for c in cuts], [c[0] for c in cuts] + [len(goal)], strict=True
    ):
        first, last = (
            max(s for s in sentences if s <= start),
            min(s for s in sentences if s > start),
        )
        hedged = pattern("not_a_command").search(masked, first, end) or pattern("condition").search(
            masked, first, last
        )
        text = goal[start:end]
        fitting = _fitting(text, masked[start:end], cards, may_act=not hedged)
        if hedged and pattern("negation").search(text) and not fitting:
            continue
        again = found and fitting and fitting[0] is found[-1].cards[0]
        alone = again and (
            pattern("sequence").search(goal, cuts[0][0], start)
            or all(
                set(fitting[0].required) <= fill(fitting[0], t, set())[0].keys()
                for t in (text, found[-1].text)
            )
        )
        if fitting and (not found or alone or (not again and fitting[0].title & meanings(text))):
            began = start if found or fitting[0].verbs else 0
            found.append(Task(goal[began:end], fitting))
        elif found and not (found[-1].cards[0].verbs and hedged):
            found[-1] = Task(goal[began:end], found[-1].cards)
    return found or ([Task(goal, whole)] if whole else [])


def _fitting(text: str, masked: str, cards: list[Card], may_act: bool) -> list[Card]:
    masked = pattern("padding").sub("", masked)
    fitting = []
    for card, score in scores(masked, cards):
        call = fill(card, text, set())[0]
        values = {
            *stems(" ".join([v.text for v in find_values(text)] + [str(v) for v in call.values()]))
        }
        if card.is_asked_for(masked) and (may_act or not card.verbs) and card.fits(masked, values):
            fitting.append((score * (1 if set(card.required) <= call.keys() else 0.75), card))
    fitting.sort(key=lambda pair: -pair[0])
    return [card for score, card in fitting if score >= 0.6 * fitting[0][0]]


class Plan:
    def __init__(
        self,
        goal: str,
        cards: list[Card],
        earlier: list[Step],
        steps: list[Step],
        answers: dict[tuple[str, str], str],
    ) -> None:
        self.goal, self.cards, self.steps, self.answers = goal, cards, steps, answers
        self.known = [Step("", {}, goal)] * isinstance(read_data(goal), dict) + [
            s for s in earlier if s.ok
        ]

    def carry_out(self, task: Task) -> None:
        """Return if the task is done. Otherwise raise Next, Unsure or Stuck."""
        stuck: list[Stuck] = []
        for card in task.cards:
            try:
                if stuck and card.required != task.cards[0].required:
                    continue
                self._use(card, task.text, ())
                return self._follow_up(card, task.text)
            except Stuck as problem:
                stuck.append(problem)
        raise stuck[-1]

    def _use(self, card: Card, text: str, chain: tuple[Card, ...]) -> None:
        chain = (*chain, card)
        for need in card.needs:
            if need and not any(step.tool == card.name for step in self.steps):
                self._provide(need, chain, unless_seen=True)
        calls = self._arguments(card, text, chain)
        tries = [
            [i for i, s in enumerate(self.steps) if (s.tool, s.parameters) == (card.name, call)]
            for call in calls
        ]
        if new := [
            (card.name, call) for call, tried in zip(calls, tries, strict=True) if not tried
        ]:
            raise Next(*new)
        for call, tried in zip(calls, tries, strict=True):
            last = self.steps[tried[-1]]
            if not last.ok and pattern("missing_step").search(last.text):
                self._provide(last.text, chain, unless_seen=False)
                if any(step.ok for step in self.steps[tried[-1] :]):
                    raise Next((card.name, call))
            if not last.ok:
                raise Stuck(last)
            self.known.append(last)

    def _provide(self, need: str, chain: tuple[Card, ...], unless_seen: bool) -> None:
        """Work towards something that a description or an error says is missing."""
        said = [
            s
            for step in self.steps
            if step.ok
            for s in pattern("sentence_end").split(step.text)
            if not pattern("negation").search(s)
        ]
        if unless_seen and any(
            {*stems(way)} <= {*stems(s)} for way in pattern("either").split(need) for s in said
        ):
            return
        others = [card for card in self.cards if card not in chain and not card.drastic]
        for card, _score in scores(pattern("either").split(need)[0], others)[:1]:
            if card.about & meanings(need):
                self._use(card, self.goal, chain)

    def _arguments(self, card: Card, text: str, chain: tuple[Card, ...]) -> list[dict[str, Any]]:
        nouns = {word for other in self.cards for word in other.title}
        calls = fill(card, text, nouns)
        for name in card.required:
            sources = [c for c in self.cards if c.reads and c not in chain and _may_give(c, name)]
            hints = (
                meanings(text) - {w for own in card.weights for w in alike(own)} - listed("reading")
            )
            hinted = [c for c in sources if hints & c.about or pattern("possessive").search(text)]
            if answer := self.answers.get((card.name, name)):
                values = [fill(card, f"{name} {answer}", set())[0].get(name, answer)]
            elif name in calls[0]:
                values = (
                    self._look_up(name, hinted, text, chain)
                    if isinstance(calls[0][name], str)
                    else []
                )
                if not values:
                    continue
            else:
                values = self._recall(name, self.known) or self._last_result(
                    card, name, text, calls[0]
                )
                whole = (
                    fill(card, self.goal, nouns)[0] if pattern("refers_back").search(text) else {}
                )
                values = values or (
                    [whole[name]]
                    if name in whole
                    else self._look_up(name, sources, self.goal, chain)
                )
            if not values or (len(values) > 1 and card.verbs):
                raise Unsure(card.name, name)
            calls = [call | {name: value} for call in calls for value in values]
        return [call for i, call in enumerate(calls) if call not in calls[:i]]

    def _look_up(
        self, name: str, sources: list[Card], text: str, chain: tuple[Card, ...]
    ) -> list[Any]:
        for source, _score in scores(f"{name} {text}", sources):
            already = len(self.known)
            try:
                self._use(source, text, chain)
            except Unsure:
                continue
            if values := [
                v
                for step in self.known[already:]
                if step.tool == source.name
                for v in self._recall(name, [step])
            ]:
                return values
        return []

    def _recall(self, name: str, steps: list[Step]) -> list[Any]:
        """Values under the parameter's name. The `id` from `get_user` is a `user_id`."""
        wanted = set(stems(name))
        for step in reversed(steps):
            about = next((card.about for card in self.cards if card.name == step.tool), set())
            values = [
                value
                for key, value in facts(read_data(step.text))
                if key == name
                or (
                    wanted
                    and all(
                        alike(word) & {*stems(key), *stems(step.tool), *(() if key else about)}
                        for word in wanted
                    )
                    and (not key or meanings(key) & {*stems(name)[-1:]})
                )
            ]
            if values:
                return values
        return []

    def _last_result(self, card: Card, name: str, text: str, call: dict[str, Any]) -> list[Any]:
        result = read_data(self.known[-1].text) if self.known else None
        number = isinstance(result, int | float) and card.parameters[name].get("type") != "string"
        words = isinstance(result, str) and card.parameters[name].get("type", "string") == "string"
        return (
            [result]
            if result not in call.values()
            and (number or (words and pattern("refers_back").search(text)))
            else []
        )

    def _follow_up(self, card: Card, text: str) -> None:
        """Go on with another tool, if the goal has a word that only it mentions."""
        seen = meanings(" ".join(f"{s.tool} {s.parameters} {s.text}" for s in self.known))
        left = set(stems(text)) - seen - listed("reading") - listed("vague")
        for other, _score in scores(text, [c for c in self.cards if c.reads and c is not card]):
            found = {name: self._recall(name, self.known[-1:]) for name in other.required}
            if found and all(found.values()) and any(alike(word) & other.about for word in left):
                return self._use(other, "", (card,))


def _may_give(card: Card, name: str) -> bool:
    return name not in card.parameters and bool(
        meanings(name) - listed("vague") & card.about or "id" in stems(name)
    )
