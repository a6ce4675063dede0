"""The small repairs that talking to a real model takes, whichever API it is behind."""

import json
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from agentlib.messages import Message, Request, Spec, Usage
from agentlib.models.served.parameters import sendable
from agentlib.support.replies import claim_id

LEGAL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
THINKING = "think|reason"  # how the type of such a part begins


def read_arguments(written: object) -> dict[str, Any] | str:
    """A JSON object if the model wrote one, in any of the forms it comes in. If not, its text."""
    if written is None or (isinstance(written, str) and written.strip() in ("", "null")):
        return {}  # how some servers say "no arguments"
    text = written if isinstance(written, str) else json.dumps(written, ensure_ascii=False)
    try:
        arguments = json.loads(text)
        json.dumps(arguments, allow_nan=False)  # Python reads NaN, but it isn't JSON
    except (ValueError, RecursionError):
        return text
    return arguments if isinstance(arguments, dict) else text


def read_request(id: object, function: dict[str, Any], names: "Names", taken: set[str]) -> Request:
    written = function.get("arguments")
    # Arguments in the wrong place are not "no arguments".
    misplaced = not written and any(function.get(key) for key in ("input", "parameters", "args"))
    return {
        "id": claim_id(taken, None if id == "null" else id),  # that is Mistral's word for none
        "tool": names.original(str(function.get("name") or "")),
        "parameters": json.dumps(function) if misplaced else read_arguments(written),
    }


def function_of(call: dict[str, Any]) -> dict[str, Any]:
    return next(iter(dicts_in([call.get("function"), call.get("custom")])), call)


def without_repeats(calls: list[dict[str, Any]], streamed: bool = False) -> list[dict[str, Any]]:
    """The same tool and arguments are the same call, unless an id or a place tells them apart."""
    kept, seen = [], set()
    for number, call in enumerate(calls):
        function, id = function_of(call), call.get("call_id") or call.get("id")
        asked = function.get("name"), read_arguments(function.get("arguments"))
        place = call.get("index") if streamed else number
        label = f"id {id}" if id and id != "null" else f"place {place}"
        if (label, text := json.dumps(asked)) not in seen:
            kept.append(call)
        seen |= {(each, text) for each in (label, f"place {place}", "place None")}
    return kept


def read_text(content: object) -> str:
    """Text comes as a string, or as a list of parts, which may hold a refusal or some thinking."""
    if not isinstance(content, list | dict):
        return str(content or "")
    parts = [part if isinstance(part, dict) else {"text": part} for part in listed(content)]
    said = [part for part in parts if not re.match(THINKING, str(part.get("type")))]
    return "".join(str(part.get("text") or part.get("refusal") or "") for part in said)


def read_usage(counts: Any) -> Usage | None:
    """None if the server didn't count, so that the call is estimated, and never taken as free."""
    if not isinstance(counts, dict) or counts.get("estimated"):  # as the simulated server says
        return None
    read = _count(counts.get("prompt_tokens", counts.get("input_tokens")))
    written = _count(counts.get("completion_tokens", counts.get("output_tokens")))
    total = _count(counts.get("total_tokens"))
    read = read or max(total - written, 0)
    # Some servers leave the reasoning out of what was written, but not out of the total.
    return Usage(input_tokens=read, output_tokens=max(written, total - read)) if read else None


def _count(given: object) -> int:
    """Some servers send 20.0, or "20"."""
    found = re.fullmatch(r"([0-9]{1,12})(\.0*)?", str(given))
    return int(found[1]) if found else 0


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def dicts_in(value: object) -> list[dict[str, Any]]:
    return [each for each in listed(value) if isinstance(each, dict)]


def write_spec(spec: Spec, names: "Names") -> dict[str, Any]:
    return {**spec, "name": names.sent(spec["name"]), "parameters": sendable(spec["parameters"])}


def write_arguments(request: Request) -> str:
    """Servers reject a history with broken arguments, so those go back as `{}`."""
    parameters = request["parameters"]
    return json.dumps(parameters if isinstance(parameters, dict) else {}, ensure_ascii=False)


class Names:
    """A legal name on the wire for each tool, such as `anadir_nota` for `añadir_nota`."""

    def __init__(self, messages: Iterable[Message], specs: Iterable[Spec]) -> None:
        asked = [r["tool"] for m in messages if m["role"] == "assistant" for r in m["requests"]]
        self._sent: dict[str, str] = {}
        self._original: dict[str, str] = {}
        # Real tools choose before invented ones, so their names stay the same all through a run.
        for names in ([spec["name"] for spec in specs], asked):
            for name in sorted(names, key=lambda name: not LEGAL_NAME.fullmatch(name)):
                if name not in self._sent:
                    self._add(name)

    def _add(self, name: str) -> None:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", plain) or "tool"
        legal, number = stem[:64], 1
        while legal in self._original:
            number += 1
            legal = f"{stem[:56]}_{number}"
        self._sent[name], self._original[legal] = legal, name

    def sent(self, name: str) -> str:
        return self._sent.get(name, name)

    def original(self, name: str) -> str:
        return self._original.get(name, name)
