"""The forms that publish act once, and only on what their page showed."""

import re

import pytest

from grants.models import Grant
from publicsite.selectors.profiles import profile_of
from publicsite.sites.live import site_of
from tests.publicsite.people import public_page
from tests.publicsite.sites.builder import go_live, put

pytestmark = pytest.mark.usefixtures("no_model")

NEW_LINK = "/app/public/links/new/"
PROFILE = "/app/public/"


def token_on(client, path, query=None):
    return {"once": re.search(r'name="once" value="([^"]+)"', client.get(path, query).text)[1]}


def links_of(owner):
    return Grant.objects.filter(owner=owner, kind=Grant.Kind.SHARE)


def test_a_link_is_made_once_and_only_with_the_previewed_terms(signed_in, owner):
    wide = {"label": "Acme", "tier": "friend", "sources": ["profile", "career"], "days": 7}
    narrow = wide | {"tier": "recruiter", "sources": ["career"]}
    previewed_again = signed_in.post(NEW_LINK, narrow | token_on(signed_in, NEW_LINK, wide))
    assert not links_of(owner).exists()

    form = narrow | token_on(signed_in, previewed_again.url) | {"label": "Acme Ltd"}
    assert [signed_in.post(NEW_LINK, form).status_code for _ in range(2)] == [200, 302]
    assert list(links_of(owner).get().rules) == ["career"]


def test_resending_the_profile_form_does_not_publish_again(signed_in, owner):
    form = {"name": "Ada", "publish": "yes", **token_on(signed_in, PROFILE)}
    signed_in.post(PROFILE, form)
    assert profile_of(owner).is_on
    signed_in.post("/app/public/turn-off/")
    signed_in.post(PROFILE, form)
    assert not profile_of(owner).is_on


def test_a_stale_tab_publishes_nothing_that_its_preview_lacked_and_keeps_what_was_typed(signed_in, owner, me):
    form = {"name": "Ada", "publish": "yes", **token_on(signed_in, PROFILE)}
    public_page(me, "about", "Keeps bees")
    again = signed_in.post(PROFILE, form)
    assert ("Keeps bees" in again.text, 'value="Ada"' in again.text, profile_of(owner).is_on) == (True, True, False)
    signed_in.post(PROFILE, form | {"once": again.context["once"]})
    assert profile_of(owner).is_on


def test_a_stale_tab_does_not_change_a_tier_that_was_set_since(signed_in, me):
    public_page(me, "about", "Keeps bees", "friend")
    form = {"id": "profile/about", "tier": "public"}
    stale = token_on(signed_in, "/app/public/choose/")
    public_page(me, "about", "Fears bees", "private")
    signed_in.post("/app/public/tier/", form | stale)
    assert me.get_page(source="profile", slug="about")["visibility"] == "private"
    signed_in.post("/app/public/tier/", form | token_on(signed_in, "/app/public/choose/"))
    assert me.get_page(source="profile", slug="about")["visibility"] == "public"


def test_a_release_goes_live_once_and_not_over_one_that_its_tab_never_saw(signed_in, owner, me):
    path = f"/app/public/site/releases/{put(me)['id']}/"
    stale = token_on(signed_in, path)
    other = go_live(owner, {"index.html": "Another"})
    signed_in.post(path, stale)
    assert site_of(owner).live.public_id == other

    form = token_on(signed_in, path)
    signed_in.post(path, form)
    assert site_of(owner).live.public_id != other
    assert "Visitors get your custom site" in signed_in.get(PROFILE).text
    signed_in.post("/app/public/site/take-down/")
    signed_in.post(path, form)
    assert site_of(owner).live is None
    assert "Visitors get your custom site" not in signed_in.get(PROFILE).text
