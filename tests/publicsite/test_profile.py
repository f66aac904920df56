import json
import re

import pytest
import time_machine
from django.utils import timezone

from publicsite.models import Profile
from tests.contexts.kinds.files.samples import picture, upload
from tests.publicsite.people import public_page, publish

pytestmark = pytest.mark.usefixtures("no_model")

PATHS = ["", "llms.txt", "p/profile/about/", "pcp/v1/public/pages", "pcp/v1/public/pages/profile/about"]


def answers(client, handle, paths):
    responses = [client.get(f"/u/{handle}/{path}") for path in paths]
    return [(response.status_code, response.content.decode().replace(handle, "HANDLE")) for response in responses]


def test_a_profile_that_is_off_looks_like_no_such_user(client, owner, me):
    public_page(me, "about", "Hello")
    paths = [*PATHS, ".well-known/pcp", "openapi.json", "pcp/v1/whoami"]
    assert answers(client, owner.handle, paths) == answers(client, "nobody-at-all", paths)
    assert {status for status, _ in answers(client, owner.handle, PATHS)} == {404}
    publish(owner)
    assert {status for status, _ in answers(client, owner.handle, PATHS)} == {200}


@pytest.mark.parametrize("how", ["private", "deleted", "suspended", "off"])
def test_a_page_and_its_image_are_gone_from_the_very_next_response(client, owner, me, how):
    image = upload(me, picture(), "me.png")["id"]
    public_page(me, "about", "Keeps bees", front=f"files: [{image}]\n")
    home = publish(owner)
    paths = [f"/media/{image}", f"{home}p/profile/about/", f"{home}pcp/v1/public/pages/profile/about"]
    for path in paths:
        response = client.get(path)
        assert (response.status_code, "no-cache" in response["Cache-Control"]) == (200, True)
    if how == "private":
        public_page(me, "about", "Keeps bees", "private", front=f"files: [{image}]\n")
    elif how == "deleted":
        me.delete_page(source="profile", slug="about")
    elif how == "suspended":
        owner.suspended_at = timezone.now()
        owner.save()
    else:
        publish(owner, False)
    assert [client.get(path).status_code for path in paths] == [404] * 3
    assert b"bees" not in client.get(home).content + client.get(f"{home}llms.txt").content


def test_the_anonymous_api_is_open_to_any_page_and_ignores_cookies(signed_in, owner, me):
    public_page(me, "about", "Keeps bees")
    public_page(me, "diary", "Fears bees", "private")
    search = f"{publish(owner)}pcp/v1/public/search"
    response = signed_in.post(search, {"q": "bees"}, "application/json")
    (hit,) = response.json()["results"]
    assert hit["url"].endswith(f"/u/{owner.handle}/p/profile/about/")
    assert (response["Access-Control-Allow-Origin"], list(response.cookies)) == ("*", [])
    assert signed_in.options(search)["Access-Control-Allow-Headers"] == "Content-Type"
    assert signed_in.put(search.replace("search", "pages/profile/about")).status_code == 405


def test_visitors_are_rate_limited(client, owner, settings):
    settings.ONESELF_PUBLIC_CALLS_PER_MINUTE = 2
    home = publish(owner)
    with time_machine.travel(timezone.now(), tick=False):
        paths = [home, f"{home}pcp/v1/public/pages", f"{home}pcp/v1/public/pages", home]
        responses = [client.get(path, REMOTE_ADDR="127.0.7.7") for path in paths]
    assert [response.status_code for response in responses] == [200, 200, 429, 429]
    assert all("Retry-After" in response for response in responses[2:])


def test_the_profile_describes_itself_and_is_indexed_only_by_choice(client, signed_in, owner):
    home, name = publish(owner), 'Ada </script><b>"'
    assert "noindex" in client.get(home)["X-Robots-Tag"]
    signed_in.post("/app/public/", {"name": name, "headline": "Compilers", "is_indexed": "on"})
    response = client.get(home)
    html = response.content.decode()
    assert ("X-Robots-Tag" in response, "noindex" in html, "<b>" in html) == (False, False, False)
    assert '<meta property="og:description" content="Compilers">' in html
    assert json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])["mainEntity"]["name"] == name
    assert Profile.objects.get(owner=owner).is_on


def test_one_fact_is_shown_without_the_rest_of_its_page(client, signed_in, owner, me):
    home = publish(owner)
    shown = me.remember(statement="Lives in Lisbon", key="home")["id"]
    me.remember(statement="Has asthma")
    signed_in.post("/app/public/tier/", {"id": shown, "tier": "public"})
    text = client.get(f"{home}llms.txt").content.decode()
    assert ("Lisbon" in text, "asthma" in text) == (True, False)

    moved = me.recall(query="Lisbon")["facts"][0]["id"]
    signed_in.post("/app/public/tier/", {"id": moved, "tier": "private"})
    assert b"Lisbon" not in client.get(home).content
    assert len(me.recall()["facts"]) == 2


def test_a_fact_is_never_moved_to_a_page_of_another_tier(signed_in, me):
    public_page(me, "facts-friend", "", "public")
    fact = me.remember(statement="Has asthma")["id"]
    signed_in.post("/app/public/tier/", {"id": fact, "tier": "friend"})
    assert me.fetch(id=fact)["metadata"]["visibility"] == "private"
