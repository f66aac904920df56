"""Programs written against a release keep working."""

import pytest

from tests.compatibility.breaks import losses, openapi_breaks, schema_breaks, tool_breaks
from tests.compatibility.releases import RELEASES, current_openapi, current_tools, load

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def record(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


@each_release
def test_rest_keeps_what_a_release_offered(release):
    assert list(openapi_breaks(load(release / "openapi.json"), current_openapi())) == []


@each_release
def test_the_tools_keep_what_a_release_offered(release):
    assert list(tool_breaks(load(release / "tools.json"), current_tools())) == []


def test_a_lost_route_tool_or_argument_is_noticed():
    document, tools = load(RELEASES[0] / "openapi.json"), load(RELEASES[0] / "tools.json")
    del document["paths"]["/pcp/v1/whoami"], tools["forget"], tools["remember"]["inputSchema"]["properties"]["key"]
    document["paths"]["/pcp/v1/fetch"]["get"]["parameters"].clear()

    assert set(openapi_breaks(load(RELEASES[0] / "openapi.json"), document)) == {
        "GET /pcp/v1/whoami: is gone",
        "GET /pcp/v1/fetch request.id in query: is gone",
    }
    assert set(tool_breaks(load(RELEASES[0] / "tools.json"), tools)) == {
        "forget: is gone",
        "remember input.key: is gone",
    }


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        (record(a=TEXT), record(a=TEXT | {"description": "Reworded"}, b=TEXT), ""),
        (record(a=TEXT), record("b", a=TEXT, b=TEXT), "input"),
        (record("a", a=TEXT), record(a=TEXT), "output"),
        (record(a=TEXT), record(), "input output"),
        ({"type": "array", "items": TEXT}, {"type": "array", "items": NUMBER}, "input output"),
        (TEXT, {"anyOf": [TEXT, {"type": "null"}]}, "output"),
        ({"type": ["string", "null"]}, TEXT, "input"),
        (NUMBER, {"type": "number"}, "output"),
        (TEXT | {"enum": ["a"]}, TEXT | {"enum": ["a", "b"]}, "output"),
        (TEXT, TEXT | {"const": "a"}, "input"),
        (NUMBER | {"maximum": 50}, NUMBER | {"maximum": 20}, "input"),
        (TEXT, TEXT | {"pattern": "^a"}, "input"),
        (NUMBER | {"default": 20}, NUMBER | {"default": 10}, "input"),
    ],
)
def test_a_break_is_told_from_an_addition(old, new, breaks):
    sides = [side for side in ("input", "output") if any(schema_breaks(old, new, "x", is_input=side == "input"))]
    assert sides == breaks.split()


def test_an_answer_may_gain_fields_but_not_lose_or_change_any():
    old = {"facts": [{"id": "a"}, {"id": "b"}]}
    assert not any(losses(old, {"facts": [{"id": "b", "new": 1}, {"id": "a"}], "more": 2}))
    for new in ({}, {"facts": [{"id": "a"}]}, {"facts": [{"id": "a"}, {"id": "c"}]}):
        assert any(losses(old, new))
