"""The whole console, crawled as a superuser, shows nothing that was not public."""

import html
import re
from urllib.parse import urljoin

from django.urls import resolve

from accounts.models import User
from contexts.core.access import Tier
from grants.oauth.models import Client
from publicsite.models import Profile
from publicsite.moderation.console.sections import console
from publicsite.moderation.models import Copy
from tests.agents import agent_for
from tests.grants.oauth.program import Program
from tests.publicsite.moderation.cases import account_path, decide, notice_path, report
from tests.publicsite.people import publish, share
from tests.publicsite.sites.builder import go_live, put
from tests.publicsite.test_markers import MARKERS, NEVER, file_ids, markers_in  # noqa: F401


def crawl(client, starts, *, skipping):
    waiting, texts = list(starts), {}
    while waiting:
        if (path := waiting.pop()) not in texts and not skipping(path):
            response = client.get(path)
            assert response.status_code in (200, 404), path
            texts[path] = response.content.decode()
            links = (urljoin(path, html.unescape(link)) for link in re.findall(r'(?:href|src)="([^"#]+)"', texts[path]))
            waiting += [link for link in links if link.startswith("/admin/")]
    return texts


def test_a_superuser_finds_no_private_marker(owner, stranger, me, signed_in, administrator, file_ids):  # noqa: F811
    publish(owner)
    share(owner)
    Profile.objects.create(owner=stranger, name=NEVER, headline=NEVER)
    agent_for(owner, "*:suggest", label=NEVER).remember(statement=NEVER)
    go_live(owner)
    put(me, {"index.html": f"<title>{NEVER}</title>"}, note=NEVER)
    program = Program()
    program.connect(owner)
    client = Client.objects.get(client_id=program.client_id)
    for query in ("", "site=1"):
        report(owner, query)
    decision = decide(administrator, report(owner, "page=profile/public"), "page")
    signed_in.post(notice_path(decision), {"text": "Please look again", "with_page": "on"})

    mine = {
        "reports": set(owner.reports.values_list("pk", flat=True)),
        "decisions": {decision.pk},
        "clients": {client.pk},
        "accounts": {owner.handle, stranger.handle},
    }

    def belongs_to_another_test(path):
        row = re.fullmatch(r"/admin/(\w+)/([\w-]+)/", path)
        return "page=" in path or (row is not None and row[2] not in map(str, mine[row[1]]))

    starts = ["/admin/", account_path(stranger), f"/admin/clients/{client.pk}/"]
    starts += [f"{section.url}?q={owner.handle}" for section in console.sections]
    copies = Copy.objects.filter(owner=owner)
    starts += [f"/admin/reports/copies/{copy.pk}/{id}" for copy in copies for id in file_ids]
    texts = crawl(administrator, starts, skipping=belongs_to_another_test)

    assert markers_in("".join(texts.values())) == {MARKERS[Tier.PUBLIC]}
    assert User.objects.get(pk=owner.pk).password not in "".join(texts.values())
    routes = {route.name for section in console.sections for route in section.urls} | {"index"}
    assert routes - {resolve(path.partition("?")[0]).url_name for path in texts} == {"role", "withdraw"}
    searches = [administrator.get(f"{section.url}?q={NEVER}&show=all") for section in console.sections]
    assert not any(search.context["paged"] for search in searches if search.context["section"].search_fields)


def test_no_model_with_a_row_policy_is_registered():
    assert {section.model._meta.label for section in console.sections} == {
        *("moderation.Report", "moderation.Decision", "moderation.AuditEntry"),
        *("accounts.User", "publicsite.Profile", "oauth.Client", "signup.Invitation"),
    }
