"""How the time and memory of `view` grow with a transcript, up to the limit on its size."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browser.lab import CHROMIUM_FLAGS, chromium


def lines(result: int) -> Iterator[str]:
    """A log like Claude Code's: in each turn, five requests with results of this length."""
    for n in count():
        call = {"type": "tool_use", "id": f"id{n}", "name": "read", "input": {"path": f"{n}.py"}}
        got = {"type": "tool_result", "tool_use_id": f"id{n}", "content": "text " * (result // 5)}
        messages = [("user", "Go on.")] * (n % 5 == 0) + [("assistant", [call]), ("user", [got])]
        for role, content in messages:
            yield json.dumps({"type": role, "message": {"role": role, "content": content}}) + "\n"


def write(path: Path, megabytes: int, result: int) -> None:
    room = megabytes * 1_000_000
    with path.open("w", encoding="utf-8", newline="\n") as log:
        for line in lines(result):
            if (room := room - len(line)) < 0:
                return
            log.write(line)


def main() -> None:
    print("result    MB   view: seconds   peak MB   page MB   opens in (s)")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=CHROMIUM_FLAGS)
        log, out = Path(folder, "log.jsonl"), Path(folder, "page.html")
        for result, megabytes in [(r, m) for r in (4000, 50) for m in (1, 10, 100)]:
            write(log, megabytes, result)
            words = ["-m", "agentcourse", "view", str(log), "--out", str(out), "--no-browser"]
            view = subprocess.Popen([sys.executable, *words], stdout=subprocess.DEVNULL)
            _pid, status, used = os.wait4(view.pid, 0)
            assert status == 0
            with browser.new_page() as page:
                start = time.perf_counter()
                page.goto(out.as_uri(), timeout=0)
                page.wait_for_selector(".al-stage")
                opening = time.perf_counter() - start
                counts = page.inner_text("#counts")
            print(
                f"{result:6}{megabytes:6}{used.ru_utime + used.ru_stime:16.1f}"
                f"{used.ru_maxrss / 1000:10.0f}{out.stat().st_size / 1e6:10.1f}{opening:15.1f}"
                f"   {counts}"
            )


if __name__ == "__main__":
    main()
