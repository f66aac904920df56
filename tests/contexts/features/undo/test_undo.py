from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.errors import Forbidden
from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.changes.selectors.suggestions import waiting
from contexts.changes.services.suggestions import accept
from contexts.core.access import Access
from contexts.core.models import Source
from contexts.features.undo import services as undo
from contexts.kinds.pages.models import Fact
from tests.agents import agent_for
from tests.contexts.kinds.files.samples import upload

PLAN = {"source": "profile", "slug": "plan"}


@pytest.fixture
def agent(owner):
    return agent_for(owner, "*:write")


def undo_it(agent, **options):
    owner = agent.access.owner
    with owner_scope(owner.pk):
        return undo.undo_actor(Access.of_owner(owner), actor=agent.access.actor, **options)


def write(who, markdown):
    answer = who.put_page(**PLAN, markdown=markdown, hash=who.get_page(**PLAN).get("hash", ""))
    assert answer["status"] in ("saved", "pending")


def text(me):
    return me.get_page(**PLAN).get("markdown")


def statements(me):
    return sorted(fact["statement"] for fact in me.recall()["facts"])


def test_pages_facts_notes_and_choices_all_go_back(me, agent):
    write(me, "Mine\n")
    me.remember(statement="Lives in Oslo", key="home")
    agent.delete_page(**PLAN)
    agent.put_page(source="career", slug="junk", markdown="Junk")
    agent.remember(statement="Lives on Mars", key="home")
    agent.capture_fragment(content="Junk", type="idea")
    asked = agent.ask_user(question="Tabs or spaces?", options=[{"label": "Tabs"}, {"label": "Spaces"}])
    agent.record_choice(id=asked["id"], choice="Tabs")

    undone = undo_it(agent)

    assert (undone.changed, undone.left) == (5, [])
    assert (text(me), statements(me)) == ("Mine\n", ["Lives in Oslo"])
    assert me.search(query="junk tabs mars")["results"] == []


def test_others_facts_stay_on_a_page_that_the_agent_made(me, agent):
    agent.remember(statement="Bad one")
    me.remember(statement="Good")
    agent.remember(statement="Bad two")
    assert undo_it(agent).left == []
    assert statements(me) == ["Good"]


def test_words_written_between_two_overwrites_come_back(me, agent):
    write(me, "Mine\n")
    write(agent, "Junk\n")
    write(me, "Junk\n\nMore of mine\n")
    write(agent, "Other junk\n")
    assert undo_it(agent).left == []
    assert text(me) == "Mine\n\nMore of mine\n"


def test_what_cannot_be_separated_is_left_and_listed(me, agent, signed_in):
    write(me, "one\ntwo\nthree\n")
    write(agent, "bad\ntwo\nthree\n")
    write(agent, "bad\nbad too\nthree\n")
    write(agent, "bad\nbad too\nbad three\n")
    write(me, "bad\nreworded by me\nbad three\n")

    assert undo_it(agent).left == ["profile/plan"]
    assert text(me) == "one\nreworded by me\nthree\n"
    assert "1 change cannot be separated" in signed_in.get(reverse("changes:undo", args=[agent.access.actor.pk])).text


def test_only_changes_since_the_chosen_time_go(me, agent):
    agent.remember(statement="Early")
    since = timezone.now()
    agent.remember(statement="Late")
    assert undo_it(agent, since=since + timedelta(hours=1)).changed == 0
    undo_it(agent, since=since)
    assert statements(me) == ["Early"]


def test_the_undo_can_be_undone_and_done_again(owner, me, agent, signed_in):
    me.remember(statement="Mine")
    agent.remember(statement="Theirs")
    batch = undo_it(agent).batch
    assert undo_it(agent).changed == 0
    me.remember(statement="Later")

    signed_in.post(reverse("changes:redo", args=[batch]))
    assert statements(me) == ["Later", "Mine", "Theirs"]
    with owner_scope(owner.pk):
        assert Fact.objects.get(author=agent.access.actor).statement == "Theirs"
    assert signed_in.post(reverse("changes:redo", args=[batch])).status_code == 404
    undo_it(agent)
    assert statements(me) == ["Later", "Mine"]


def test_an_accepted_suggestion_is_the_agents_change(owner, me):
    asker = agent_for(owner, "*:suggest")
    asker.remember(statement="Suggested")
    with owner_scope(owner.pk):
        accept(me.access, id=waiting(me.access).get().public_id)
    assert undo_it(asker).changed == 1
    assert statements(me) == []


def test_a_full_account_can_still_undo(owner, me, agent):
    write(me, "Mine")
    write(agent, "Junk")
    User.objects.filter(pk=owner.pk).update(max_bytes=1)
    owner.refresh_from_db()
    agent.access.owner.refresh_from_db()
    undo_it(agent)
    assert text(me) == "Mine"


def test_an_item_in_a_deleted_source_is_listed_and_the_rest_goes(owner, me, agent):
    agent.put_page(source="career", slug="junk", markdown="Junk")
    agent.remember(statement="Bad")
    with owner_scope(owner.pk):
        Source.objects.filter(name="career").update(deleted_at=timezone.now())
    assert undo_it(agent).left == ["career/junk"]
    assert statements(me) == []


def test_one_change_can_be_undone_alone(owner, me, agent, signed_in):
    agent.remember(statement="Bad")
    agent.remember(statement="Fine")
    with owner_scope(owner.pk):
        first = Change.objects.earliest("pk")
    assert "Take the undo back" in signed_in.post(reverse("changes:change", args=[first.pk]), follow=True).text
    assert statements(me) == ["Fine"]


def test_only_the_owner_undoes_and_a_bad_time_undoes_nothing(owner, stranger, me, agent, client):
    agent.remember(statement="Stays")
    url = reverse("changes:undo", args=[agent.access.actor.pk])
    with owner_scope(owner.pk), pytest.raises(Forbidden):
        undo.undo_actor(agent.access, actor=agent.access.actor)
    client.force_login(stranger)
    assert client.post(url).status_code == 404
    client.force_login(owner)
    for since in ("yesterday", "0001-01-01T00:00"):
        assert client.post(f"{url}?since={since}").status_code == 400
    assert statements(me) == ["Stays"]
    client.post(url)
    assert statements(me) == []


def test_an_uploaded_file_goes_back_too(me, agent, owner, run_jobs):
    mine, junk = (upload(who, words, "a.txt")["id"] for who, words in [(me, b"Sails a yawl"), (agent, b"Sails junk")])
    run_jobs(owner, queue="default")
    assert len(me.search(query="sails", kind="file")["results"]) == 2

    assert undo_it(agent).changed == 1

    assert [hit["id"] for hit in me.search(query="sails", kind="file")["results"]] == [mine]
    assert me.extract_file(id=junk)["error"] == "not_found"
