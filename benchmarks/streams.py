"""How the work of reading a streamed reply grows with the number of its pieces."""

import json
import time
from typing import Any

from openai import OpenAI

from agentlib.models import ChatModel, listening
from agentlib.models.served.connection import http_library

PIECES: dict[str, dict[str, Any]] = {
    "prose": {"content": "word "},
    "thinking": {"reasoning_details": [{"type": "reasoning.text", "text": "word "}]},
    "arguments": {"tool_calls": [{"index": 0, "function": {"name": "a", "arguments": "word "}}]},
}


def event(delta: dict[str, Any], ending: str | None = None) -> bytes:
    chunk = {"choices": [{"delta": delta, "finish_reason": ending}]}
    return f"data: {json.dumps(chunk)}\n\n".encode()


def seconds(delta: dict[str, Any], count: int) -> float:
    http, events = http_library(), [event(delta)] * count + [event({}, "stop")]
    transport = http.MockTransport(lambda request: http.Response(200, content=iter(events)))
    sender = http.Client(transport=transport)
    client = OpenAI(base_url="http://bench.invalid/v1", api_key="none", http_client=sender)
    model, start = ChatModel("any", client, stream=True), time.process_time()
    with listening(lambda piece: None, prose_only=True):
        model([{"role": "user", "content": "Write."}], [])
    return time.process_time() - start


def main() -> None:
    print("pieces        3,000   30,000  300,000   (seconds of processor time, the least of three)")
    for kind, delta in PIECES.items():
        times = (min(seconds(delta, count) for _ in range(3)) for count in (3_000, 30_000, 300_000))
        print(f"{kind:10}" + "".join(f"{each:9.2f}" for each in times))


if __name__ == "__main__":
    main()
