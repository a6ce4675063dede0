"""Runs a learner's loop with stand-ins for its model and tools, and notes what it really does."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import wraps
from types import FrameType
from typing import Any

from agentcourse.real import notice
from agentcourse.watching.bypass import code_of, tool_running_in, until_it_ends
from agentcourse.watching.faults import Open
from agentcourse.watching.reconstruction import Reconstruction
from agentcourse.watching.source import trace_of
from agentcourse.watching.tracer import Endless, Tracer
from agentcourse.watching.truth import is_unparsed, spellings
from agentlib import ModelError, Observation, Run, Tool, describe, execute
from agentlib.i18n import _
from agentlib.messages import ERROR, Model, NotRecorded, Reply, Request
from agentlib.run import Stop
from agentlib.support.arguments import as_written
from agentlib.support.replies import accept_reply, model_label
from agentlib.support.staging import Staging
from agentlib.support.text import shorten, to_text
from agentlib.tools import Tools, by_name

MAX_EVENTS = 5_000


def watch(
    my_loop: Callable[..., Any], model: Model, tools: Tools, goal: str, *, max_cycles: int = 50
) -> Run:
    """Call `my_loop(model, tools, goal)`, and return what it did as a Run, with its `.faults`.

    A loop that crashes, or calls the model more than `max_cycles` times, is drawn like any other.
    """
    return watch_with_result(my_loop, model, tools, goal, max_cycles)[0]


def watch_with_result(
    my_loop: Callable[..., Any], model: Model, tools: Tools, goal: str, max_cycles: int
) -> tuple[Run, Any]:
    """The run, and what the loop returned."""
    if not (callable(my_loop) and callable(model) and isinstance(goal, str)):
        raise TypeError(
            _('Pass the loop without calling it: watch(my_loop, model, tools, "goal").')
        )
    table = by_name(tools)
    trace, shift = trace_of(my_loop)
    run = Run(goal, model_label(model), describe(table), [], staging=Staging.of(table, trace))
    rebuilt = Reconstruction(run, trace)
    watcher = Watcher(my_loop, list(table.values()), rebuilt, max_cycles, shift)
    stand_ins = {name: watcher.tool(tool) for name, tool in table.items()}
    watcher.table, returned = stand_ins, None
    error: BaseException | None = None
    try:
        with watcher.tracer.tracing(watcher.on_call):
            returned = my_loop(watcher.model(model), stand_ins, goal)
    except (Exception, SystemExit, Endless) as raised:
        error = raised
    error = watcher.unrecorded or error  # whatever the loop made of that, it isn't to blame
    stop = _stop(error, watcher.tracer.stopped)
    rebuilt.ended(stop, None if stop == "endless" else error, returned)
    if stop == "unrecorded" and run.faults:
        run.detail = notice.for_a_faulty_loop(str(run.faults[0]))
    return run, returned


def _stop(error: BaseException | None, stopped: bool) -> Stop | None:
    if isinstance(error, NotRecorded):
        return "unrecorded"
    if stopped or isinstance(error, Endless):
        return "endless"
    if error is None:
        return None
    return "model_error" if isinstance(error, ModelError) else "crashed"


def _names(tool: Tool) -> list[str]:
    return list(tool.spec["parameters"].get("properties", {}))


class Watcher:
    def __init__(
        self,
        loop: Callable[..., Any],
        tools: list[Tool],
        rebuilt: Reconstruction,
        cycles: int,
        shift: int,
    ) -> None:
        self.tools, self.rebuilt, self.max_cycles, self.shift = tools, rebuilt, cycles, shift
        self.tracer = Tracer(loop)
        self.codes = {code_of(tool.function) for tool in tools}
        self.calls = 0
        self.depth = 0  # above 0 inside the model, a tool or `execute`
        self.table: dict[str, Tool] | None = None  # the loop's tools, until it changes them
        self.handed: Any = None  # the list that the model last got
        self.requests: list[Request] = []  # the very dicts that the loop got back
        self.list_name: str | None = None  # the variable in which the loop keeps its messages
        self.unrecorded: NotRecorded | None = None

    def model(self, model: Model) -> Callable[..., Reply]:
        def stand_in(messages: Any, specs: Any) -> Reply:
            self.tracer.stop_if(False)  # for a loop that has been stopped, and has carried on
            self.calls += 1
            self.rebuilt.model_called(messages, specs)
            self.tracer.stop_if(self.calls > self.max_cycles)
            try:
                with self._inside():
                    reply = model(messages, specs)
                    self.rebuilt.model_replied(accept_reply(reply, set()))
            except NotRecorded as missing:
                self.unrecorded, self.tracer.stopped = missing, True
                raise Endless from None  # so that the loop can't catch it and ask again
            self.handed, self.requests = messages, list(reply["requests"])
            return reply

        stand_in.__qualname__ = "model"  # the name in a TypeError for a wrong call
        return stand_in

    def tool(self, tool: Tool) -> Tool:
        @wraps(tool.function)
        def stand_in(*args: Any, **kwargs: Any) -> Any:
            if self.depth:  # `execute` is calling, and its observation will say it all
                return tool.function(*args, **kwargs)
            self.tracer.stop_if(len(self.rebuilt.run.events) > MAX_EVENTS)
            ended = self._begins(tool, dict(zip(_names(tool), args, strict=False)) | kwargs)
            try:
                result = tool.function(*args, **kwargs)
            except BaseException as error:
                ended(None, error)
                raise
            ended(result, None)
            return result

        return replace(tool, function=stand_in)

    def _begins(self, tool: Tool, given: Any) -> Callable[[Any, BaseException | None], None]:
        """The loop calls a tool's function itself. Returns what to call with the outcome."""
        self.depth += 1  # also while it is recorded: a learner's `__repr__` is no part of the loop
        request = Request(id="", tool=tool.name, parameters=as_written(given))
        asked = self._asked(request, tool)
        self.rebuilt.run.resume()

        def ended(result: Any, error: BaseException | None) -> None:
            if error is not None:
                text, detail = ERROR + type(error).__name__, traceback.format_exception(error)
                observation = Observation(request, "failed", text, True, "".join(detail))
            else:  # turning a generator into text would use it up, and change what the loop gets
                text = repr(result) if isinstance(result, Iterator) else shorten(to_text(result))
                observation = Observation(request, "ok", text, True)
            self.rebuilt.executed(asked, observation, checked=False)
            if asked:
                asked.spelled = spellings(result if error is None else error)
            self.depth, self.tracer.idle_lines = self.depth - 1, 0

        return ended

    def _asked(self, call: Request, tool: Tool | None = None) -> Open | None:
        """The open request that this call carries out."""

        def meant(request: Request) -> object:
            with suppress(Exception):
                if tool and isinstance(parameters := as_written(request["parameters"]), dict):
                    return tool.convert(parameters)
            return request["parameters"]

        waiting = [
            each
            for each in self.rebuilt.open
            if each.observation is None and each.request["tool"] == call["tool"]
        ]
        matching = [each for each in waiting if meant(each.request) == meant(call)]
        if not tool:
            matching += [each for each in waiting if is_unparsed(call, each.request)]
        return min(matching, key=lambda each: each.request["id"] != call["id"], default=None)

    @contextmanager
    def _inside(self) -> Iterator[None]:
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1
            self.tracer.idle_lines = 0

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        if self.depth:
            return None
        if frame.f_code is execute.__code__:
            self.rebuilt.run.resume()
            self.depth += 1
            return self._in_execute
        if frame.f_code in self.codes and (tool := tool_running_in(frame, self.tools)):
            given = {name: frame.f_locals[name] for name in _names(tool) if name in frame.f_locals}
            return until_it_ends(self._begins(tool, given))
        return self._in_loop if self.tracer.is_the_learners(frame) else None

    def _in_execute(self, frame: FrameType, event: str, observation: Any) -> Any:
        if event == "return":
            self.depth -= 1
            if isinstance(observation, Observation):
                asked = observation.request
                parameters = as_written(asked.get("parameters", {}))
                call = Request(
                    id=str(asked.get("id")), tool=str(asked.get("tool", "")), parameters=parameters
                )
                observation = replace(observation, request={**call, "id": ""})
                self.rebuilt.executed(self._asked(call), observation, checked=True)
        return self._in_execute

    def _in_loop(self, frame: FrameType, event: str, value: Any) -> Any:
        if event == "exception":
            return self._in_loop
        self._notice(list(frame.f_locals.values()))  # what the line before this one did
        if frame.f_code is self.tracer.code:
            self._follow_the_list(frame.f_locals)
        if event == "line":
            self.tracer.count_line(frame, too_much=len(self.rebuilt.run.events) > MAX_EVENTS)
            if frame.f_code is self.tracer.code:
                self.rebuilt.line = frame.f_lineno + self.shift
        return self._in_loop

    def _follow_the_list(self, variables: dict[str, Any]) -> None:
        names = (name for name, value in variables.items() if value is self.handed)
        if isinstance(self.handed, list):
            self.list_name = self.list_name or next(names, None)
        if isinstance(messages := variables.get(self.list_name or ""), list):
            self.rebuilt.edits.note(self.rebuilt.line, messages)

    def _notice(self, variables: list[Any]) -> None:
        if self.table is not None and len(self.table) != len(self.rebuilt.run.specs):
            self.table = None
            self.rebuilt.tools_changed()
        for each, request in zip(self.rebuilt.open, self.requests, strict=False):
            if any(value is request for value in variables):
                self.rebuilt.announce(each)
        if isinstance(self.handed, list) and self.handed:
            for value in (self.handed, *variables):
                if isinstance(value, list) and value and value[0] is self.handed[0]:
                    self.rebuilt.look_for_observations(value)
