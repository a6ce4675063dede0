"""The list from which the course is handed on: those of its parts that git knows."""

import subprocess

from agentcourse.copies.parts import LIST, SHIPPED, among
from scripts.bootstrap import ROOT


def listed() -> str:
    known = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    names = among({LIST, *known.split("\0")}, SHIPPED)
    return "".join(f"{name}\n" for name in sorted(names))
