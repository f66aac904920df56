import asyncio
import json

import pytest

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from grants.services import revoke_grant
from tests.agents import McpAgent, grant_key, mcp_client


def tool_names(agent):
    return {tool["name"] for tool in agent.request("tools/list")["result"]["tools"]}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdk_client_connects_writes_and_reads(live, owner, mode):
    _, key = grant_key(owner, "profile:write")

    async def converse():
        async with mcp_client(f"{live.url}/u/{owner.handle}/mcp", key, mode=mode) as client:
            await client.list_tools()
            await client.call_tool("remember", {"statement": "住在杭州", "key": "home"})
            return client.instructions, await client.call_tool("who_am_i", {})

    instructions, result = asyncio.run(converse())
    assert "Call who_am_i first" in instructions
    assert "home: 住在杭州" in result.structured_content["markdown"]
    assert json.loads(result.content[0].text) == result.structured_content


def test_a_key_works_only_at_its_owners_address(http, owner, stranger):
    _, key = grant_key(owner, "profile:read")
    for path, status in ((f"/u/{owner.handle}/mcp/", 200), (f"/u/{stranger.handle}/mcp", 401), ("/u/nobody/mcp", 401)):
        agent = McpAgent(http, key, path)
        agent.whoami()
        assert agent.response.status_code == status


def test_revoking_one_key_stops_only_it(http, owner):
    (grant, first), (_, second) = grant_key(owner, "profile:read"), grant_key(owner, "profile:read")
    assert McpAgent(http, first).whoami()["handle"] == owner.handle
    with owner_scope(owner.pk):
        revoke_grant(Access.of_owner(owner), id=grant.public_id)
    assert McpAgent(http, first).whoami()["error"] == "unauthorized"
    assert McpAgent(http, second).whoami()["handle"] == owner.handle


def test_the_list_of_tools_follows_the_grant(http, owner):
    reader, suggester, writer, everything = (
        tool_names(McpAgent(http, grant_key(owner, rule, all_tools=all_tools)[1]))
        for rule, all_tools in (("*:read", False), ("*:suggest", False), ("*:write", False), ("*:write", True))
    )
    assert {"who_am_i", "search", "fetch"} <= reader < suggester < writer < everything
    assert "remember" in suggester - reader
    assert "get_versions" in writer - suggester
    assert "add_tag" in everything - writer
    assert "create_api_key" not in everything


def test_a_refusal_is_a_tool_result(http, owner):
    agent = McpAgent(http, grant_key(owner, "profile:read")[1])
    assert agent.get_page(source="profile", slug="nothing")["error"] == "not_found"
    assert agent.result["isError"]


def test_an_unknown_tool_is_a_protocol_error(http, owner):
    error = McpAgent(http, grant_key(owner, "profile:read")[1]).call("no_such_tool", {})["error"]
    assert (error["code"], error["data"]["error"]) == (-32602, "not_found")


def test_another_sites_page_cannot_call(http, owner):
    agent = McpAgent(http, grant_key(owner, "profile:read")[1])
    assert http.post("/mcp", json={}, headers=agent.headers | {"Origin": "https://example.com"}).status_code == 403
