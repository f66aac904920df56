import asyncio

import pytest

from tests.agents import McpAgent, grant_key, mcp_client


def test_lists_are_private_to_caches_and_tools_say_what_they_do(live, owner):
    _, key = grant_key(owner, "*:write")

    async def lists():
        async with mcp_client(f"{live.url}/mcp", key) as client:
            return [await client.list_tools(), await client.list_resources(), await client.list_prompts()]

    answers = asyncio.run(lists())

    assert [answer.cache_scope for answer in answers] == ["private"] * 3
    tools = answers[0].tools
    assert len(tools) <= 40
    assert {"search", "fetch"} <= {tool.name for tool in tools}
    for tool in tools:
        hints = tool.annotations
        assert len(tool.name) <= 64
        assert None not in (hints.read_only_hint, hints.destructive_hint, hints.open_world_hint)


@pytest.mark.parametrize("revision", ["2025-03-26", "2025-06-18", "2025-11-25"])
@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
def test_each_2025_revision_shakes_hands_at_both_slash_forms(http, owner, revision, path):
    agent = McpAgent(http, grant_key(owner, "*:read")[1], path)
    hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}

    assert agent.request("initialize", hello)["result"]["protocolVersion"] == revision


def test_there_is_no_stream_to_outlive_a_revocation(http, owner):
    headers = McpAgent(http, grant_key(owner, "*:read")[1]).headers

    response = http.get("/mcp", headers=headers)

    assert (response.status_code, response.headers["Allow"]) == (405, "POST")
    assert http.get("/mcp").status_code == 401
