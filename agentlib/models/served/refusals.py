"""Reading a server's error: whose fault it is, and what to do next."""

import json
import re
from typing import Any, NamedTuple

from agentlib.i18n import _
from agentlib.messages import Spec
from agentlib.models.wire import Names, dicts_in, read_arguments

UNPARSED_CALL = re.compile(r"error parsing tool call|failed to parse tool call", re.IGNORECASE)
# Most of Ollama's parsers pass on what Go's JSON or XML reader said, or say what a call lacks.
PARSERS_WORDS = re.compile(
    r"failed to parse|XML syntax error|expected element type|json: cannot unmarshal"
    r"|invalid character|unexpected end of JSON|mismatched arg_key|tool '.*' not found"
    r"|(invalid|incomplete|empty) (\w+ )?(tool call|function (call|name))",
    re.IGNORECASE,
)
RAW_AND_REASON = re.compile(r"raw='(.*)', err=(.*)", re.DOTALL)
QUOTED = re.compile(r"""(?<!\w)(['"`]).*?\1""", re.DOTALL)
NAMED_IN_CALL = re.compile(
    r"""(?:<function=|\bfunctions\.)([\w.-]+)"""
    r"""|["']name["']\s*:\s*["']([\w.-]+)["']\s*,\s*["'](?:arguments|parameters)["']"""
)
NAMED_IN_REASON = re.compile(r"(?:parameters for tool|call tool) '?([\w.-]+)")


class Fault(NamedTuple):
    """An error's body, in any of the shapes that servers give it."""

    code: str
    said: str
    written: str  # what the model wrote, if the server quotes it
    option: str  # the one at fault, if the server says so apart

    def names(self, option: str) -> bool:
        word = rf"(?<![\w-]){re.escape(option)}(?![\w-])"
        return re.search(word, f"{self.option} {self.said}") is not None


class Refused(Exception):
    """The server answered with an error."""

    def __init__(self, status: int, error: object) -> None:
        self.status, self.fault = status, read_fault(error)


class MalformedCall(Exception):
    """The server could not use the model's request. The mistake is the model's, so it must hear."""

    def __init__(self, reason: str, written: str) -> None:
        self.reason, self.written = reason, written

    def attempt(self, names: Names, specs: list[Spec]) -> tuple[str, dict[str, Any] | str]:
        """The tool and parameters that it tried. The parameters never get through the gates."""
        found = NAMED_IN_CALL.search(self.written) or NAMED_IN_REASON.search(self.reason)
        tool = names.original(found[1] or found[2]) if found else ""
        required = [s["parameters"].get("required") for s in specs if s["name"] == tool]
        arguments = _arguments_in(self.written)
        # Where one is missing, the second gate will say so in its own words. Text it always stops.
        if isinstance(arguments, dict) and any(set(r or ()) - set(arguments) for r in required):
            return tool, arguments
        return tool, self.written


def _arguments_in(written: str) -> dict[str, Any] | str:
    start, end = written.find("{"), written.rfind("}")
    found = read_arguments(written[start : end + 1]) if 0 <= start < end else written
    match found:
        case {"name": str(), "arguments": given} | {"name": str(), "parameters": given}:
            return read_arguments(given)
    return found if "<function=" in written else written


def read_fault(error: object) -> Fault:
    details = next(iter(dicts_in(error)), {"message": error or ""})
    details = next(iter(dicts_in(details.get("error"))), details)
    said = str(details.get("message") or details.get("error") or details.get("detail") or details)
    for metadata in dicts_in(details.get("metadata")):  # a router quotes the real server here
        said += f" {metadata.get('raw') or ''}".rstrip()
    written = details.get("failed_generation") or ""
    return Fault(
        str(details.get("code") or ""),
        said,
        written if isinstance(written, str) else json.dumps(written, ensure_ascii=False),
        str(details.get("param") or ""),
    )


def as_malformed_call(status: int, fault: Fault) -> tuple[str, str] | None:
    """The reason, and what the model wrote. Groq reports this as a 400, and Ollama as a 500."""
    if fault.code in ("tool_use_failed", "output_parse_failed"):
        return fault.said, fault.written
    is_of_the_reply = status in (200, 500)  # in a 400, it is our own JSON that was not parsed
    if not (
        UNPARSED_CALL.match(fault.said) or (is_of_the_reply and PARSERS_WORDS.match(fault.said))
    ):
        return None
    parts = RAW_AND_REASON.search(fault.said)
    return (parts[2], parts[1]) if parts else (fault.said, "")


def too_long() -> str:
    return _("The conversation is too long for {name}. Start anew, or make tools return less.")


def cut_off() -> str:
    return _(
        "{name} was cut off before it finished. Ask for a shorter answer, or raise `max_tokens`."
    )


def advice(status: int, fault: Fault, options: list[str]) -> str:
    """A text with places for the server, the model's name and the key's setting."""
    status = int(fault.code) if status == 200 and fault.code.isdecimal() else status
    # What is quoted is a name or the model's text, and may hold any word.
    said = f"{fault.code} {QUOTED.sub('_', fault.said[:2000])}".lower()

    def says(pattern: str) -> bool:
        return re.search(pattern, said) is not None

    if status == 401 or says(r"(invalid|incorrect).api.key|api key not valid"):
        return _("{server} refused the key, or got none. Check {key} in your .env file.")
    if status == 402 or says(r"insufficient.(quota|balance|credit)|credit balance"):
        return _("The account at {server} has no credit. Add some, or use a local model.")
    if status == 429 or says("rate_limit"):
        return _("{server} is busy, or you reached its rate limit. Wait a minute and try again.")
    if says(r"(use|only supported in) (the )?(/?v1/responses|responses api)"):
        return _("{name} needs the Responses API for this. Use openai:{name}, or ResponsesModel.")
    if says(r"invalid (json )?schema|invalid_function_parameters") or "'tools" in fault.said:
        return _("{server} refused the list of tools. Mend the tool that it names, or offer fewer.")
    if status == 413 or says(r"context.(length|size|window)|too long|too many tokens"):
        return too_long()
    tools = r"\b(tools?|functions?)\b"
    if says(rf"\bsupport.{{0,20}}{tools}|{tools}.{{0,30}}(support|enable|--jinja)"):
        return _("{name} does not support tools at {server}. Choose a model that does.")
    if status in (400, 422) and (blamed := [*filter(fault.names, options)]):
        text = _("{{server}} refused the option `{option}`. Change it, or leave it out.")
        return text.format(option=max(blamed, key=len))
    no_model = (
        r"model.{0,80}(not.found|not exist|decommissioned)|(invalid|not a valid|unknown) model"
    )
    if status == 404 or says(no_model):
        return _("{server} has no model called {name}. Check the name and the server's address.")
    if status == 403:
        return _("{server} forbids this. Check {key} in your .env file, and what that key may use.")
    if status >= 500 or status == 200:  # or it took the request, and then failed
        return _("{server} had a fault of its own. Try again in a moment.")
    return _("{server} refused the request. Mend what it names, or choose another model.")
