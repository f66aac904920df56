import json

import pytest
from django.utils import timezone

from grants.oauth.models import AccessToken
from tests.grants.oauth.person import approve, listening, revoke_only_connection


@pytest.mark.parametrize(
    ("sdk", "mode", "revision"), [("2", "auto", "2026-07-28"), ("2", "legacy", "2025-11-25"), ("1", "", "2025-11-25")]
)
@pytest.mark.parametrize("path", ["/mcp", "/u/{handle}/mcp"])
def test_it_connects_refreshes_and_is_cut_off(node, page, live, owner, me, path, sdk, mode, revision):
    me.remember(statement="Keeps bees")
    url = live.url + path.format(handle=owner.handle)
    with listening() as listener, node.script("sdk_client.mjs", sdk, mode, url, listener.callback) as app:

        def who_am_i(answer=None):
            print(json.dumps(answer), file=app.stdin)
            return json.loads(app.stdout.readline())

        first = who_am_i(approve(page, listener, who_am_i()["page"]))
        assert "Keeps bees" in first.get("markdown", ""), first
        assert first["revision"] == revision

        AccessToken.objects.filter(user=owner).update(expires=timezone.now())
        second = who_am_i()
        assert "Keeps bees" in second.get("markdown", ""), second
        assert second["refresh_token"] != first["refresh_token"]

        revoke_only_connection(page)
        refused = who_am_i()
        assert ("markdown" in refused, "/oauth/authorize" in refused["page"]) == (False, True)
