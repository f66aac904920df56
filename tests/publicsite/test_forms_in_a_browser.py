"""After Back or a reload, a form that publishes does what its page shows, and never acts by itself."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from publicsite.selectors.profiles import profile_of
from publicsite.sites.live import site_of
from tests.agents import agent_for
from tests.publicsite.people import public_page, publish
from tests.publicsite.sites.builder import put
from tests.publicsite.test_forms import NEW_LINK, PROFILE, links_of

pytestmark = pytest.mark.usefixtures("no_model")


def leave_and_go_back(page):
    page.goto("/app/account/")
    page.go_back()


def reload(page):
    page.reload()


each_return = pytest.mark.parametrize("come_back", [leave_and_go_back, reload])


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def public_facts(me):
    return "Keeps bees" in me.who_am_i(viewer_tier="public")["markdown"]


@each_return
def test_a_share_link_has_the_terms_of_the_preview_on_the_page(page, owner, me, come_back):
    public_page(me, "about", "Keeps bees", "friend")
    page.goto(NEW_LINK)
    page.get_by_label("Who is it for?").fill("Acme")
    page.get_by_label("Kind of reader").select_option("recruiter")
    press(page, "Preview")
    page.get_by_label("Kind of reader").select_option("friend")

    come_back(page)
    expect(page.locator("#preview")).not_to_contain_text("Keeps bees")
    is_widened = page.get_by_label("Kind of reader").input_value() == "friend"
    press(page, "Make this link")

    assert [link.access.rule("profile").tier.slug for link in links_of(owner)] == ([] if is_widened else ["recruiter"])
    assert page.get_by_text("Keeps bees").count() == is_widened


@each_return
def test_the_profile_is_published_with_what_its_preview_holds_now(page, owner, me, come_back):
    page.goto(PROFILE)
    public_page(me, "about", "Keeps bees")

    come_back(page)
    expect(page.locator(".profile-preview")).to_contain_text("Keeps bees")
    press(page, "Make my profile public")
    assert profile_of(owner).is_on

    publish(owner, False)
    come_back(page)
    expect(page.get_by_text("Your profile is off")).to_be_visible()
    assert not profile_of(owner).is_on


@each_return
def test_a_page_gets_the_tier_that_its_row_shows(page, me, come_back):
    public_page(me, "about", "Keeps bees", "friend")
    page.goto("/app/public/choose/")
    page.locator("[name=tier]").select_option("public")

    come_back(page)
    assert not public_facts(me)
    shown = page.locator("[name=tier]").input_value()
    press(page, "Change")

    assert me.get_page(source="profile", slug="about")["visibility"] == shown


@each_return
def test_a_fact_gets_the_audience_that_is_ticked(page, me, come_back):
    id = me.remember(statement="Keeps bees")["id"]
    page.goto(f"/app/?who={id.replace('#', '%23')}")
    public = page.locator("[name=audience][value*=public]")
    public.check()

    come_back(page)
    assert not public_facts(me)
    is_ticked = public.is_checked()
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("Saved. Who can see it")).to_be_visible()
    assert public_facts(me) == is_ticked


@each_return
@pytest.mark.parametrize("asked_by_an_agent", [False, True])
def test_a_site_goes_live_only_at_the_press(page, owner, signed_in, come_back, asked_by_an_agent):
    agent = agent_for(owner, "profile:read", site_write=True)
    id = put(agent)["id"]
    asked = agent.activate_site(release_id=id)["approval_url"] if asked_by_an_agent else None
    page.goto(urlsplit(asked).path if asked else f"/app/public/site/releases/{id}/")

    come_back(page)
    assert site_of(owner).live is None
    press(page, "Approve and put live" if asked else "Put this release live")
    assert site_of(owner).live.public_id == id

    signed_in.post("/app/public/site/take-down/")
    page.go_back()
    come_back(page)
    assert site_of(owner).live is None
