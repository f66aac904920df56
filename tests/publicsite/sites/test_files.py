import asyncio
import runpy
import time
from datetime import timedelta
from types import SimpleNamespace

import httpx2
import pytest
from django.core import signing
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone
from starlette.responses import PlainTextResponse

from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from grants.models import Grant
from oneself_site.settings import sites as site_settings
from oneself_site.settings.environment import env
from publicsite.models import Profile
from publicsite.sites.live import set_site_hidden, shown_release, snapshot_of
from publicsite.sites.origin import keep_origins_apart
from publicsite.sites.services.activations import take_down
from tests.agents import agent_for
from tests.publicsite.people import publish, share
from tests.publicsite.sites.builder import HOME, go_live, path_of, put

SITE = {
    "index.html": HOME,
    "app.js": "export {}",
    "drawing.svg": "<svg/>",
    "cv.pdf": "%PDF",
    "笔记/index.html": "Notes",
    "about.html": "About",
}
UNFRAMED = {"Sec-Fetch-Dest": "document"}


@pytest.fixture
def root(owner):
    publish(owner)
    return f"/sites/{owner.handle}/{go_live(owner, SITE)}/"


def policy_of(response):
    directives = [directive.split() for directive in response["Content-Security-Policy"].split(";")]
    return {name: values for name, *values in directives}


def suspend(owner):
    User.objects.filter(pk=owner.pk).update(suspended_at=timezone.now())


def hide(owner):
    set_site_hidden(owner, hidden=True)


def switch_off(owner):
    publish(owner, False)


def take_it_down(owner):
    with owner_scope(owner.pk):
        take_down(Access.of_owner(owner))


def test_files_are_found_as_on_any_static_host(client, root):
    assert [client.get(root + path).text for path in ("", "about", "笔记/")] == [HOME, "About", "Notes"]
    assert client.get(root + "笔记").url.endswith(f"{root}%E7%AC%94%E8%AE%B0/")
    assert client.get(root + "app.js")["Content-Type"] == "text/javascript; charset=utf-8"
    assert client.get(root + "cv.pdf")["Content-Disposition"].startswith("attachment")
    for path in ("missing.css", "../index.html", "%2e%2e%2findex.html", "a%00b"):
        assert client.get(root + path).status_code == 404


def test_every_answer_is_sandboxed_and_sets_no_cookie(signed_in, root):
    responses = [signed_in.get(root + path) for path in ("", "drawing.svg", "oneself.json", "missing", "笔记")]
    responses.append(signed_in.get(root, headers={"If-None-Match": responses[0]["ETag"]}))
    assert responses[-1].status_code == 304
    assert policy_of(responses[-1]) == policy_of(responses[0])
    for response in responses:
        assert not {"allow-same-origin", "allow-forms"}.intersection(policy_of(response)["sandbox"])
        assert not response.cookies


def test_the_policy_allows_only_the_release_public_media_and_the_anonymous_api(client, owner, root, settings):
    policy = policy_of(client.get(root))
    mine = f"/u/{owner.handle}"
    places = {value for values in policy.values() for value in values if "/" in value or "*" in value}
    paths = [root, "/media/", f"{mine}/media/", f"{mine}/pcp/v1/public/", ""]
    assert places == {settings.ONESELF_ORIGIN + path for path in paths}
    assert policy["frame-ancestors"] == [settings.ONESELF_ORIGIN]
    assert policy["script-src"] == [settings.ONESELF_ORIGIN + root, "'unsafe-hashes'"]
    assert policy["default-src"] == policy["form-action"] == ["'none'"]


def test_a_page_opened_by_itself_returns_to_the_frame_that_can_report_it(client, owner, root):
    frame = client.get(root + "about.html", headers=UNFRAMED).url
    assert frame.endswith(f"/u/{owner.handle}/?at=about.html")
    assert f'{root}about.html"' in client.get(frame).text
    assert f'{root}"' in client.get(f"/u/{owner.handle}/?at=../../app/").text
    assert client.get(root + "drawing.svg", headers=UNFRAMED)["Content-Disposition"].startswith("attachment")


def test_a_release_cannot_shadow_our_routes(client, owner, me):
    ours = ["mcp", "pcp/v1/public/pages", ".well-known/pcp", "openapi.json", "llms.txt"]
    files = {"index.html": HOME, **dict.fromkeys(ours, "Shadowed")}
    assert "llms.txt, mcp, openapi.json, pcp" in put(me, files)["warnings"][1]
    home = publish(owner)
    before = [client.get(home + path).status_code for path in ours]
    go_live(owner, files)
    assert [client.get(home + path).status_code for path in ours] == before
    assert not any("Shadowed" in client.get(home + path).text for path in ours)


def test_the_plain_profile_and_share_links_are_not_replaced(client, owner, root):
    assert root in client.get(f"/u/{owner.handle}/").text
    for path in (f"/u/{owner.handle}/?plain", share(owner)[1]):
        assert "<iframe" not in client.get(path).text


@pytest.mark.parametrize("withdraw", [suspend, hide, switch_off, take_it_down, go_live])
def test_a_withdrawal_holds_on_the_very_next_response(client, owner, root, withdraw):
    first = client.get(root)
    assert (first.status_code, "no-cache" in first["Cache-Control"]) == (200, True)
    withdraw(owner)
    nobodys = client.get("/sites/nobody/release_0/")
    for path in ("", "app.js", "oneself.json"):
        response = client.get(root + path, headers={"If-None-Match": first["ETag"]})
        assert (response.status_code, response.content) == (404, nobodys.content)
    assert root not in client.get(f"/u/{owner.handle}/").text


def test_hiding_outlasts_a_new_release_until_the_site_is_reinstated(client, owner, root):
    assert f"--- index.html ---\n{HOME}" in snapshot_of(owner, shown_release(owner)).text
    hide(owner)
    root = f"/sites/{owner.handle}/{go_live(owner)}/"
    assert (client.get(root).status_code, shown_release(owner)) == (404, None)
    set_site_hidden(owner, hidden=False)
    assert client.get(root).status_code == 200


def test_search_engines_get_the_owners_choice(client, owner, me, root):
    assert "noindex" in client.get(root)["X-Robots-Tag"]
    Profile.objects.filter(owner=owner).update(is_indexed=True)
    assert "X-Robots-Tag" not in client.get(root)
    assert "noindex" in client.get(me.preview_site(id=root.split("/")[3])["url"])["X-Robots-Tag"]


def test_a_preview_shows_one_release_for_fifteen_minutes(client, owner, stranger, me, monkeypatch):
    id, other = put(me)["id"], put(me, SITE)["id"]
    preview = path_of(me.preview_site(id=id)["url"])
    assert client.get(preview).text == HOME
    assert "allow-same-origin" not in policy_of(client.get(preview))["sandbox"]
    for altered in (preview.replace(id, other), preview.replace(owner.handle, stranger.handle), f"{preview[:-1]}x/"):
        assert client.get(altered).status_code == 404
    frame, now = client.get(preview, headers=UNFRAMED).url, time.time()
    for minutes, status in ((14, 200), (16, 404)):
        monkeypatch.setattr(signing, "time", SimpleNamespace(time=lambda minutes=minutes: now + 60 * minutes))
        assert [client.get(path).status_code for path in (preview, frame)] == [status, status]


def test_a_preview_tells_nothing_of_a_profile_that_is_off(client, owner, me):
    Profile.objects.create(owner=owner, name="Ada Example")
    facts = me.preview_site(id=put(me)["id"])["url"] + "oneself.json"
    assert client.get(facts).json()["name"] == owner.handle
    publish(owner)
    assert client.get(facts).json()["name"] == "Ada Example"


@pytest.mark.parametrize(
    "end",
    [
        suspend,
        hide,
        lambda owner: Grant.objects.filter(owner=owner).update(revoked_at=timezone.now()),
        lambda owner: Grant.objects.filter(owner=owner).update(expires_at=timezone.now() - timedelta(1)),
        lambda owner: Grant.objects.filter(owner=owner).update(site_write=False),
    ],
)
def test_a_preview_ends_with_its_makers_rights(client, owner, end):
    agent = agent_for(owner, "profile:read", site_write=True)
    preview = agent.preview_site(id=put(agent)["id"])["url"]
    assert client.get(preview).status_code == 200
    end(owner)
    assert client.get(preview).status_code == 404


def test_with_an_origin_for_sites_files_come_only_from_there(client, owner, root, settings):
    settings.ONESELF_SITES_ORIGIN = "http://sites.localhost:8000"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "sites.localhost"]
    frame = client.get(f"/u/{owner.handle}/")
    assert policy_of(frame)["frame-src"] == [f"http://sites.localhost:8000{root}"]
    assert client.get(root).status_code == 404
    there = client.get(root, headers={"Host": "sites.localhost:8000"})
    assert (there.text, "allow-same-origin" in policy_of(there)["sandbox"]) == (HOME, False)


def test_the_origin_for_sites_serves_nothing_of_the_app(settings):
    settings.ONESELF_SITES_ORIGIN = "http://sites.localhost"
    transport = httpx2.ASGITransport(keep_origins_apart(PlainTextResponse("The app")))
    paths = ["/", "/app/", "/accounts/login/", "/mcp", "/static/css/theme.css", "/u/ada/", "/sites/", "/sites/ada/id/"]

    async def reached(host):
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as http:
            return [path for path in paths if (await http.get(path, headers={"Host": host})).status_code == 200]

    for host in ("sites.localhost", "SITES.localhost.:80"):
        assert asyncio.run(reached(host)) == ["/sites/ada/id/"]
    assert asyncio.run(reached("localhost")) == paths


def test_the_origin_for_sites_must_be_another_host(monkeypatch):
    def settings_with(origin):
        monkeypatch.setitem(env.ENVIRON, "ONESELF_SITES_ORIGIN", origin)
        return runpy.run_path(site_settings.__file__)

    assert "sites.example.net" in settings_with("https://Sites.example.net/")["ALLOWED_HOSTS"]
    for origin in ("http://localhost:9000", "sites.example.net"):
        with pytest.raises(ImproperlyConfigured, match="ONESELF_SITES_ORIGIN"):
            settings_with(origin)
