"""A real OpenAI client, whose server is a list of canned answers."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
from openai import OpenAI

KEY = "sk-a-key-that-must-stay-secret"
EVENTS = "text/event-stream"
FAILED = '<function=list_users{"country": </function>'
MALFORMED = (
    400,
    {"error": {"message": "Bad call.", "code": "tool_use_failed", "failed_generation": FAILED}},
)


def client_for(*answers, host="models.test"):
    """Each answer is a body, a (status, body), a stream or an exception. See `client.sent`."""
    waiting, sent = list(answers), []

    def handle(request):
        sent.append(json.loads(request.content))
        answer = waiting.pop(0)
        if isinstance(answer, Exception):
            raise answer
        status, body = answer if isinstance(answer, tuple) else (200, answer)
        if isinstance(body, Iterator):
            return httpx2.Response(status, headers={"content-type": EVENTS}, content=body)
        return httpx2.Response(status, **{"html" if isinstance(body, str) else "json": body})

    http = httpx2.Client(transport=httpx2.MockTransport(handle))
    client = OpenAI(base_url=f"http://{host}/v1", api_key=KEY, http_client=http, max_retries=0)
    client.sent = sent
    return client


@contextmanager
def on_loopback(*answers):
    """A real server. Each answer is a body, a (status, body), or an iterator of bytes to drip."""
    waiting = list(answers)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.sent.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            server.headers.append(self.headers)
            server.paths.append(self.path)
            answer = waiting.pop(0)
            status, body = answer if isinstance(answer, tuple) else (200, answer)
            self.send_response(status)
            kind = "application/x-ndjson" if self.path.endswith("/api/chat") else EVENTS
            is_stream = server.sent[-1].get("stream") and status == 200
            self.send_header("content-type", kind if is_stream else "application/json")
            self.end_headers()
            with suppress(OSError):  # the client has given up
                for piece in body if isinstance(body, Iterator) else [json.dumps(body).encode()]:
                    self.wfile.write(piece)

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.sent, server.headers, server.paths = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def chat(*calls, content=None, finish="stop", **more):
    message = {"role": "assistant", "content": content, "tool_calls": list(calls) or None, **more}
    return {"choices": [{"message": message, "finish_reason": finish}]}


def ollama(content="", done=True, read=20, **message):
    """One line of a reply from Ollama's own API."""
    ending = {"done_reason": "stop", "prompt_eval_count": read, "eval_count": 2} if done else {}
    return {"message": {"role": "assistant", "content": content, **message}, "done": done, **ending}


def call(name, arguments, id="call_1", **more):
    return {
        "id": id,
        "type": "function",
        "function": {"name": name, "arguments": arguments},
        **more,
    }


def assert_legal_chat(body):
    calls = [c for m in body["messages"] for c in m.get("tool_calls", [])]
    ids = [c["id"] for c in calls]
    assert all(ids) and len(set(ids)) == len(ids)
    assert ids == [m["tool_call_id"] for m in body["messages"] if m["role"] == "tool"]
    for each in calls + body.get("tools", []):
        assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", each["function"]["name"])
    assert all(isinstance(json.loads(c["function"]["arguments"]), dict) for c in calls)
