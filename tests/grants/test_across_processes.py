"""Two web processes that share only the database and Redis."""

import httpx2

from tests.agents import McpAgent, RestAgent, grant_key


def test_a_grant_revoked_through_one_process_is_refused_by_the_other(http, live, start_live, owner, signed_in):
    (grant, key), (_, spared) = grant_key(owner, "profile:read"), grant_key(owner, "profile:read")
    token = "a" * 32
    session = {"Cookie": f"sessionid={signed_in.session.session_key}; csrftoken={token}", "X-CSRFToken": token}
    with (
        start_live(ONESELF_ORIGIN=live.url, ONESELF_EMBEDDING_MODEL="off") as second,
        httpx2.Client(base_url=second.url, trust_env=False, timeout=60) as other,
    ):
        agents = [RestAgent(other, key), McpAgent(other, key)]
        assert [agent.whoami()["handle"] for agent in agents] == [owner.handle] * 2

        assert http.delete(f"/pcp/v1/api-keys/{grant.public_id}", headers=session).json()["status"] == "saved"

        assert [agent.whoami()["error"] for agent in agents] == ["unauthorized"] * 2
        assert RestAgent(other, spared).whoami()["handle"] == owner.handle
