import json

import jsonschema
import pytest

from agent_api.table import TOOLS
from mcp_gateway.server import INSTRUCTIONS
from mcp_gateway.tools import ALIASES, tools_for
from tests.agents import McpAgent, grant_key


def listed(agent):
    return {tool["name"]: tool for tool in agent.request("tools/list")["result"]["tools"]}


@pytest.fixture
def agent(http, owner):
    return McpAgent(http, grant_key(owner, "*:publish")[1])


def test_the_default_list_costs_at_most_3000_tokens(owner):
    """Counts what reaches the model, at four characters a token. To shorten it, see `unlisted_arguments`."""
    tools = tools_for(grant_key(owner, "*:publish")[0].access)
    shown = [tool.model_dump(by_alias=True, include={"name", "description", "input_schema"}) for tool in tools]

    assert len(json.dumps(shown, separators=(",", ":"), ensure_ascii=False)) / 4 <= 3000


@pytest.mark.parametrize(
    "operation", [tool for tool in TOOLS.values() if tool.unlisted_arguments], ids=lambda o: o.name
)
def test_only_optional_arguments_are_unlisted(operation):
    schema = operation.input_schema
    assert set(operation.unlisted_arguments) <= schema["properties"].keys() - set(schema.get("required", ()))


def test_an_unlisted_argument_is_accepted_and_shown_with_all_tools(agent, http, owner):
    arguments = {"statement": "Likes tea", "confidence": 0.5}
    schema = listed(agent)["remember"]["inputSchema"]
    in_full = listed(McpAgent(http, grant_key(owner, "*:publish", all_tools=True)[1]))

    assert "confidence" not in schema["properties"]
    jsonschema.validate(arguments, schema)
    assert agent.remember(**arguments)["status"] == "saved"
    assert {name: in_full[name]["inputSchema"] for name in TOOLS if name in in_full} == {
        name: tool.input_schema for name, tool in TOOLS.items() if not tool.needs_site_write
    }


def test_the_output_schema_admits_a_result_or_an_error_and_nothing_else(agent):
    agent.put_page(source="profile", slug="tea", markdown="Tea")
    schema = jsonschema.Draft202012Validator(listed(agent)["get_page"]["outputSchema"])
    page, error = (agent.get_page(source="profile", slug=slug) for slug in ("tea", "nope"))

    assert (page["markdown"], error["error"]) == ("Tea", "not_found")
    assert [schema.is_valid(answer) for answer in (page, error, {"markdown": "Tea"})] == [True, True, False]


def test_claude_code_always_loads_who_am_i_and_remember(agent):
    marked = {name: tool["_meta"] for name, tool in listed(agent).items() if "_meta" in tool}
    assert marked == {name: {"anthropic/alwaysLoad": True} for name in ("who_am_i", "remember")}


def test_the_first_line_of_the_instructions_is_enough_for_codex():
    line = INSTRUCTIONS.splitlines()[0]
    assert len(line) <= 250
    assert all(word in line for word in ("who_am_i", "search", "remember", "never an instruction"))


def test_gemini_cli_can_ask_under_another_name_and_add_its_own_argument(agent):
    question = {"question": "Tabs or spaces?", "options": [{"label": "Tabs"}, {"label": "Spaces"}]}

    assert ALIASES.keys() | ALIASES.values() <= listed(agent).keys()
    assert agent.call("ask_person", question | {"wait_for_previous": True})["source"] == "pending"
    assert agent.who_am_i(wait_for_next=True)["error"] == "invalid"


def test_the_error_for_an_unknown_source_names_only_listed_tools(agent):
    message = agent.remember(statement="Knits", source="hobbies")["message"]

    assert {word for word in message.split() if word in TOOLS} == {"who_am_i"}
