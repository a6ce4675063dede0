from collections import Counter

from agentcourse.checks import CHECKS
from agentcourse.learning.quizzes.questions import QUESTIONS


def test_each_lesson_has_two_or_three_questions_and_each_option_its_own_explanation():
    counts = Counter(question.id[:2] for question in QUESTIONS)
    assert counts.keys() == {id[:2] for id in CHECKS} and set(counts.values()) <= {2, 3}
    assert all(len({option.why for option in each.options}) == 3 for each in QUESTIONS)


def test_neither_position_nor_length_gives_the_answer_away():
    by_place = Counter(each.options.index(each.right) for each in QUESTIONS)
    by_length = Counter(
        sorted(each.options, key=lambda option: len(option.text)).index(each.right)
        for each in QUESTIONS
    )
    assert max(*by_place.values(), *by_length.values()) <= 0.45 * len(QUESTIONS), (
        by_place,
        by_length,
    )
