"""The official conformance suite. Its other server scenarios call fixture tools, prompts and resources."""

import json
import re
import socket
from urllib.parse import urlsplit

import pytest

from tests.agents import McpAgent, grant_key
from tests.grants.oauth.program import Program

OLD, NEW = "2025-11-25", "2026-07-28"
IN_BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection", "server-sse-multiple-streams"]
SCENARIOS = {
    OLD: [*IN_BOTH, "server-initialize", "server-session-lifecycle", "ping"],
    NEW: [*IN_BOTH, "server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found"],
}
# Checks of server-stateless that call a fixture tool, and report "not testable" when it is unknown.
NEED_A_FIXTURE = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
}


def failures_in(folder):
    checks = [check for path in folder.rglob("checks.json") for check in json.loads(path.read_text())]
    assert checks, "The scenario did not run."
    return [check for check in checks if check["status"] == "FAILURE" and check["id"] not in NEED_A_FIXTURE]


@pytest.mark.parametrize(("revision", "scenario"), [(each, name) for each in SCENARIOS for name in SCENARIOS[each]])
def test_server_scenario(node, live, owner, tmp_path, revision, scenario):
    _, key = grant_key(owner, "*:write", all_tools=True, site_write=True)
    with node.script("add_token.mjs", str(urlsplit(live.url).port), key) as proxy:
        url = f"http://localhost:{proxy.stdout.readline().strip()}/mcp"
        node.run(
            "conformance", "server", "--url", url, "--scenario", scenario, "--spec-version", revision, "-o", tmp_path
        )

    assert failures_in(tmp_path) == []


def test_the_scenarios_for_logging_completion_and_subscriptions_do_not_apply(http, owner):
    hello = {"protocolVersion": OLD, "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}

    declared = McpAgent(http, grant_key(owner, "*:read")[1]).request("initialize", hello)["result"]["capabilities"]

    assert not declared.keys() & {"logging", "completions"}
    assert not declared["resources"].get("subscribe")


def test_authorization_server_scenarios(node, live, page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    client_id = Program().client_id
    options = ["--url", live.url, "--client-id", client_id, "--resource", f"{live.url}/mcp", "--port", str(port)]

    with node.started("conformance", "authorization", *options, "-o", tmp_path) as suite:
        page.goto(next(found[0] for line in suite.stdout if (found := re.search(r"http\S+/authorize\?\S+", line))))
        page.get_by_role("button", name="Approve").click()
        summary = suite.communicate(timeout=60)[0]

    assert (suite.returncode, failures_in(tmp_path)) == (0, []), summary
    assert len(list(tmp_path.rglob("checks.json"))) == 2
