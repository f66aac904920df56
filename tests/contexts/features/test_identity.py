"""Undo, erasing, suggestions and receipts follow an item or a fact through moves and corrections."""

import cProfile
import io
import re
from datetime import timedelta
from html import unescape

import pytest
import time_machine
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from accounts.models import Usage, User
from accounts.tenancy import owner_scope
from contexts.changes import storage
from contexts.changes.models import Change
from contexts.changes.selectors.suggestions import waiting
from contexts.changes.services.purge import purge
from contexts.changes.services.suggestions import accept, reject_all
from contexts.features.erase.services.facts import erase_fact
from contexts.features.erase.services.items import erase_item
from contexts.features.imports.models import Import
from contexts.features.undo.services import undo_actor
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.services.fact_review import confirm_fact, correct_fact, move_fact
from contexts.kinds.pages.services.moves import move_page
from contexts.kinds.pages.text import hash_of
from grants.models import Receipt
from tests.agents import agent_for, as_owner
from tests.contexts.changes.inbox import press_accept
from tests.contexts.features.erase.places import places_of
from tests.contexts.features.vault.lives import exported, move_in

pytestmark = pytest.mark.usefixtures("no_model")

FACTS = {"source": "profile", "slug": "facts"}


@pytest.fixture
def agent(owner):
    return agent_for(owner, "*:write", label="Helper")


def statements(me, **options):
    return sorted(fact["statement"] for fact in me.recall(**options)["facts"])


def versions(me, item):
    page = dict(zip(("source", "slug"), item.split("/"), strict=True))
    hashes = [version["hash"] for version in me.get_versions(**page)["versions"]]
    texts = [me.get_versions(**page, hash=hash)["markdown"] for hash in hashes]
    assert [hash_of(text) for text in texts] == hashes
    return "".join(texts)


def reword(do, id, statement):
    do(correct_fact, id=id, statement=statement, entity="", key="", valid_until="")


def erase_link(html, words):
    return unescape(re.search(rf'{words}.*?href="([^"]*id=[^"]*)"', html, re.DOTALL)[1])


def test_erasing_a_moved_fact_takes_its_earlier_values(owner, agent, do):
    agent.remember(statement="Earns 50,000", key="salary", slug="pay")
    fact = agent.remember(statement="Earns 60,000", key="salary", slug="pay")["id"]
    do(move_fact, id=fact, to="career/pay")
    do(erase_fact, id=fact.replace("profile/", "career/"))
    assert "Earns" not in versions(agent, "profile/pay")
    assert places_of(owner, "Earns") == set()


def test_a_new_page_under_an_old_name_is_another_page(owner, me, do):
    fact = me.remember(statement="Has asthma", slug="old")["id"]
    reword(do, fact, "Has mild wheeze")
    do(move_page, item="profile/old", to="career/new")
    me.put_page(source="profile", slug="old", markdown="Another")
    assert versions(me, "profile/old") == "Another"
    do(erase_fact, id=fact)
    assert places_of(owner, "asthma", "wheeze") == set()


def test_a_fact_with_no_id_keeps_its_identity_when_reworded_by_hand(owner, me, do):
    text = "## Facts\n- statement: Has asthma\n- statement: Likes tea\n"
    opened = me.put_page(**FACTS, markdown=text)["hash"]
    me.put_page(**FACTS, markdown=text.replace("asthma", "wheeze"), hash=opened)
    do(erase_fact, id=next(fact["id"] for fact in me.recall()["facts"] if "wheeze" in fact["statement"]))
    assert (places_of(owner, "asthma", "wheeze"), statements(me)) == (set(), ["Likes tea"])


def test_erasing_spares_the_same_words_about_someone_else_and_a_copy(me, do):
    mine = me.remember(statement="Has diabetes")["id"]
    me.put_page(source="career", slug="copy", markdown=me.get_page(**FACTS)["markdown"])
    me.remember(statement="Has diabetes", entity="Mum", slug="mum")
    me.delete_page(source="profile", slug="mum")
    do(erase_fact, id=mine)
    me.restore_page(source="profile", slug="mum")
    assert sorted(fact["id"].partition("#")[0] for fact in me.recall()["facts"]) == ["career/copy", "profile/mum"]


def test_one_past_value_is_erased_alone(owner, me, signed_in):
    me.remember(statement="Lives at 4 Elm Road", key="home")
    home = me.remember(statement="Lives in Porto", key="home")["id"]
    offer = signed_in.get(reverse("erase"), {"id": home}).text
    signed_in.post(reverse("erase") + erase_link(offer.partition("only one earlier")[2], "Elm Road"))
    assert (places_of(owner, "Elm Road"), statements(me, include_past=True)) == (set(), ["Lives in Porto"])


def test_an_undone_fact_a_forgotten_choice_and_a_rejected_suggestion_are_offered(owner, me, agent, signed_in, do):
    me.remember(statement="Likes tea")
    agent.remember(statement="Is vegetarian")
    do(undo_actor, actor=agent.access.actor)
    asked = agent.ask_user(question="Which clinic?", options=[{"label": "North"}, {"label": "South"}])
    signed_in.post(reverse("choices:forget", args=[agent.record_choice(id=asked["id"], choice="North")["id"]]))
    suggestion = agent_for(owner, "*:suggest").remember(statement="Smokes")["approval_url"].split("/")[-2]
    do(reject_all, ids=[suggestion])
    pages = {"Is vegetarian": "/app/erase/?id=profile/facts", "Which clinic": reverse("pages:trash")}
    for words, page in {**pages, "Smokes": reverse("changes:suggestion", args=[suggestion])}.items():
        signed_in.post(erase_link(signed_in.get(page).text, words))
        assert places_of(owner, words) == set()


def test_erasing_a_page_takes_what_its_facts_left_on_other_pages(owner, me, do):
    do(move_fact, id=me.remember(statement="Keeps a ferret")["id"], to="health/pets")
    do(erase_item, id="health/pets")
    assert places_of(owner, "ferret") == set()


def test_a_moved_fact_is_still_one_fact_in_another_account(owner, stranger, me, do):
    fact = me.remember(statement="Has asthma")["id"]
    reword(do, fact, "Has wheeze")
    do(move_fact, id=fact, to="health/facts")
    move_in(stranger, exported(owner))
    with owner_scope(stranger.pk):
        erase_fact(as_owner(stranger).access, id=fact.replace("profile/", "health/"))
    assert places_of(stranger, "asthma", "wheeze") == set()


def test_versions_from_another_source_stay_hidden_after_an_import(owner, stranger, me, do):
    secret = me.put_page(source="health", slug="knee", markdown="The diagnosis")["hash"]
    me.put_page(source="health", slug="knee", markdown="Avoid stairs")
    do(move_page, item="health/knee", to="profile/knee")
    move_in(stranger, exported(owner))
    asked = {"source": "profile", "slug": "knee", "hash": secret}
    assert agent_for(stranger, "profile:write").get_versions(**asked)["error"] == "not_found"
    assert as_owner(stranger).get_versions(**asked)["markdown"] == "The diagnosis"


def test_receipts_follow_a_page_and_never_link_to_a_lost_version(owner, me, agent, signed_in, do):
    fact = me.remember(statement="Eats figs", source="career", slug="cv")["id"]
    agent.get_page(source="career", slug="cv")
    do(move_page, item="career/cv", to="career/resume")
    me.put_page(source="career", slug="cv", markdown="Another")
    readers = {
        item: signed_in.get("/app/receipts/", {"item": item}).context["readers"]
        for item in ("career/cv", "career/resume")
    }
    with owner_scope(owner.pk):
        assert {item: len(found) for item, found in readers.items()} == {"career/cv": 0, "career/resume": 1}
        receipt = reverse("receipts:receipt", args=[Receipt.objects.get().pk])
    link = re.search(r'href="([^"]*/history/[^"]*)"', signed_in.get(receipt).text)[1]
    assert "Eats figs" in signed_in.get(link).text
    do(erase_fact, id=fact)
    shown = signed_in.get(receipt).text
    assert ("no longer kept" in shown, "/history/" in shown) == (True, False)


def test_a_deleted_pages_facts_return_beside_newer_ones(me, agent, do):
    me.remember(statement="Allergic to walnuts")
    me.put_page(source="profile", slug="plan", markdown="Old plan")
    agent.delete_page(**FACTS)
    agent.delete_page(source="profile", slug="plan")
    me.remember(statement="Has a cat")
    me.put_page(source="profile", slug="plan", markdown="New plan")
    assert do(undo_actor, actor=agent.access.actor).left == []
    assert re.findall("statement: (.*)", me.get_page(**FACTS)["markdown"]) == ["Has a cat", "Allergic to walnuts"]
    assert [me.get_page(source="profile", slug=slug)["markdown"] for slug in ("plan", "plan-2")] == [
        "New plan",
        "Old plan",
    ]


@pytest.mark.parametrize("erased", ["Oslo", "Mars"])
def test_a_fact_that_an_undo_returns_is_not_the_one_that_had_its_key_meanwhile(owner, me, agent, do, erased):
    ids = {"Oslo": me.remember(statement="Lives in Oslo", key="home", slug="about")["id"]}
    agent.delete_page(source="profile", slug="about")
    ids["Mars"] = agent.remember(statement="Lives on Mars", key="home")["id"]
    do(undo_actor, actor=agent.access.actor)
    do(erase_fact, id=ids[erased])
    assert (places_of(owner, erased), statements(me)) == (set(), ["Lives in Oslo"] if erased == "Mars" else [])


def test_what_the_owner_vouched_for_stays_and_is_named(me, agent, signed_in, do):
    cello = agent.remember(statement="Plays cello", confidence=1)["id"]
    for statement in ("Is vegetarian", "Is junk"):
        agent.remember(statement=statement)
    do(confirm_fact, id=cello)
    assert me.remember(statement="Is vegetarian")["status"] == "duplicate"
    url = reverse("changes:undo", args=[agent.access.actor.pk])
    assert signed_in.get(url).text.count("You have vouched for it.") == 2
    assert "“Plays cello” is left" in signed_in.post(url, follow=True).text
    assert statements(me) == ["Is vegetarian", "Plays cello"]


def test_undo_follows_a_moved_fact_and_a_moved_page(me, agent, do):
    yacht = agent.remember(statement="Owns a yacht")["id"]
    agent.remember(statement="Owns a kite")
    agent.put_page(source="profile", slug="plan", markdown="Junk")
    do(move_fact, id=yacht, to="career/things")
    do(move_page, item="profile/plan", to="career/plan")
    assert do(undo_actor, actor=agent.access.actor).left == []
    assert (statements(me), me.get_page(source="career", slug="plan")["error"]) == ([], "not_found")


def test_undoing_two_agents_in_either_order_gives_the_owners_value_back(owner, me, agent, do):
    second = agent_for(owner, "*:write")
    for order in ((agent, second), (second, agent)):
        for who, city in ((me, "Oslo"), (agent, "Mars"), (second, "Venus")):
            who.remember(statement=f"Lives in {city}", key="home")
        for who in order:
            do(undo_actor, actor=who.access.actor)
        assert statements(me, include_past=True) == ["Lives in Oslo"]


def test_one_change_warns_that_its_whole_undo_comes_back(owner, agent, signed_in, do):
    for slug in "abc":
        agent.put_page(source="profile", slug=slug, markdown="Junk")
    do(undo_actor, actor=agent.access.actor)
    with owner_scope(owner.pk):
        change = Change.objects.earliest("pk")
    assert "restores all 3 items" in signed_in.get(reverse("changes:change", args=[change.pk])).text


def test_a_fact_keeps_its_author_through_a_revert_and_the_trash(owner, me, agent):
    fact = agent.remember(statement="Runs marathons")["id"]
    held = me.get_page(**FACTS)["hash"]
    me.forget(id=fact)
    me.revert_version(**FACTS, hash=held)
    me.delete_page(**FACTS)
    me.restore_page(**FACTS)
    with owner_scope(owner.pk):
        assert Fact.objects.get().author.label == "Helper"


def test_a_fact_that_two_imports_brought_goes_with_the_last_of_them(owner, me, do, tmp_path):
    for name, second in (("one", "Has a canary"), ("two", "Plays chess")):
        (tmp_path / f"{name}.txt").write_text(f"- Likes tea\n- {second}\n")
        call_command("import", owner.handle, str(tmp_path / f"{name}.txt"), stdout=io.StringIO())
    with owner_scope(owner.pk):
        first, last = (job.actor for job in Import.objects.order_by("pk"))
    do(undo_actor, actor=first)
    assert statements(me) == ["Likes tea", "Plays chess"]
    do(undo_actor, actor=last)
    assert statements(me) == []


def test_a_suggestion_follows_its_page_and_can_be_taken_back(owner, me, do, signed_in):
    me.put_page(source="profile", slug="pets", markdown="A cat.\n")
    asked = agent_for(owner, "*:suggest").put_page(source="profile", slug="pets", markdown="A cat.\nA dog.\n")
    do(move_page, item="profile/pets", to="profile/animals")
    take_back = press_accept(signed_in, id := asked["approval_url"].split("/")[-2])
    assert [page["slug"] for page in me.list_pages()["pages"]] == ["animals"]
    assert me.get_page(source="profile", slug="animals")["markdown"] == "A cat.\nA dog.\n"
    take_back()
    assert me.get_page(source="profile", slug="animals")["markdown"] == "A cat.\n"
    with owner_scope(owner.pk):
        assert waiting(me.access).get().public_id == id


def test_a_rejected_fact_does_not_come_back_in_another_form(owner, me, do):
    asker = agent_for(owner, "*:suggest")
    do(reject_all, ids=[asker.remember(statement="Smokes")["approval_url"].split("/")[-2]])
    me.remember(statement="Likes tea")
    for again in ({"statement": "Smokes"}, {"statement": "Smokes."}, {"statement": "Smokes", "confidence": 0.9}):
        assert asker.remember(**again)["status"] == "duplicate"
    assert asker.remember(statement="Swims")["status"] == "pending"


def test_a_fact_costs_its_own_size_and_a_full_account_can_forget_it(owner, agent):
    ids = [agent.remember(statement=f"Fact number {number}")["id"] for number in range(30)]
    assert Usage.objects.get(owner=owner).bytes < 30 * 200
    User.objects.filter(pk=owner.pk).update(max_bytes=1)
    agent.access.owner.refresh_from_db()
    assert agent.remember(statement="One more")["error"] == "payload_too_large"
    assert agent.forget(id=ids[0])["status"] == "saved"


def calls_to_erase_and_undo(user, *, facts):
    """Python's function calls measure the work, since the clock depends on the machine."""
    agent, access = agent_for(user, "*:write"), as_owner(user).access
    oldest, *_rest = [agent.remember(statement=f"{user.handle} has fact {number}")["id"] for number in range(facts)]
    with owner_scope(user.pk):
        with cProfile.Profile() as erasing:
            erase_fact(access, id=oldest)
        with cProfile.Profile() as undoing:
            undo_actor(access, actor=agent.access.actor)
    return [sum(entry.callcount for entry in profile.getstats()) for profile in (erasing, undoing)]


def test_erasing_and_undoing_do_not_grow_with_the_square_of_the_facts(owner, stranger):
    few, many = calls_to_erase_and_undo(owner, facts=50), calls_to_erase_and_undo(stranger, facts=200)

    assert [more < 5 * less for less, more in zip(few, many, strict=True)] == [True, True]


def test_snapshots_purging_and_erasing_keep_versions_and_suggestions_whole(owner, me, do, settings, monkeypatch):
    monkeypatch.setattr(storage, "_REPLAY_ALLOWANCE", 500)
    settings.ONESELF_VERSIONS_KEPT = 6
    ids = [me.remember(statement=f"Fact {number}")["id"] for number in range(2)]
    asked = agent_for(owner, "*:suggest").remember(statement="Suggested")["approval_url"].split("/")[-2]
    for number in range(2, 12):
        me.remember(statement=f"Fact {number}")
    with time_machine.travel(timezone.now() + timedelta(days=31)), owner_scope(owner.pk):
        purge(owner)
        assert Change.objects.applied().exclude(snapshot=None).count() > 1
    do(erase_fact, id=ids[0])
    do(accept, id=asked)
    assert (versions(me, "profile/facts").count("Suggested"), places_of(owner, "Fact 0")) == (1, set())
