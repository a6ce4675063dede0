"""A solution with one mechanical change fails its check, or is listed as still right.

The list is `harmless`, in tests/agentcourse/answers/: the mutants' names, under the reason.
"""

import pytest

from agentcourse import exercise
from agentcourse.checks import CHECKS
from tests.agentcourse.test_exercises import ANSWERS, SOLVED, answer_to
from tests.slow.mutants import mutants


def verdicts(id):
    for name, source in mutants(SOLVED[id]).items():
        try:
            answer = answer_to(id, source)
        except Exception:  # its own cell fails, so no check sees it
            continue
        yield name, exercise(id).check(answer)


@pytest.mark.parametrize("id", CHECKS)
def test_each_mutant_of_the_solution_fails_or_is_listed_with_why_it_is_right(id):
    judged = dict(verdicts(id))
    harmless = {name for names in ANSWERS[id].get("harmless", {}).values() for name in names}
    assert {name for name, verdict in judged.items() if verdict} == harmless
    assert len(judged) > len(harmless)
    broke_the_check = {name for name, v in judged.items() if v.status == "failed" and not v.parts}
    assert not broke_the_check
