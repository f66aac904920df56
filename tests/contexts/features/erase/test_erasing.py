import re
import secrets
from urllib.parse import urlencode

import pytest
from django.urls import reverse

from accounts.errors import Forbidden
from accounts.models import Usage
from accounts.quotas import recount
from accounts.tenancy import owner_scope
from contexts.features.erase.services.facts import erase_fact
from contexts.features.erase.services.items import erase_item
from contexts.kinds.pages.services.fact_review import move_fact
from contexts.kinds.pages.services.moves import move_page
from tests.agents import agent_for
from tests.contexts.features.erase.places import places_of

FACTS = {"source": "profile", "slug": "facts"}


@pytest.fixture
def secret():
    return f"secret{secrets.token_hex(6)}"


@pytest.fixture
def places(owner, run_jobs):
    """The tables and stored objects that hold some words, once the background work is done."""

    def find(words):
        run_jobs(owner)
        return places_of(owner, words)

    return find


def url(id):
    return f"{reverse('erase')}?{urlencode({'id': id})}"


def erase(client, id):
    assert client.get(url(id)).status_code == 200
    assert client.post(url(id)).status_code == 302


def test_an_erased_fact_is_in_no_table_and_no_stored_file(owner, me, signed_in, secret, places):
    writer, asker = agent_for(owner, "*:write"), agent_for(owner, "*:suggest")
    asker.remember(statement=f"Has {secret} %%")
    writer.remember(statement="Likes tea")
    writer.remember(statement=f"Had {secret}", key="health")
    fact = writer.remember(statement=f"Has {secret} %%", key="health", quote=f"I have {secret}")["id"]
    writer.remember(statement="Likes rain")
    asker.remember(statement="Likes snow")
    writer.search(query=secret)
    assert {"changes_change", "pages_fact", "pages_page", "search_passage", "storage"} <= places(secret)

    erase(signed_in, fact)

    assert places(secret) == set()
    assert secret not in str(me.search(query=secret))
    versions = [version["hash"] for version in me.get_versions(**FACTS)["versions"]]
    assert (len(versions), versions[0]) == (2, me.get_page(**FACTS)["hash"])
    assert "Likes tea" in me.get_versions(**FACTS, hash=versions[1])["markdown"]
    assert "Likes snow" in signed_in.get(reverse("inbox")).text
    charged = Usage.objects.get(owner=owner).bytes
    with owner_scope(owner.pk):
        recount(owner)
    assert Usage.objects.get(owner=owner).bytes == charged


def test_a_forgotten_fact_is_erased_from_a_page_in_the_trash(me, signed_in, secret, places):
    fact = me.remember(statement=secret)["id"]
    me.forget(id=fact)
    assert secret in signed_in.get(url("profile/facts")).text
    me.remember(statement=secret)
    me.delete_page(**FACTS)
    erase(signed_in, fact)
    assert places(secret) == set()
    assert me.restore_page(**FACTS)["status"] == "saved"


def test_erasing_follows_a_fact_or_a_page_through_its_moves(owner, me, signed_in, secret, places):
    fact = me.remember(statement=f"{secret} fact")["id"]
    me.put_page(source="profile", slug="diary", markdown=f"{secret} page")
    with owner_scope(owner.pk):
        move_fact(me.access, id=fact, to="health/facts")
        move_page(me.access, item="profile/diary", to="health/diary")
    erase(signed_in, fact.replace("profile/", "health/"))
    erase(signed_in, "health/diary")
    assert places(secret) == set()


def test_the_same_words_elsewhere_are_named_and_left(me, signed_in, secret):
    fact = me.remember(statement=secret)["id"]
    me.remember(statement=secret, source="career")
    assert "career/facts" in signed_in.get(url(fact)).text
    erase(signed_in, fact)
    assert [one["id"].partition("#")[0] for one in me.recall()["facts"]] == ["career/facts"]


def test_pages_notes_and_choices_are_erased_whole(owner, me, signed_in, secret, places):
    agent = agent_for(owner, "*:write")
    agent.put_page(source="profile", slug="diary", markdown=secret)
    agent_for(owner, "*:suggest").put_page(source="profile", slug="diary", markdown=f"{secret}!")
    note = agent.capture_fragment(content=secret, type="idea")["id"]
    asked = agent.ask_user(question=f"{secret}?", options=[{"label": secret}, {"label": "No"}])
    choice = agent.record_choice(id=asked["id"], choice=secret)["id"]
    assert places(secret)
    for item in ("profile/diary", note, choice):
        erase(signed_in, item)
        assert signed_in.get(url(item)).status_code == 404
    assert places(secret) == set()


def test_erasing_needs_the_owner_and_a_recent_sign_in(owner, stranger, me, client):
    agent = agent_for(owner, "*:publish")
    fact = me.remember(statement="Stays")["id"]
    for function, target in ((erase_fact, fact), (erase_item, "profile/facts")):
        with owner_scope(owner.pk), pytest.raises(Forbidden):
            function(agent.access, id=target)
    client.force_login(stranger)
    assert {client.post(url(target)).status_code for target in (fact, "profile/facts", "", "#")} == {404}
    client.force_login(owner)
    session = client.session
    del session["signed_in_at"]
    session.save()
    assert "reauthenticate" in client.post(url(fact)).url
    assert len(me.recall()["facts"]) == 1


def test_a_past_value_that_is_also_the_present_one_is_not_offered_alone(me, signed_in):
    for city in ("Oslo", "Bergen", "Oslo"):
        me.remember(statement=f"Lives in {city}", key="home")
    past = {fact["statement"]: fact["id"] for fact in me.recall(include_past=True)["facts"] if fact["ended"]}
    assert "Erase this wording" in signed_in.get(url(past["Lives in Bergen"])).text
    assert "Erase this fact" in signed_in.get(url(past["Lives in Oslo"])).text


def test_the_same_words_in_another_pages_history_are_named(me, signed_in):
    me.forget(id=me.remember(statement="Has gout", source="career")["id"])
    shown = signed_in.get(reverse("erase"), {"id": me.remember(statement="Has gout", source="health")["id"]})
    assert [name.id for name in shown.context["elsewhere"]] == ["career/facts"]


@pytest.mark.parametrize("written", ["## Timeline\n- 2020: {}\n", "{}\n"])
def test_the_history_offers_to_erase_a_removed_event_or_line(me, signed_in, secret, places, written):
    me.put_page(**FACTS, markdown="Stays\n", hash=me.put_page(**FACTS, markdown=written.format(secret))["hash"])
    assert "erase the page from its History" in signed_in.get(reverse("erase_list"), {"words": secret}).text
    shown = signed_in.get(reverse("pages:history", args=["profile", "facts"])).text
    link = re.search(r'href="([^"]*)">Erase the page with all its history', shown)[1]
    assert secret in shown
    signed_in.post(link)
    assert places(secret) == set()
