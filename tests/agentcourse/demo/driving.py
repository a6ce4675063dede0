"""The page's widgets, used as a browser would use them."""

import html
import re

import ipywidgets as widgets


def controls(widget):
    for child in getattr(widget, "children", ()):
        yield child
        yield from controls(child)


def buttons(demo):
    return [each for each in controls(demo) if isinstance(each, widgets.Button)]


def press(demo, words, times=1):
    for _ in range(times):
        (button,) = [each for each in buttons(demo) if words in each.description]
        button.click()


def text(widget):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", widget.value)).split())


def panel(demo):
    """Its words, and its buttons'."""
    parts = [*controls(demo.children[4])]
    said = [text(each) for each in parts if isinstance(each, widgets.HTML)]
    return " | ".join(said + [each.description for each in parts if hasattr(each, "click")])


def until(demo, words):
    for _ in range(60):
        if words in text(demo.screen):
            return
        press(demo, "Next")
    raise AssertionError(f"never saw {words!r}, but {text(demo.screen)}")


def route(take):
    marks = {(True, True): "", (True, False): "!", (False, True): "✎", (False, False): "✕"}
    return [o.request["tool"] + marks[o.ran, o.status == "ok"] for o in take.run.observations]


def world(take):
    tool = next(iter(take.world.tools.values()))
    return {thing["name"]: thing["state"] for thing in tool.world.scene()}
