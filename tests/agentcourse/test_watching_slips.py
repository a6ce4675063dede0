"""`watch` may call a loop right only if it is, and names a slip where it was made."""

import ast
import json
import linecache
from copy import deepcopy

import pytest
from IPython.core.interactiveshell import InteractiveShell

from agentcourse import watch
from agentlib import Agent, describe, execute
from agentlib.models import ScriptedModel
from agentlib.views.picture import picture, transcript
from agentlib.views.stage import stage
from scripts import notebooks
from tests.support import ANNA, GOAL, USERS, ask, get_user_data, untouched

LOOP = """\
# The numbers of these lines are those in the cell.
def loop(model, tools, goal):
    messages = [{"role": "user", "content": goal}]
    for _ in range(5):
        reply = model(messages, describe(tools))
        messages.append(reply)
        if reply["done"]:
            return reply["content"]
        for request in reply["requests"]:
            observation = execute(request, tools)
            seen = {"role": "tool", "id": request["id"], "content": observation.text}
            messages.append(seen)
"""
EXECUTE, TEXT = "execute(request, tools)", "observation.text"
KEEP, GIVE = "messages.append(reply)", "messages.append(seen)"


def watched(source, script=(ANNA, "It is Anna."), model=None, tools=(get_user_data,)):
    """The run, and what the loop returned."""
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
    scope = {"describe": describe, "execute": execute, "json": json, "own": get_user_data}
    exec(compile(source, "<cell>", "exec"), scope)
    loop, returned = scope[ast.parse(source).body[0].name], []

    def keeping(*given):
        returned.append(loop(*given))
        return returned[0]

    if model is None:
        return watch(loop, ScriptedModel(list(script)), list(tools), GOAL)
    keeping.__wrapped__ = loop
    return watch(keeping, model, list(tools), GOAL), returned


def changed(edits):
    source = LOOP
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    return source


def has_a_tick(run):
    return "✓ The model finished" in picture(run)


@pytest.mark.parametrize(
    ("edits", "kind", "line"),
    [
        ({"describe(tools)": "[]"}, "specs_missing", 5),
        ({"describe(tools)": "tools"}, "specs_missing", 5),
        ({TEXT: "observation.status"}, "wrong_result", 12),
        ({TEXT: f"{TEXT}[:12]"}, "wrong_result", 12),
        ({EXECUTE: "None", TEXT: '"done"'}, "made_up", 12),
        ({EXECUTE: "execute(reply, tools)"}, "unasked", 10),
        (
            {EXECUTE: """execute({**request, "parameters": '{"user_id": 123}'}, tools)"""},
            "unparsed",
            10,
        ),
        ({EXECUTE: "execute(request, [])"}, "wrong_tools", 10),
        ({'return reply["content"]': "return"}, "answer_lost", 8),
        ({'return reply["content"]': "return goal"}, "answer_lost", 8),
        ({GIVE: f"{GIVE}; {KEEP}"}, "reply_twice", 12),
        ({GIVE: f"{GIVE}\n            {GIVE}"}, "observation_twice", 13),
        ({KEEP: "pass", GIVE: "messages += [seen, reply]"}, "wrong_order", 12),
        ({"reply = ": "messages = messages[:1]; reply = "}, "observation_dropped", 5),
        ({GIVE: f"{GIVE}; messages = messages[1:]"}, "goal_dropped", 12),
    ],
)
def test_a_slip_is_named_on_its_line_and_costs_the_tick(edits, kind, line):
    run = watched(changed(edits))
    assert (run.faults[0].kind, run.faults[0].line) == (kind, line)
    assert not has_a_tick(run) and f"Fault at line {line}" in picture(run)


def test_a_list_made_anew_is_marked_in_the_cycle_that_lost_its_result():
    start = '    messages = [{"role": "user", "content": goal}]\n'
    run = watched(changed({start: "", "        reply = ": f"    {start}        reply = "}))
    first = run.faults[0]
    assert (run.events[first.step].cycle, first.kind, first.line) == (1, "observation_dropped", 4)


def test_the_world_shows_the_true_result_and_the_model_what_it_was_told():
    told, _lane, true = stage(watched(changed({TEXT: '"Ben"'})), 4).partition("al-lane al-world")
    assert "Anna" in true and "Anna" not in told and "<q>Ben</q>" in told


def test_an_endless_loop_is_drawn_once_under_its_ending():
    run = watched(changed({"for _ in range(5)": "while True", GIVE: "messages.pop()"}))
    html = picture(run)
    assert run.stop == "endless" and run.faults[-1].line == 4
    assert html.index("no sign of ending") < html.index("never got back")
    assert html.count("never got back") == 1 and "Cycles 2 to 50 repeat the cycle above." in html


def test_tools_that_were_not_handed_over_are_not_drawn_as_if_they_were():
    run = watched(changed({"describe(tools)": "[]"}))
    assert "hands over the goal and the tool list" not in picture(run)
    for step in range(len(run.events)):
        assert "Get a user" not in stage(run, step).partition('class="al-wall"')[0]


@pytest.mark.parametrize(
    "edits",
    [
        {},
        {TEXT: f'"Result: " + {TEXT}'},
        {'return reply["content"]': "return reply"},
        {'return reply["content"]': "return reply['content'], messages"},
        {KEEP: "messages = [*messages, dict(reply)]", GIVE: "messages = [*messages, seen]"},
        {EXECUTE: 'tools[request["tool"]](**request["parameters"])', TEXT: "str(observation)"},
        {EXECUTE: 'own(**request["parameters"])', TEXT: "json.dumps(observation)"},
        {EXECUTE: "execute(request, [own])"},
    ],
)
def test_a_right_loop_in_another_style_gets_its_tick(edits):
    run = watched(changed(edits), [[ANNA, ask(user_id=456)], ANNA, "It is Anna."])
    assert run.faults == [] and has_a_tick(run)
    assert [each.ran for each in run.observations] == [True] * 3


def test_a_function_called_by_its_own_name_is_seen_to_fail():
    run = watched(changed({EXECUTE: 'own(**request["parameters"])'}), [ask(user_id=7)])
    assert run.stop == "crashed" and [o.status for o in run.observations] == ["failed"]


def test_a_report_in_the_loops_own_words_is_neither_a_fault_nor_ticked():
    run = watched(changed({TEXT: '"It went well."'}), [ask(user_id=7), "Done."])
    assert run.faults == [] and not has_a_tick(run) and "own words" in transcript(run)


def test_lines_are_numbered_as_in_a_cell_that_starts_with_blank_ones(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell(user_ns={"describe": describe, "execute": execute})
    monkeypatch.setattr("agentcourse.watching.source.get_ipython", lambda: shell)
    shell.run_cell("\n\n" + changed({"describe(tools)": "[]"}), store_history=True)
    run = watch(shell.user_ns["loop"], ScriptedModel(["Hi."]), [get_user_data], GOAL)
    assert run.faults[0].line == 7 and "= model(" in run.staging.trace.lines[7]


def loops_of_the_course():
    found = {"loop": LOOP}
    for path in untouched("notebooks/*.ipynb") + untouched("solutions/*.ipynb"):
        for cell in notebooks.read(path).cells:
            if cell.cell_type == "code" and "(model, tools, goal" in cell.source:
                for node in ast.parse(cell.source).body:
                    if isinstance(node, ast.FunctionDef) and "model, tools" in ast.unparse(node):
                        found[f"{path.parent.name}-{path.stem[:2]}-{node.name}"] = ast.unparse(node)
    return found


def mutants(source):
    """The loop itself, and with each line dropped, doubled, moved down, or with a word changed."""
    yield source
    lines = source.splitlines()
    for number, line in enumerate(lines[1:], 1):
        above, below = lines[:number], lines[number + 1 :]
        for middle in ([], [line, line], [line[4:]]):
            yield "\n".join(above + middle + below)
        yield "\n".join(above + below[:1] + [line] + below[1:])
    words = [(".text", ".status"), ("describe(tools)", "[]"), ("(request,", "(reply,")]
    words += [("messages,", "messages[-2:],"), ("return ", "return None and "), ("if ", "if not ")]
    yield from (source.replace(old, new) for old, new in words)


@pytest.mark.parametrize("name", LOOPS := loops_of_the_course())
def test_no_mutant_of_a_loop_in_the_course_is_ticked_unless_it_does_what_an_agent_does(name):
    script = [[ANNA, ask(user_id=456)], f"{USERS[123]} and {USERS[456]}."]

    def model(messages, specs):
        handed.append(deepcopy((list(messages), specs)))
        return scripted(messages, specs)

    handed, scripted = [], ScriptedModel(script)
    Agent(model, [get_user_data]).run(GOAL)
    right, ticks = handed, []
    for source in mutants(LOOPS[name]):
        handed, scripted = [], ScriptedModel(script)
        try:
            run, returned = watched(source, model=model)
        except (SyntaxError, AttributeError):  # the mutant is not a function any more
            continue
        is_right = handed == right and script[-1] in str(returned)
        ticks.append(has_a_tick(run))
        assert is_right or not ticks[-1], source
        assert ticks[-1] or run.faults or run.stop != "finished", source
    assert False in ticks and (name != "loop" or ticks[0])
