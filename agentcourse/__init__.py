"""What teaches: everything in the course that an agent itself has no need of."""

from typing import TYPE_CHECKING

from agentcourse.class_setup.language import follow_the_folder
from agentcourse.course import IN_A_BROWSER
from agentcourse.learning.exercises import exercise
from agentcourse.learning.progress import progress
from agentcourse.learning.progress_file import stop_recording
from agentcourse.real import large_model, real_model
from agentcourse.real.saved_runs import recording
from agentcourse.scoring import Refusal, Task, evaluate, shop_rules, shop_tasks
from agentcourse.simulated_api import get_client, practice_client
from agentcourse.transcripts import read_transcript
from agentcourse.watching import watch
from agentcourse.watching.comparing import side_by_side
from agentcourse.worlds import Kitchen, Project, Shop
from agentcourse.worlds.documents import handbook
from agentlib.i18n import set_language

if TYPE_CHECKING:
    from agentcourse.course.markup import Shown
    from agentcourse.credit.handing_in.widget import HandInForm
    from agentcourse.learning.quizzes.widget import Quiz

__all__ = [
    "Kitchen",
    "Project",
    "Refusal",
    "Shop",
    "Task",
    "evaluate",
    "exercise",
    "get_client",
    "hand_in",
    "handbook",
    "large_model",
    "practice_client",
    "progress",
    "quiz",
    "read_transcript",
    "real_model",
    "recording",
    "set_language",
    "shop_rules",
    "shop_tasks",
    "side_by_side",
    "stop_recording",
    "watch",
]

if not IN_A_BROWSER:  # whose kernel imports this before it is in the notebook's folder
    follow_the_folder()


def quiz(lesson: str | int) -> "Quiz":
    """A lesson's quiz, such as quiz("01"). Make this the last line of a cell."""
    from agentcourse.learning.quizzes.widget import Quiz  # ipywidgets is slow to load

    return Quiz(lesson)


def hand_in() -> "HandInForm | Shown":
    """A form that scores your saved work, and makes the one file to hand in."""
    if IN_A_BROWSER:
        from agentcourse.site.in_browser.so_far import points_so_far

        return points_so_far()
    from agentcourse.credit.handing_in.widget import HandInForm

    return HandInForm()
