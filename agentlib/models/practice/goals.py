"""A goal, split into tasks: one for each tool that it calls for."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlib.models.practice.arguments import evidence, fill
from agentlib.models.practice.cards import Card, first_word, scores, spoken
from agentlib.models.practice.values import find_values
from agentlib.models.practice.words import (
    ACTING,
    HARMLESS,
    alike,
    lexicon,
    listed,
    mentions,
    pattern,
    stems,
)


class Task(NamedTuple):
    text: str
    cards: list[Card]  # the tools that fit it, best first; none for a command that can't be met
    caveats: tuple[str, ...] = ()  # words that limit a command, such as "tomorrow" or "except"


class Clause(NamedTuple):
    start: int
    end: int
    joint: str  # what joins it to the clause before
    hedged: bool  # it stands under a "don't" or an "if", and so is no command


def tasks(goal: str, cards: list[Card]) -> list[Task]:
    if not any(mentions(" ".join(c.parameters), listed("expression", "roles")) for c in cards):
        goal = pattern("two_steps").sub(lexicon()["and_then"], goal, count=1)
    for without in pattern("ruled_out").finditer(goal):
        if unwanted := [card for card in cards if mentions(without[1], card.title)]:
            goal, cards = goal.replace(without[0], ""), [c for c in cards if c not in unwanted]
    found: list[Task] = []
    began = 0
    caveats = {m.start(): m[0] for m in pattern("caveat").finditer(_without_reasons(goal))}
    for clause in _clauses(_masked(goal)):
        text = goal[clause.start : clause.end]
        fitting = _fitting(text, goal, cards, may_act=not clause.hedged)
        last = found[-1] if found else None
        here = [place for place in caveats if clause.start <= place < clause.end]
        if clause.hedged and pattern("negation").search(text):
            caveats = {place: words for place, words in caveats.items() if place not in here}
            continue
        if fitting and (not last or _is_new(text, clause.joint, fitting[0], last)):
            began = clause.start if last or fitting[0].verbs else 0
            found.append(Task(goal[began : clause.end], fitting, tuple(map(caveats.pop, here))))
        elif last and not clause.joint and _asks_the_same_of(text, last):
            began = clause.start
            found.append(Task(text, last.cards))
        elif not fitting and _is_a_command(text) and not (last and _adds_to(text, last)):
            began = clause.start
            found.append(Task(text, []))
        elif last and not (clause.hedged and any(card.verbs for card in last.cards)):
            found[-1] = last._replace(text=goal[began : clause.end])
    if any(task.cards for task in found):  # a caveat in a clause of its own may be meant for any
        return [task._replace(caveats=(*task.caveats, *caveats.values())) for task in found]
    fitting = _fitting(goal, goal, cards, may_act=False)
    return [Task(goal, fitting)] if fitting else []


def forbidden(goal: str, cards: list[Card]) -> dict[Card, str]:
    """The tools that may act and that the goal rules out, each with the words that do so."""
    found = {}
    for words, subject in _prohibitions(goal):
        told = {*stems(subject)}
        shared = {card: {word for word in told if alike(word) & card.about} for card in cards}
        for card, own in shared.items():
            # "Don't make soup on the stove" is about the stove, though the microwave makes soup.
            is_meant = own and not any(own < other for other in shared.values())
            if not card.reads and (is_meant or not told):  # a bare "don't" is about every tool
                found[card] = words
    return found


def _prohibitions(goal: str) -> Iterator[tuple[str, str]]:
    """The words of each, and the part of them that says what is forbidden."""
    masked, begins = _masked(goal), None
    for clause in _clauses(masked):
        text = masked[clause.start : clause.end]
        if found := pattern("prohibition").search(text):
            begins, text = clause.start + found.start(), found["before"] or found["after"]
        elif not (clause.joint and clause.hedged):  # or else a list goes on: "..., the stove"
            begins = None
        if begins is not None:
            yield goal[begins : clause.end].strip(" .!;"), text


def _masked(text: str) -> str:
    """Quoted words are a value. They neither choose a tool nor end a clause."""
    for value in (value for value in find_values(text) if value.kind == "quoted"):
        text = text[: value.start] + "_" * (value.end - value.start) + text[value.end :]
    return text


def _without_reasons(goal: str) -> str:
    return pattern("reason").sub(lambda reason: " " * len(reason[0]), _masked(goal))


def _clauses(goal: str) -> Iterator[Clause]:
    for first, last, _joint in _pieces("sentence_end", goal, 0, len(goal)):
        conditional = pattern("condition").search(goal, first, last)
        for start, end, joint in _pieces("joint", goal, first, last):
            hedged = conditional or pattern("not_a_command").search(goal, first, end)
            yield Clause(start, end, joint, bool(hedged))


def _pieces(divider: str, text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    joint = ""
    for cut in pattern(divider).finditer(text, start, end):
        yield start, cut.start(), joint
        start, joint = cut.end(), cut[0]
    yield start, end, joint


def _is_a_command(text: str) -> bool:
    return first_word(_masked(text)) in ACTING


def _asks_the_same_of(text: str, last: Task) -> bool:
    """As "And in Rome?" does."""
    again = [card for card in last.cards[:1] if card.required and not card.verbs]
    return bool(again and pattern("elliptical").match(text) and _has_arguments(again[0], text))


def _adds_to(text: str, last: Task) -> bool:
    """The "buy eggs" of "Add call Ben and buy eggs to my list" is no command of its own."""
    return any(card.verbs and mentions(text, card.about) for card in last.cards)


def _is_new(text: str, joint: str, card: Card, last: Task) -> bool:
    """Does this clause start a task, or go on with the last: "Add milk / and eggs to my list"?"""
    bare = pattern("padding").sub("", _masked(text))
    opening = alike("" if bare.startswith("_") else "".join(stems(bare)[:1]))
    has_verb = opening & (card.about | HARMLESS | ACTING) or pattern("question").match(text)
    if card not in last.cards[:1]:
        return bool(has_verb or not joint) and mentions(spoken(text), card.about)
    stands_alone = all(_has_arguments(card, each) for each in (text, last.text))
    return bool(has_verb and (stands_alone or pattern("sequence").search(joint + text)))


def _has_arguments(card: Card, text: str) -> bool:
    return set(card.required) <= fill(card, text)[0].keys()


def _fitting(text: str, goal: str, cards: list[Card], may_act: bool) -> list[Card]:
    words = spoken(pattern("padding").sub("", _masked(text)))
    fitting = {}
    for card, score in scores(words, cards):
        if not (card.is_asked_for(words) and (may_act or not card.verbs)):
            continue
        values = (
            f"{[v.text for v in find_values(text)]} {[[*c.values()] for c in fill(card, text)]}"
        )
        if card.fits(words, {*stems(values)}):
            leads = first_word(words) in card.title  # "Reverse the word" is not about words
            score += 1.5 * leads + 0.1 * evidence(card, goal)
            fitting[card] = score * (1 if _has_arguments(card, text) else 0.65)
    best = sorted(fitting, key=lambda card: -fitting[card])
    return [card for card in best if fitting[card] >= 0.6 * fitting[best[0]]]
