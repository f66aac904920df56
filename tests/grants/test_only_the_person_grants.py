"""No agent's credential reaches a route that grants, approves or manages keys. A new route is walked by itself."""

import itertools
import re
from uuid import uuid4

import pytest
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from accounts.tenancy import owner_scope
from agent_api.hooks.views import HookView
from agent_api.media.download import media
from agent_api.table import OPERATIONS, TOOLS
from agent_api.urls import no_such_route
from contexts.changes.models import Suggestion
from grants.oauth.models import DeviceCode
from tests.agents import McpAgent, agent_for, grant_key
from tests.grants.oauth.program import APPROVE, Program, caller

pytestmark = pytest.mark.usefixtures("no_model")

# The only routes, beside those of the table, that are meant for agents.
FOR_AGENTS = {media, no_such_route, HookView}
# What any form of ours might need in order to say yes.
YES = APPROVE | {"label": "Mine now", "action": "accept", "allow": "*:publish"}


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        regex = prefix + entry.pattern.regex.pattern.removeprefix("^")
        yield from routes(entry.url_patterns, regex) if isinstance(entry, URLResolver) else [(regex, entry.callback)]


def addresses(regex, ids):
    """The route's address with each of the ids that fits it."""
    template, names = normalize(regex)[0]
    for values in itertools.product(ids, repeat=len(names)):
        address = "/" + template % dict(zip(names, values, strict=True))
        if re.match(regex, address[1:]):
            yield address


def powers(owner):
    with owner_scope(owner.pk):
        suggestions = list(Suggestion.objects.values_list("pk", "status"))
    grants = owner.grants.order_by("pk").values_list("rules", "actor__label", "paused_at", "revoked_at", "expires_at")
    return list(grants), suggestions, DeviceCode.objects.filter(user=owner).count()


def test_on_every_other_route_a_credential_is_worth_no_more_than_none(owner):
    program = Program()
    grant, key = grant_key(owner, "*:publish", site_write=True, all_tools=True)
    token = program.connect(owner, form={"preset": "everything", "site_write": "on"})["access_token"]
    inbox = agent_for(owner, "*:suggest").remember(statement="Owes me money")["approval_url"]
    ids = [grant.public_id, inbox.split("/")[-2], grant.actor_id, owner.handle, "a.md", "1-a", uuid4()]
    query = f"?{program.authorize_url().partition('?')[2]}&user_code={program.start_device().json()['user_code']}"
    callers = [caller(), caller(headers={"X-Api-Key": key}), caller(headers={"Authorization": f"Bearer {token}"})]
    before, walked = powers(owner), set()

    for regex, view in routes():
        if "operations" in getattr(view, "initkwargs", {}) or getattr(view, "cls", view) in FOR_AGENTS:
            continue
        found = list(itertools.islice(addresses(regex, ids), 2))
        assert found, f"Add an id that fits {regex}"
        for address, method in itertools.product(found, ["get", "post"]):
            form = YES if method == "post" else None
            nobody, *agents = (getattr(each, method)(address + query, form) for each in callers)
            for response in agents:
                assert (response.status_code, response.get("Location")) == (nobody.status_code, nobody.get("Location"))
            if address.startswith(("/app/", "/admin/", "/oauth/authorize")):
                assert nobody.status_code in (302, 403, 404, 405), address
            walked.add(address)

    assert powers(owner) == before
    granting = ["/oauth/authorize", "/oauth/device", "/app/connections/new-key/", f"/app/connections/{ids[0]}/revoke/"]
    assert {*granting, f"/app/inbox/{ids[1]}/"} <= walked
    for address in granting:
        caller(owner).post(address + query, YES)
        assert before != (before := powers(owner)), address


@pytest.mark.parametrize("name", sorted(OPERATIONS.keys() - TOOLS.keys()))
def test_the_owners_operations_refuse_a_key_and_a_token_on_both_transports(owner, http, name):
    grant, key = grant_key(owner, "*:publish", site_write=True, all_tools=True)
    token = Program().connect(owner, form={"preset": "everything"})["access_token"]
    before = powers(owner)

    for route, credential in itertools.product(OPERATIONS[name].routes, [key, token]):
        path = "/pcp/v1" + route.path.format(id=grant.public_id)
        assert caller(owner).generic(route.method, path, headers={"X-Api-Key": credential}).status_code == 403
    assert McpAgent(http, key).call(name, {})["error"] == "forbidden"
    assert powers(owner) == before


def test_a_key_is_no_session_and_no_share_link(owner, http):
    _, key = grant_key(owner, "*:publish")

    assert caller(headers={"Cookie": f"sessionid={key}"}).get("/app/connections/").status_code == 302
    assert McpAgent(http, key, path=f"/s/{key}/mcp").who_am_i()["error"] == "not_found"
