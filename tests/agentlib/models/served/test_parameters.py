import json
from copy import deepcopy

import pytest
from jsonschema import Draft7Validator, Draft202012Validator

from agentcourse import practice_client
from agentlib import Agent, describe
from agentlib.models import ChatModel, ResponsesModel, ScriptedModel
from agentlib.models.served.parameters import sendable
from tests.support import GOAL, get_user_data

NUMBER, TEXT = {"type": "number"}, {"type": "string"}


def taking(form, **more):
    return {"type": "object", "properties": {"a": form}, **more}


def needing(name):
    return {"properties": {name: TEXT}, "required": [name]}


# Each schema, and arguments that it allows.
AWKWARD = [
    ({}, {}),
    ({"type": "object"}, {}),
    ({"properties": {"a": TEXT}}, {"a": "x"}),
    (taking({"type": "array"}), {"a": [1]}),
    (taking({"type": ["array", "null"], "items": True}), {"a": None}),
    (taking({"anyOf": [{"type": "array", "prefixItems": [NUMBER, TEXT]}]}), {"a": [1, "x", None]}),
    (taking({"type": "array", "items": [NUMBER, TEXT], "additionalItems": False}), {"a": [1, "x"]}),
    (taking(NUMBER | {"minimum": 0, "exclusiveMinimum": True}), {"a": 1}),
    (taking(True), {"a": 1}),
    (taking({"$ref": "#/$defs/b"}, **{"$defs": {"b": {"type": "array"}}}), {"a": []}),
    (taking({"$ref": "#"}), {"a": {"a": {}}}),
    ({"type": "object", "oneOf": [needing("a"), needing("b")]}, {"b": "x"}),
    ({"type": "object", "allOf": [needing("a"), needing("b")]}, {"a": "x", "b": "y"}),
    (taking(TEXT, anyOf=[{"required": ["a"]}, {"required": ["b"]}]), {"a": "x"}),
    (taking(TEXT, **{"not": {"required": ["b"]}}), {"a": "x"}),
    ({"type": "object", "$ref": "#/$defs/b", "$defs": {"b": needing("a")}}, {"a": "x"}),
]


@pytest.mark.parametrize(("schema", "arguments"), AWKWARD)
def test_a_schema_goes_out_in_a_form_that_servers_take_and_allows_what_it_did(schema, arguments):
    before, client = deepcopy(schema), practice_client(ScriptedModel(["Taken."]))
    for adapter in (ChatModel, ResponsesModel):
        spec = {"name": "t", "description": "", "parameters": schema}
        assert adapter("m", client)([{"role": "user", "content": GOAL}], [spec])["done"]
    Draft7Validator.check_schema(sendable(schema))  # as Mistral does
    Draft202012Validator(sendable(schema)).validate(arguments)
    assert schema == before and '"#/$defs' not in json.dumps(sendable(schema))


def test_a_function_that_takes_a_tuple_can_be_offered():
    def move(to: tuple[int, int]):
        return to

    script = ScriptedModel([{"tool": "move", "parameters": {"to": [1, 2]}}, "Moved."])
    run = Agent(ChatModel("m", practice_client(script)), [move]).run(GOAL)
    assert run.observations[0].text == "[1, 2]"
    sent = sendable(run.specs[0]["parameters"])
    assert sent["properties"]["to"]["items"] == {"type": "integer"}


def test_an_ordinary_schema_and_the_data_in_one_are_unchanged():
    lookalike = taking({"type": "object", "default": {"type": "array", "$ref": "#/properties"}})
    for schema in (describe([get_user_data])[0]["parameters"], lookalike):
        assert json.dumps(sendable(schema)) == json.dumps(schema)


def test_the_model_still_reads_the_rules_that_left_the_top_level():
    sent = sendable({"type": "object", "oneOf": [needing("a"), needing("b")]})
    assert (list(sent["properties"]), sent["required"]) == (["a", "b"], [])
    assert '"oneOf"' in sent["description"]


def test_no_parameters_means_no_list_of_required_ones():
    schema = describe({"now": lambda: 1})[0]["parameters"]
    assert sendable(schema) == {"type": "object", "properties": {}, "additionalProperties": False}


def test_references_that_double_at_every_level_stay_small():
    levels = {str(n): {"anyOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)}
    sent = sendable(taking({"$ref": "#/$defs/0"}, **{"$defs": levels | {"40": TEXT}}))
    assert len(json.dumps(sent)) < 20_000 and "$defs" in sent
