"""No form overwrites what was changed after it was shown."""

import re

import pytest
from django.urls import reverse

from accounts.tenancy import owner_scope
from contexts.kinds.pages.services.moves import move_page
from tests.agents import agent_for

pytestmark = pytest.mark.usefixtures("no_model")

TRIP = {"source": "profile", "slug": "trip"}
TEXT = "Day 1: Porto\nDay 2: Braga\nDay 3: Faro\n"


def hidden(response):
    fields = re.findall(r'<input type="hidden" name="([\w-]+)"(?: value="([^"]*)")?', response.text)
    return {name: value for name, value in fields if name != "csrfmiddlewaretoken"}


def text(me, **page):
    return me.get_page(**TRIP | page)["markdown"]


def test_saving_after_a_conflict_keeps_the_other_sides_other_lines(me, signed_in):
    me.put_page(**TRIP, markdown=TEXT)
    url, typed = "/app/pages/profile/trip/edit/", {"markdown": TEXT.replace("Porto", "Sintra")}
    form = hidden(signed_in.get(url))
    me.put_page(**TRIP, markdown=TEXT.replace("Porto", "Lisbon").replace("Faro", "Evora"))
    signed_in.post(url, hidden(signed_in.post(url, form | typed)) | typed)
    assert text(me) == "Day 1: Sintra\nDay 2: Braga\nDay 3: Evora\n"


def test_the_editor_follows_a_page_that_was_renamed(owner, me, signed_in):
    opened = me.put_page(**TRIP, markdown=TEXT)["hash"]
    with owner_scope(owner.pk):
        move_page(me.access, item="profile/trip", to="profile/tour")
    me.put_page(**TRIP, markdown="Another page")
    signed_in.post("/app/pages/profile/trip/edit/", {"hash": opened, "markdown": "Mine"})
    assert (text(me), text(me, slug="tour")) == ("Another page", "Mine")


def test_an_edited_suggestion_merges_with_a_change_to_another_line(owner, me, signed_in):
    me.put_page(**TRIP, markdown=TEXT)
    url = agent_for(owner, "*:suggest").put_page(**TRIP, markdown=TEXT.replace("Porto", "Lisbon"))["approval_url"]
    form = hidden(signed_in.get(url))
    typed = {name.replace("version", "text"): TEXT.replace("Porto", "Sintra") for name in form if "version" in name}
    me.put_page(**TRIP, markdown=TEXT.replace("Faro", "Evora"))
    signed_in.post(url, hidden(signed_in.post(url, form | typed)) | typed)
    assert text(me) == "Day 1: Sintra\nDay 2: Braga\nDay 3: Evora\n"


def test_an_edited_suggestion_reaches_a_page_that_was_renamed(owner, me, signed_in):
    me.put_page(**TRIP, markdown=TEXT)
    url = agent_for(owner, "*:suggest").put_page(**TRIP, markdown=TEXT + "Day 4: Lagos\n")["approval_url"]
    with owner_scope(owner.pk):
        move_page(me.access, item="profile/trip", to="profile/tour")
    form = hidden(signed_in.get(url))
    typed = {name.replace("version", "text"): TEXT + "Day 4: Sagres\n" for name in form if "version" in name}
    signed_in.post(url, form | typed)
    assert [page["slug"] for page in me.list_pages()["pages"]] == ["tour"]
    assert text(me, slug="tour") == TEXT + "Day 4: Sagres\n"


def test_going_back_to_a_version_stops_if_the_page_changed_since_its_preview(me, signed_in):
    first = me.put_page(**TRIP, markdown="One")["hash"]
    me.put_page(**TRIP, markdown="Two")
    url = f"/app/pages/profile/trip/history/{first}/"
    form = hidden(signed_in.get(url))
    me.put_page(**TRIP, markdown="Three")
    signed_in.post(f"{url}revert/", form)
    assert text(me) == "Three"
    signed_in.post(f"{url}revert/", hidden(signed_in.get(url)))
    assert text(me) == "One"


def answer(agent, choice):
    asked = agent.ask_user(question="Tabs or spaces?", options=[{"label": "Tabs"}, {"label": "Spaces"}], ask_again=True)
    return agent.record_choice(id=asked["id"], choice=choice)


def test_a_choice_that_was_answered_again_is_not_overwritten_unseen(owner, me, signed_in):
    agent = agent_for(owner, "*:write")
    id = answer(agent, "Tabs")["id"]
    url = reverse("choices:choice", args=[id])
    form = hidden(signed_in.get(url)) | {"picked": "Tabs", "note": "Always"}
    answer(agent, "Spaces")
    warned = signed_in.post(url, form)
    assert ("Always" in warned.text, me.fetch(id=id)["metadata"]["choice"]) == (True, "Spaces")
    signed_in.post(url, form | hidden(warned))
    assert me.fetch(id=id)["metadata"]["choice"] == "Tabs"


def test_either_answer_can_win_a_conflict(owner, me, signed_in):
    id = answer(me, "Tabs")["id"]
    url = answer(agent_for(owner, "*:write"), "Spaces")["approval_url"]
    signed_in.post(reverse("choices:choice", args=[id]), {"own_words": "Both"})
    shown = signed_in.get(url)
    assert ("Use the suggestion" in shown.text, "Keep what is there" in shown.text) == (True, True)
    signed_in.post(url, hidden(shown))
    assert me.fetch(id=id)["metadata"]["choice"] == "Spaces"


def test_an_old_form_does_not_share_a_choice_again(me, signed_in):
    id = answer(me, "Tabs")["id"]
    page, url = (reverse(f"choices:{name}", args=[id]) for name in ("choice", "set_rules"))

    def form(**fields):
        return {
            "version": re.search(rf'(?s)action="{url}".*?name="version" value="(\w+)"', signed_in.get(page).text)[1],
            **fields,
        }

    signed_in.post(url, form(tier="public"))
    old = form(tier="public", always_ask="on")
    signed_in.post(url, form(tier="private"))
    signed_in.post(url, old)
    assert me.fetch(id=id)["metadata"]["tier"] == "private"
