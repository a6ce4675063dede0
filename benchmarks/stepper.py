"""From a click on Next to the new stage on the screen, in JupyterLab and Chromium."""

import shutil
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from scripts.bootstrap import ROOT
from tests.browser.lab import CHROMIUM_FLAGS, Lab, chromium, serve

CLICKS, STEPS_IN_A_ROW = 60, 12
CELL = """
from agentlib.views import show
from benchmarks.growth import run_of
stepper = show(run_of({cycles}))
stepper.move(stepper.slider.max - {steps})  # the end of a run has the most to draw
stepper
"""
# A task that is queued from an animation frame runs once that frame has been painted.
TIME_A_CLICK = """button => new Promise(resolve => {
    const screen = button.closest(".widget-vbox").querySelector(".al-controls ~ .al-screen");
    const start = performance.now();
    new MutationObserver((changes, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(screen, { childList: true, subtree: true });
    button.click();
})"""


def clicks(lab: Lab, cycles: int) -> list[float]:
    stepper = lab.run(CELL.format(cycles=cycles, steps=STEPS_IN_A_ROW)).widgets().first
    stepper.locator(".al-stage").scroll_into_view_if_needed()
    times = []
    for click in range(CLICKS):
        lab.page.wait_for_timeout(700)  # as a reader would, and until the card has stopped moving
        button = stepper.get_by_role("button", name=("Next", "Back")[click // STEPS_IN_A_ROW % 2])
        times.append(button.evaluate(TIME_A_CLICK))
    return times


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copytree(ROOT / "notebooks", Path(folder, "notebooks"))
        browser = playwright.chromium.launch(executable_path=chromium(), args=CHROMIUM_FLAGS)
        with serve(Path(folder), Path(folder, ".jupyter")) as address:
            for cycles in (5, 500):
                page = browser.new_page(viewport={"width": 1280, "height": 900})
                times = clicks(lab := Lab(page, Path(folder), *address), cycles)
                lab.close()
                print(
                    f"{cycles:3} cycles: median {median(times):.0f} ms, "
                    f"95% within {quantiles(times, n=20)[-1]:.0f} ms, slowest {max(times):.0f} ms"
                )


if __name__ == "__main__":
    main()
