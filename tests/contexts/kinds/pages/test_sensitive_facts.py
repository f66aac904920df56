from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.core.models import Source
from contexts.kinds.pages.selectors.fact_review import filed_facts
from contexts.kinds.pages.services.fact_review import keep_filed_fact, unfile_fact
from tests.agent_api.comparing import Neutral
from tests.agents import Agent, agent_for, as_owner
from tests.cast import make_user

LITHIUM = "Takes lithium for bipolar disorder"


def filer(owner, *rules):
    return Agent(replace(agent_for(owner, *rules).access, file_sensitive=True))


def places(agent):
    return {fact["statement"]: fact["id"].partition("#")[0] for fact in agent.recall()["facts"]}


def test_health_and_money_are_filed_and_the_rest_stays(model, owner, me):
    agent = filer(owner, "profile:write")
    answer = agent.remember(statement=LITHIUM)
    assert (answer["status"], answer["source"], "health" in answer["notice"]) == ("saved", "health", True)
    agent.remember(statement="Owes 12,000 euros on a credit card")
    stays = [
        {"statement": "Plays the cello"},
        {"statement": "Has a severe peanut allergy and carries an EpiPen"},
        {"statement": "Has type 1 diabetes", "always": True},
        {"statement": "Takes sertraline for depression", "entity": "Marta"},
        {"statement": "Has high blood pressure", "source": "profile"},
    ]
    for arguments in stays:
        agent.remember(**arguments)
    in_profile = {arguments["statement"]: "profile/facts" for arguments in stays}
    assert places(agent) == in_profile
    assert places(me) == in_profile | {LITHIUM: "health/facts", "Owes 12,000 euros on a credit card": "finances/facts"}


def test_a_grant_without_the_flag_files_nothing(model, owner):
    agent = agent_for(owner, "profile:write")
    assert agent.remember(statement=LITHIUM)["source"] == "profile"
    assert agent.remember(statement=LITHIUM, source="health")["error"] == "not_found"


@pytest.mark.parametrize("flags", [[], ["--file-sensitive"]])
def test_the_operator_gives_the_flag_only_by_asking_for_it(owner, flags):
    call_command("key", "add", owner.handle, "--label=Chat", "--allow=profile:write", *flags)
    assert owner.grants.get().access.may_file == bool(flags)


def test_filing_follows_the_level_in_profile(no_model, owner, me):
    call = {"statement": LITHIUM, "source": "health"}
    assert filer(owner, "profile:suggest").remember(**call)["status"] == "pending"
    assert filer(owner, "profile:read", "notes:write").remember(**call)["error"] == "not_found"
    assert filer(owner, "profile:write").remember(**call | {"source": "career"})["error"] == "not_found"
    assert places(me) == {}
    assert filer(owner, "profile:write").remember(**call)["status"] == "saved"


@pytest.mark.parametrize("level", ["write", "suggest"])
def test_the_answer_does_not_depend_on_what_is_there(db, no_model, settings, level):
    settings.ONESELF_PAGE_BYTES = 600
    fact = f"## Facts\n- id: a\n  statement: {LITHIUM}\n  key: drug\n  since: 2020\n  oops: a warning\n"
    calls = [
        {"statement": LITHIUM},
        {"statement": "Takes less", "key": "drug", "since": "2001"},
        {"statement": "Takes more", "key": "drug", "id": "a", "slug": "other"},
    ]
    transcripts = []
    for there in ("", fact, f"---\nvisibility: public\n---\n{fact}", "x" * 480 + f"\n{fact}"):
        owner = make_user()
        if there:
            assert as_owner(owner).put_page(source="health", slug="facts", markdown=there)["status"] == "saved"
        agent, neutral = filer(owner, f"profile:{level}"), Neutral(owner)
        transcripts.append([neutral(agent.remember(source="health", **call)) for call in calls])
        visitor = Agent(Access.of_visitor(owner))
        assert set(places(visitor)) <= {LITHIUM}
    assert {answer["status"] for answer in transcripts[0]} == {"saved" if level == "write" else "pending"}
    assert transcripts == [transcripts[0]] * 4


def test_a_filed_fact_ends_the_old_value_of_its_key_in_profile(model, owner, me):
    me.remember(statement="Earns 50,000 a year", key="salary", since="2020")
    agent = filer(owner, "profile:write")
    assert agent.remember(statement="Has a salary of 60,000 a year", key="salary")["replaced"] == "Earns 50,000 a year"
    assert agent.remember(statement="Has a salary of 70,000 a year", key="salary")["replaced"] is None
    assert places(me) == {"Has a salary of 70,000 a year": "finances/facts"}


def test_the_owner_keeps_a_filed_fact_or_moves_it_back_for_good(model, owner, me):
    agent, access = filer(owner, "profile:write"), Access.of_owner(owner)
    moved, kept = (agent.remember(statement=text, source="health")["id"] for text in (LITHIUM, "Has asthma"))
    with owner_scope(owner.pk):
        assert {fact.public_id for fact in filed_facts(access)} == {moved, kept}
        unfile_fact(access, id=moved)
        keep_filed_fact(access, id=kept)
        assert not filed_facts(access)
    assert agent.remember(statement=LITHIUM)["status"] == "duplicate"
    assert places(me) == {LITHIUM: "profile/facts", "Has asthma": "health/facts"}


def test_a_fact_for_a_deleted_source_is_refused_and_not_put_in_profile(model, owner, me):
    me.sources_delete(id="health")
    assert "deleted" in filer(owner, "profile:write").remember(statement=LITHIUM)["message"]
    assert places(me) == {}


def test_the_upgrade_gives_an_account_finances(no_model, owner, me):
    with owner_scope(owner.pk):
        Source.objects.filter(name="finances").delete()
    import_module("contexts.core.migrations.0002_finances").add_finances(apps, None)
    assert me.remember(statement="Has no debts", source="finances")["status"] == "saved"


@pytest.mark.parametrize("level", ["suggest", "write"])
def test_what_a_filer_reads_afterwards_does_not_depend_on_what_is_there(no_model, owner, stranger, level):
    there = as_owner(owner)
    there.remember(statement="Takes valproate", key="medication", source="health", slug="bipolar")
    there.remember(statement="Has gout", source="health", since="2024")
    read = []
    for person in (owner, stranger):
        agent = filer(person, f"profile:{level}")
        old = as_owner(person).remember(statement="Has no ailments", since="2020")["id"]
        agent.remember(statement=LITHIUM, key="medication", source="health")
        agent.remember(statement="Has gout", source="health", replaces=[old])
        read.append((agent.who_am_i()["markdown"].partition("\n")[2], agent.fetch(id=old)["text"]))
    assert read[0] == read[1]
