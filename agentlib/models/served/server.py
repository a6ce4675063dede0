"""One exchange with a model server, through the `openai` SDK, whichever its API."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from agentlib.i18n import _
from agentlib.messages import Message, ModelError, Reply, Request, Spec
from agentlib.models.forcing import WORDS, Choice, forced_names
from agentlib.models.parsing import END_THINK
from agentlib.models.served import connection, receiving, refusals
from agentlib.models.served.options import CONVERSATION, sort_options
from agentlib.models.served.outgoing import raw_of
from agentlib.models.served.spoiling import held_to, spoiled
from agentlib.models.served.thinking import AfterThought, split_thought
from agentlib.models.served.truncation import Counts
from agentlib.models.streaming import pass_on_prose
from agentlib.models.wire import Names, dicts_in, read_usage
from agentlib.support.history import check_input
from agentlib.support.replies import claim_id, ids_in, is_empty
from agentlib.support.secrets import Secrets
from agentlib.support.tokens import estimate_tokens

if TYPE_CHECKING:
    from openai import OpenAI

Body = dict[str, Any]

# Each server has its own words for how a reply ended.
FILTERED = re.compile(r"filter|safety|recitation|prohibited|blocklist|sensitive|guardrail|refusal")
CUT_OFF = re.compile(r"length|max_|limit")
WHOLE = re.compile(
    r"(|none|null|unknown|normal|success|finish(ed)?|completed?|(stop|eos|end|tool|function)\w*)"
)
DISPENSABLE = ("stream_options", "seed")  # a reply means the same without them


class ServedModel:
    """What the two APIs share. Each has its own `write`, `api`, `read`, `join` and `named_tool`."""

    def __init__(self, name: str, client: "OpenAI | None" = None, **options: Any) -> None:
        self.options, self._for_the_sdk = sort_options(options)
        self.stream = bool(self.options.get("stream"))
        self.name, self.client = name, client or connection.connect()
        self.label = getattr(client, "label", name)  # a simulated server must say that it is one
        self.server = urlsplit(str(self.client.base_url)).netloc.rpartition("@")[2]  # no password
        self.origin = f"{name} at {self.server}"
        self._counts = Counts()
        self._secrets = Secrets(connection.given_to(self.client, self._for_the_sdk))
        self._secrets.keep_out_of_logs()

    def __repr__(self) -> str:
        return f"<{self.origin}>"

    def write(self, messages: list[Message], specs: list[Spec], names: Names) -> Body:
        """What to send."""
        raise NotImplementedError

    def api(self) -> Any:
        """The part of the client to call."""
        raise NotImplementedError

    def read(self, body: Body, names: Names, taken: set[str]) -> tuple[Reply, str]:
        """The reply, and the server's word for how it ended."""
        raise NotImplementedError

    def join(self, events: Iterable[Body]) -> Body | None:
        """A stream's events as one body, or None if it was cut short."""
        raise NotImplementedError

    def named_tool(self, name: str) -> Body:
        """The `tool_choice` that forces one tool."""
        raise NotImplementedError

    def __call__(self, messages: list[Message], specs: list[Spec]) -> Reply:
        check_input(messages, specs)
        # A server has taken the requests out of the text already, but perhaps not the thinking.
        sure = AfterThought() if self.stream else None
        return pass_on_prose(lambda: self._reply(messages, specs), sure)

    def _reply(self, messages: list[Message], specs: list[Spec]) -> Reply:
        names, taken = Names(messages, specs), ids_in(messages)
        sent = self.with_options(self.write(messages, specs, names), specs, names)
        try:
            body = self._exchange(sent)
        except refusals.MalformedCall as call:
            tool, parameters = call.attempt(names, specs)
            request = Request(id=claim_id(taken), tool=tool, parameters=parameters)
            reply = Reply(role="assistant", content="", requests=[request], done=False)
            return spoiled(reply, call.reason, call.written)
        reply, ending = self.read(body, names, taken)
        if usage := read_usage(body.get("usage")):
            if not usage["output_tokens"] and not is_empty(reply):  # no reply is written for free
                usage["output_tokens"] = estimate_tokens([reply["content"], reply["requests"]])
            reply["usage"] = usage
            if self._counts.is_too_low(usage["input_tokens"], messages, specs):
                self._say_it_was_cut(usage["input_tokens"], body)
        thought, reply["content"] = split_thought(reply["content"])
        if thought:
            reply["raw"] = raw_of(reply) | {"thought": {self.origin: thought}}
        reason = self._fault_in(reply, ending.lower(), taken)
        if thought and END_THINK not in thought and reply["requests"]:
            del reply["requests"][1:]
            reason = _("it was written inside your thinking, which has to end first")
        return held_to(Choice.of(sent.get("tool_choice")), reply, names, reason)

    def with_options(self, request: Body, specs: list[Spec], names: Names) -> Body:
        """An option of None is not sent, which also takes out a default of ours."""
        request = request | self.options
        if isinstance(choice := request.get("tool_choice"), str):
            forced_names(choice, specs)
            if choice not in WORDS:
                request["tool_choice"] = self.named_tool(names.sent(choice))
            elif not specs:  # servers refuse even "auto" and "none" then
                del request["tool_choice"]
        return {key: value for key, value in request.items() if value is not None}

    def _exchange(self, request: Body) -> Body:
        try:
            return self._send(request)
        except refusals.Refused as refused:
            status, fault = refused.status, refused.fault
        if call := refusals.as_malformed_call(status, fault):
            reason, written = call
            raise refusals.MalformedCall(
                self._secrets.out_of_error(reason), self._secrets.out_of_result(written)
            )
        options = [name for name in request if name not in CONVERSATION and name.isidentifier()]
        for name in DISPENSABLE:
            if status in (400, 422) and name in options and fault.names(name):
                if name in self.options:
                    text = _("{server} has no `{option}`, so it is left out.")
                    warnings.warn(text.format(server=self.server, option=name), stacklevel=6)
                self.options[name] = None
                return self._exchange({key: v for key, v in request.items() if key != name})
        raise self.failure(refusals.advice(status, fault, options), fault.said)

    def _send(self, request: Body) -> Body:
        import openai

        # Half an emoji can't be sent.
        written = json.dumps(request, ensure_ascii=False, default=str).encode(errors="replace")
        try:
            with self.post(json.loads(written)) as response:
                return self._receive(response, bool(request.get("stream")))
        except (openai.APITimeoutError, receiving.TooSlow):
            text = _(
                "{server} took too long to reply. Try again, choose a smaller model, or wait "
                "longer, as in get_model(timeout=600)."
            )
            raise self.failure(text) from None
        except (openai.APIConnectionError, receiving.Disconnected):
            text = _(
                "Could not reach {server}. Start the server, or check its address and the network."
            )
            raise self.failure(text) from None
        except openai.APIStatusError as error:
            raise refusals.Refused(error.status_code, error.body) from None

    @contextmanager
    def post(self, request: Body) -> Iterator[Any]:
        """The HTTP response, with its body still to come."""
        # The SDK sends the rest unread, so it need not know them.
        known = {key: request.pop(key) for key in ("messages", "input", "stream") if key in request}
        create = self.api().with_streaming_response.create
        with create(model=self.name, **known, **self._for_the_sdk, extra_body=request) as got:
            yield got.http_response

    def _receive(self, response: Any, stream: bool) -> Body:
        if stream and receiving.is_a_stream(response):
            body = self.join(map(self._unless_error, receiving.events_in(response, self.client)))
            if body is None:
                text = _("{server} broke off before the reply was complete. Try again.")
                raise self.failure(text)
            return self._unless_error(body)
        try:
            body = json.loads(receiving.all_of(response))
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            text = _("{server} sent something other than a reply. Does its address end in /v1?")
            raise self.failure(text)
        return self._unless_error(body)

    def _unless_error(self, body: Body) -> Body:
        """An error can come inside a 200."""
        for part in [body, *dicts_in(body.get("choices"))]:
            if part.get("error") or "error" in (part.get("object"), part.get("type")):
                raise refusals.Refused(200, part.get("error") or part)
        return body

    def _say_it_was_cut(self, read: int, body: Body) -> None:
        if (
            getattr(self.client, "is_ollama", False)
            or self.client.base_url.port == connection.OLLAMA_PORT
            or body.get("system_fingerprint") == "fp_ollama"
        ):
            text = _(
                "The conversation is too long for {name}: Ollama cut it to {count} tokens, oldest "
                "first, so the goal may be gone. Restart Ollama with a larger "
                "OLLAMA_CONTEXT_LENGTH, such as 16384, or make tools return less."
            )
            raise ModelError(text.format(name=self.name, count=read))
        # Another server may only have left its cached tokens out of the count.
        text = _(
            "{server} counted fewer tokens than the conversation has, so it may have cut the "
            "start, and the goal with it. Raise its context length (OLLAMA_CONTEXT_LENGTH, for "
            "Ollama), or make tools return less."
        )
        warnings.warn(text.format(server=self.server), stacklevel=6)

    def _fault_in(self, reply: Reply, ending: str, taken: set[str]) -> str:
        """Why its last request can't run, if so. A reply that didn't end well never passes."""
        requests = reply["requests"]
        if "malformed" in ending or (ending in ("tool_calls", "function_call") and not requests):
            requests.append(Request(id=claim_id(taken), tool="", parameters=""))
            return _("the server could not read it")
        if FILTERED.search(ending):
            text = _("{server}'s content filter cut the reply off. Reword the goal.")
        elif CUT_OFF.search(ending) and requests:
            # Some servers close the JSON themselves, so the last request may only look whole.
            return _("it was cut off at the limit on tokens")
        elif CUT_OFF.search(ending):
            text = refusals.cut_off()
        elif WHOLE.fullmatch(ending):
            return ""
        else:
            text = _("{server} broke off before the reply was complete. Try again.")
        parts = [str(self.failure(text, ending))]
        if usage := reply.get("usage"):
            parts.append(
                _("(Tokens read: {input_tokens}. Written: {output_tokens}.)").format(**usage)
            )
        if reply["content"]:
            start = self._secrets.out_of_error(reply["content"])[:200]
            parts.append(_("It began: {start}").format(start=start))
        raise ModelError(" ".join(parts))

    def failure(self, advice: str, said: str = "") -> ModelError:
        is_openai = connection.is_openai(self.client.base_url.host)
        key = "OPENAI_API_KEY" if is_openai else "AGENTLIB_API_KEY"
        name, said = map(self._secrets.out_of_error, (self.name, said))
        text = advice.format(server=self.server, name=name, key=key)
        if said:
            text += " " + _("The server said: {said}").format(said=said[:400])
        return ModelError(text)
