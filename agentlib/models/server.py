"""One exchange with a model server, through the `openai` SDK, whichever its API."""

import json
import re
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from agentlib.i18n import _
from agentlib.messages import ERROR, Message, ModelError, Reply, Request, Spec
from agentlib.models import connection, receiving, refusals
from agentlib.models.forcing import WORDS, forced_names
from agentlib.models.options import sort_options
from agentlib.models.outgoing import raw_of
from agentlib.models.streaming import pass_on_prose
from agentlib.models.truncation import Counts
from agentlib.models.wire import Names, dicts_in, read_usage
from agentlib.support.history import check_input
from agentlib.support.replies import claim_id, ids_in, is_empty
from agentlib.support.secrets import Secrets
from agentlib.support.text import shorten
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


class ServedModel:
    """What the two APIs share. Each has its own `write`, `read`, `join` and `named_tool`."""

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

    def write(self, messages: list[Message], specs: list[Spec], names: Names) -> tuple[Any, Body]:
        """The part of the client to call, and what to send."""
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
        # A server has taken the requests out already, so all of the prose that it streams is sure.
        sure = (lambda text: text) if self.stream else None
        return pass_on_prose(lambda: self._reply(messages, specs), sure)

    def _reply(self, messages: list[Message], specs: list[Spec]) -> Reply:
        names, taken = Names(messages, specs), ids_in(messages)
        api, to_send = self.write(messages, specs, names)
        try:
            body = self._send(api, self.with_options(to_send, specs, names))
        except refusals.MalformedCall as call:
            tool, parameters = call.attempt(names, specs)
            request = Request(id=claim_id(taken), tool=tool, parameters=parameters)
            reply = Reply(role="assistant", content="", requests=[request], done=False)
            return _spoiled(reply, call.reason, call.written)
        reply, ending = self.read(body, names, taken)
        if usage := read_usage(body.get("usage")):
            if not usage["output_tokens"] and not is_empty(reply):  # no reply is written for free
                usage["output_tokens"] = estimate_tokens([reply["content"], reply["requests"]])
            reply["usage"] = usage
            if self._counts.is_too_low(usage["input_tokens"], messages, specs):
                self._say_it_was_cut(usage["input_tokens"], body)
        return self._as_it_ended(reply, ending.lower(), taken)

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

    def _send(self, api: Any, request: Body) -> Body:
        import openai

        # Half an emoji can't be sent.
        written = json.dumps(request, ensure_ascii=False, default=str).encode(errors="replace")
        rest = json.loads(written)  # the SDK sends these unread, so it need not know them
        known = {key: rest.pop(key) for key in ("messages", "input", "stream") if key in rest}
        known |= self._for_the_sdk
        too_slow = _("{server} took too long to reply. Try again, or choose a smaller model.")
        try:
            with api.with_streaming_response.create(
                model=self.name, **known, extra_body=rest
            ) as got:
                return self._receive(got.http_response)
        except (openai.APITimeoutError, receiving.TooSlow):
            raise self.failure(too_slow) from None
        except (openai.APIConnectionError, receiving.Disconnected):
            text = _(
                "Could not reach {server}. Start the server, or check its address and the network."
            )
            raise self.failure(text) from None
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.body) from None

    def _receive(self, response: Any) -> Body:
        if self.stream and receiving.is_a_stream(response):
            body = self.join(map(self._unless_error, receiving.events_in(response, self.client)))
            if body is None:
                text = _("{server} broke off before the reply was complete. Try again.")
                raise self.failure(text)
            return self._unless_error(body)
        try:
            body = json.loads(b"".join(receiving.in_time(response)))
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
                raise self._refusal(200, part.get("error") or part)
        return body

    def _refusal(self, status: int, error: object) -> Exception:
        fault = refusals.read_fault(error)
        if call := refusals.as_malformed_call(fault):
            reason, written = call
            return refusals.MalformedCall(
                self._secrets.out_of_error(reason), self._secrets.out_of_result(written)
            )
        return self.failure(refusals.advice(status, fault), fault.said)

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

    def _as_it_ended(self, reply: Reply, ending: str, taken: set[str]) -> Reply:
        """A reply that didn't end well never passes for one that did."""
        requests = reply["requests"]
        if "malformed" in ending or (ending in ("tool_calls", "function_call") and not requests):
            requests.append(Request(id=claim_id(taken), tool="", parameters=""))
            return _spoiled(reply, _("the server could not read it"))
        if FILTERED.search(ending):
            text = _("{server}'s content filter cut the reply off. Reword the goal.")
        elif CUT_OFF.search(ending) and requests:
            # Some servers close the JSON themselves, so the last request may only look whole.
            if not isinstance(given := requests[-1]["parameters"], str):
                requests[-1]["parameters"] = json.dumps(given, ensure_ascii=False)
            return _spoiled(reply, _("it was cut off at the limit on tokens"))
        elif CUT_OFF.search(ending):
            text = _("{name} was cut off before it finished. Ask for a shorter answer.")
        elif WHOLE.fullmatch(ending):
            return reply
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


def _spoiled(reply: Reply, reason: str, written: str = "") -> Reply:
    """The reply's last request won't run. A person reads why here, and the model as a result."""
    reason = shorten(reason, 1_000)
    result = ERROR + _("this request did not run: {reason}").format(reason=reason)
    if written:
        result += "\n" + _("You wrote: {text}").format(text=shorten(written, 2_000))
    note = _("[The model is told that its last request failed: {reason}]").format(reason=reason)
    reply["raw"] = raw_of(reply) | {"spoiled": {"content": reply["content"], "result": result}}
    reply["content"], reply["done"] = f"{reply['content']}\n{note}".strip(), False
    return reply
