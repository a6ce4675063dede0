"""Score agents on tasks, by what each run brought about."""

from agentcourse.scoring.evaluate import Task, evaluate
from agentcourse.scoring.shop_tasks import shop_rules, shop_tasks

__all__ = ["Task", "evaluate", "shop_rules", "shop_tasks"]
