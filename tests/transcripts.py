"""Pieces of other agents' transcripts, in each of the three shapes."""

import json


def user(content, **more):
    return {"role": "user", "content": content, **more}


def says(content, **more):
    return {"role": "assistant", "content": content, **more}


def chat_call(id, name="look", **parameters):
    function = {"name": name, "arguments": json.dumps(parameters)}
    return {"id": id, "type": "function", "function": function}


def chat_asks(*calls):
    return says(None, tool_calls=list(calls))


def chat_result(id, content):
    return {"role": "tool", "tool_call_id": id, "content": content}


def item_call(id, name="look", **parameters):
    arguments = json.dumps(parameters)
    return {
        "type": "function_call",
        "id": "fc",
        "call_id": id,
        "name": name,
        "arguments": arguments,
    }


def item_result(id, output):
    return {"type": "function_call_output", "call_id": id, "output": output}


def block_call(id, name="look", **parameters):
    return {"type": "tool_use", "id": id, "name": name, "input": parameters}


def block_result(id, content, **more):
    return {"type": "tool_result", "tool_use_id": id, "content": content, **more}


def text(words, kind="text"):
    return {"type": kind, "text": words}


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
