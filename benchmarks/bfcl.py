"""Score the practice model on three parts of the Berkeley Function Calling Leaderboard v4.

    python -m benchmarks.bfcl FOLDER

FOLDER holds multiple.jsonl, irrelevance.jsonl, simple_python.jsonl and possible_answer/.
"""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import click

from agentlib.messages import Request, Spec
from agentlib.models import PracticeModel

Case = dict[str, Any]
TYPES = {"dict": "object", "float": "number", "tuple": "array"}


def load(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def answered(folder: Path, name: str) -> list[tuple[Case, str, dict[str, list[Any]]]]:
    """Each case, with the right tool and the accepted values of its parameters."""
    truths = {a["id"]: a["ground_truth"][0] for a in load(folder / "possible_answer" / name)}
    return [
        (c, tool, values) for c in load(folder / name) for tool, values in truths[c["id"]].items()
    ]


def json_schema(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    return {
        key: TYPES.get(value, value)
        if key == "type" and isinstance(value, str)
        else json_schema(value)
        for key, value in node.items()
        if (key, value) != ("type", "any")
    }


def goal(case: Case) -> str:
    return str(case["question"][0][-1]["content"])


def specs(case: Case) -> list[Spec]:
    return [json_schema(function) for function in case["function"]]


def requests(case: Case) -> list[Request]:
    return PracticeModel()([{"role": "user", "content": goal(case)}], specs(case))["requests"]


def same(given: Any, accepted: Any) -> bool:
    """As on the leaderboard, text is compared without case, spaces and light punctuation."""
    if isinstance(given, str) and isinstance(accepted, str):
        return len({re.sub(r"[ ,./\-_*^]", "", text).lower() for text in (given, accepted)}) == 1
    if isinstance(given, list) and isinstance(accepted, list):
        return len(given) == len(accepted) and all(map(same, given, accepted))
    return bool(given == accepted) and isinstance(given, bool) == isinstance(accepted, bool)


def outcome(case: Case, tool: str, accepted: dict[str, list[Any]]) -> str:
    match requests(case):
        case []:
            return "none"
        case [{"tool": name, "parameters": dict(given)}] if name == tool:
            complete = all(key in given or "" in values for key, values in accepted.items())
            right = all(any(same(v, a) for a in accepted.get(k, [])) for k, v in given.items())
            return "right" if complete and right else "wrong"
    return "wrong"


def score(folder: Path) -> dict[str, tuple[int, int]]:
    multiple = answered(folder, "multiple.jsonl")
    first = [PracticeModel().rank(goal(c), specs(c))[0][0] == tool for c, tool, _ in multiple]
    silent = [not requests(case) for case in load(folder / "irrelevance.jsonl")]
    simple = Counter(outcome(*each) for each in answered(folder, "simple_python.jsonl"))
    return {
        "multiple: right tool first": (sum(first), len(first)),
        "irrelevance: no request": (sum(silent), len(silent)),
        "simple_python: whole call right": (simple["right"], simple.total()),
        "simple_python: wrong call": (simple["wrong"], simple.total()),
    }


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    for name, (count, total) in score(folder).items():
        click.echo(f"{name:34}{count:4} of {total}  {count / total:.1%}")


if __name__ == "__main__":
    main()
