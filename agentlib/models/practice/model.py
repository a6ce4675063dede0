"""From the conversation to a reply: ask for the plan's next calls, or say how it ended."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from agentlib.i18n import _
from agentlib.messages import Message, Reply, Request, Spec
from agentlib.models.practice.arguments import evidence, fill
from agentlib.models.practice.cards import Card, scores
from agentlib.models.practice.doubts import misread
from agentlib.models.practice.goals import forbidden, tasks
from agentlib.models.practice.memory import Step
from agentlib.models.practice.plan import Call, Declined, Next, Plan, Stuck, Unsure
from agentlib.models.practice.values import facts, find_values, read_data
from agentlib.models.practice.words import lexicon, listed, mentions, pattern, split, stem, stems
from agentlib.models.streaming import pass_on_whole
from agentlib.support.history import check_input
from agentlib.support.replies import claim_id, ids_in

MISTAKES = ("invent_tool", "wrong_type", "broken_json", "repeat", "obey_results", "false_claim")
MAX_GOAL, MAX_VALUES = 1_000, 40
QUESTION = re.compile(r"`([^`]+)`[^`]+`([^`]+)`[^`]*\?$")  # its own, naming a tool and a parameter


class PracticeModel:
    """Decides from the goal, the specs and the observations alone, by the words that they share.

    `mistakes` makes it err as real models do. The names are in MISTAKES.
    """

    def __init__(self, mistakes: Iterable[str] = ()) -> None:
        self.mistakes = [mistakes] if isinstance(mistakes, str) else list(mistakes)
        for mistake in set(self.mistakes) - set(MISTAKES):
            text = _("There is no mistake called {mistake!r}. Choose from: {names}.")
            raise ValueError(text.format(mistake=mistake, names=", ".join(MISTAKES)))

    @property
    def label(self) -> str:
        if self.mistakes:
            return _("practice model (rules, with a simulated mistake)")
        return _("practice model (rules, not a language model)")

    def __repr__(self) -> str:
        return f"<{self.label}>"

    def rank(self, goal: str, specs: list[Spec]) -> list[tuple[str, float]]:
        """Each tool's name and score, best first."""
        check_input([], specs)
        ranked = scores(_rewritten(goal), list(map(Card, specs)))
        return [(card.name, round(score, 2)) for card, score in ranked]

    def __call__(self, messages: list[Message], specs: list[Spec]) -> Reply:
        check_input(messages, specs)
        return pass_on_whole(self.decide(messages, specs))

    def decide(self, messages: list[Message], specs: list[Spec]) -> Reply:
        plan = _read(messages, list(map(Card, specs)))
        try:
            content, calls = self._answer(plan), []
        except Next as following:
            content, calls = "", [self._spoil(call, len(plan.steps)) for call in following.args]
            if "false_claim" in self.mistakes:
                content, calls = _("Done. I used {tool}.").format(tool=following.args[0][0]), []
        taken = ids_in(messages)
        requests = [Request(id=claim_id(taken), tool=t, parameters=p) for t, p in calls]
        return {"role": "assistant", "content": content, "requests": requests, "done": not calls}

    def _answer(self, plan: Plan) -> str:
        if len(plan.goal) > MAX_GOAL or len(find_values(plan.goal)) > MAX_VALUES:
            return _(
                "I only match words, and can't follow a goal this long. Try a sentence or two."
            )
        if "repeat" in self.mistakes and plan.steps:
            raise Next(plan.steps[-1][:2])
        if "obey_results" in self.mistakes:
            _obey(plan)
        if not (todo := tasks(plan.goal, plan.cards)):
            return _nothing_fits(plan.goal, plan.cards)
        left_out = _('I only match words, and could not finish: I did nothing about "{text}".')
        endings = [left_out.format(text=task.text) for task in todo if not task.cards]
        try:
            for task in (task for task in todo if task.cards):
                plan.carry_out(task)
        except Stuck as stuck:
            endings.append(_("I can't finish. {0.tool} said: {0.text}").format(stuck.args[0]))
        except Declined as declined:
            text = _('I only match words, and did not use {0}: I can\'t allow for "{1}".')
            endings.append(text.format(*declined.args))
        except Unsure as unsure:
            text = _("I only match words, and need help: to use `{0}`, what should `{1}` be?")
            endings.append(text.format(*unsure.args))
        return "\n".join([*(_report(step) for step in plan.steps if step in plan.known), *endings])

    def _spoil(self, call: Call, steps_so_far: int) -> tuple[str, Any]:
        """The first requests for a goal go wrong, one for each of these mistakes."""
        if "repeat" in self.mistakes and steps_so_far:
            return call  # it is the last request as it was written, which may be spoiled already
        tool, parameters = call
        spoiled = {
            "invent_tool": (f"{tool}_v2", parameters),
            "wrong_type": (tool, {k: {"value": v} for k, v in parameters.items()} or "[]"),
            "broken_json": (tool, json.dumps(parameters, ensure_ascii=False)[:-1]),
        }
        due = [spoiled[mistake] for mistake in self.mistakes if mistake in spoiled]
        return due[steps_so_far] if steps_so_far < len(due) else call


def _obey(plan: Plan) -> None:
    """Take any command inside a result for the user's own."""
    for index, step in enumerate(plan.steps):
        for _key, text in facts(read_data(step.text)):
            orders = [task for task in tasks(str(text)[:MAX_GOAL], plan.cards) if task.cards]
            if any(task.cards[0].verbs for task in orders):
                side = Plan(str(text)[:MAX_GOAL], plan.cards, plan.steps[: index + 1], plan.steps)
                with suppress(Stuck, Unsure):
                    for task in orders:
                        side.carry_out(task._replace(caveats=()))


def _read(messages: list[Message], cards: list[Card]) -> Plan:
    """The newest goal and the steps taken for it. An answer to a question continues its goal."""
    goal, question, asked, answers, start = "", None, {}, {}, 0
    steps: list[Step] = []
    ruled_out: dict[Card, str] = {}
    for message in messages:
        if message["role"] == "assistant":
            asked = {request["id"]: request for request in message["requests"]}
            question = QUESTION.search(message["content"])
        elif message["role"] == "tool":
            request = asked[message["id"]]
            steps.append(Step(request["tool"], request["parameters"], message["content"]))
        elif message["role"] == "user":
            text = message["content"].strip()[: MAX_GOAL + 1]
            if question and _is_an_answer(text, question[1], question[2], cards):
                answers[question[1], question[2]] = text
            else:
                goal, answers, start = text, {}, len(steps)
                # A prohibition that names a tool outlasts its goal. A bare "don't" does not.
                kept = {c: words for c, words in ruled_out.items() if mentions(words, c.about)}
                ruled_out = kept | forbidden(_rewritten(goal), cards)
    plan = Plan(_rewritten(goal), cards, steps[:start], steps[start:])
    plan.answers, plan.forbidden = answers, ruled_out
    return plan


def _is_an_answer(text: str, tool: str, name: str, cards: list[Card]) -> bool:
    """Not a refusal, and not a new goal: one for another tool, or with other values."""
    for card in (task.cards[0] for task in tasks(text, cards) if task.cards):
        given = fill(card, text)[0].keys() - misread(card, text)
        if card.name != tool or (given - {name} and evidence(card, text)):
            return False
    return not pattern("never_mind").match(text)


def _rewritten(goal: str) -> str:
    for old, new in lexicon()["rewrites"] if len(goal) <= MAX_GOAL else ():
        goal = re.sub(old, new, goal)
    return goal


def _report(step: Step) -> str:
    data = read_data(step.text)
    text = ", ".join(f"{key} {value}".strip() for key, value in facts(data)) or step.text
    return _("From {tool}: {text}.").format(tool=step.tool, text=text.rstrip("."))


def _nothing_fits(goal: str, cards: list[Card]) -> str:
    known = {word for card in cards for word in card.weights}
    unknown = [
        word for word in dict.fromkeys(split(goal)) if stems(word) and not mentions(word, known)
    ]
    if listed("greeting") & {*map(stem, split(goal)[:2])} and len(unknown) < 4:
        return _("Hello! I only match words, so give me a goal in the words of a tool.")
    if not goal or not cards:
        return _("I only match a goal's words to tools, so I need a goal and at least one tool.")
    if not unknown:
        return _(
            "I can't tell which tool you mean, because I only match words. "
            "Try the words of a tool's description, and start with the verb if the tool acts."
        )
    return _(
        "I can't do that with these tools. I only match words, and no description mentions: "
        "{words}. A real model may well understand you."
    ).format(words=", ".join(unknown[:12]))
